"""Read the objects that a command's arguments name."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from constructs_lib.documents.sources import files, is_url, scan, scan_stream
from constructs_lib.documents.streams import decode, parse_stream
from constructs_lib.errors import ConfigError, Finding
from constructs_lib.objects import Document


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
            from constructs_lib.documents.urls import display_name, fetch

            name = display_name(argument)
            yield from parse_stream(decode(fetch(argument), name), name)
        else:
            for path in files(argument):
                if path.resolve() not in seen:
                    seen.add(path.resolve())
                    yield from scan(path)
