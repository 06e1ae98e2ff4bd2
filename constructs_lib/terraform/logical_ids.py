"""The name that cdktf gives a block for its construct's path, also for a path that is no more."""

import hashlib
import re
from collections.abc import Sequence
from typing import cast

from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import StackModel

_DISALLOWED = re.compile(r"[^A-Za-z0-9_-]")


def is_valid_name(logical_id: str) -> bool:
    """Whether Terraform takes this for the name of a block."""
    return re.fullmatch(r"[A-Za-z_][\w-]*", logical_id) is not None


def logical_id_of(element: framework.TerraformElement, scope: Construct, id: str) -> str:
    """`get_logical_id`, made valid, and without a round trip to Node where it can do without."""
    return _valid(_cdktfs_id_of(element, scope, id), (*StackModel.of(scope).path_of(scope), id))


def child_logical_id(parent: Construct, name: str) -> str:
    """The logical id that a child of this name would have."""
    stack = StackModel.of(parent)
    if _has_usual_ids(stack):
        return logical_id_at((*stack.path_of(parent), name))
    child = parent.node.try_find_child(name) or framework.TerraformElement(parent, name)
    return logical_id_of(cast(framework.TerraformElement, child), parent, name)


def valid_name_for(element: framework.TerraformElement, scope: Construct, id: str) -> str | None:
    """Another name for a new element, if Terraform would refuse cdktf's, such as `01-base`."""
    is_valid = is_valid_name(_cdktfs_id_of(element, scope, id))
    return None if is_valid else logical_id_of(element, scope, id)


def name_validly(element: framework.TerraformElement, scope: Construct, id: str) -> None:
    """Give a new element that name."""
    if name := valid_name_for(element, scope, id):
        element.override_logical_id(name)


def logical_id_at(path: Sequence[str]) -> str:
    """The id of a block at a path in a stack."""
    return _valid(_cdktfs_id_at(path), path)


def _valid(logical_id: str, path: Sequence[str]) -> str:
    return logical_id if is_valid_name(logical_id) else f"_{logical_id}_{_digest(path)}"


def _cdktfs_id_of(element: framework.TerraformElement, scope: Construct, id: str) -> str:
    stack = StackModel.of(scope)
    if _has_usual_ids(stack) and "/" not in id and "\n" not in id:
        return _cdktfs_id_at((*stack.path_of(scope), id))
    return stack.construct.get_logical_id(element)


def _has_usual_ids(stack: StackModel) -> bool:
    allocate = type(stack.construct)._allocate_logical_id
    return allocate is framework.TerraformStack._allocate_logical_id


def _cdktfs_id_at(path: Sequence[str]) -> str:
    """Readable, and with a hash unless the path is one step."""
    steps = [step for step in path if step != "Default"]
    if len(steps) == 1 and len(plain := _DISALLOWED.sub("", steps[0])) <= 255:
        return plain
    said: list[str] = []
    for step in steps:
        if not (said and said[-1].endswith(step)):
            said.append(step)
    readable = "_".join(_DISALLOWED.sub("", step) for step in said if step != "Resource")
    return f"{readable[:240]}_{_digest(steps)}"


def _digest(path: Sequence[str]) -> str:
    return hashlib.md5("/".join(path).encode(), usedforsecurity=False).hexdigest()[:8].upper()
