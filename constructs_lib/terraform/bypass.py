"""Blocks that go into `cdk.tf.json` without passing through Node.

Sending a block to cdktf's resolver costs more than making and checking it, and changes nothing in
one that has no token.
"""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from constructs_lib.objects.tokens import is_plain, traced
from constructs_lib.objects.values import JsonObject, dig

# How many keys lead from a section to each of its blocks.
_DEPTHS = {"resource": 2, "locals": 1, "moved": 0, "removed": 0}
# Terraform knows no such block, and so refuses what an interrupted synth leaves.
_UNFINISHED = "synth_was_interrupted"
# JavaScript writes 1.0 as 1, cdktf drops a null, and jsii refuses what is no JSON.
_RESPELLED = re.compile(r"(?:\.0|e[-+]\d+|null|TfToken\[[\w.]+)[],}]")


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

    def complete(self, file: Path, through_node: Callable[[], JsonObject]) -> None:
        """Add the blocks to the file that cdktf has written."""
        whole = json.loads(file.read_bytes())
        if not whole.pop(_UNFINISHED, False):
            return
        # Where something else may set or remove the same value, only cdktf knows which one wins.
        overridden = dig(whole, "//", "metadata", "overrides", "stack") or ()
        if self._held.keys() & overridden or not _add(self._held, whole):
            whole = through_node()
        # The standard library indents in Python, at a third of this speed.
        text = json.dumps(whole, sort_keys=True, ensure_ascii=False).encode(errors="replace")
        file.write_bytes(to_json(json.loads(text), indent=2))


def _sort_out(key: str, value: Any, depth: int, held: JsonObject, for_node: JsonObject) -> None:
    if depth < 2 and is_plain(value) and not _RESPELLED.search(traced(value)):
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
