"""Look into a deploy, and interrupt one."""

import json
import os
import signal
import subprocess
from contextlib import suppress

from constructs_lib.deploy.ownership import marks_of
from constructs_lib.testing import synth
from constructs_lib.testing.tools import program


def owner_of(live):
    return next((mark.owner for mark in marks_of(live)), None)


def state_of(sandbox, name="test"):
    return json.loads((sandbox.terraform.folder / f"{name}.tfstate").read_text())


def interrupt(terraform, stack, sign, after, *options):
    """Deploy, and send a signal to all of its processes once `after` is true of a line."""
    terraform.run(synth(stack), "version")
    with subprocess.Popen(
        [program(terraform.binary), "apply", "-auto-approve", "-no-color", *options],
        cwd=terraform.folder / "stacks" / stack.node.id,
        env=terraform.environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as deploy:
        was_reached = any(map(after, deploy.stdout))
        with suppress(ProcessLookupError):
            os.killpg(deploy.pid, sign)
        deploy.stdout.read()
        with suppress(ProcessLookupError):
            os.killpg(deploy.pid, signal.SIGKILL)
    return was_reached
