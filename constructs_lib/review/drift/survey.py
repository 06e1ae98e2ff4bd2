"""The drift of each of a stack's objects, and its undoing."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import jsonpatch

from constructs_lib.deploy.managers import handed_over
from constructs_lib.deploy.objects import Failure, Ref
from constructs_lib.kinds.registry import known_traits
from constructs_lib.objects.values import JsonObject, dig, leaves
from constructs_lib.review.api import Api
from constructs_lib.review.cluster import Cluster
from constructs_lib.review.drift.declared import Declared
from constructs_lib.review.drift.edits import Edit, edits_in, undone, value_at, with_value
from constructs_lib.review.fields.comparison import ABSENT, FieldChange, Hidden, compare
from constructs_lib.review.fields.secrecy import concealed, secret_paths
from constructs_lib.review.readers import UNKNOWN
from constructs_lib.review.writers import owners_of

_REVERTER = "constructs-lib-revert"


@dataclass(frozen=True)
class Drift:
    """One object that is not as declared."""

    declared: Declared
    live: JsonObject | None
    """None if it is gone."""
    fields: list[tuple[Edit, FieldChange]]

    @property
    def revertible(self) -> list[Edit]:
        """The edits that can be undone."""
        return list({id(edit): edit for edit, _ in self.fields if not edit.obstacle}.values())


def survey(objects: Sequence[Declared], api: Api, controllers: Collection[str]) -> list[Drift]:
    """The objects that have drifted."""
    drifts, edited = [], []
    for each, reply in zip(objects, api.read([Ref.of(o.manifest) for o in objects]), strict=True):
        if not reply.is_ok and reply.code != 404:
            raise Failure(f"the cluster cannot be read: {reply.body.get('message')}")
        live = reply.body if reply.is_ok else None
        if live is None:
            drifts.append(Drift(each, None, []))
        elif edits := edits_in(each, live, owners_of(live, each.manager, controllers)):
            known = [edit for edit in edits if UNKNOWN not in str(edit.declared)]
            edited.append((each, live, edits, undone(live, known, each.manifest)))
    stored = api.each(lambda each: _as_stored(api, each[2], each[3]), edited, "Comparing")
    for (each, live, edits, _), as_stored in zip(edited, stored, strict=True):
        if fields := list(_fields(each, live, edits, as_stored)):
            drifts.append(Drift(each, live, fields))
    return sorted(drifts, key=lambda drift: str(drift.declared.identity))


def _as_stored(api: Api, edits: list[Edit], reverted: JsonObject) -> JsonObject | None:
    """Whoever causes a default owns it. Only the server knows which values would come back."""
    if not any(edit.by and edit.path[0] not in ("metadata", "data") for edit in edits):
        return None
    reply = api.request(
        "PUT", api.path(Ref.of(reverted)) or "", json=reverted, params={"dryRun": "All"}
    )
    return reply.body if reply.is_ok else None


def _fields(
    declared: Declared, live: JsonObject, edits: list[Edit], stored: JsonObject | None
) -> Iterator[tuple[Edit, FieldChange]]:
    manifest, traits = declared.manifest, known_traits(live)
    secrets = {
        text
        for path in declared.sensitive
        for _, text in leaves(dig(manifest, *path))
        if isinstance(text, str) and text and text != UNKNOWN
    }
    shown_live = concealed(live, [*secret_paths(live), *declared.sensitive], secrets)
    for edit in edits:
        wanted = edit.declared
        if stored and edit.by and UNKNOWN not in str(wanted):
            wanted = value_at(stored, edit.path)
        whole = with_value(live, edit.path, wanted, edit.declared_index)
        old = value_at(
            concealed(whole, [*secret_paths(whole), *declared.sensitive], secrets), edit.path
        )
        keys_of = traits.list_keys if traits else lambda _: ()
        for change in compare(old, value_at(shown_live, edit.path), keys_of, edit.path):
            if change.old == UNKNOWN and change.new is not ABSENT:
                change = replace(change, new=Hidden(None))
            yield edit, change


def revert(drift: Drift, kubectl: Cluster) -> None:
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
    live = kubectl.patch(Ref.of(live), [*tests, *changes], _REVERTER)
    # Left with another manager, the fields would conflict with the next deploy, or outlive it.
    manager = drift.declared.manager
    if manager.endswith("*"):
        own = (each.name for each in owners_of(live, manager, ()) if each.role == "stack")
        manager = next(own, manager[:-1])
    kubectl.edit(live, _REVERTER, lambda now: handed_over(now, _REVERTER, manager))
