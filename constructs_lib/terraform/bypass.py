"""Blocks that reach a stack's JSON without passing through Node.

Sending a block to cdktf's resolver costs more than making and checking it, and changes nothing in
one that has no token. So cdktf resolves the rest, and these are added to its result.
"""

import json
from typing import Any

from pydantic_core import to_json

from constructs_lib.objects.tokens import is_plain
from constructs_lib.objects.values import JsonObject, dig

# How many keys lead from a section to each of its blocks.
_DEPTHS = {"resource": 2, "locals": 1, "moved": 0, "removed": 0}
# Terraform knows no such block, and so refuses what an interrupted synth leaves.
_UNFINISHED = "synth_was_interrupted"


class Bypass:
    """One stack's blocks, as the part that Node must see and the part that it need not."""

    def __init__(self, blocks: JsonObject) -> None:
        self._held: JsonObject = {}
        self.for_node: JsonObject = {_UNFINISHED: True}
        for section, part in blocks.items():
            if section in _DEPTHS:
                _sort_out(section, part, _DEPTHS[section], self._held, self.for_node)
            else:
                self.for_node[section] = part

    def complete(self, config: JsonObject) -> bool:
        """Add the blocks to what cdktf has made of the rest.

        False if something else may set or remove the same value. Only cdktf knows which one wins.
        """
        overridden = dig(config, "//", "metadata", "overrides", "stack") or ()
        if not config.pop(_UNFINISHED, False):
            return True
        return self._held.keys().isdisjoint(overridden) and _add(self._held, config)


def as_text(config: JsonObject) -> bytes:
    """Sorted and indented. The standard library indents in Python, at a third of this speed."""
    text = json.dumps(config, sort_keys=True, ensure_ascii=False).encode(errors="replace")
    return to_json(json.loads(text), indent=2)


def _sort_out(key: str, value: Any, depth: int, held: JsonObject, for_node: JsonObject) -> None:
    if depth < 2 and is_plain(value):
        held[key] = value
    elif depth == 0:
        for_node[key] = value
    else:
        parts = held.setdefault(key, {}), for_node.setdefault(key, {})
        for name, item in value.items():
            _sort_out(name, item, depth - 1, *parts)


def _add(source: JsonObject, target: JsonObject) -> bool:
    """Merge, unless both have a value in the same place."""
    for key, value in source.items():
        if key not in target:
            target[key] = value
        elif not all(isinstance(e, dict) for e in (value, target[key])) or not _add(
            value, target[key]
        ):
            return False
    return True
