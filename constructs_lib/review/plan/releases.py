"""The change of a `helm_release` as changes of its objects, for every check and for `diff`."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from constructs_lib.charts.hooks import hook_events, is_kept
from constructs_lib.charts.placeholders import GENERATED
from constructs_lib.deploy.objects import Ref
from constructs_lib.deploy.releases import API_VERSION, DESCRIPTION, KIND, RELEASE
from constructs_lib.errors import FieldPath
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject, copied, dig, remove
from constructs_lib.review.plan.changes import Change, Plan
from constructs_lib.review.readers import UNKNOWN
from constructs_lib.review.readers.base import marked_texts
from constructs_lib.review.readers.releases import OBJECT_TYPE, ReleaseObjects, generated_paths
from constructs_lib.review.readers.unknowns import with_unknowns

_SETTINGS = ("wait", "timeout", "create_namespace", "take_ownership", "status")
_NO_FORMER_OBJECTS = (
    "the state does not have its former objects, so it is shown with all of its objects, and "
    "without those that go. Pass --kubeconfig"
)
_NOT_WHOLE = "synth could not render all of it, so other objects may change too"


@dataclass(frozen=True, kw_only=True)
class ReleaseChange(Change):
    """A release itself, with its chart, its values and its settings as its attributes."""

    ref: Ref
    adopted: bool
    is_taken_over: bool

    @cached_property
    def identity(self) -> Identity:
        return Identity(*RELEASE, self.ref.namespace, self.ref.name)

    @cached_property
    def imports(self) -> bool:
        return self.is_taken_over

    @property
    def is_adopted(self) -> bool:
        return self.adopted


def release_of(change: Change) -> Ref | None:
    """The release that a resource stands for, if it is the library's."""
    attributes = change.after or change.before
    if change.type != "helm_release" or DESCRIPTION not in str(attributes.get("description")):
        return None
    return Ref(API_VERSION, KIND, attributes["namespace"], attributes["name"])


def with_release_objects(plan: Plan, live: Mapping[str, JsonObject | None]) -> Plan:
    """A plan in which each release is followed by its objects.

    Args:
        live: By address, the releases that were read from the cluster.
    """
    by_address, changes = {each.address: each for each in plan.changes}, list[Change]()
    for change in plan.changes:
        if ref := release_of(change):
            described = by_address.get(f"terraform_data.{change.address.partition('.')[2]}_objects")
            raw = described.raw if described else {}
            changes += _expanded(plan, change, ref, raw, live.get(change.address))
        else:
            changes.append(change)
    return replace(plan, changes=changes)


def _expanded(
    plan: Plan, change: Change, ref: Ref, described: JsonObject, live: JsonObject | None
) -> Iterator[Change]:
    adopted = bool(dig(described, "after", "triggers_replace", "adopted"))
    moves_in = change.address in plan.described and plan.described[change.address].from_stack
    arrives = bool(adopted or moves_in) and not change.vanished
    is_taken_over = arrives and not change.before
    old = ReleaseObjects.planned(described, "before") if change.before else None
    new = ReleaseObjects.planned(described, "after") if change.after else None
    is_recorded = bool(live) and (old is None or not old.is_whole)
    if live and is_recorded:
        old = ReleaseObjects.recorded(live["latest"])
    exists = bool(change.before) or is_taken_over
    notes = [_NO_FORMER_OBJECTS] if exists and change.after and old is None else []
    notes += [_NOT_WHOLE] if any(each and not each.is_whole for each in (old, new)) else []
    secrets = change.sensitive_variables | marked_texts(replace(change, raw=_tokens(described)))
    yield ReleaseChange(
        {
            "actions": change.raw["actions"],
            **_attributes(change, "before"),
            **_attributes(change, "after"),
        },
        address=change.address,
        type=change.type,
        cluster=change.cluster,
        vanished=change.vanished,
        sensitive_variables=secrets,
        notes=tuple(notes) if change.touches else (),
        ref=ref,
        adopted=adopted,
        is_taken_over=is_taken_over,
    )
    if not change.touches:
        return
    nothing = ReleaseObjects({})
    before, after = old or nothing, new or nothing
    takes = (exists and old is None) or bool(change.after.get("take_ownership"))
    for identity in {**before.bodies, **after.bodies}:
        raw = _object_change(identity, before, after, is_recorded=is_recorded, takes=takes)
        is_doubtful = bool(change.after) and not after.is_whole and not (raw or {}).get("after")
        if raw and not is_doubtful:
            body = (raw["after"] or raw["before"])["object"]
            yield Change(
                raw,
                address=f"{change.address}[{json.dumps(str(identity))}]",
                type=OBJECT_TYPE,
                cluster=change.cluster,
                sensitive_variables=secrets,
                notes=tuple(_notes(body, is_crd=identity in after.crds)),
            )


def _notes(body: JsonObject, *, is_crd: bool) -> Iterator[str]:
    if events := hook_events(body):
        yield f"a hook, which Helm makes anew at: {', '.join(sorted(events))}"
    if is_crd:
        yield "only if nobody else has installed it"


def _tokens(described: JsonObject) -> JsonObject:
    names = ("before", "before_sensitive", "after", "after_sensitive")
    return {name: dig(described, name, "triggers_replace", "tokens") for name in names}


def _object_change(
    identity: Identity, old: ReleaseObjects, new: ReleaseObjects, *, is_recorded: bool, takes: bool
) -> JsonObject | None:
    before, after = (copied(each.bodies.get(identity)) for each in (old, new))
    is_hook = bool(hook_events(after or before))
    if before == after or (after is None and is_hook):
        return None
    is_sent = bool(after) and new.is_whole and not is_hook and identity not in new.crds
    is_sent = is_sent and not any(generated_paths(after))
    _without_noise(before or {}, after or {}, is_recorded=is_recorded)
    if before == after:
        return None
    is_left = after is None and (is_kept(before) or identity in old.crds)
    action = (
        "forget" if is_left else "update" if before and after else "create" if after else "delete"
    )
    is_sent_as = {"is_sent": is_sent, "is_remade": is_hook, "is_shared": identity in new.crds}
    return {
        "actions": [action],
        "before": before and {"object": before, "sensitive": old.sensitive.get(identity)},
        "after": after
        and {"object": after, "sensitive": new.sensitive.get(identity), **is_sent_as},
        **({"importing": {}} if takes and not before and not is_hook else {}),
    }


def _without_noise(before: JsonObject, after: JsonObject, *, is_recorded: bool) -> None:
    """A generated value shows only where something else has taken or given up its place."""
    for path in {*generated_paths(before), *generated_paths(after)}:
        old, new = dig(before, *path), dig(after, *path)
        if old == new or (is_recorded and new == GENERATED and old is not None):
            _blank(before, path)
            _blank(after, path)
            continue
        if str(old).startswith(GENERATED):
            dig(before, *path[:-1])[path[-1]] = GENERATED
        if str(new).startswith(GENERATED):
            dig(after, *path[:-1])[path[-1]] = UNKNOWN


def _blank(body: JsonObject, path: FieldPath) -> None:
    if isinstance(path[-1], int):
        dig(body, *path[:-1])[path[-1]] = GENERATED
    else:
        remove(body, *path)


def _attributes(change: Change, side: str) -> JsonObject:
    """One side of a release as a reviewer wants it. Its objects show what comes of its tokens."""
    given = with_unknowns(change.raw.get(side), change.raw.get(f"{side}_unknown"))
    if not given:
        return {side: None}
    values: JsonObject = {}
    marks = dig(change.raw, f"{side}_sensitive", "values")
    for index, layer in enumerate(given.get("values") or ()):
        # A layer of tokens is YAML, or else sensitive.
        if layer.startswith("{") and marks is not True and not dig(marks, index):
            values = _merged(values, json.loads(layer))
    chart = re.sub(r".*constructs-lib\.|\.tgz$", "", given["chart"])
    settings = {name: given.get(name) for name in _SETTINGS if change.before}
    return {side: {"chart": chart, "values": values, **settings}}


def _merged(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _merged(earlier.get(key), item) for key, item in later.items()}
    return later
