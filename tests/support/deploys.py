"""Look into a deploy, and interrupt one."""

import json
import os
import signal
import subprocess
from contextlib import suppress
from itertools import dropwhile

from cdktf import TerraformStack, TerraformVariable

from constructs_lib.deploy.marks import marks_of
from constructs_lib.kubernetes import Endpoint, KubectlProvider
from constructs_lib.testing import synth
from constructs_lib.testing.tools import program


def owner_of(live):
    return next((mark.owner for mark in marks_of(live)), None)


def stack_with_token(sandbox, name="test"):
    """One whose credentials are in a variable."""
    sandbox.terraform.variables["token"] = sandbox.server.token
    stack = TerraformStack(sandbox.app(), name)
    access = Endpoint.with_token(
        sandbox.server.url,
        token=TerraformVariable(stack, "token", type="string", sensitive=True).string_value,
        ca_certificate=sandbox.server.certificates.authority.certificate,
    )
    KubectlProvider(stack, "k8s", access=access)
    return stack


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
        # What comes before this is the plan, which starts the same tasks.
        applying = dropwhile(
            lambda line: not line.startswith(("Plan:", "No changes")), deploy.stdout
        )
        was_reached = any(map(after, applying))
        with suppress(ProcessLookupError):
            os.killpg(deploy.pid, sign)
        deploy.stdout.read()
        with suppress(ProcessLookupError):
            os.killpg(deploy.pid, signal.SIGKILL)
    return was_reached
