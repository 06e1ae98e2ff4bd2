"""Tell the library's `terraform_data` resources by their names, once they have left the code.

A description lists only what its stack has now. In doubt a resource counts as the user's, since a
review must hide no deletion of theirs.
"""

import re
from collections.abc import Collection

_ONE_IN_A_STACK = re.compile(
    r"(protected_until_released_or_protect_false|(address|object)_first_deployed)(\[.*)?"
    r'|unprotected\[".*'
    r"|deploy_release_before_destroy|order_of_grants"
    r"|content_of_(configmap|secret|checksum)_\w{12}|(owner|fields)_of_objects"
    r"|release_[\w-]+_[0-9a-f]{8}_(revision|receipt|objects|prepare)"
    r"|.+_before-(definitions|configuration|workloads|webhooks|(pre|post)_hooks-[\w-]+)_[0-9A-F]{8}",
    re.DOTALL,
)
_BELOW_A_RESOURCE = re.compile(
    r"(.+)_(immutable-fields|changes|was-installed|chosen-types|not-lowered|exists)_[0-9A-F]{8}(\[.*)?"
)
_BESIDE_AN_OBJECT = re.compile(r"(.+)_(prepare|waited|immutable_fields|images)(\[.*)?")
_OWN_TYPES = ("kubectl_manifest", "kubernetes_", "alicloud_")
_SUFFIXES = re.compile(r"(_[0-9A-F]{8})?(_v[0-9]\w*)?$")


def is_bookkeeping(address: str, resources: Collection[str]) -> bool:
    """Whether the library added a resource, given the addresses of those in the same state."""
    resource_type, _, name = address.partition(".")
    if resource_type != "terraform_data":
        return False
    if match := _BESIDE_AN_OBJECT.fullmatch(name) or _BELOW_A_RESOURCE.fullmatch(name):
        names = (each.partition(".")[2] for each in resources if each.startswith(_OWN_TYPES))
        if any(match[1] in (each, _SUFFIXES.sub("", each)) for each in names):
            return True
    return bool(_ONE_IN_A_STACK.fullmatch(name))
