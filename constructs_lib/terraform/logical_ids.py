"""The name that cdktf gives a block for its construct's path, also for a path that is no more."""

import hashlib
import re
from collections.abc import Sequence

from constructs_lib.terraform.engine import Construct, framework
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
    """`get_logical_id`, without a round trip to Node wherever that makes no difference."""
    stack = StackParts.of(scope).stack
    is_usual = type(stack)._allocate_logical_id is framework.TerraformStack._allocate_logical_id
    if is_usual and "/" not in id and "\n" not in id:
        return logical_id_at((*path_in_stack(scope), id))
    return stack.get_logical_id(element)


def logical_id_at(path: Sequence[str]) -> str:
    """The id for a path in a stack: readable, and with a hash unless the path is one step."""
    steps = [step for step in path if step != "Default"]
    if len(steps) == 1 and len(plain := _DISALLOWED.sub("", steps[0])) <= 255:
        return plain
    said: list[str] = []
    for step in steps:
        if not (said and said[-1].endswith(step)):
            said.append(step)
    readable = "_".join(_DISALLOWED.sub("", step) for step in said if step != "Resource")
    digest = hashlib.md5("/".join(steps).encode(), usedforsecurity=False).hexdigest()
    return f"{readable[:240]}_{digest[:8].upper()}"
