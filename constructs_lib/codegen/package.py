"""Typed kinds for a team's own CRDs, as a Python package in a folder of their choice."""

import ast
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from constructs_lib.codegen.crd import Definition
from constructs_lib.codegen.library import style_of
from constructs_lib.codegen.modules import MARKER, Style, finished, kind_modules
from constructs_lib.errors import ConfigError, Finding

_COMMAND = "constructs-lib import-crd"


class _Entry(NamedTuple):
    """The kind in one module of the package."""

    group: str
    kind: str
    class_name: str


def package_changes(definitions: Iterable[Definition], folder: Path) -> dict[Path, str | None]:
    """The files to write, and as None those to delete. Kinds imported earlier are kept.

    Raises:
        ConfigError: If a hand-written file, or another group's kind, would be overwritten.
    """
    wanted = {(each.group, each.kind): each for each in definitions}
    existing = _entries_in(folder)
    entries = {name: entry for name, entry in existing.items() if entry[:2] not in wanted}
    files: dict[Path, str | None] = dict.fromkeys(
        folder / f"{name}.py" for name in existing if name not in entries
    )
    for definition in wanted.values():
        style = replace(style_of(definition), command=_COMMAND, keeps_schema=True)
        for module in kind_modules(definition, style):
            entry = _Entry(definition.group, definition.kind, module.class_name)
            if (other := entries.setdefault(module.name, entry)) != entry:
                raise ConfigError(
                    f"{entry.kind} of {entry.group} and {other.kind} of {other.group} would both "
                    f"be {module.name}.py. Import each group into a folder of its own."
                )
            files[folder / f"{module.name}.py"] = finished(module.source, style.header)
    header = Style(command=_COMMAND).header
    files[folder / "__init__.py"] = finished(_package_init(entries), header)

    message = "exists, and was not generated. Choose a folder that is new or holds only kinds."
    if foreign := [path for path in files if _text(path) and not _text(path).startswith(MARKER)]:
        raise ConfigError(*(Finding((), message, origin=str(path)) for path in foreign))
    return {path: text for path, text in files.items() if text != _text(path)}


def apply_changes(changes: dict[Path, str | None]) -> None:
    """Write every file beside its place first, so that a failure leaves the package as it was."""
    staged: dict[Path, Path] = {}
    try:
        for path, text in changes.items():
            if text is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = path.with_name(f".{path.name}.{os.getpid()}")
                staged[path].write_text(text, encoding="utf-8")
        for path in changes:
            if path in staged:
                staged.pop(path).replace(path)
            else:
                path.unlink()
    except OSError as error:
        raise ConfigError(f"{error.filename}: cannot be written: {error.strerror}.") from None
    finally:
        for leftover in staged.values():
            leftover.unlink(missing_ok=True)


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8", errors="replace")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise ConfigError(f"{path}: cannot be read: {error.strerror}.") from None


def _entries_in(folder: Path) -> dict[str, _Entry]:
    """Read from the syntax, because importing a module would run it."""
    entries = {}
    for path in sorted(folder.glob("*.py")):
        if not (text := _text(path)).startswith(MARKER):
            continue
        try:
            statements = ast.parse(text).body
        except SyntaxError:
            raise ConfigError(f"{path}: is not valid Python. Delete it and run again.") from None
        for kind in (each for each in statements if isinstance(each, ast.ClassDef)):
            facts = {
                node.arg: str(node.value.value)
                for node in ast.walk(kind)
                if isinstance(node, ast.keyword) and isinstance(node.value, ast.Constant)
            }
            if "group" in facts and "kind" in facts:
                entries[path.stem] = _Entry(facts["group"], facts["kind"], kind.name)
    return entries


def _package_init(entries: dict[str, _Entry]) -> str:
    imports = [f"from .{name} import {entries[name].class_name}\n" for name in sorted(entries)]
    names = sorted(entry.class_name for entry in entries.values())
    docstring = '"""Typed kinds. Once this is imported, `Manifest` and `Bundle` check them."""'
    return f"{docstring}\n\n{''.join(imports)}\n__all__ = {names!r}\n"
