"""The values that `kubernetes_manifest` cannot carry to the server."""

from collections.abc import Iterator
from typing import Any

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.builtin.custom import untyped_beside_typed
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.kubernetes.delivery.computed import typed_maps
from constructs_lib.objects.tokens import is_token, traced
from constructs_lib.objects.values import (
    JsonObject,
    copied,
    decomposed_findings,
    dig,
    leaves,
    put,
    remove,
)
from constructs_lib.terraform.literals import Expression, hcl

KUBECTL_KEEPS_IT = " KubectlProvider keeps it as it is."
_BOUNDS = ("maximum", "minimum", "multipleOf")


def unsendable_findings(canonical: CanonicalObject) -> Iterator[Finding]:
    """An error for each such value, or a warning where leaving it out does no harm."""
    yield from decomposed_findings(canonical.manifest, KUBECTL_KEEPS_IT)
    for path in canonical.nulls:
        message = "kubernetes_manifest cannot send null, and leaves it out. Use KubectlProvider."
        yield Finding.harm(path, message, "null-left-out")
    for path in untyped_beside_typed(canonical.manifest, canonical.schema):
        message = (
            "the CRD keeps this beside its typed fields, but kubernetes_manifest fails on it, or "
            "inside a list drops it. Use KubectlProvider."
        )
        yield Finding.harm(path, message, "mixed-schema")
    if canonical.schema and not canonical.schema.get("properties"):
        message = (
            "the CRD has no schema, so kubernetes_manifest deletes and creates the object on each "
            "edit. Use KubectlProvider, which edits it in place."
        )
        yield Finding.harm((), message, "replaced-on-edit")
    for path, value in _unsendable(canonical.manifest):
        if not _can_be_left_out(canonical, path, value):
            message = "the number does not fit in 64 bits. Write it as a string."
            if value is None:
                message = (
                    "a list cannot hold null here. Remove the element, or use KubectlProvider."
                )
            yield Finding(path, message)
        elif value is None:
            message = (
                "null is left out, because kubernetes_manifest cannot send it. "
                "Objects of this kind can still omit the field."
            )
            yield Finding.warning(path[:-1], message, "null-in-enum")
        elif dig(canonical.manifest, *path[:-1], "type") != "integer":
            # No integer can break such a bound, so there it means nothing.
            message = "left out, because the provider cannot send a number past 64 bits."
            yield Finding.warning(path, message, "number-too-large")


def sendable(canonical: CanonicalObject) -> JsonObject:
    """The manifest without what the provider fails on, and so that it loses nothing else."""
    found = list(_unsendable(canonical.manifest)) if canonical.traits.holds_schemas else []
    maps = list(_maps_with_empty_objects(canonical))
    manifest: JsonObject = copied(canonical.manifest) if found or maps else canonical.manifest
    for path, value in reversed(found):
        if value is None:
            del dig(manifest, *path[:-1])[path[-1]]
        else:
            remove(manifest, *path)
    for path in maps:
        # The provider keeps an empty object only if it finds it in the manifest, and it looks for
        # a map's key only in what Terraform takes for a map.
        put(manifest, path, Expression(f"tomap({hcl(dig(manifest, *path))})"))
    return manifest


def _maps_with_empty_objects(canonical: CanonicalObject) -> Iterator[FieldPath]:
    for at, model in canonical.source.walk() if "{}" in repr(canonical.manifest) else ():
        for path in ((*at, name) for name in typed_maps(model)):
            entries = dig(canonical.manifest, *path)
            if isinstance(entries, dict) and {} in entries.values():
                yield path


def _unsendable(manifest: JsonObject) -> Iterator[tuple[FieldPath, Any]]:
    """The provider takes a whole float for an integer, and crashes on one beyond 64 bits."""
    text = traced(manifest)
    for path, value in leaves(manifest) if "null" in text or "e+" in text else ():
        if value is None or (type(value) is float and abs(value) >= 2**63 and not is_token(value)):
            yield path, value


def _can_be_left_out(canonical: CanonicalObject, path: FieldPath, value: Any) -> bool:
    in_schema = path[-2] == "enum" if value is None else path[-1] in _BOUNDS
    return canonical.traits.holds_schemas and in_schema
