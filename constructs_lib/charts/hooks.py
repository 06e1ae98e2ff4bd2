"""What Helm's annotations say of an object."""

import re
from collections.abc import Mapping
from typing import Any

from constructs_lib.objects.values import dig

HOOK = ("metadata", "annotations", "helm.sh/hook")
_NOT_FOR_A_DEPLOY = re.compile(r"test.*|(?:pre|post)-(?:delete|rollback)")


def hook_events(manifest: Mapping[str, Any]) -> set[str]:
    """When Helm would apply an object. Empty unless it is a hook."""
    return set(re.findall(r"[\w-]+", str(dig(manifest, *HOOK) or "")))


def is_never_deployed(manifest: Mapping[str, Any]) -> bool:
    """Whether an object is a hook for tests, deletions and rollbacks only."""
    events = hook_events(manifest)
    return bool(events) and all(map(_NOT_FOR_A_DEPLOY.fullmatch, events))


def is_kept(manifest: Mapping[str, Any]) -> bool:
    """Whether Helm leaves an object in the cluster when it leaves the release."""
    return bool(dig(manifest, "metadata", "annotations", "helm.sh/resource-policy") == "keep")
