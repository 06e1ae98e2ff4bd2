"""The id that tells a stack's state from every other, and that its objects' marks carry.

A random `id` is unknown in the first plan, and would hide every body there. So this one is made of
where and when the state was first planned. A lookup holds the place, because Terraform reads a
lookup once, and a saved plan may be applied elsewhere.
"""

import json
from collections.abc import Iterator

from constructs_lib.kubernetes.checks.program import beside_the_stack
from constructs_lib.kubernetes.delivery.kubectl_body import owner_prefix
from constructs_lib.objects.values import JsonObject
from constructs_lib.review.readers.marks import OWNER
from constructs_lib.terraform.blocks import block_at
from constructs_lib.terraform.literals import Expression, escape
from constructs_lib.terraform.resources import precondition

# Terraform's only lookup that needs no provider reads a state, so it is given an empty one.
_EMPTY_STATE = "constructs-lib.empty.json"
FILES = {_EMPTY_STATE: json.dumps({"version": 4, "lineage": "empty", "resources": []}).encode()}
_AT_PLAN = "data.terraform_remote_state.constructs_lib_folder"
_AFTER_A_FAILURE = (
    "The last deploy from this folder did not finish, and the next one goes on. If an object is "
    "tainted, run `terraform untaint ADDRESS` first, or Terraform replaces it."
)


def unfinished_file(cluster: str) -> Expression:
    """The path of the file of `live.unfinished`."""
    return beside_the_stack(_unfinished_name(cluster))


def after_unfinished_deploy(cluster: str) -> Expression:
    """Empty text, which a plan does not know if the last deploy from this folder did not finish.

    As a trigger, it replaces a resource then, and leaves the plan after that empty.
    """
    is_there = f'contains({_AT_PLAN}.defaults.unfinished, "{_unfinished_name(cluster)}")'
    return Expression(f'{is_there} ? replace(uuid(), "/.+/", "") : ""')


def owner_blocks(stack_name: str) -> Iterator[JsonObject]:
    """The resource that keeps the id, and what it and the gates read at plan."""
    facts = {
        "place": Expression(
            'sha256(join(" ", [abspath(path.root), try(file("/etc/hostname"), "")]))'
        ),
        "unfinished": Expression(f'fileset(path.module, "{_unfinished_name("*")}")'),
    }
    lookup = {
        "backend": "local",
        "config": {"path": beside_the_stack(_EMPTY_STATE)},
        "defaults": facts,
    }
    yield block_at(_AT_PLAN, lookup)
    seed = f'join(" ", [{_AT_PLAN}.defaults.place, terraform.workspace, plantimestamp()])'
    id = Expression(f'format("{owner_prefix(stack_name)}-%s", substr(sha256({seed}), 0, 12))')
    yield block_at(OWNER, {"input": id, "lifecycle": {"ignore_changes": ["input"]}})
    finished = precondition(f"length({_AT_PLAN}.defaults.unfinished) == 0", _AFTER_A_FAILURE)
    yield {"check": {"last_deploy_finished": {"assert": [escape(finished)]}}}


def _unfinished_name(cluster: str) -> str:
    return f"constructs-lib.${{terraform.workspace}}.{cluster}.unfinished"
