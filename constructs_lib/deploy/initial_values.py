"""Give the fields that are left to others their declared values, until someone else writes them.

They are not in the provider's body, which would write them back with each edit. They belong to a
manager of their own instead, so that the provider's applies leave them alone.
"""

from __future__ import annotations

import json
from typing import Any

from constructs_lib.deploy import managers
from constructs_lib.deploy.client import Client
from constructs_lib.deploy.description import Declared
from constructs_lib.deploy.managers import Field
from constructs_lib.deploy.objects import MARK_PREFIX, Ref, say
from constructs_lib.errors import format_path
from constructs_lib.objects.values import JsonObject, dig


def create_with_initial_values(client: Client, declared: Declared, owner: str) -> JsonObject:
    """The provider's first write, as the same manager, replaces this mark with its own."""
    body = declared.initial_body
    mark = {MARK_PREFIX + "0" * 16: f"{owner}/{declared.address.partition('.')[2]}"}
    annotations = {**(body["metadata"].get("annotations") or {}), **mark}
    marked = {**body, "metadata": {**body["metadata"], "annotations": annotations}}
    return client.apply(marked, declared.field_manager, has_secrets=declared.has_secrets)


def give_initial_values(client: Client, declared: Declared, live: JsonObject) -> None:
    """Do so for an object that exists."""
    manager = declared.field_manager
    initial = managers.initial_manager(manager)

    def other_writer(live: JsonObject, field: Field) -> str | None:
        owners = managers.managers_of(managers.entries_of(live), field)
        return next((name for name in owners if name not in (manager, initial)), None)

    def set_aside(live: JsonObject) -> list[JsonObject]:
        entries, version = managers.entries_of(live), live["apiVersion"]
        fields = [each.names for each in declared.initial_fields]
        own = managers.fields_of(entries, manager)
        inside = {o for o in own if any(o[: len(field)] == field for field in fields)}
        untouched = [f for f in fields if not other_writer(live, f) and _value(live, f) is not None]
        held = managers.fields_of(entries, initial)
        for field in untouched:
            held |= {each for each in own | held if each[: len(field)] == field} or {field}
        entries = managers.with_fields(entries, initial, held, version, applies=False)
        entries = managers.with_fields(entries, manager, own - inside, version, applies=True)
        return managers.replacing(live, entries)

    for each in declared.initial_fields:
        value = dig(declared.initial_body, *each.steps)
        if _value(live, each.names) == value:
            continue
        if other := other_writer(live, each.names):
            say(f"{Ref.of(live)}: {format_path(each.steps)} keeps the value that {other} gave it.")
        else:
            has_keys = any(name[:2] == "k:" for name in each.names)
            patch_type = "strategic-merge" if has_keys else "merge"
            live = client.patch(Ref.of(live), _patch(each.names, value), initial, patch_type)
    client.edit(live, initial, set_aside)


def _value(live: Any, field: Field) -> Any:
    for name in field:
        if name[:2] == "k:":
            key = json.loads(name[2:]).items()
            live = next((e for e in live or () if all(dig(e, k) == v for k, v in key)), None)
        else:
            live = dig(live, name[2:])
    return live


def _patch(field: Field, value: Any) -> Any:
    for name in reversed(field):
        value = [{**json.loads(name[2:]), **value}] if name[:2] == "k:" else {name[2:]: value}
    return value
