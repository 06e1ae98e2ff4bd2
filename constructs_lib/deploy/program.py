"""The program that Terraform runs. Its first argument names a task.

Its `Request` is JSON on standard input, which Terraform neither stores nor prints. A provisioner
has none, so there it comes in the environment. One variable holds 128 KiB at most, so it is
compressed, and in numbered parts.
"""

from __future__ import annotations

import base64
import gzip
import itertools
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

PART_PREFIX = "CONSTRUCTS_LIB_INPUT_"


def main() -> None:
    """Run the task, and exit with 1 if it stops the deploy."""
    task, *digest = sys.argv[1:]
    is_ephemeral = task != "prepare-in-resource"
    given = json.load(sys.stdin) if is_ephemeral else _from_environment()
    # Every plan starts every task, so those that have nothing to do there import nothing.
    is_idle = not given.get("applying", True) or (task == "handover" and not given["gate_output"])
    if is_idle and task != "gate":
        return

    from constructs_lib.deploy.objects import Failure
    from constructs_lib.deploy.tasks import run_task
    from constructs_lib.errors import ConfigError

    output = sys.stdout
    if is_ephemeral:
        # Terraform shows nothing that such a task prints, until it has failed.
        sys.stdout = _terminal()
    try:
        output.write(run_task(task, given, *digest))
    except (Failure, ConfigError) as failure:
        # Terraform wraps no line that is indented.
        sys.exit("".join(f"\n  {line}" for line in str(failure).splitlines()))
    except KeyboardInterrupt:
        sys.exit("interrupted")


def _from_environment() -> Any:
    """Taken out, so that what this starts inherits neither their size nor their secrets."""
    names = (f"{PART_PREFIX}{index}" for index in itertools.count())
    packed = "".join(map(os.environ.pop, itertools.takewhile(os.environ.__contains__, names)))
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def _terminal() -> Any:
    """The cdktf command always gives Terraform one, and shows its lines under the stack's name."""
    with suppress(OSError):
        return Path("/dev/tty").open("w", encoding="utf-8")
    return Path(os.devnull).open("w", encoding="utf-8")
