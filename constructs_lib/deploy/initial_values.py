"""Give the fields that are left to others their declared values, until someone else writes them.

They are not in the provider's body, which would write them back with each edit. They belong to a
manager of their own instead, so that the provider's applies leave them alone.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from constructs_lib.deploy import managers
from constructs_lib.deploy.kubectl import Kubectl
from constructs_lib.deploy.managers import Field
from constructs_lib.deploy.objects import Json, Ref, dig, say


def give_first_values(kubectl: Kubectl, live: Json, manager: str, left: Sequence[Json]) -> None:
    """Do so for one object. Each of `left` has a field's `path`, its `names` and its `value`."""
    initial = managers.initial_manager(manager)

    def other_writer(live: Json, field: Field) -> str | None:
        owners = managers.owners_of(managers.entries_of(live), field)
        return next((name for name in owners if name not in (manager, initial)), None)

    def set_aside(live: Json) -> list[Json]:
        entries, version = managers.entries_of(live), live["apiVersion"]
        fields = [tuple(each["names"]) for each in left]
        own = managers.fields_of(entries, manager)
        inside = {o for o in own if any(o[: len(field)] == field for field in fields)}
        untouched = [f for f in fields if not other_writer(live, f) and _value(live, f) is not None]
        held = managers.fields_of(entries, initial)
        for field in untouched:
            held |= {each for each in own | held if each[: len(field)] == field} or {field}
        entries = managers.with_fields(entries, initial, held, version, applies=False)
        entries = managers.with_fields(entries, manager, own - inside, version, applies=True)
        return managers.replacing(live, entries)

    for each in left:
        field = tuple(each["names"])
        if _value(live, field) == each["value"]:
            continue
        if other := other_writer(live, field):
            say(f"{Ref.of(live)}: {each['path']} keeps the value that {other} gave it.")
        else:
            patch_type = "strategic" if any(name[:2] == "k:" for name in field) else "merge"
            live = kubectl.patch(Ref.of(live), _patch(field, each["value"]), initial, patch_type)
    kubectl.edit(live, initial, set_aside)


def take_back(kubectl: Kubectl, live: Json, manager: str, left: Sequence[Json]) -> Json:
    """Return to the provider's manager what is no longer left to others.

    Its next apply then removes such a field, unless it is declared.
    """
    initial, keep = managers.initial_manager(manager), [tuple(each["names"]) for each in left]
    return kubectl.edit(
        live, initial, lambda now: managers.handed_over(now, initial, manager, keep)
    )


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
