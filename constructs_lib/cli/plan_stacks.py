"""`constructs-lib plan`."""

import os
import shutil
from pathlib import Path
from typing import Annotated

import typer

from constructs_lib.cli.stacks import for_each_stack
from constructs_lib.errors import ConfigError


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
    from constructs_lib.review.planning import write_plan

    program = os.environ.get("TERRAFORM_BINARY_NAME") or "terraform"
    if not shutil.which(program):
        raise ConfigError(f"needs the program {program}, which is not on PATH. Install it.")
    outcomes = for_each_stack(
        stack_dirs, lambda each: write_plan(program, Path(each)), at_once=parallelism
    )
    for path in outcomes.done.values():
        typer.echo(path)
    outcomes.exit_if_any_failed()
