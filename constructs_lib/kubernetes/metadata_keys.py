"""The annotation and label keys that a manifest leaves to others."""

from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

from constructs_lib.errors import FieldPath, Finding, raise_errors
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.objects.metadata import is_label_key
from constructs_lib.objects.values import dig, listed

MetadataMap: TypeAlias = Literal["annotations", "labels"]

IgnoredKeys: TypeAlias = dict[FieldPath, list[str]]
"""Keys by the path of their map: the object's own metadata, or its pod template's."""


def checked_keys(field: MetadataMap, keys: str | Iterable[str]) -> list[str]:
    """One key or several, as a list. Patterns and paths are refused."""
    names = listed(keys)
    raise_errors(
        Finding(
            (f"ignore_{field}",),
            f'{key!r} is not a key. Give one whole, literal key, such as "example.com/owner".',
        )
        for key in names
        if not isinstance(key, str) or not is_label_key(key.lower())
    )
    return names


def with_keys(
    ignored: IgnoredKeys,
    canonical: CanonicalObject,
    field: MetadataMap,
    keys: str | Iterable[str],
    pod_template: bool = True,
) -> IgnoredKeys:
    """`ignored` and these keys too."""
    if not (names := checked_keys(field, keys)):
        return ignored
    maps: list[FieldPath] = [("metadata", field)]
    if pod_template and (template := canonical.traits.pod_template_path(canonical.manifest)):
        maps.append((*template, "metadata", field))
    more = {path: list(dict.fromkeys([*ignored.get(path, ()), *names])) for path in maps}
    raise_errors(declared_but_ignored(canonical, more))
    return ignored | more


def declared_but_ignored(canonical: CanonicalObject, ignored: IgnoredKeys) -> Iterator[Finding]:
    """A declared key is sent again with its siblings, which reverts the controller's value."""
    for path, keys in ignored.items():
        for key in keys:
            if dig(canonical.manifest, *path, key) is not None:
                message = "is both declared and ignored. Remove it here, and its writer keeps it."
                yield Finding((*path, key), message, subject=str(canonical.identity))
