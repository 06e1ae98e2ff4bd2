"""The provider's schema and limits, and validation against them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgpack

from constructs_lib.objects.values import JsonObject

SCHEMA = json.loads(Path(__file__).with_name("schema.json").read_text())
LIMITS = json.loads(Path(__file__).with_name("limits.json").read_text())
UNKNOWN = msgpack.ExtType(0, b"\0")


def is_unknown(value: Any) -> bool:
    return isinstance(value, msgpack.ExtType)


def is_set(value: Any) -> bool:
    return value is not None and value != []


def violations(fields: JsonObject, config: JsonObject, at: str = "") -> Iterator[str]:
    """What the provider's declarations refuse. Terraform itself refuses unknown fields."""
    for name, limits in fields.items():
        value, path = config.get(name), at + name
        group = limits.get("exactly_one_of")
        if group and sum(is_set(config.get(other)) for other in group) != 1:
            yield f"{path}: exactly one of {group} must be set"
        if not is_set(value):
            continue
        if limits.get("removed"):
            yield f"{path}: the field has been removed"
        for other in limits.get("conflicts_with", ()):
            if is_set(config.get(other)):
                yield f"{path}: conflicts with {other}"
        yield from _value_violations(limits, value, path)


def _value_violations(limits: JsonObject, value: Any, path: str) -> Iterator[str]:
    if is_unknown(value) or value is None:
        return
    if value not in limits.get("one_of", [value]):
        yield f"{path}: must be one of {limits['one_of']}"
    if "pattern" in limits and not re.search(limits["pattern"], value):
        yield f"{path}: must match {limits['pattern']}"
    if limits["type"] == "int" and value != int(value):
        yield f"{path}: must be a whole number"
    for suffix in ("", "_length", "_items"):
        if f"min{suffix}" in limits or f"max{suffix}" in limits:
            size = len(value) if suffix else value
            if not limits.get(f"min{suffix}", size) <= size <= limits.get(f"max{suffix}", size):
                yield f"{path}: is out of range"
    for index, item in enumerate(value) if isinstance(value, list) else ():
        if "element" in limits:
            yield from _value_violations(limits["element"], item, f"{path}[{index}]")
        elif "fields" in limits and isinstance(item, dict):
            yield from violations(limits["fields"], item, f"{path}[{index}].")


def conform(value: Any, value_type: Any) -> Any:
    """`value` with every attribute that Terraform expects of its type."""
    if value is None or isinstance(value_type, str) or value_type[0] == "map":
        return value
    kind, inner = value_type
    if kind == "object":
        return {name: conform(value.get(name), each) for name, each in inner.items()}
    return [conform(item, inner) for item in value]


def whole_block(block: JsonObject, value: JsonObject) -> JsonObject:
    """`value` with every attribute and nested block of the schema."""
    whole = {
        name: conform(value.get(name), attribute["type"])
        for name, attribute in block.get("attributes", {}).items()
    }
    for name, nested in block.get("block_types", {}).items():
        given = value.get(name)
        if nested["nesting_mode"] == "single":
            whole[name] = given and whole_block(nested["block"], given)
        else:
            whole[name] = [whole_block(nested["block"], item) for item in given or ()]
    return whole
