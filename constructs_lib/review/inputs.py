"""Read plans, states and descriptions from files and standard input."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from constructs_lib.deploy.description import FILE_NAME, Description, parse_description
from constructs_lib.errors import ConfigError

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


def read_description(folder: Path) -> Description:
    """That of the stack in a folder."""
    if not (folder / FILE_NAME).is_file():
        raise ConfigError(f"has no {FILE_NAME}. Synthesize again.").within(str(folder))
    return read_json(str(folder / FILE_NAME), parse_description, "cdktf synth")
