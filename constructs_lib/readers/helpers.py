"""Tell the library's own `terraform_data` resources from the user's, by their addresses."""

import re
from collections.abc import Collection

_ONE_IN_A_STACK = re.compile(
    r"(protected_until_released_or_protect_false|unprotected|deploy_release_before_destroy"
    r"|address_first_deployed|object_first_deployed)(\[.*)?|content_of_(configmap|secret)_\w{12}",
    re.DOTALL,
)
_CHILD = re.compile(r".+_(immutable-fields|changes|ready|was-installed|before-[\w-]+)_[0-9A-F]{8}")
_STEP = re.compile(r"(.+?)_(check|ready|left_to_others|immutable_fields|prerequisite|patch_ahead)")
_OBJECT_TYPES = ("kubectl_manifest", "kubernetes_manifest", "kubernetes_secret_v1")


def is_helper(address: str, objects: Collection[str]) -> bool:
    """Whether the library added a resource. `objects` are the addresses of the stack's objects."""
    resource_type, _, name = address.partition(".")
    if resource_type != "terraform_data":
        return False
    if (step := _STEP.fullmatch(name)) and any(f"{t}.{step[1]}" in objects for t in _OBJECT_TYPES):
        return True
    return bool(_ONE_IN_A_STACK.fullmatch(name) or _CHILD.fullmatch(name))
