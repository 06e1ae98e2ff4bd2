"""Read the objects, plans and states that a command's arguments name."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from constructs_lib.cli.stacks import PLAN_FILE
from constructs_lib.errors import ConfigError, Finding
from constructs_lib.objects import Document
from constructs_lib.objects.sources import files, is_url, scan, scan_stream
from constructs_lib.objects.streams import decode, parse_stream
from constructs_lib.readers.objects_file import FILE_NAME, StackObjects, parse_objects_file

_Parsed = TypeVar("_Parsed")


def scan_arguments(arguments: Iterable[str]) -> Iterator[Document | Finding]:
    """The documents in files, folders, globs, URLs and `-`, with an error for each broken one.

    Raises:
        ConfigError: If an argument names nothing.
    """
    seen: set[Path] = set()
    for argument in dict.fromkeys(arguments):
        if argument == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise ConfigError("no input. Name a file, or pipe YAML to standard input.")
            yield from scan_stream(sys.stdin.buffer, "<stdin>")
        elif is_url(argument):
            from constructs_lib.objects.urls import display_name, fetch

            name = display_name(argument)
            yield from parse_stream(decode(fetch(argument), name), name)
        else:
            for path in files(argument):
                if path.resolve() not in seen:
                    seen.add(path.resolve())
                    yield from scan(path)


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
