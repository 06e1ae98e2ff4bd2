"""Who wrote which field of a live object, by its `managedFields`."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Literal

from constructs_lib.deploy.managers import initial_manager
from constructs_lib.objects.values import JsonObject, dig

Role = Literal["stack", "controller", "person"]

# Any other name counts as a person's: an unknown writer is better shown than hidden.
_CONTROLLER = re.compile(
    r"(?i)kube-.*|kubelet|k3s|manager|pilot-discovery|istiod|yurt-.*|cert-manager.*|keda.*"
    r"|.*(controller|operator|autoscaler|injector|provisioner|scheduler|reloader).*"
)
_WHOLE_FILES = ("kubectl-client-side-apply", "kubectl-create", "kubectl-replace", "helm")


@dataclass(frozen=True)
class Writer:
    """A field manager, and what it owns at and under one field."""

    name: str
    role: Role
    time: str | None
    writes_whole_files: bool
    fields: JsonObject

    def child(self, name: str) -> "Writer | None":
        """What it owns under a name in `fields`, such as `f:spec`."""
        return replace(self, fields=self.fields[name]) if name in self.fields else None

    @property
    def has_the_field(self) -> bool:
        """Whether it owns the field itself, and not only something in it."""
        return not self.fields or "." in self.fields


def writers_in(live: JsonObject, own: str, controllers: Collection[str]) -> list[Writer]:
    """The managers of an object, the latest last.

    Args:
        own: The stack's manager, which may end with `*`.
        controllers: More names of controllers, which may have `*`.
    """
    owners = []
    for entry in dig(live, "metadata", "managedFields") or ():
        name = entry.get("manager", "")
        role: Role = "person"
        if name in (own, initial_manager(own)) or (own.endswith("*") and name.startswith(own[:-1])):
            role = "stack"
        elif (
            entry.get("subresource") == "status"
            or _CONTROLLER.fullmatch(name)
            or any(fnmatchcase(name, pattern) for pattern in controllers)
        ):
            role = "controller"
        is_file = entry.get("operation") == "Apply" or name in _WHOLE_FILES
        if entry.get("fieldsV1"):
            owners.append(Writer(name, role, entry.get("time"), is_file, entry["fieldsV1"]))
    return sorted(owners, key=lambda owner: owner.time or "")
