"""What a CRD's schema says about a custom resource that has no typed kind."""

from collections.abc import Iterator
from typing import Any

from constructs_lib.errors import FieldPath
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import dig


def keeps_null(schema: Any, path: FieldPath) -> bool:
    """Whether a null at `path` is data. Without a schema it may be, so it is taken to be."""
    # Exports and charts are full of `creationTimestamp: null` and `labels:`.
    if len(path) == 1 or "metadata" in path[-3:-1]:
        return False
    for step in path:
        if not isinstance(schema, dict):
            return True
        others = schema.get("items" if isinstance(step, int) else "additionalProperties")
        is_free_form = schema.get("x-kubernetes-preserve-unknown-fields") or others is True
        schema = dig(schema, "properties", step) or others
        if not isinstance(schema, dict):
            return bool(is_free_form)
    return schema.get("nullable") is True


def untyped_beside_typed(value: Any, schema: Any, path: FieldPath = ()) -> Iterator[FieldPath]:
    """The fields that a schema lets through beside those that it lists."""
    known = dig(schema, "properties")
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from untyped_beside_typed(item, dig(schema, "items"), (*path, index))
    elif isinstance(value, dict) and isinstance(known, dict) and not is_token(value):
        for name, item in value.items():
            if name in known:
                yield from untyped_beside_typed(item, known[name], (*path, name))
            elif path and schema.get("x-kubernetes-preserve-unknown-fields"):
                yield (*path, name)
