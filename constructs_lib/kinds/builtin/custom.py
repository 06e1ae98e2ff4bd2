"""Find typos in a custom resource whose CRD is at hand."""

from collections.abc import Iterator
from typing import Any

from constructs_lib.errors import FieldPath, Finding, did_you_mean
from constructs_lib.objects.tokens import is_token

_ENVELOPE = ("apiVersion", "kind", "metadata", "status")


def unknown_fields(value: Any, schema: Any, path: FieldPath = ()) -> Iterator[Finding]:
    """A warning for each field that the schema lacks. In a list, Terraform drops it silently."""
    if not isinstance(schema, dict) or is_token(value):
        return
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from unknown_fields(item, schema.get("items"), (*path, index))
    elif isinstance(value, dict):
        known = schema.get("properties")
        known = known if isinstance(known, dict) else {}
        others = schema.get("additionalProperties")
        is_whole_object = not path or schema.get("x-kubernetes-embedded-resource")
        for name, item in value.items():
            if item is None or (is_whole_object and name in _ENVELOPE):
                continue
            if name in known or others:
                yield from unknown_fields(item, known.get(name, others), (*path, name))
            elif not schema.get("x-kubernetes-preserve-unknown-fields"):
                message = f"the CRD has no such field.{did_you_mean(str(name), known)}"
                yield Finding.warning((*path, name), message, "unknown-field")
