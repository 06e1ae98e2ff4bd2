"""The drift of each of a stack's objects, and its undoing."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import jsonpatch

from constructs_lib.deploy.client import Client
from constructs_lib.deploy.managers import handed_over
from constructs_lib.deploy.objects import Ref
from constructs_lib.kinds.registry import known_traits
from constructs_lib.objects.values import JsonObject, dig, leaves
from constructs_lib.review.drift.edits import Edit, edits_in, undone, value_at, with_value
from constructs_lib.review.drift.owners import not_owned
from constructs_lib.review.drift.stack import Compared, Stack
from constructs_lib.review.fields.comparison import ABSENT, FieldChange, Hidden, compare
from constructs_lib.review.fields.secrecy import concealed, hidden_paths
from constructs_lib.review.readers import UNKNOWN
from constructs_lib.review.writers import writers_in

_REVERTER = "constructs-lib-revert"
_NO_STATE = "without the state, the object may be another's. Pass --state"


@dataclass(frozen=True)
class Drift:
    """One object that is not as declared."""

    declared: Compared
    live: JsonObject | None
    """None if it is gone."""
    fields: list[tuple[Edit, FieldChange]]
    not_owned: str = ""
    """Why it is not the stack's. It is then neither compared nor reverted."""

    @property
    def revertible(self) -> list[Edit]:
        """The edits that can be undone."""
        return list({id(edit): edit for edit, _ in self.fields if not edit.obstacle}.values())


def survey(stack: Stack, client: Client, controllers: Collection[str]) -> list[Drift]:
    """The objects that have drifted."""
    drifts, edited = [], []
    lives = client.get([Ref.of(each.manifest) for each in stack.objects])
    found = list(zip(stack.objects, lives, strict=True))
    others = not_owned(stack, found)
    for each, live in found:
        if live is None or each.address in others:
            drifts.append(Drift(each, live, [], others.get(each.address, "")))
        elif edits := edits_in(each, live, writers_in(live, each.manager, controllers)):
            if not stack.state:
                edits = [replace(edit, obstacle=edit.obstacle or _NO_STATE) for edit in edits]
            known = [edit for edit in edits if UNKNOWN not in str(edit.declared)]
            edited.append((each, live, edits, undone(live, known, each.manifest)))
    stored = client.each(lambda each: _as_stored(client, each[2], each[3]), edited, "Comparing")
    for (each, live, edits, _), as_stored in zip(edited, stored, strict=True):
        if fields := list(_fields(each, live, edits, as_stored)):
            drifts.append(Drift(each, live, fields))
    return sorted(drifts, key=lambda drift: str(drift.declared.identity))


def _as_stored(client: Client, edits: list[Edit], reverted: JsonObject) -> JsonObject | None:
    """Whoever causes a default owns it. Only the server knows which values would come back."""
    if not any(edit.by and edit.path[0] not in ("metadata", "data") for edit in edits):
        return None
    reply = client.request(
        "PUT", client.path(Ref.of(reverted)) or "", reverted, query={"dryRun": "All"}
    )
    return reply.body if reply.is_ok else None


def _fields(
    declared: Compared, live: JsonObject, edits: list[Edit], stored: JsonObject | None
) -> Iterator[tuple[Edit, FieldChange]]:
    manifest, traits = declared.manifest, known_traits(live)
    secrets = {
        text
        for path in declared.sensitive
        for _, text in leaves(dig(manifest, *path))
        if isinstance(text, str) and text and text != UNKNOWN
    }
    shown_live = concealed(live, [*hidden_paths(live), *declared.sensitive], secrets)
    for edit in edits:
        wanted = edit.declared
        if stored and edit.by and UNKNOWN not in str(wanted):
            wanted = value_at(stored, edit.path)
        whole = with_value(live, edit.path, wanted, edit.declared_index)
        old = value_at(
            concealed(whole, [*hidden_paths(whole), *declared.sensitive], secrets), edit.path
        )
        keys_of = traits.list_keys if traits else lambda _: ()
        for change in compare(old, value_at(shown_live, edit.path), keys_of, edit.path):
            if change.old == UNKNOWN and change.new is not ABSENT:
                change = replace(change, new=Hidden(None))
            yield edit, change


def revert(drift: Drift, client: Client) -> None:
    """Undo an object's revertible edits, unless the parts that they are in have changed again.

    Raises:
        Failure: With the server's reason.
    """
    if drift.live is None or not drift.revertible:
        return
    live, manifest = drift.live, drift.declared.manifest
    parts = {e.path[: 2 if e.path[0] == "metadata" else 1] for e in drift.revertible}
    tests = [
        {"op": "test", "path": "/" + "/".join(map(str, part)), "value": value}
        for part in parts
        if (value := value_at(live, part)) is not ABSENT
    ]
    changes = jsonpatch.make_patch(live, undone(live, drift.revertible, manifest)).patch
    live = client.patch(Ref.of(live), [*tests, *changes], _REVERTER)
    # Left with another manager, the fields would conflict with the next deploy, or outlive it.
    manager = drift.declared.manager
    if manager.endswith("*"):
        own = (each.name for each in writers_in(live, manager, ()) if each.role == "stack")
        manager = next(own, manager[:-1])
    client.edit(live, _REVERTER, lambda now: handed_over(now, _REVERTER, manager))
