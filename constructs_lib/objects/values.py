"""Plain JSON values: what a manifest may hold, and how to reach into one."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from enum import Enum
from typing import Any

from constructs_lib.errors import FieldPath, Finding, raise_errors
from constructs_lib.objects.tokens import is_token

JsonObject = dict[str, Any]
MAPPING = (dict, Mapping)
"""For `isinstance`, which is several times slower on the abstract class."""


class SpelledInt(int):
    """An unquoted YAML integer that remembers its spelling, for fields that want a string."""

    text: str


class SpelledFloat(float):
    """An unquoted YAML float that remembers its spelling, so that `1.30` is not `1.3`."""

    text: str


class _Null(Enum):
    """A null that is sent, for free-form data such as a chart's values. `None` is left out."""

    NULL = "null"


NULL = _Null.NULL


def dig(value: Any, *path: str | int) -> Any:
    """The value at `path`, or None where the path ends early or runs into a token."""
    for step in path:
        if isinstance(step, str) and isinstance(value, MAPPING):
            value = value.get(step)
        elif isinstance(step, int) and isinstance(value, list) and step < len(value):
            value = None if is_token(value) else value[step]
        else:
            return None
        if value is None:
            return None
    return value


def put(value: Any, path: FieldPath, item: Any) -> None:
    """Set a key of the map at `path[:-1]`, if there is such a map."""
    if isinstance(parent := dig(value, *path[:-1]), dict):
        parent[path[-1]] = item


def remove(manifest: JsonObject, *path: str | int) -> Any:
    """Take the field at `path` out of its map, and return it. None if it is not there."""
    parent = dig(manifest, *path[:-1])
    return parent.pop(path[-1], None) if isinstance(parent, dict) else None


def leaves(value: Any, at: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    """Every scalar, null and token in `value`, with its path."""
    if isinstance(value, (list, dict)) and not is_token(value):
        for key, item in enumerate(value) if isinstance(value, list) else value.items():
            if isinstance(item, (list, dict)):
                yield from leaves(item, (*at, key))
            else:
                yield (*at, key), item
    else:
        yield at, value


def select(value: Any, pattern: str, at: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    """Every value at a dotted pattern, with its path. Tokens are skipped: no rule can judge them.

    `*` stands for each element of a list or each value of a map: `spec.http.*.route.*.weight`.
    """
    found = [(at, value)]
    for step in pattern.split(".") if pattern else ():
        parents, found = found, []
        for path, parent in parents:
            # A token that is a map has no such key, so only `*` has to look out for tokens.
            if step != "*":
                if isinstance(parent, dict) and step in parent:
                    found.append(((*path, step), parent[step]))
            elif isinstance(parent, (list, dict)) and not is_token(parent):
                for key, item in enumerate(parent) if isinstance(parent, list) else parent.items():
                    found.append(((*path, key), item))
        if not found:
            return iter(())
    return iter([pair for pair in found if pair[1] is not None and not is_token(pair[1])])


def copied(value: Any, *, keep_nulls: bool = True) -> Any:
    """A copy of the lists and maps in `value`. `deepcopy` would also copy a token's object."""
    if isinstance(value, Mapping):
        kept = (pair for pair in value.items() if keep_nulls or pair[1] is not None)
        return {key: copied(item, keep_nulls=keep_nulls) for key, item in kept}
    if isinstance(value, list):
        return [copied(item, keep_nulls=keep_nulls) for item in value]
    return value


def listed(texts: str | Iterable[str]) -> list[str]:
    """An option that takes one string or several, as a list."""
    return [texts] if isinstance(texts, str) else list(texts)


def exact_json(value: Any, *, keeps_decomposed: bool = False) -> tuple[Any, list[FieldPath]]:
    """A copy of `value` in plain JSON types, with tokens kept; and the null fields that it lacks.

    Raises for every value that would change on its way through Node and Terraform.

    Args:
        keeps_decomposed: The caller escapes text that is not in Unicode form NFC, or refuses it.
    """
    copier = _ExactCopier()
    copy = copier.copy(value, ())
    raise_errors([*copier.problems, *(() if keeps_decomposed else decomposed_findings(copy))])
    return copy, copier.nulls


class _ExactCopier:
    def __init__(self) -> None:
        self.problems: list[Finding] = []
        self.nulls: list[FieldPath] = []

    def copy(self, value: Any, path: FieldPath) -> Any:
        if type(value) is str and value.isascii():
            return value
        if type(value) is dict and not is_token(value):
            return self._copy_mapping(value, path)
        if type(value) is list and not is_token(value):
            return self._copy_list(value, path)
        if value is None or value is NULL:
            return None
        if isinstance(value, Enum):
            value = value.value
        if isinstance(value, str):
            if not value.isascii() and (problem := _text_problem(value)):
                self.problems.append(Finding(path, problem))
            return value
        if isinstance(value, bool) or is_token(value):
            return value
        if isinstance(value, MAPPING):
            return self._copy_mapping(value, path)
        if isinstance(value, (list, tuple)):
            return self._copy_list(value, path)
        if isinstance(value, int) and -(2**63) <= value < 2**63:
            return int(value)
        if isinstance(value, float) and math.isfinite(value):
            return float(value)
        if isinstance(value, date) and not isinstance(value, datetime):
            return value.isoformat()
        self.problems.append(Finding(path, _value_problem(value)))
        return None

    def _copy_list(self, value: Iterable[Any], path: FieldPath) -> list[Any]:
        return [self.copy(item, (*path, index)) for index, item in enumerate(value)]

    def _copy_mapping(self, value: Mapping[Any, Any], path: FieldPath) -> JsonObject:
        copy: JsonObject = {}
        for key, item in value.items():
            if (name := key if type(key) is str else self._key(key, path)) is None:
                continue
            if name in copy:
                self.problems.append(Finding((*path, name), "the key is given twice. Keep one."))
            elif not name.isascii() and (problem := _text_problem(name)):
                self.problems.append(Finding((*path, name), problem))
            elif item is None or item is NULL:
                self.nulls.append((*path, name))
            else:
                copy[name] = self.copy(item, (*path, name))
        return copy

    def _key(self, key: object, path: FieldPath) -> str | None:
        name = key.value if isinstance(key, Enum) else key
        if isinstance(name, (str, int)) and not isinstance(name, bool):
            return str(name)
        hint = "Quote it: YAML reads on, off, yes and no as booleans."
        self.problems.append(Finding(path, f"the key {name!r} is not a string. {hint}"))
        return None


def _text_problem(text: str) -> str | None:
    try:
        text.encode()
    except UnicodeEncodeError:
        return "the text has a lone surrogate, which UTF-8 cannot hold. Send it as base64."
    return None


def decomposed_findings(value: Any, way_out: str = "") -> Iterator[Finding]:
    """An error for each text and key that Terraform would rewrite."""
    message = (
        "Terraform would rewrite this text into Unicode form NFC. "
        f'Pass unicodedata.normalize("NFC", text), or send the exact bytes as base64.{way_out}'
    )
    found = (path for path, item in leaves(value) if any(map(is_decomposed, (*path, item))))
    return (Finding(path, message) for path in found)


def is_decomposed(text: object) -> bool:
    """Whether this is text with an accent apart from its letter, as macOS writes it."""
    return isinstance(text, str) and not unicodedata.is_normalized("NFC", text)


def _value_problem(value: object) -> str:
    if isinstance(value, int):
        return "the number does not fit in 64 bits. Write it as a string."
    if isinstance(value, float):
        return "JSON has no NaN or infinity. Write it as a string."
    if isinstance(value, datetime):
        return "a timestamp has many spellings. Write it as a string, in the one you want."
    return f"a {type(value).__name__} is not a JSON value. Use a str, number, bool, list or dict."
