"""The resource changes in the output of `terraform show -json`."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from constructs_lib.errors import ConfigError
from constructs_lib.objects.identity import Identity
from constructs_lib.objects.values import JsonObject, dig

UNKNOWN = "${TfToken[known.after.apply]}"
"""Stands for a value that the plan does not know yet. The rules pass over it, as over any token."""

_HOW = "Pass the output of `terraform show -json PLAN_FILE`."
_API_GROUPS = {
    "apps": ("Deployment", "DaemonSet", "StatefulSet"),
    "batch": ("Job", "CronJob"),
    "networking.k8s.io": ("Ingress", "IngressClass", "NetworkPolicy"),
    "rbac.authorization.k8s.io": ("Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"),
}
# These edit a part of an object that something else owns.
_PARTIAL = re.compile(r"kubernetes_(labels|annotations|env|node_taint|.*_data)")


@dataclass(frozen=True)
class Change:
    """What a plan does to one managed resource."""

    address: str
    type: str
    actions: tuple[str, ...]
    raw: JsonObject
    """The plan's `change` object."""

    @property
    def before(self) -> JsonObject:
        """The resource's attributes now."""
        return self.raw.get("before") or {}

    @property
    def after(self) -> JsonObject:
        """The planned attributes, without those that are unknown."""
        return self.raw.get("after") or {}

    @property
    def deletes(self) -> bool:
        """Whether the thing is destroyed, also for a replacement."""
        return "delete" in self.actions

    @property
    def imports(self) -> bool:
        """Whether the thing is being adopted."""
        return "importing" in self.raw

    @cached_property
    def identity(self) -> Identity | None:
        """The Kubernetes object that the resource stands for, if any."""
        attributes = self.before or self.after
        if self.type == "kubernetes_manifest":
            return Identity.of(attributes.get("manifest") or attributes.get("object") or {})
        name = dig(attributes, "metadata", 0, "name")
        if not self.type.startswith("kubernetes_") or not name or _PARTIAL.fullmatch(self.type):
            return None
        words = re.sub(r"_v\d\w*$", "", self.type).replace("daemonset", "daemon_set").split("_")
        kind = "".join(word.title() for word in words[1:])
        group = next((group for group, kinds in _API_GROUPS.items() if kind in kinds), "")
        namespace = dig(attributes, "metadata", 0, "namespace") or ""
        return Identity(group, kind, str(namespace), str(name))

    def old_object(self) -> JsonObject:
        """A manifest's live object."""
        return _marked(self.before.get("object"), None) or {}

    def declared_object(self) -> JsonObject:
        """A manifest as the new configuration declares it."""
        declared = _marked(self.after.get("manifest"), dig(self.raw, "after_unknown", "manifest"))
        return declared if isinstance(declared, dict) else {}

    def new_object(self) -> JsonObject:
        """A manifest's object after the apply, as far as the plan and the declaration tell."""
        planned = _marked(self.after.get("object"), dig(self.raw, "after_unknown", "object"))
        was_declared = self.before.get("manifest")
        new = _expected(planned, self.declared_object(), self.old_object(), was_declared)
        return new if isinstance(new, dict) else {}

    def secrets(self) -> set[str]:
        """The texts that the plan marks as sensitive."""
        return {
            text
            for side in ("before", "after")
            for text in _sensitive(self.raw.get(side), self.raw.get(f"{side}_sensitive"))
        }


def parse_plan(data: bytes | str) -> list[Change]:
    """The changes in a plan. An error never quotes the plan, which holds secrets in clear."""
    try:
        plan = json.loads(data)
    except (ValueError, RecursionError):
        what = "a binary plan" if data[:2] == b"PK" else "empty" if not data.strip() else "not JSON"
        raise ConfigError(f"the input is {what}. {_HOW}") from None
    if not isinstance(plan, dict) or not {"planned_values", "resource_changes"} & plan.keys():
        raise ConfigError(f"the input is JSON, but not a plan. {_HOW}")
    if not str(plan.get("format_version")).startswith(("0.", "1.")):
        raise ConfigError(f"the plan's format_version is not 1.x. {_HOW}")
    if plan.get("errored"):
        raise ConfigError("planning failed, so the plan is incomplete. Fix that error first.")
    entries = plan.get("resource_changes") or []
    if not isinstance(entries, list) or not all(map(_is_change, entries)):
        raise ConfigError(f"the plan's resource_changes are malformed. {_HOW}")
    return [
        Change(entry["address"], entry["type"], tuple(entry["change"]["actions"]), entry["change"])
        for entry in entries
        if entry.get("mode") != "data"
    ]


def _is_change(entry: Any) -> bool:
    sides = [dig(entry, "change", side) for side in ("before", "after")]
    is_manifest = dig(entry, "type") == "kubernetes_manifest"
    objects = [dig(side, name) for side in sides for name in ("manifest", "object") if is_manifest]
    return (
        all(isinstance(dig(entry, field), str) for field in ("address", "type"))
        and isinstance(dig(entry, "change", "actions"), list)
        and all(isinstance(each, dict | None) for each in (*sides, *objects))
    )


def _marked(value: Any, unknown: Any) -> Any:
    """`value` without padding, and with `UNKNOWN` put in."""
    if unknown is True:
        return UNKNOWN
    if isinstance(value, list):
        return [_marked(item, dig(unknown, index)) for index, item in enumerate(value)]
    if isinstance(value, dict):
        keys = {**value, **(unknown if isinstance(unknown, dict) else {})}
        return _unpadded({key: _marked(value.get(key), dig(unknown, key)) for key in keys})
    return value


def _unpadded(fields: JsonObject) -> JsonObject:
    """The provider spells out every block of the schema, with nulls where nothing is set."""
    return {key: item for key, item in fields.items() if item is not None and item != {}}


def _expected(planned: Any, declared: Any, live: Any, was_declared: Any) -> Any:
    """Fill in what the provider leaves unknown: computed fields, and fields that are removed."""
    if declared == UNKNOWN:
        return UNKNOWN
    if planned == UNKNOWN:
        if declared is None:
            return live if was_declared is None else None
        if isinstance(declared, dict) and isinstance(live, dict):
            # Keys that others wrote stay.
            return {k: v for k, v in live.items() if dig(was_declared, k) is None} | declared
        return declared
    others = (declared, live, was_declared)
    if isinstance(planned, list):
        return [_expected(item, *(dig(o, i) for o in others)) for i, item in enumerate(planned)]
    if not isinstance(planned, dict):
        return planned
    return _unpadded({k: _expected(v, *(dig(o, k) for o in others)) for k, v in planned.items()})


def _sensitive(value: Any, marks: Any) -> Iterator[str]:
    if isinstance(value, list | dict):
        for key, item in enumerate(value) if isinstance(value, list) else value.items():
            yield from _sensitive(item, marks is True or dig(marks, key))
    elif marks is True and isinstance(value, str) and value:
        yield value
