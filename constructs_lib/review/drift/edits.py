"""Find the parts of a live object that people changed, added or removed."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from constructs_lib.deploy.objects import MARK_PREFIX
from constructs_lib.errors import FieldPath
from constructs_lib.kinds.registry import known_traits
from constructs_lib.objects.metadata import LAST_APPLIED
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, copied
from constructs_lib.review.drift.stack import Compared
from constructs_lib.review.fields.comparison import ABSENT, Key, Steps
from constructs_lib.review.readers import UNKNOWN
from constructs_lib.review.writers import Writer

# What kubectl writes on the side. Taking a restart's mark away would restart the pods again.
_BOOKKEEPING = (
    LAST_APPLIED,
    "kubectl.kubernetes.io/restartedAt",
    "deployment.kubernetes.io/revision",
    "deprecated.daemonset.template.generation",
)
_KEY_BY_KEY = ("metadata", "annotations", "labels", "data")
_KEY_DEFAULTS = {"protocol": "TCP"}


@dataclass(frozen=True)
class Edit:
    """A part of a live object that is not as declared."""

    path: Steps
    declared: Any
    by: Writer | None
    """None for a removal, of which the server keeps no record."""
    declared_index: int | None = None
    """Where a list's element that is gone belongs."""
    obstacle: str = ""
    """Why it cannot be reverted."""


def edits_in(declared: Compared, live: JsonObject, owners: Sequence[Writer]) -> list[Edit]:
    """What people did to an object, apart from the fields that are left to others."""
    manifest, ignored = declared.manifest, {("status",), *declared.ignored}
    if traits := known_traits(manifest):
        ignored.update(traits.controller_paths(manifest), traits.respelled_paths(manifest))
    last_deploy = max((o.time or "" for o in owners if o.role == "stack"), default="")
    last_deploy = last_deploy or live["metadata"].get("creationTimestamp", "")
    found = []
    for edit in _Walk(ignored).edits(manifest, live, list(owners), (), ()):
        if declared.adopted and edit.by and edit.declared is ABSENT:
            # An adopted object came with undeclared fields, which must stay.
            if edit.by.time and edit.by.time <= last_deploy:
                continue
            if edit.by.writes_whole_files:
                edit = replace(edit, obstacle="it may be from before the adoption")
        if declared.is_pending and edit.declared is not ABSENT:
            if edit.by is None:
                continue
            edit = replace(edit, obstacle="the code has changed since the last deploy")
        elif contains_token(edit.declared):
            edit = replace(edit, obstacle="its value is a token. Pass --state, or deploy")
        found.append(edit)
    return found


@dataclass(frozen=True)
class _Walk:
    """Goes through both objects. `at` is a path in the live one, `place` in the declared one."""

    ignored: set[FieldPath]

    def edits(
        self, declared: Any, live: Any, owners: list[Writer], at: Steps, place: FieldPath
    ) -> Iterator[Edit]:
        if place in self.ignored or _is_bookkeeping(at):
            return
        people = [owner for owner in owners if owner.role == "person"]
        is_ours = any(owner.role == "stack" for owner in owners)
        if live is ABSENT:
            # What the stack still owns, the server itself has left out.
            if declared not in (ABSENT, None) and not is_ours:
                yield from self._removed(declared, at, place)
        elif declared in (ABSENT, None) and not people:
            return
        elif isinstance(live, dict) and self._has_parts(declared, owners, at, place):
            fields = declared if isinstance(declared, dict) else {}
            other = UNKNOWN if declared == UNKNOWN else ABSENT
            for key in {**fields, **live}:
                inner = [child for owner in owners if (child := owner.child(f"f:{key}"))]
                values = fields.get(key, other), live.get(key, ABSENT)
                yield from self.edits(*values, inner, (*at, key), (*place, key))
        elif isinstance(live, list) and declared != UNKNOWN and (names := _key_names(owners)):
            elements = declared if isinstance(declared, list) else []
            yield from self._elements(elements, live, names, owners, at, place)
        elif people and declared != live and not is_ours:
            wanted = ABSENT if declared is None else self._with_ignored(declared, live, place)
            if isinstance(live, list) and declared != UNKNOWN and people[-1].fields:
                # A set, such as finalizers, in which others may have values too.
                theirs = [json.loads(k[2:]) for o in people for k in o.fields if k[:2] == "v:"]
                own = [] if wanted is ABSENT else wanted
                wanted = own + [each for each in live if each not in (*theirs, *own)] or ABSENT
            yield Edit(at, wanted, people[-1])

    def _has_parts(self, declared: Any, owners: list[Writer], at: Steps, place: FieldPath) -> bool:
        """Whether a map is judged key by key, and not as one value."""
        if isinstance(declared, dict):
            return not any(owner.role == "person" and not owner.fields for owner in owners)
        is_added_whole = len(owners) == 1 and owners[0].has_the_field and declared != UNKNOWN
        has_ignored = any(path[: len(place)] == place for path in self.ignored)
        return not is_added_whole or has_ignored or at[-1] in _KEY_BY_KEY

    def _removed(self, declared: Any, at: Steps, place: FieldPath) -> Iterator[Edit]:
        if isinstance(declared, dict) and at[-1] in _KEY_BY_KEY:
            for key, item in declared.items():
                yield from self.edits(item, ABSENT, [], (*at, key), (*place, key))
        elif declared not in ([], "") and (declared != UNKNOWN or at[-1] not in _KEY_BY_KEY):
            yield Edit(at, declared, None, place[-1] if isinstance(place[-1], int) else None)

    def _elements(
        self,
        declared: list[Any],
        live: list[Any],
        names: list[str],
        owners: list[Writer],
        at: Steps,
        place: FieldPath,
    ) -> Iterator[Edit]:
        indexes = {_key(item, names): index for index, item in enumerate(declared)}
        actual = {_key(item, names): item for item in live}
        has_unknown_key = any(contains_token(key.fields) for key in indexes)
        for key in {**indexes, **actual}:
            if key not in indexes or key in actual or not has_unknown_key:
                index = indexes.get(key, -1)
                inner = [
                    replace(owner, fields=fields)
                    for owner in owners
                    for name, fields in owner.fields.items()
                    if name[:2] == "k:" and _key(json.loads(name[2:]), names) == key
                ]
                values = declared[index] if index >= 0 else ABSENT, actual.get(key, ABSENT)
                yield from self.edits(*values, inner, (*at, key), (*place, index))

    def _with_ignored(self, declared: Any, live: Any, place: FieldPath) -> Any:
        """A value that is written whole, with the live values of the fields that are ignored."""
        for path in self.ignored:
            if path[: len(place)] == place and declared is not ABSENT:
                inside = path[len(place) :]
                declared = with_value(declared, inside, value_at(live, inside))
        return declared


def _is_bookkeeping(path: Steps) -> bool:
    if path[-2:-1] != ("annotations",):
        return False
    return path[-1] in _BOOKKEEPING or str(path[-1]).startswith(MARK_PREFIX)


def _key_names(owners: list[Writer]) -> list[str]:
    keys = [json.loads(name[2:]) for owner in owners for name in owner.fields if name[:2] == "k:"]
    return sorted({name for key in keys for name in key})


def _key(element: Any, names: Sequence[str]) -> Key:
    if not isinstance(element, dict):
        return Key((("", element),))
    return Key.of(_KEY_DEFAULTS | element, names)


def _position(holder: Any, step: str | int | Key) -> Any:
    """The key or index that a step leads to, or None."""
    if isinstance(step, Key) and isinstance(holder, list):
        names = [name for name, _ in step.fields]
        return next((i for i, item in enumerate(holder) if _key(item, names) == step), None)
    if isinstance(holder, list):
        return step if isinstance(step, int) and step < len(holder) else None
    return step if isinstance(holder, dict) and step in holder else None


def value_at(value: Any, path: Steps) -> Any:
    """The value at a path, or `ABSENT`."""
    for step in path:
        if (position := _position(value, step)) is None:
            return ABSENT
        value = value[position]
    return value


def with_value(holder: Any, path: Steps, value: Any, index: int | None = None) -> Any:
    """A copy with another value at a path. `ABSENT` removes it.

    Args:
        index: Where an element goes that the list lacks.
    """
    if not path:
        return copied(value)
    step, position = path[0], _position(holder, path[0])
    if position is None and (value is ABSENT or isinstance(step, int)):
        return holder
    inner = with_value(ABSENT if position is None else holder[position], path[1:], value, index)
    if isinstance(step, str):
        fields = {**(holder if isinstance(holder, dict) else {}), step: inner}
        return {key: item for key, item in fields.items() if item is not ABSENT}
    items = list(holder) if isinstance(holder, list) else []
    if position is None:
        items.insert(len(items) if index is None else index, inner)
    else:
        items[position : position + 1] = [] if inner is ABSENT else [inner]
    return items


def undone(live: JsonObject, edits: Sequence[Edit], declared: JsonObject) -> JsonObject:
    """The live object without these edits, and without the undeclared parts that they emptied."""
    for edit in edits:
        live = with_value(live, edit.path, edit.declared, edit.declared_index)
        for length in range(len(edit.path) - 1, 0, -1):
            path = edit.path[:length]
            if value_at(live, path) in ({}, []) and value_at(declared, path) is ABSENT:
                live = with_value(live, path, ABSENT)
    return live
