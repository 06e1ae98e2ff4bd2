"""The part of a live object that a deploy writes, and who wrote each field of it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from constructs_lib.objects.values import dig
from constructs_lib.review.fields.comparison import Key, Steps
from constructs_lib.review.readers import UNKNOWN
from constructs_lib.review.writers import Writer

_ZEROS: tuple[Any, ...] = (False, "", [], {}, None)
_KEY_DEFAULTS = {"protocol": "TCP"}


def as_written(live: Any, new: Any, old: Any, owners: Sequence[Writer]) -> Any:
    """`live` without the server's defaults and without what others have added beside it.

    Args:
        new: What is to be declared.
        old: What the state says was declared, which a failed write has made untrue.
    """
    if new == UNKNOWN:
        return live
    if isinstance(live, dict):
        shapes = [each for each in (new, old) if isinstance(each, dict)]
        is_whole = _is_atomic(owners) and bool(new or old)
        kept = {}
        for key, value in live.items():
            inner = _inside(owners, key)
            if not shapes or is_whole or any(key in each for each in shapes) or _is_ours(inner):
                kept[key] = as_written(value, dig(new, key), dig(old, key), inner)
        # The server does not store a zero.
        declared = new.items() if isinstance(new, dict) else ()
        zeros = {k: v for k, v in declared if k not in live and v in _ZEROS and dig(old, k) == v}
        return kept | zeros
    if isinstance(live, list):
        return _elements(live, new, old, owners)
    return live


def writer_of(path: Steps, owners: Sequence[Writer]) -> Writer | None:
    """Who last wrote a field, unless that is the stack."""
    for step in path:
        owners = owners if _is_atomic(owners) else _inside(owners, step)
    return None if _is_ours(owners) else next(reversed(owners), None)


def _elements(live: list[Any], new: Any, old: Any, owners: Sequence[Writer]) -> list[Any]:
    keys = [json.loads(name[2:]) for o in owners for name in o.fields if name.startswith("k:")]
    names = sorted({name for key in keys for name in key})
    kept = []
    for index, item in enumerate(live):
        inner = _inside(owners, Key.of(item, names)) if names else []
        wanted, recorded = (_partner(item, index, each, names) for each in (new, old))
        # In a list with keys, others' elements stay. Any other list is written whole.
        if not names or wanted is not None or recorded is not None or _is_ours(inner):
            kept.append(as_written(item, wanted, recorded, inner))
    return kept


def _partner(item: Any, index: int, declared: Any, names: list[str]) -> Any:
    if not isinstance(declared, list) or not isinstance(item, dict):
        return None
    if names := names or (["name"] if "name" in item else []):
        key = Key.of(item, names)
        dicts = (each for each in declared if isinstance(each, dict))
        return next((each for each in dicts if Key.of(_KEY_DEFAULTS | each, names) == key), None)
    return dig(declared, index)


def _inside(owners: Sequence[Writer], step: str | int | Key) -> list[Writer]:
    if not isinstance(step, Key):
        return [child for owner in owners if (child := owner.child(f"f:{step}"))]
    return [
        replace(owner, fields=fields)
        for owner in owners
        for name, fields in owner.fields.items()
        if name.startswith("k:") and dict(step.fields).items() <= json.loads(name[2:]).items()
    ]


def _is_ours(owners: Sequence[Writer]) -> bool:
    return any(owner.role == "stack" for owner in owners)


def _is_atomic(owners: Sequence[Writer]) -> bool:
    """Whether a map or a list is owned and written only as a whole."""
    return bool(owners) and not any(owner.fields for owner in owners)
