"""The resource changes in the output of `terraform show -json`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from constructs_lib.errors import ConfigError
from constructs_lib.objects.identity import Identity
from constructs_lib.objects.values import JsonObject, dig, select
from constructs_lib.readers import Reader, Sides, reader_for
from constructs_lib.readers.base import marked_texts, sensitive_texts

_HOW = "Pass the output of `terraform show -json PLAN_FILE`."


@dataclass(frozen=True, kw_only=True)
class Change(Sides):
    """What a plan does to one managed resource."""

    address: str
    type: str
    vanished: bool = False
    """The state had it, and the refresh did not find it."""
    has_moved: bool = False
    is_tainted: bool = False
    sensitive_variables: frozenset[str] = frozenset()
    """The texts in the plan's sensitive variables."""

    @cached_property
    def reader(self) -> Reader | None:
        """The reader of the resource's type, if that stands for an object."""
        return reader_for(self.type)

    @cached_property
    def actions(self) -> tuple[str, ...]:
        """What happens to the thing. Taking over an object updates it, whatever the plan says."""
        actions = tuple(self.raw["actions"])
        return ("update",) if actions == ("create",) and self.imports else actions

    @property
    def deletes(self) -> bool:
        """Whether the thing is destroyed, also for a replacement."""
        return "delete" in self.actions

    @cached_property
    def imports(self) -> bool:
        """Whether the thing is being adopted."""
        return self.reader.adopts(self) if self.reader else "importing" in self.raw

    @cached_property
    def identity(self) -> Identity | None:
        """The Kubernetes object that the resource stands for, if any."""
        return self.reader.identity(self.before or self.after) if self.reader else None

    def old_object(self) -> JsonObject:
        """The object now, as far as the plan tells."""
        return self.reader.old_object(self) if self.reader else {}

    def declared_object(self) -> JsonObject:
        """The object as the new configuration declares it."""
        return self.reader.declared_object(self) if self.reader else {}

    def new_object(self) -> JsonObject:
        """The object after the apply, as far as the plan and the declaration tell."""
        return self.reader.new_object(self) if self.reader else {}

    def secrets(self) -> set[str]:
        """The texts that the plan marks as sensitive."""
        return self.reader.secrets(self) if self.reader else marked_texts(self)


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
        tainted = (each for _, each in select(plan, "resource_changes.*") if _is_tainted(each))
        raise ConfigError(
            "planning failed, so the plan is incomplete. Fix that error first.",
            *(f"an object {untaint_advice(each['address'])}" for each in tainted),
        )
    entries = plan.get("resource_changes") or []
    if not isinstance(entries, list) or not all(map(_is_change, entries)):
        raise ConfigError(f"the plan's resource_changes are malformed. {_HOW}")
    drifts = (each for _, each in select(plan, "resource_drift.*"))
    gone = [dig(each, "address") for each in drifts if dig(each, "change", "actions") == ["delete"]]
    declared = dig(plan, "configuration", "root_module", "variables")
    variables = frozenset(
        text
        for (name, *_), is_sensitive in select(declared, "*.sensitive")
        for text in sensitive_texts(dig(plan, "variables", name, "value"), is_sensitive)
    )
    changes = [
        Change(
            entry["change"],
            address=entry["address"],
            type=entry["type"],
            vanished=entry["address"] in gone,
            is_tainted=_is_tainted(entry),
            has_moved="previous_address" in entry,
            sensitive_variables=variables,
        )
        for entry in entries
        if entry.get("mode") != "data"
    ]
    live = {Identity.of(each): each for each in _live_objects(plan, changes) if each}
    return [replace(c, live=live.get(c.identity)) if c.identity else c for c in changes]


def untaint_advice(address: str) -> str:
    """What to do about an object that an interrupted deploy has tainted."""
    return f"is tainted, so a deploy would replace it. To keep it: terraform untaint {address}"


def _is_tainted(entry: Any) -> bool:
    is_object = reader_for(str(dig(entry, "type"))) is not None
    return is_object and dig(entry, "action_reason") == "replace_because_tainted"


def _live_objects(plan: JsonObject, changes: list[Change]) -> Iterator[JsonObject]:
    """What the plan's lookups found, and the objects that it forgets under another address."""
    for _, resource in select(plan, "prior_state.values.root_module.resources.*"):
        if dig(resource, "type") == "kubernetes_resources":
            asked = dig(resource, "values")
            name = str(dig(asked, "field_selector")).removeprefix("metadata.name=")
            for _, found in select(asked, "objects.*"):
                if isinstance(found, dict):
                    named = {"name": name, "namespace": dig(asked, "namespace")}
                    yield {"metadata": named, **found}
    yield from (change.old_object() for change in changes if change.raw["actions"] == ["forget"])


def _is_change(entry: Any) -> bool:
    sides = [dig(entry, "change", side) for side in ("before", "after")]
    reader = reader_for(str(dig(entry, "type")))
    return (
        all(isinstance(dig(entry, field), str) for field in ("address", "type"))
        and isinstance(dig(entry, "change", "actions"), list)
        and all(isinstance(side, dict | None) for side in sides)
        and (reader is None or all(reader.is_well_formed(side or {}) for side in sides))
    )
