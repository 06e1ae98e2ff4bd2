"""`constructs-lib plan`."""

import os
import re
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Annotated

import typer

from constructs_lib.cli.stacks import PLAN_FILE, for_each_stack
from constructs_lib.errors import ConfigError

# Neither the cache of providers nor some backends' first use is safe for two at once.
_INITIALIZING = threading.Lock()


def plan(
    stack_dirs: Annotated[list[str], typer.Argument(help="Folders in cdktf.out/stacks.")],
    parallelism: Annotated[int, typer.Option(min=1, help="How many to plan at once.")] = 4,
) -> None:
    """Plan several stacks, and leave each plan in its folder for diff and check-plan.

    It runs terraform, or the program that TERRAFORM_BINARY_NAME names, and takes no lock. A plan
    has secrets in it. Exits with 0 if every stack was planned, and otherwise with 2.

    \b
    Examples:
      constructs-lib plan cdktf.out/stacks/shop-*
      constructs-lib diff --format markdown cdktf.out/stacks/shop-*
    """
    program = os.environ.get("TERRAFORM_BINARY_NAME") or "terraform"
    if not shutil.which(program):
        raise ConfigError(f"needs the program {program}, which is not on PATH. Install it.")
    outcomes = for_each_stack(
        stack_dirs, lambda each: _plan(program, Path(each)), at_once=parallelism
    )
    for path in outcomes.done.values():
        typer.echo(path)
    outcomes.exit_if_any_failed()


def _plan(program: str, folder: Path) -> Path:
    def run(*arguments: str) -> bytes:
        command = [program, *arguments[:1], "-no-color", *arguments[1:]]
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        if done.returncode:
            reasons = re.findall("Error: (.*)", done.stderr.decode(errors="replace")) or [
                "no reason"
            ]
            raise ConfigError(f"{Path(program).name} {arguments[0]} failed: {reasons[0]}")
        return done.stdout

    if not (folder / "cdk.tf.json").is_file():
        raise ConfigError(
            "has no cdk.tf.json. Run cdktf synth, and name folders in cdktf.out/stacks."
        )
    # An earlier one must not pass for this one's.
    (folder / PLAN_FILE).unlink(missing_ok=True)
    with _INITIALIZING:
        run("init", "-input=false")
    with tempfile.TemporaryDirectory() as scratch:
        run("plan", "-input=false", "-lock=false", f"-out={scratch}/plan")
        content = run("show", "-json", f"{scratch}/plan")
    (folder / PLAN_FILE).touch(mode=0o600)
    (folder / PLAN_FILE).write_bytes(content)
    return folder / PLAN_FILE
