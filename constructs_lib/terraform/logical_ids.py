"""The name that cdktf gives a block for its construct's path, also for a path that is no more."""

import hashlib
import re
from collections.abc import Sequence

from constructs_lib.terraform.engine import Construct, framework, set_logical_id
from constructs_lib.terraform.stack_parts import StackParts

_DISALLOWED = re.compile(r"[^A-Za-z0-9_-]")
_PATH = "_constructs_lib_path"


def is_valid_name(logical_id: str) -> bool:
    """Whether Terraform takes this for the name of a block."""
    return re.fullmatch(r"[A-Za-z_][\w-]*", logical_id) is not None


def path_in_stack(construct: Construct) -> tuple[str, ...]:
    """The ids from below the stack down to `construct`."""
    if _PATH not in vars(construct):
        stack = StackParts.of(construct).stack
        below = construct.node.path.removeprefix(stack.node.path)
        vars(construct)[_PATH] = tuple(below.split("/")[1:])
    path: tuple[str, ...] = vars(construct)[_PATH]
    return path


def logical_id_of(element: framework.TerraformElement, scope: Construct, id: str) -> str:
    """`get_logical_id`, made valid, and without a round trip to Node where it can do without."""
    return _valid(_cdktfs_id_of(element, scope, id), (*path_in_stack(scope), id))


def name_validly(element: framework.TerraformElement, scope: Construct, id: str) -> None:
    """Rename a new element if Terraform would refuse cdktf's id for it, such as `01-base`."""
    if not is_valid_name(_cdktfs_id_of(element, scope, id)):
        set_logical_id(element, logical_id_of(element, scope, id))


def logical_id_at(path: Sequence[str]) -> str:
    """The id of a block at a path in a stack."""
    return _valid(_cdktfs_id_at(path), path)


def _valid(logical_id: str, path: Sequence[str]) -> str:
    return logical_id if is_valid_name(logical_id) else f"_{logical_id}_{_digest(path)}"


def _cdktfs_id_of(element: framework.TerraformElement, scope: Construct, id: str) -> str:
    stack = StackParts.of(scope).stack
    is_usual = type(stack)._allocate_logical_id is framework.TerraformStack._allocate_logical_id
    if is_usual and "/" not in id and "\n" not in id:
        return _cdktfs_id_at((*path_in_stack(scope), id))
    return stack.get_logical_id(element)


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
