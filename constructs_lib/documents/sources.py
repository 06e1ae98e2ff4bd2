"""Find the YAML that a path, a folder, a glob or a string stands for, and read it."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeAlias

from constructs_lib.documents.streams import decode, parse_stream
from constructs_lib.errors import ConfigError, Finding, did_you_mean, raise_errors
from constructs_lib.objects.documents import Document

Source: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 128 * 1024 * 1024
"""The size of one file or text."""

_SUFFIXES = (".yaml", ".yml", ".json")
_TEXT = re.compile(r"\n|^\s*(?:\{|---|#|$)|: ")
_GLOB = re.compile(r"[*?\[]")
_URL = re.compile(r"https?://\S+", re.IGNORECASE)


def read(source: Source) -> list[Document]:
    """The Kubernetes objects in YAML or JSON, as dicts, read the way kubectl reads them.

    Empty documents are skipped, and a `List` gives its items.

    Args:
        source: The text itself, a file, a folder (its .yaml, .yml and .json files, by name) or a
            glob, in which `**` also matches subfolders.

    Raises:
        ConfigError: With the file and line of every document that cannot be read.
    """
    return documents_or_raise(scan(source))


def documents_or_raise(entries: Iterable[Document | Finding]) -> list[Document]:
    """The documents of a scan. If it had errors, they are raised together."""
    found = list(entries)
    raise_errors(entry for entry in found if isinstance(entry, Finding))
    return [entry for entry in found if isinstance(entry, Document)]


def scan(source: Source, *, expect_objects: bool = False) -> Iterator[Document | Finding]:
    """Like `read`, but an error takes the place of what cannot be read, and the rest follows.

    Args:
        expect_objects: A file without any is an error. In a folder or a glob, one that has
            comments is a warning.
    """
    if not isinstance(source, str | os.PathLike):
        message = f"a source is a path or YAML text, not a {type(source).__name__}."
        yield Finding((), message)
    elif isinstance(source, str) and is_text(source):
        too_large = len(source) > MAX_BYTES
        yield from [_too_large("<text>")] if too_large else parse_stream(source, "<text>")
    else:
        try:
            paths = files(source)
        except ConfigError as error:
            yield from error.findings
            return
        for path in paths:
            entries = list(_scan_file(path))
            if expect_objects and not entries:
                yield _empty(path, is_named=path == Path(source).expanduser())
            yield from entries


def scan_stream(stream: BinaryIO, name: str) -> Iterator[Document | Finding]:
    """Like `scan`, for an open file such as standard input."""
    data = stream.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise ConfigError(_too_large(name))
        yield from parse_stream(decode(data, name), name)
    except ConfigError as error:
        yield from error.findings


def is_text(source: str) -> bool:
    """Whether a string is YAML itself, not the name of some."""
    # Path.exists raises for a name that is too long, as a line of JSON may be.
    return _TEXT.search(source) is not None and not os.path.exists(source)  # noqa: PTH110


def is_url(source: object) -> bool:
    """Whether `source` is a string that names an HTTP resource."""
    return isinstance(source, str) and _URL.fullmatch(source) is not None


def files(source: Source) -> list[Path]:
    """The files that a path, a folder or a glob names, in a stable order."""
    if is_url(source):
        raise ConfigError("read() takes files and text. Pass a URL to Bundle.")
    name = os.path.expanduser(source)  # noqa: PTH111 (Path's raises for an unknown user)
    path = Path(name)
    try:
        if path.is_dir():
            found = _manifests_in(path.iterdir())
            problem = "the folder has no .yaml, .yml or .json file. For subfolders use **/*.yaml."
        elif path.exists():
            return [path]
        elif _GLOB.search(name):
            matches = [Path(match) for match in glob.glob(name, recursive=True)]  # noqa: PTH207
            # `vendor/*` also matches a README; `*.txt` says what it wants.
            found = _manifests_in(matches) if name.endswith("*") else sorted(matches)
            found = [match for match in found if not match.is_dir()]
            problem = f"the pattern matches no file{_relative_to(path)}."
        else:
            beside = path.parent.iterdir() if path.parent.is_dir() else ()
            hint = did_you_mean(path.name, sorted(other.name for other in beside))
            found, problem = [], f"no such file or folder{_relative_to(path)}.{hint}"
    except OSError as error:
        # The name is cut short because it may be a text that was mistaken for one.
        raise ConfigError(_unreadable(name[:200], error)) from None
    if not found:
        raise ConfigError(Finding((), problem, origin=name))
    return found


def _manifests_in(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if path.suffix.lower() in _SUFFIXES and not path.is_dir())


def _relative_to(path: Path) -> str:
    return "" if path.is_absolute() else f" (the working directory is {Path.cwd()})"


def _scan_file(path: Path) -> Iterator[Document | Finding]:
    try:
        with path.open("rb") as stream:
            yield from scan_stream(stream, str(path))
    except OSError as error:
        yield _unreadable(str(path), error)


def _empty(path: Path, *, is_named: bool) -> Finding:
    # Most likely a failed download or render.
    message = "holds no objects, so any that it had would be deleted. Restore it, or "
    if is_named:
        return Finding((), message + "take it out of the source.", origin=str(path))
    if b"#" in path.read_bytes():
        return Finding.warning((), message + "delete it.", "only-comments").within(str(path))
    advice = "delete it. If it never had one, put a comment in it."
    return Finding.harm((), message + advice, "empty-file").within(str(path))


def _unreadable(name: str, error: OSError) -> Finding:
    return Finding((), f"cannot be read: {error.strerror}.", origin=name)


def _too_large(name: str) -> Finding:
    message = f"larger than {MAX_BYTES // 2**20} MiB, which is the limit. Split it."
    return Finding((), message, origin=name)
