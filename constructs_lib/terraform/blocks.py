"""Pieces of Terraform JSON, and how they are put together."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from constructs_lib.errors import ConfigError
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.paths import attribute_path


def nested_at(address: str, arguments: JsonObject) -> JsonObject:
    """Terraform JSON that adds `arguments` to the block at `address`."""
    steps = address.split(".")
    for step in reversed(steps if len(steps) == 3 else ["resource", *steps]):
        arguments = {step: arguments}
    return arguments


def block_at(address: str, arguments: JsonObject) -> JsonObject:
    """`nested_at`, for arguments that are not escaped yet."""
    return nested_at(address, escape(arguments))


def beside_the_stack(name: str) -> Expression:
    """The path of a file in the stack's folder."""
    return Expression(f'"${{path.module}}/{name}"')


def instance(address: str, key: str) -> str:
    """The address of one of a resource's `instances`."""
    return address + attribute_path(key=key)


def instances(address: str, keys: Sequence[str], **arguments: object) -> JsonObject:
    """A resource with one instance for each key."""
    return block_at(address, {"for_each": Expression(f"toset({hcl(keys)})"), **arguments})


def moved_blocks(addresses: Sequence[str]) -> Iterator[JsonObject]:
    """Blocks that lead from any of `addresses` to the last. Only one may lead to each."""
    return ({"moved": [{"from": old, "to": new}]} for old, new in pairwise(addresses))


def removed(address: str) -> JsonObject:
    """The block that takes an address out of the state, and deletes nothing."""
    return {"removed": [{"from": address, "lifecycle": {"destroy": False}}]}


def import_block(address: str, import_id: str, **arguments: object) -> JsonObject:
    """The block that puts something that exists into the state."""
    # The provider is the resource's own: Terraform refuses one here unless it generates code.
    return {"import": [escape({"to": address, "id": import_id, **arguments})]}


def merged(blocks: Iterable[JsonObject]) -> JsonObject:
    """Pieces as one, with their lists joined. Two that disagree on a value are an error."""
    whole = _merged(list(blocks), ())
    if "removed" in whole:
        # Several objects can have the same former address, which only one of them had.
        whole["removed"] = list({block["from"]: block for block in whole["removed"]}.values())
    return whole


def _merged(pieces: list[JsonObject], at: tuple[str, ...]) -> JsonObject:
    """A value that only one piece has is shared with that piece."""
    by_key: dict[str, list[Any]] = {}
    for piece in pieces:
        for key, value in piece.items():
            by_key.setdefault(key, []).append(value)
    return {
        key: values[0] if len(values) == 1 else _joined(values, (*at, key))
        for key, values in by_key.items()
    }


def _joined(values: list[Any], at: tuple[str, ...]) -> Any:
    if all(isinstance(each, dict) for each in values):
        return _merged(values, at)
    if all(isinstance(each, list) for each in values):
        return [item for each in values for item in each]
    if any(each != values[0] for each in values):
        raise ConfigError(f"{'.'.join(at)}: two constructs give it different values.")
    return values[0]
