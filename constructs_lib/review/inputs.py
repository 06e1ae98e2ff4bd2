"""Read plans, states and descriptions from files and standard input."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from constructs_lib.errors import ConfigError
from constructs_lib.review.readers.objects_file import FILE_NAME, StackObjects, parse_objects_file

PLAN_FILE = "plan.json"
"""What `constructs-lib plan` writes into a stack's folder."""
_Parsed = TypeVar("_Parsed")


def read_json(name: str, parse: Callable[[bytes], _Parsed], source: str) -> _Parsed:
    """What `parse` makes of a file, or of standard input for `-`. An error names the file.

    Args:
        source: The command whose output is expected.
    """
    try:
        if name != "-":
            return parse(Path(name).read_bytes())
        if sys.stdin is None or sys.stdin.isatty():
            raise ConfigError(f"no input. Pipe `{source}` into this command.")
        return parse(sys.stdin.buffer.read())
    except OSError as error:
        raise ConfigError(f"cannot be read: {error.strerror}.").within(name[:200]) from None
    except ConfigError as error:
        raise error.within("<stdin>" if name == "-" else name) from None


def read_objects_file(folder: Path) -> StackObjects | None:
    """The file of a stack's objects, if a folder has one."""
    path = folder / FILE_NAME
    return read_json(str(path), parse_objects_file, "cdktf synth") if path.is_file() else None


def read_plan(
    argument: str, parse: Callable[[bytes], _Parsed]
) -> tuple[_Parsed, StackObjects | None]:
    """A plan, from its file or its stack's folder, and the file of objects beside it."""
    path = Path(argument)
    if argument != "-" and path.is_dir():
        if not (path := path / PLAN_FILE).exists():
            raise ConfigError(f"has no {PLAN_FILE}. Run constructs-lib plan on it, and see why.")
        argument = str(path)
    return read_json(argument, parse, "terraform show -json PLAN_FILE"), read_objects_file(
        path.parent
    )
