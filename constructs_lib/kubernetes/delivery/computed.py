"""Which fields of a `kubernetes_manifest` Terraform must not expect to stay as declared."""

from collections.abc import Iterable, Iterator
from typing import Any, get_args, get_origin

from constructs_lib.errors import FieldPath
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.kubernetes.delivery.base import FinalObject, lookup_before_apply
from constructs_lib.objects.model import Model
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.paths import attribute_path

# A computed_fields of one's own replaces the provider's default, so these are always repeated.
DEFAULTS = ("metadata.annotations", "metadata.labels")


def computed_fields(canonical: CanonicalObject, more: Iterable[str], *, adopted: bool) -> list[str]:
    """The provider's defaults, what the kind's controllers write, and `more`."""
    paths = list(canonical.traits.computed_paths(canonical.manifest))
    if template := canonical.traits.pod_template_path(canonical.manifest):
        # `kubectl rollout restart` and operators add keys there, and the provider fails on those.
        maps = ((*template, "metadata", name) for name in ("annotations", "labels"))
        paths += (path for path in maps if dig(canonical.manifest, *path) is not None)
    if adopted:
        paths += canonical.traits.map_paths(canonical.manifest)
        paths += _shared_collections(canonical)
    return list(dict.fromkeys([*DEFAULTS, *(attribute_path(*path) for path in paths), *more]))


def if_shared(
    canonical: CanonicalObject,
    computed: list[str] | None,
    manager: str,
    final: FinalObject,
    blocks: list[JsonObject],
) -> list[str] | Expression | None:
    """`computed`, and each of the kind's shared maps for as long as someone has a key in it.

    The provider fails on such a key unless the map is computed, but then a plan no longer shows
    that a declared value was changed.
    """
    names = [
        n for n in canonical.traits.shared_maps if n in canonical.manifest.keys() - (computed or ())
    ]
    if not names or contains_token(final.identity):
        return computed
    objects, lookup = lookup_before_apply(final)
    blocks.append(lookup)
    managers = f"try({objects}[0].metadata.managedFields, [])"
    is_other = f"m.manager != {hcl(manager)}"
    shared = []
    for name in names:
        declared = canonical.manifest[name]
        keys = f"keys({hcl(declared)})" if is_token(declared) else hcl(list(declared))
        theirs = f'[for m in {managers} : try(keys(m.fieldsV1["f:{name}"]), []) if {is_other}]'
        ours = f'concat(["."], formatlist("f:%s", {keys}))'
        shared.append(f'length(setsubtract(flatten({theirs}), {ours})) > 0 ? ["{name}"] : []')
    joined = f"concat({', '.join(shared)})"
    either = f"length(more) > 0 ? concat({hcl(computed or DEFAULTS)}, more) : {hcl(computed)}"
    return Expression(f"[for more in [{joined}] : {either}][0]")


def _shared_collections(canonical: CanonicalObject) -> Iterator[FieldPath]:
    """The declared lists of objects and string maps of an object that others write too.

    The provider fills a list element's undeclared fields from the live element at the same
    position, so reordering would mix elements up; and it fails on a map that has more keys than
    were declared.
    """
    yield from _lists_of_objects(canonical.manifest, ())
    for path, model in canonical.source.walk():
        if path[:1] != ("metadata",) and all(isinstance(step, str) for step in path):
            yield from ((*path, name) for name in typed_maps(model))


def _lists_of_objects(value: Any, at: FieldPath) -> Iterator[FieldPath]:
    if isinstance(value, list):
        if is_token(value) or any(isinstance(item, dict) for item in value):
            yield at
    elif isinstance(value, dict) and not is_token(value):
        for key, item in value.items():
            yield from _lists_of_objects(item, (*at, key))


def typed_maps(model: Model) -> Iterator[str]:
    """The declared fields that are maps with a type for their values."""
    for name, field in type(model).model_fields.items():
        if getattr(model, name) is not None and _is_map(field.annotation):
            yield field.alias or name


def _is_map(annotation: Any) -> bool:
    arguments = get_args(annotation)
    if get_origin(annotation) is dict:
        return arguments[1] is not Any
    return get_origin(annotation) is not list and any(map(_is_map, arguments))
