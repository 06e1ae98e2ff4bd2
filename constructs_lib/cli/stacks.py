"""Run a command for several stacks."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import typer

from constructs_lib.deploy.objects import Failure
from constructs_lib.errors import ConfigError
from constructs_lib.review.grouping import grouped

_AT_ONCE = 8
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Outcomes(Generic[_Result]):
    """By a stack's name, or by the path of its plan's file."""

    done: dict[str, _Result]
    failed: dict[str, str]

    def exit_if_any_failed(self) -> None:
        """Say why each has, and exit with 2."""
        for names, reasons in grouped({name: [reason] for name, reason in self.failed.items()}):
            typer.echo(f"error: {', '.join(names)}: {reasons[0]}", err=True)
        if self.failed:
            raise typer.Exit(2)


def for_each_stack(
    arguments: Iterable[str], work: Callable[[str], _Result], *, at_once: int = _AT_ONCE
) -> Outcomes[_Result]:
    """Among several, one that fails hides no other."""
    given = list(dict.fromkeys(arguments))
    names = [Path(each).name if Path(each).is_dir() else each for each in given]
    names = names if len(set(names)) == len(names) and all(names) else given
    if len(given) == 1:
        return Outcomes({names[0]: work(given[0])}, {})
    outcomes = Outcomes[_Result]({}, {})
    with ThreadPoolExecutor(at_once) as threads:
        for name, future in zip(names, [threads.submit(work, each) for each in given], strict=True):
            try:
                outcomes.done[name] = future.result()
            except (ConfigError, Failure) as error:
                outcomes.failed[name] = str(error)
    return outcomes
