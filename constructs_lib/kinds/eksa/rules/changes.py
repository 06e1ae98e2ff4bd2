"""Compare an old and a new value as Go does, to which absent and zero are the same."""

import json
from collections.abc import Iterator
from typing import Any

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.stored.go_form import STRING_MAPS
from constructs_lib.objects.tokens import contains_token


def differs(old: Node, new: Node, *, ordered: bool = True) -> bool:
    """Whether two values certainly differ.

    Args:
        ordered: Whether the order of a list's elements counts.
    """
    if old.unknown or new.unknown or (old.empty and new.empty):
        return False
    if isinstance(old.value, list) or isinstance(new.value, list):
        if old.size != new.size:
            return True
        if ordered:
            return any(differs(was, now) for was, now in zip(old, new, strict=False))
        literal = not contains_token(old.value) and not contains_token(new.value)
        return literal and _in_order(old) != _in_order(new)
    if isinstance(old.value, dict) or isinstance(new.value, dict):
        was, now = dict(old.entries()), dict(new.entries())
        if new.path and new.path[-1] in STRING_MAPS and was.keys() != now.keys():
            # An empty label is still a label.
            return (len(was), len(now)) == (old.size, new.size)
        return any(differs(old[key], new[key], ordered=ordered) for key in was | now)
    return bool(old.value != new.value)


def immutable(old: Node, new: Node, *fields: str | int, ordered: bool = True) -> Iterator[Finding]:
    """An error for each of these fields that changes."""
    for field in fields:
        if differs(old[field], new[field], ordered=ordered):
            message = "cannot change once the object exists. Restore it, or make a new object."
            yield new[field].error(message, "immutable")


def _in_order(items: Node) -> list[Any]:
    return sorted(json.dumps(item.value, sort_keys=True) for item in items)
