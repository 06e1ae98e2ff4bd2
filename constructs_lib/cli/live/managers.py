"""Who wrote which field of a live object, by its `managedFields`."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Literal

from constructs_lib.objects.values import JsonObject, dig

Role = Literal["stack", "controller", "person"]

# Any other name counts as a person's: an unknown writer is better shown than hidden.
_CONTROLLER = re.compile(
    r"(?i)kube-.*|kubelet|k3s|manager|pilot-discovery|istiod|yurt-.*|cert-manager.*|keda.*"
    r"|.*(controller|operator|autoscaler|injector|provisioner|scheduler|reloader).*"
)
_WHOLE_FILES = ("kubectl-client-side-apply", "kubectl-create", "kubectl-replace", "helm")


@dataclass(frozen=True)
class Owner:
    """A field manager, and what it owns at and under one field."""

    name: str
    role: Role
    time: str | None
    writes_whole_files: bool
    fields: JsonObject

    def child(self, name: str) -> "Owner | None":
        """What it owns under a name in `fields`, such as `f:spec`."""
        return replace(self, fields=self.fields[name]) if name in self.fields else None

    @property
    def has_the_field(self) -> bool:
        """Whether it owns the field itself, and not only something in it."""
        return not self.fields or "." in self.fields


def owners_of(live: JsonObject, own: str, controllers: Collection[str]) -> list[Owner]:
    """The managers of an object, the latest last.

    Args:
        own: The stack's manager.
        controllers: More names of controllers, which may have `*`.
    """
    owners = []
    for entry in dig(live, "metadata", "managedFields") or ():
        name = entry.get("manager", "")
        role: Role = "person"
        if name in (own, f"{own}-initial"):
            role = "stack"
        elif (
            entry.get("subresource") == "status"
            or _CONTROLLER.fullmatch(name)
            or any(fnmatchcase(name, pattern) for pattern in controllers)
        ):
            role = "controller"
        is_file = entry.get("operation") == "Apply" or name in _WHOLE_FILES
        if entry.get("fieldsV1"):
            owners.append(Owner(name, role, entry.get("time"), is_file, entry["fieldsV1"]))
    return sorted(owners, key=lambda owner: owner.time or "")


def handed_over(entries: list[JsonObject], source: str, target: str) -> list[JsonObject]:
    """`managedFields` in which one manager has all the fields of another, which is gone."""
    taken = [entry for entry in entries if entry.get("manager") == source]
    kept = [entry for entry in entries if entry not in taken]
    own = next((e for e in kept if e.get("manager") == target and "subresource" not in e), None)
    for entry in taken:
        if own is None:
            operation = "Update" if target == "HashiCorp" else "Apply"
            kept.append(own := {**entry, "manager": target, "operation": operation})
        else:
            own["fieldsV1"] = _united(own["fieldsV1"], entry["fieldsV1"])
    return kept


def _united(first: JsonObject, second: JsonObject) -> JsonObject:
    if bool(first) != bool(second):
        return {".": {}, **first, **second}
    both = {key: _united(first[key], second[key]) for key in first.keys() & second.keys()}
    return first | second | both
