"""Changes that the API server refuses, or that the object's resource type gets wrong."""

from collections.abc import Iterator, Sequence
from typing import Any

from constructs_lib.cli.plan.changes import Change
from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.builtin.traits import BuiltinTraits
from constructs_lib.kinds.document_set import scale_target
from constructs_lib.kinds.registry import known_traits


def check_updates(changes: Sequence[Change]) -> Iterator[tuple[Change, Finding]]:
    """The findings that hold for any product's objects."""
    targets = {scale_target(change.declared_object()) for change in changes}
    for change in changes:
        if change.reader and change.identity:
            found = list(change.reader.pitfalls(change, autoscaled=change.identity[1:] in targets))
            if change.actions == ("update",):
                found += _refused(*change.reader.declarations(change))
            yield from ((change, finding) for finding in found)


def _refused(old: dict[str, Any], new: dict[str, Any]) -> Iterator[Finding]:
    if not old or not new:
        return
    traits = known_traits(new)
    for path in traits.refused_changes(old, new) if traits else ():
        message = "the server refuses this change. Undo it, or apply with -replace."
        yield Finding(path, message, code="immutable-field")
    if isinstance(traits, BuiltinTraits):
        return
    for path in _emptied(old.get("spec"), new.get("spec"), ("spec",)):
        message = (
            "loses its last field, which the server may refuse as null. Keep one field with its "
            "default value, or apply with -replace."
        )
        yield Finding.warning(path, message, "emptied-block")


def _emptied(old: Any, new: Any, at: FieldPath) -> Iterator[FieldPath]:
    if isinstance(old, dict) and isinstance(new, dict):
        if old and not new:
            yield at
        for key in old.keys() & new.keys():
            yield from _emptied(old[key], new[key], (*at, key))
