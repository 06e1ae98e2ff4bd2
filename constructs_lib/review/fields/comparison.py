"""The fields in which two objects differ. Lists are matched by their keys."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, TypeAlias

from constructs_lib.errors import FieldPath
from constructs_lib.review.readers import UNKNOWN

ABSENT: Any = type("Absent", (), {"__repr__": lambda _: "ABSENT"})()
"""The value of a field that is not there."""
_USUAL_KEYS = ("name", "key", "host", "type")


@dataclass(frozen=True)
class Hidden:
    """A value that is compared, and never shown."""

    value: Any = field(repr=False)


@dataclass(frozen=True)
class Key:
    """A step to the element of a list that has these fields."""

    fields: tuple[tuple[str, Any], ...]

    @staticmethod
    def of(element: Any, names: Sequence[str]) -> "Key":
        """An element's key, from those of the names that it has."""
        return Key(tuple((name, revealed(element[name])) for name in names if name in element))


Steps: TypeAlias = tuple[str | int | Key, ...]
KeysOf: TypeAlias = Callable[[FieldPath], Sequence[str]]


@dataclass(frozen=True)
class FieldChange:
    """One field's old and new value. For a list that is reordered, those are its keys."""

    path: Steps
    old: Any
    new: Any
    is_reordering: bool = False


def revealed(value: Any) -> Any:
    """`value` with everything that is hidden in it laid open. Not for output."""
    if isinstance(value, dict):
        return {key: revealed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [revealed(item) for item in value]
    return value.value if isinstance(value, Hidden) else value


def compare(old: Any, new: Any, keys_of: KeysOf, at: Steps = ()) -> Iterator[FieldChange]:
    """What changes from `old` to `new`. A null counts as absent."""
    old, new = (ABSENT if each is None else each for each in (old, new))
    if _text(old) == _text(new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from compare(old.get(key), new.get(key), keys_of, (*at, key))
    elif isinstance(old, list) and isinstance(new, list):
        merge_keys = keys_of(tuple(0 if isinstance(step, Key) else step for step in at))
        candidates = (merge_keys[:1], merge_keys, *([name] for name in _USUAL_KEYS))
        names = next((each for each in candidates if _tell_apart(each, old, new)), None)
        if names:
            yield from _by_key(old, new, names, keys_of, at, order_counts=not merge_keys)
        else:
            yield from _by_position(old, new, keys_of, at)
    else:
        yield _narrowed(FieldChange(at, old, new))


def _text(value: Any) -> str:
    """Unlike Python, this tells `true` from 1."""
    return json.dumps(revealed(value), sort_keys=True, default=repr)


def _tell_apart(names: Sequence[str], *lists: list[Any]) -> bool:
    def can_be_keyed(element: Any) -> bool:
        key = Key.of(element, names).fields if isinstance(element, dict) else ()
        return bool(key) and all(isinstance(v, str | int) and v != UNKNOWN for _, v in key)

    return all(
        all(map(can_be_keyed, items)) and len({Key.of(item, names) for item in items}) == len(items)
        for items in lists
    )


def _by_key(
    old: list[Any],
    new: list[Any],
    names: Sequence[str],
    keys_of: KeysOf,
    at: Steps,
    *,
    order_counts: bool,
) -> Iterator[FieldChange]:
    before, after = ({Key.of(item, names): item for item in items} for items in (old, new))
    for key in {**before, **after}:
        yield from compare(before.get(key), after.get(key), keys_of, (*at, key))
    kept = [key for key in before if key in after]
    # Among routes, say, it also counts where a new one goes.
    if kept != [key for key in after if order_counts or key in before][: len(kept)]:
        old_keys, new_keys = ([item.get(names[0]) for item in items] for items in (old, new))
        yield FieldChange(at, old_keys, new_keys, is_reordering=True)


def _by_position(
    old: list[Any], new: list[Any], keys_of: KeysOf, at: Steps
) -> Iterator[FieldChange]:
    matcher = SequenceMatcher(None, list(map(_text, old)), list(map(_text, new)), autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        pairs = zip_longest(range(old_start, old_end), range(new_start, new_end))
        for before, after in pairs if tag != "equal" else ():
            sides = (None if i is None else items[i] for items, i in ((old, before), (new, after)))
            yield from compare(
                next(sides), next(sides), keys_of, (*at, before if after is None else after)
            )


def _narrowed(change: FieldChange) -> FieldChange:
    """A part that comes or goes with one field in it is shown as that field."""
    path, comes = change.path, change.old is ABSENT
    if not comes and change.new is not ABSENT:
        return change
    value = change.new if comes else change.old
    if path and isinstance(path[-1], Key):
        named = dict(path[-1].fields)
        value = {key: item for key, item in value.items() if key not in named}
    while isinstance(value, dict) and len(value) == 1:
        ((key, value),) = value.items()
        path = (*path, key)
    return FieldChange(path, ABSENT, value) if comes else FieldChange(path, value, ABSENT)
