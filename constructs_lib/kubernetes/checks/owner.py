"""The id that tells a stack's state from every other, and that its objects' marks carry.

A random `id` is unknown in the first plan, and would hide every body there. So this one is made of
where and when the state was first planned. A lookup holds the place, because Terraform reads a
lookup once, and a saved plan may be applied elsewhere.
"""

import json
from collections.abc import Iterator

from constructs_lib.deploy.marks import OWNER, owner_prefix
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import beside_the_stack, block_at
from constructs_lib.terraform.literals import Expression

# Terraform's only lookup that needs no provider reads a state, so it is given an empty one.
_EMPTY_STATE = "constructs-lib.empty.json"
FILES = {_EMPTY_STATE: json.dumps({"version": 4, "lineage": "empty", "resources": []}).encode()}
_AT_PLAN = "data.terraform_remote_state.constructs_lib_folder"


def owner_blocks(stack_name: str) -> Iterator[JsonObject]:
    """The resource that keeps the id, and what it reads at plan."""
    place = Expression('sha256(join(" ", [abspath(path.root), try(file("/etc/hostname"), "")]))')
    lookup = {
        "backend": "local",
        "config": {"path": beside_the_stack(_EMPTY_STATE)},
        "defaults": {"place": place},
    }
    yield block_at(_AT_PLAN, lookup)
    seed = f'join(" ", [{_AT_PLAN}.defaults.place, terraform.workspace, plantimestamp()])'
    id = Expression(f'format("{owner_prefix(stack_name)}-%s", substr(sha256({seed}), 0, 12))')
    yield block_at(OWNER, {"input": id, "lifecycle": {"ignore_changes": ["input"]}})
