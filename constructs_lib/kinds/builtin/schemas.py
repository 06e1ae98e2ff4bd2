"""The shapes of built-in kinds, from the table that `scripts/builtin_schemas.py` writes."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_CONTAINERS = {"[]": "array", "{}": "map"}


@dataclass(frozen=True, eq=False)
class Shape:
    """What one field may hold."""

    type: str
    """A JSON Schema type, or `struct`, `map`, `quantity`, `int-or-string` or `any`."""
    name: str
    """A struct's Go type, such as `core.v1.Container`."""
    format: str
    lenient: bool
    """Whether a value of any other type is fine too."""
    _entry: dict[str, Any]

    @cached_property
    def fields(self) -> dict[str, "Shape"]:
        """A struct's fields, in any release."""
        return _fields(self.name) if self.name else {}

    @cached_property
    def required(self) -> tuple[str, ...]:
        """The fields that a struct's schema calls required."""
        return tuple(name for name, field in self.fields.items() if "required" in field._entry)

    @property
    def keys(self) -> list[str]:
        """The fields that tell a list's elements apart, where the server merges it by key."""
        keys: list[str] = self._entry.get("keys", [])
        return keys

    @property
    def values(self) -> list[str]:
        """The only values that a string may have. Empty where it may have any."""
        values: list[str] = self._entry.get("values", [])
        return values

    @property
    def minors(self) -> range:
        """The minor versions of Kubernetes that have the field or the kind."""
        return range(self._entry.get("since", 0), self._entry.get("until", 10**6) + 1)

    @cached_property
    def element(self) -> "Shape":
        """A list's elements, or a map's values."""
        inner = self._entry["type"][2:] if self.type in _CONTAINERS.values() else "any"
        return _shape({"type": inner, "values": self.values})


def _shape(row: str | dict[str, Any]) -> Shape:
    entry = {"type": row} if isinstance(row, str) else row
    spelled: str = entry["type"]
    if container := _CONTAINERS.get(spelled[:2]):
        return Shape(container, "", "", False, entry)
    if "." in spelled:
        return Shape("struct", spelled.removesuffix("?"), "", spelled.endswith("?"), entry)
    name, _, number_format = spelled.partition("/")
    return Shape(name, "", number_format, False, entry)


@cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = json.loads(Path(__file__).with_name("schemas.json").read_bytes())
    return table


@cache
def _fields(struct: str) -> dict[str, Shape]:
    return {name: _shape(row) for name, row in _table()["structs"][struct].items()}


@cache
def shape_of(api_version: str, kind: str) -> Shape | None:
    """A kind's shape, if any release serves it under `api_version`."""
    row = _table()["kinds"].get(f"{api_version} {kind}")
    return _shape(row) if row else None


def releases() -> tuple[str, str]:
    """The oldest and the newest release that there are schemas for, such as `1.25`."""
    return "1.{oldest}".format(**_table()["releases"]), "1.{newest}".format(**_table()["releases"])


def kinds() -> list[tuple[str, str]]:
    """The apiVersion and kind of everything that any release serves."""
    return [tuple(name.split()) for name in _table()["kinds"]]
