"""Under `kubectl_manifest`, the declared fields that someone else goes on to write.

Whatever is in the body is written back with each edit, so these stay out of it. A task before the
first write gives them their declared values, and takes them from the body's field manager.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from constructs_lib.deploy.description import InitialField
from constructs_lib.errors import FieldPath
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.kubernetes.intent import Intent
from constructs_lib.objects import Traits
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.paths import parse_path

# `kubernetes_manifest` needs these named. Server-side apply shares such maps key by key anyway.
_SHARED_ANYWAY = (("metadata", "annotations"), ("metadata", "labels"))


@dataclass(frozen=True, eq=False)
class OthersFields:
    """Declared fields whose live value is not this stack's business."""

    separable: list[FieldPath]
    """Those that can be left out of a write."""
    inseparable: list[FieldPath]
    """Those inside a list that is written whole, or inside a token."""
    respelled: list[FieldPath]
    """Those that stay this stack's, but are stored in another form."""


def others_fields(canonical: CanonicalObject, intent: Intent) -> OthersFields:
    """What the kind and the user leave to others."""
    manifest, traits = canonical.manifest, canonical.traits
    respelled = list(traits.respelled_paths(manifest))
    kept = {*respelled, *traits.completed_paths(manifest), *_SHARED_ANYWAY}
    named = [*traits.computed_paths(manifest), *map(parse_path, intent.computed_fields)]
    paths = dict.fromkeys(p for path in named if path not in kept for p in _values(manifest, path))
    separable = [path for path in paths if _keys_along(manifest, traits, path) is not None]
    return OthersFields(separable, [path for path in paths if path not in separable], respelled)


def initial_fields(
    manifest: JsonObject, traits: Traits, paths: list[FieldPath]
) -> list[InitialField]:
    """What the deploy must know about each of the separable fields."""
    entries = []
    for path in paths:
        keys = _keys_along(manifest, traits, path) or {}
        names = [
            f"k:{json.dumps(keys[depth], separators=(',', ':'))}" if depth in keys else f"f:{step}"
            for depth, step in enumerate(path)
        ]
        entries.append(InitialField(path, tuple(names)))
    return entries


def _values(manifest: JsonObject, path: FieldPath) -> Iterator[FieldPath]:
    """The declared values at or under `path`. Each key of a map has an owner of its own."""
    value = dig(manifest, *path)
    if isinstance(value, dict) and not is_token(value):
        for key in value:
            yield from _values(manifest, (*path, key))
    elif value is not None or any(is_token(dig(manifest, *path[:n])) for n in range(len(path))):
        yield path


def _keys_along(
    manifest: JsonObject, traits: Traits, path: FieldPath
) -> dict[int, JsonObject] | None:
    """The key of each list element on `path`, by depth. None if the field cannot be singled out."""
    if dig(manifest, *path) is None or isinstance(path[-1], int) or contains_token(path):
        return None
    keys = {}
    for depth, step in enumerate(path):
        if isinstance(step, int):
            names = sorted(traits.list_keys(path[:depth]))
            key = keys[depth] = {name: dig(manifest, *path[: depth + 1], name) for name in names}
            if not key or None in key.values() or contains_token(key) or path[depth + 1] in key:
                return None
    return keys
