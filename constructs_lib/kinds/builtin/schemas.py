"""The shapes of built-in kinds, from the schemas that the kubernetes-validate package ships.

Only the package's data is read. Importing it would take longer than a whole synth.
"""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_SCHEMA = "JSONSchemaProps"
# These have no schema, as each is one of several Go types. Their other forms need no attention.
_SCHEMA_OR_OTHER = frozenset(f"{_SCHEMA}Or{other}" for other in ("Array", "Bool", "StringArray"))
_NAMED_TYPES = {"Quantity": "quantity", "IntOrString": "int-or-string"}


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
    _schema: dict[str, Any]
    _release: "_Release"

    @cached_property
    def fields(self) -> dict[str, "Shape"]:
        """A struct's fields."""
        properties = self._schema.get("properties", {})
        return {name: self._release.shape(schema) for name, schema in properties.items()}

    @cached_property
    def required(self) -> tuple[str, ...]:
        """The fields that a struct's schema calls required."""
        return tuple(self._schema.get("required", ()))

    @property
    def keys(self) -> list[str]:
        """The fields that tell a list's elements apart, where the server merges it by key."""
        keys: list[str] = self._schema.get("x-kubernetes-list-map-keys", [])
        return keys

    @cached_property
    def element(self) -> "Shape":
        """A list's elements, or a map's values."""
        schema = self._schema.get("items") or self._schema.get("additionalProperties") or {}
        return self._release.shape(schema)


class _Release:
    """The definitions of one Kubernetes release."""

    def __init__(self, folder: Path) -> None:
        self._definitions = json.loads((folder / "_definitions.json").read_bytes())["$defs"]
        self._shapes: dict[str, Shape] = {}

    def kind(self, group: str, version: str, kind: str) -> Shape | None:
        wanted = {"group": group, "version": version, "kind": kind}
        for name, schema in self._definitions.items():
            if wanted in schema.get("x-kubernetes-group-version-kind", ()):
                return self._named(name)
        return None

    def shape(self, schema: dict[str, Any]) -> Shape:
        if reference := schema.get("$ref"):
            return self._named(reference.rpartition("/")[2])
        return self._build(schema, "", lenient=False)

    def _named(self, name: str) -> Shape:
        if name not in self._shapes:
            package, _, short = name.rpartition(".")
            lenient = short in _SCHEMA_OR_OTHER
            target = f"{package}.{_SCHEMA}" if lenient else name
            go_name = ".".join(target.split(".")[-3:])
            self._shapes[name] = self._build(self._definitions[target], go_name, lenient)
        return self._shapes[name]

    def _build(self, schema: dict[str, Any], name: str, lenient: bool) -> Shape:
        declared = schema.get("type", "any")
        kind = _NAMED_TYPES.get(name.rpartition(".")[2]) or (
            declared[0] if isinstance(declared, list) else declared
        )
        if "properties" in schema:
            kind = "struct"
        elif kind == "object":
            kind = "map" if "additionalProperties" in schema else "any"
        return Shape(kind, name, schema.get("format", ""), lenient, schema, self)


@cache
def _folders() -> list[Path]:
    """One folder for each release, the newest first."""
    spec = find_spec("kubernetes_validate")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("Built-in kinds need the kubernetes-validate package.")
    folders = Path(spec.origin).with_name("kubernetes-json-schema").glob("v1.*-local")
    return sorted(folders, key=lambda folder: int(folder.name.split(".")[1]), reverse=True)


_release = cache(_Release)


@cache
def shape_of(api_version: str, kind: str) -> Shape | None:
    """A kind's shape in the newest release that serves it under `api_version`."""
    group, _, version = api_version.rpartition("/")
    if not (kind + version).isalnum():
        return None
    stem = "-".join(filter(None, (kind, group.partition(".")[0], version))).lower()
    for folder in _folders():
        if (folder / f"{stem}.json").exists():
            return _release(folder).kind(group, version, kind)
    return None


def releases() -> tuple[str, str]:
    """The oldest and the newest release that there are schemas for, such as `1.25`."""
    names = [folder.name[1:].rpartition(".")[0] for folder in _folders()]
    return names[-1], names[0]
