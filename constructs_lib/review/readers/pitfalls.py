"""What `kubernetes_manifest` gets wrong, as far as its plan shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from constructs_lib.deploy.stale_fields import stale_fields
from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.builtin import builtin_traits
from constructs_lib.objects import Traits
from constructs_lib.objects.values import JsonObject, dig, leaves
from constructs_lib.review.readers.base import Sides
from constructs_lib.review.readers.unknowns import UNKNOWN

_WAY_OUT = " KubectlProvider does not have this fault."
_FREE_FORM = "x-kubernetes-preserve-unknown-fields"


@dataclass(frozen=True, kw_only=True)
class Versions:
    """One object, four times over."""

    was_declared: JsonObject
    declared: JsonObject
    live: JsonObject
    planned: JsonObject
    """What the provider will send, and expects back."""


def pitfalls(sides: Sides, versions: Versions, *, autoscaled: bool) -> Iterator[Finding]:
    """Each names its way out."""
    actions = sides.raw["actions"]
    named = versions.declared or versions.was_declared
    traits = builtin_traits(str(named.get("apiVersion")), str(named.get("kind")))
    if "delete" in actions:
        yield from _deletion(sides, versions, traits)
    if actions in (["create"], ["update"]):
        yield from _dropped_fields(versions)
    if versions.was_declared and actions in (["no-op"], ["update"]):
        yield from _hidden_drift(versions, traits)
    if versions.was_declared and actions == ["update"]:
        yield from _foreign_keys(versions, versions.live, ())
        yield from _stale_fields(versions, is_builtin=traits is not None)
        yield from _known_troubles(versions, traits, autoscaled)


def _deletion(sides: Sides, versions: Versions, traits: Traits | None) -> Iterator[Finding]:
    finalizers = dig(versions.live, "metadata", "finalizers") or ()
    if traits and traits.orphans_dependents and "foregroundDeletion" not in finalizers:
        message = "its pods stay. First deploy it with metadata.finalizers: [foregroundDeletion]."
        yield Finding.warning((), message + _WAY_OUT, "orphaned-pods")
    if ["object"] in (sides.raw.get("replace_paths") or ()):
        message = "its CRD has no schema, so the provider deletes and creates it on any edit."
        yield Finding.warning((), message + _WAY_OUT, "replaced-on-edit")


def _dropped_fields(versions: Versions) -> Iterator[Finding]:
    for path, value in leaves(versions.declared):
        is_new = value is not None and value != dig(versions.was_declared, *path)
        in_list = any(isinstance(step, int) for step in path)
        if is_new and in_list and _planned_at(versions, path) is None:
            message = "the schema does not list this field, so the provider leaves it out."
            yield Finding(path, message + _WAY_OUT, code="dropped-field")


def _hidden_drift(versions: Versions, traits: Traits | None) -> Iterator[Finding]:
    holders: list[FieldPath] = [()]
    if traits and (template := traits.pod_template_path(versions.declared)):
        holders.append(template)
    maps: list[FieldPath] = [
        (*h, "metadata", n) for h in holders for n in ("labels", "annotations")
    ]
    for at in (*maps, *((name,) for name in (traits.shared_maps if traits else ()))):
        for path, value in leaves(dig(versions.declared, *at) or {}, at):
            if UNKNOWN not in (value, planned := _planned_at(versions, path)) and planned != value:
                message = "someone changed or removed this, and the deploy does not restore it."
                yield Finding.warning(path, message + _WAY_OUT, "hidden-drift")


def _foreign_keys(versions: Versions, live: JsonObject, at: FieldPath) -> Iterator[Finding]:
    for key, value in live.items() if isinstance(dig(versions.planned, *at), dict) else ():
        path = (*at, key)
        if dig(versions.planned, *path) is not None:
            yield from _foreign_keys(versions, value, path) if isinstance(value, dict) else ()
        elif dig(versions.was_declared, *path) is None and dig(versions.declared, *at):
            message = (
                "someone else added this, and the apply will fail as inconsistent. Declare it."
            )
            yield Finding(path, message + _WAY_OUT, code="foreign-key")


def _stale_fields(versions: Versions, *, is_builtin: bool) -> Iterator[Finding]:
    message = "is not declared, but the provider sends it back from its state. Use -replace."
    for path in stale_fields(versions.was_declared, versions.declared, versions.planned):
        yield Finding(path, message + _WAY_OUT, "warning" if is_builtin else "error", "stale-field")


def _known_troubles(
    versions: Versions, traits: Traits | None, autoscaled: bool
) -> Iterator[Finding]:
    for path in traits.switched_modes(versions.was_declared, versions.declared) if traits else ():
        message = "the write succeeds, but the apply then fails as inconsistent. Deploy again."
        yield Finding.warning(path, message + _WAY_OUT, "needs-retry")
    if autoscaled:
        message = (
            "is sent back. If the autoscaler acts before the apply, that conflicts: plan again."
        )
        yield Finding.warning(("spec", "replicas"), message + _WAY_OUT, "stale-replicas")
    if traits and traits.holds_schemas:
        for path, _ in leaves(versions.declared):
            is_new = path[-1] == _FREE_FORM and not dig(versions.was_declared, *path)
            if (
                is_new
                and "items" in path
                and dig(versions.was_declared, *path[: path.index("items")])
            ):
                message = (
                    "with free-form data in a list, the provider cannot read the state of this "
                    "kind's objects. Release them first, and adopt them afterwards."
                )
                yield Finding.warning(path, message + _WAY_OUT, "state-type-change")


def _planned_at(versions: Versions, path: FieldPath) -> Any:
    """The planned value, which is unknown inside whatever is."""
    steps = (dig(versions.planned, *path[:length]) for length in range(len(path) + 1))
    return UNKNOWN if not versions.planned or UNKNOWN in steps else dig(versions.planned, *path)
