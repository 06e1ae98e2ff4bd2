"""Judge a value by a structural schema. No message has a value of the object's in it."""

import json
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from constructs_lib.errors import FieldPath, did_you_mean
from constructs_lib.objects.metadata import check_metadata
from constructs_lib.objects.regexes import compiled
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.schemas.formats import FORMATS
from constructs_lib.schemas.node import Node

ENVELOPE = ("apiVersion", "kind", "metadata")
_TYPES = {"string": str, "boolean": bool, "array": list, "object": dict}
_IN_WORDS = {
    "array": "a list",
    "object": "a map",
    "integer": "an integer",
    "boolean": "true or false",
}
_SIZES: dict[type, tuple[str, str]] = {
    str: ("Length", "characters"),
    list: ("Items", "elements"),
    dict: ("Properties", "keys"),
}


class Fault(NamedTuple):
    """What a schema refuses."""

    path: FieldPath
    message: str
    is_lack: bool = False
    """Adding a field may cure it."""


def unknown_fields(value: Any, node: Node, at: FieldPath = ()) -> Iterator[Fault]:
    """The fields that the schema lacks."""
    if isinstance(value, list) and node.element and not is_token(value):
        for index, item in enumerate(value):
            yield from unknown_fields(item, node.element, (*at, index))
    elif isinstance(value, dict) and node.type in ("object", None):
        for key, item in value.items():
            if is_token(key) or "TfToken[" in key or (node.is_whole_object and key in ENVELOPE):
                continue
            if child := node.child(key):
                if isinstance(item, dict | list):
                    yield from unknown_fields(item, child, (*at, key))
            elif not node.keeps_unknown and item is not None:
                yield Fault(
                    (*at, key), f"the CRD has no such field.{did_you_mean(key, node.properties)}"
                )


def faults(value: Any, node: Node, at: FieldPath = ()) -> Iterator[Fault]:
    """What is wrong with a value that has its defaults. A token passes."""
    if (value is None and node.is_nullable) or is_token(value):
        return
    if wanted := _other_type(value, node):
        yield Fault(at, f"must be {wanted}.")
        return
    keywords = node.keywords
    if (
        (allowed := keywords.get("enum"))
        and not contains_token([value, allowed])
        and not any(_same(value, e) for e in allowed)
    ):
        yield Fault(at, f"must be one of {', '.join(map(json.dumps, allowed))}.", not value)
    if isinstance(value, str):
        yield from _text(value, keywords, at)
    elif isinstance(value, dict):
        yield from _map(value, node, at)
    elif isinstance(value, list):
        yield from _list(value, node, at)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield from (Fault(at, f"must be {each}.", not value) for each in _number(value, keywords))
    if node.alternatives:
        yield from _alternatives(value, node, at)


def _other_type(value: Any, node: Node) -> str | None:
    if expected := _TYPES.get(node.type or ""):
        return None if isinstance(value, expected) else _IN_WORDS.get(str(node.type), "a string")
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    is_integer = is_number and value == int(value) and abs(value) <= 2**63
    if node.keywords.get("x-kubernetes-int-or-string"):
        return None if is_integer or isinstance(value, str) else "an integer or a string"
    if node.type == "integer" and not is_integer:
        return "an integer"
    return "a number" if node.type == "number" and not is_number else None


def _same(one: Any, other: Any) -> bool:
    return bool(one == other and isinstance(one, bool) == isinstance(other, bool))


def _size(value: Any, keywords: dict[str, Any], at: FieldPath, of: type) -> Iterator[Fault]:
    suffix, unit = _SIZES[of]
    if len(value) < (least := keywords.get(f"min{suffix}", 0)):
        yield Fault(at, f"must have at least {least} {unit}.", of is not str or not value)
    if len(value) > (most := keywords.get(f"max{suffix}", len(value))):
        yield Fault(at, f"must have at most {most} {unit}.")


def _text(value: str, keywords: dict[str, Any], at: FieldPath) -> Iterator[Fault]:
    yield from _size(value, keywords, at, str)
    if (
        (pattern := keywords.get("pattern"))
        and (regex := compiled(pattern))
        and not regex.search(value)
    ):
        yield Fault(at, f"must match {pattern}", not value)
    if (
        (name := keywords.get("format"))
        and (fits := FORMATS.get(name.replace("-", "")))
        and not fits(value)
    ):
        yield Fault(at, f"must have the format {name}.", not value)


def _number(value: float, keywords: dict[str, Any]) -> Iterator[str]:
    for bound, sign, words in (
        ("minimum", 1, ("at least", "more than")),
        ("maximum", -1, ("at most", "less than")),
    ):
        limit, is_open = keywords.get(bound), bool(keywords.get(f"exclusive{bound.title()}"))
        if limit is not None and (sign * value < sign * limit or (is_open and value == limit)):
            yield f"{words[is_open]} {limit}"
    if (step := keywords.get("multipleOf")) and Fraction(str(value)) % Fraction(str(step)):
        yield f"a multiple of {step}"


def _map(value: dict[str, Any], node: Node, at: FieldPath) -> Iterator[Fault]:
    if not any(map(is_token, value)):
        yield from _size(value, node.keywords, at, dict)
        is_embedded = at and node.is_whole_object
        for name in (*node.keywords.get("required", ()), *(ENVELOPE[:2] if is_embedded else ())):
            if name not in value:
                yield Fault((*at, name), "required field is missing.", is_lack=True)
        if is_embedded and isinstance(metadata := value.get("metadata"), dict):
            found = (each for each in check_metadata(metadata) if each.severity == "error")
            yield from (Fault((*at, *each.path), each.message) for each in found)
    for key, item in value.items():
        if child := node.child(key):
            yield from faults(item, child, (*at, key))


def _list(value: list[Any], node: Node, at: FieldPath) -> Iterator[Fault]:
    yield from _size(value, node.keywords, at, list)
    for index, item in enumerate(value) if node.element else ():
        yield from faults(item, node.element or node, (*at, index))
    if len(value) > 1 and node.keywords.get("x-kubernetes-list-type") in ("set", "map"):
        names = node.keywords.get("x-kubernetes-list-map-keys")
        seen: dict[str, int] = {}
        for index, item in enumerate(value):
            key = [item.get(name) for name in names] if names and isinstance(item, dict) else item
            if not contains_token([key, is_token(item) and item]):
                first = seen.setdefault(json.dumps(key, sort_keys=True), index)
                if first != index:
                    same = " and ".join(names) if names else "value"
                    yield Fault((*at, index), f"has the same {same} as element {first}.")


def _alternatives(value: Any, node: Node, at: FieldPath) -> Iterator[Fault]:
    for name, options in node.alternatives.items():
        found = [list(faults(value, each, at)) for each in options]
        fitting = found.count([])
        if name == "allOf":
            yield from (fault for each in found for fault in each)
        elif not fitting and name != "not":
            # A token may be why an inner `not` seemed to hold, but never why it failed.
            ways = " Or: ".join(dict.fromkeys(_in_short(each[0], at) for each in found))
            yield Fault(at, f"fits none of the schema's alternatives. {ways}", is_lack=True)
        elif contains_token(value) and not all(map(_asks_only_for_keys, options)):
            continue
        elif name == "oneOf" and fitting > 1:
            yield Fault(
                at, f"fits more than one of the schema's alternatives{_keys_in(options, value)}."
            )
        elif name == "not" and fitting:
            yield Fault(
                at, f"is what the schema rules out{_keys_in(options, value)}.", is_lack=True
            )


def _in_short(fault: Fault, at: FieldPath) -> str:
    return ": ".join(filter(None, (".".join(map(str, fault.path[len(at) :])), fault.message)))


def _asks_only_for_keys(node: Node) -> bool:
    inner = (each for options in node.alternatives.values() for each in options)
    return node.keywords.keys() <= {"required", *node.alternatives} and all(
        map(_asks_only_for_keys, inner)
    )


def _keys_in(options: list[Node], value: Any) -> str:
    keys = (key for each in options for key in each.keywords.get("required", ()))
    present = [key for key in dict.fromkeys(keys) if isinstance(value, dict) and key in value]
    return f", with {' and '.join(present)}" if present else ""
