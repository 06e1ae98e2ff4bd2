"""Reduce an OpenAPI schema to the facts that a model keeps.

Descriptions, CEL rules, defaults and status are left behind, so two parts of a schema that
accept the same values compare equal, and can share a class.
"""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from pydantic_core import SchemaError, SchemaValidator, core_schema

from constructs_lib.errors import ConfigError, FieldPath, Finding
from constructs_lib.objects.values import JsonObject

_PRESERVE = "x-kubernetes-preserve-unknown-fields"
_ENVELOPE = ("apiVersion", "kind", "metadata", "status")


@dataclass(frozen=True)
class Scalar:
    """A value without parts, or one that is not typed any further."""

    schema: str
    """Its JSON Schema, as text so that it can be hashed."""


@dataclass(frozen=True)
class Container:
    """A list, or a map with keys of the user's choice."""

    is_list: bool
    element: "Shape"
    bounds: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Rule:
    """A call of a class in `objects.constraints`."""

    name: str
    fields: tuple[str, ...]
    by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Record:
    """An object with named fields."""

    fields: tuple[tuple[str, "Shape"], ...]
    required: frozenset[str]
    rules: tuple[Rule, ...]
    partial: bool


Shape: TypeAlias = Scalar | Container | Record


def _scalar(**schema: Any) -> Scalar:
    return Scalar(json.dumps(schema, sort_keys=True))


def root_shape(schema: JsonObject, durations: Collection[str] = ()) -> Record:
    """The fields of a whole object, beside the ones that every object has.

    Args:
        durations: Names of string fields that hold a duration although the schema does not say so.
    """
    properties = {k: v for k, v in (schema.get("properties") or {}).items() if k not in _ENVELOPE}
    return _record({**schema, "properties": properties}, (), durations)


def _shape(schema: Any, at: FieldPath, durations: Collection[str]) -> Shape:
    if not isinstance(schema, dict):
        raise ConfigError(Finding(at, "its schema must be a map."))
    if schema.get("x-kubernetes-int-or-string"):
        return _scalar(anyOf=[{"type": "integer"}, {"type": "string", **_text_limits(schema)}])
    match schema.get("type"):
        case "object":
            return _object(schema, at, durations)
        case "array":
            element = _shape(schema.get("items", {}), (*at, 0), durations)
            return Container(True, element, _bounds(schema, "minItems", "maxItems"))
        case "string" | "integer" | "number" if _choices(schema):
            return _scalar(type=schema["type"], enum=_choices(schema))
        case "string" if at[-1] in durations or _is_duration(schema):
            return _scalar(type="string", customTypePath="constructs_lib.objects.fields.Duration")
        case "string":
            return _scalar(type="string", **_text_limits(schema))
        case "integer" | "number":
            return _scalar(type=schema["type"], **_number_limits(schema))
        case "boolean":
            return _scalar(type="boolean")
        case None:
            return _scalar()
    message = "its type must be object, array, string, integer, number or boolean."
    raise ConfigError(Finding(at, message))


def _object(schema: JsonObject, at: FieldPath, durations: Collection[str]) -> Shape:
    values = schema.get("additionalProperties")
    if schema.get("x-kubernetes-embedded-resource"):
        return _scalar(type="object")
    if schema.get("properties"):
        return _record(schema, at, durations)
    if isinstance(values, dict):
        bounds = _bounds(schema, "minProperties", "maxProperties")
        return Container(False, _shape(values, (*at, "*"), durations), bounds)
    if values or schema.get(_PRESERVE):
        return _scalar(type="object")
    return _record(schema, at, durations)


def _record(schema: JsonObject, at: FieldPath, durations: Collection[str]) -> Record:
    properties = {str(name): value for name, value in (schema.get("properties") or {}).items()}
    fields = tuple((k, _shape(v, (*at, k), durations)) for k, v in sorted(properties.items()))
    # The server fills in a default before it looks for required fields.
    required = frozenset(
        name
        for name in schema.get("required") or ()
        if name in properties and "default" not in properties[name]
    )
    rules = [rule for rule in _alternatives(schema) if set(rule.fields) <= set(properties)]
    rules += [rule for name, _ in fields for rule in _uniqueness(name, properties[name])]
    partial = bool(schema.get(_PRESERVE) or schema.get("additionalProperties"))
    return Record(fields, required, tuple(rules), partial)


def _alternatives(schema: JsonObject) -> Iterator[Rule]:
    """The `oneOf` and `anyOf` that only choose among fields. Any other is left to the server."""
    for part in schema.get("allOf") or ():
        yield from _alternatives(part)
    if names := _required_names(schema.get("anyOf") or []):
        yield Rule("AtLeastOne", names)
    branches = schema.get("oneOf") or []
    chosen = [branch for branch in branches if "not" not in branch]
    names = _required_names(chosen)
    # Protobuf's oneof may be empty, which its schema spells as one more branch: none of the others.
    if names[1:] and [b for b in branches if "not" in b] == [{"not": {"anyOf": chosen}}]:
        yield Rule("AtMostOne", names)
    elif names and chosen == branches:
        yield Rule("ExactlyOne", names)


def _required_names(branches: list[JsonObject]) -> tuple[str, ...]:
    if all(list(branch) == ["required"] and len(branch["required"]) == 1 for branch in branches):
        return tuple(branch["required"][0] for branch in branches)
    return ()


def _uniqueness(name: str, schema: JsonObject) -> Iterator[Rule]:
    list_type, keys = schema.get("x-kubernetes-list-type"), schema.get("x-kubernetes-list-map-keys")
    if list_type == "set":
        yield Rule("Unique", (name,))
    elif list_type == "map" and keys:
        yield Rule("Unique", (name,), tuple(keys))


def _choices(schema: JsonObject) -> list[str | int]:
    choices = [choice for choice in schema.get("enum") or () if choice is not None]
    wanted = str if schema["type"] == "string" else int
    return choices if all(isinstance(choice, wanted) for choice in choices) else []


def _is_duration(schema: JsonObject) -> bool:
    rules = schema.get("x-kubernetes-validations") or ()
    return schema.get("format") == "duration" or any(
        "duration(self)" in rule.get("rule", "") for rule in rules
    )


def _bounds(schema: JsonObject, *keywords: str) -> tuple[tuple[str, int], ...]:
    return tuple((keyword, int(schema[keyword])) for keyword in keywords if keyword in schema)


def _text_limits(schema: JsonObject) -> JsonObject:
    limits: JsonObject = dict(_bounds(schema, "minLength", "maxLength"))
    if "pattern" in schema and _compiles(schema["pattern"]):
        limits["pattern"] = schema["pattern"]
    return limits


def _compiles(pattern: str) -> bool:
    """Go reads a few patterns that pydantic does not. Those are left to the server."""
    try:
        SchemaValidator(core_schema.str_schema(pattern=pattern))
    except SchemaError:
        return False
    return True


def _number_limits(schema: JsonObject) -> JsonObject:
    # `format: int32` is not a bound: the API server lets larger numbers through.
    limits: JsonObject = {}
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if bound in schema:
            if not isinstance(schema[bound], int | float):
                raise TypeError(f"{bound} is not a number")
            limits[exclusive if schema.get(exclusive) else bound] = schema[bound]
    return limits
