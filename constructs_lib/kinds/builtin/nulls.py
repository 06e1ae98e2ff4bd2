"""The few nulls that mean something to the server. Terraform cannot send one."""

from collections.abc import Iterator, Mapping
from typing import Any

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.builtin.canonical import structs
from constructs_lib.kinds.builtin.schemas import Shape
from constructs_lib.objects.values import copied, dig

_NULL_IN_ENUM = (
    "null is left out, because Terraform cannot send it. "
    "Objects of this kind can still omit the field."
)


def without_nulls(
    document: Mapping[str, Any], shape: Shape
) -> tuple[Mapping[str, Any], list[Finding]]:
    """`document`, or a copy with the nearest thing to each such null, and warnings about losses.

    In a string map, the server stores `key:` as an empty string.
    """
    if not (holders := list(_holders(document, shape))):
        return document, []
    copy = copied(document)
    for path in holders:
        if isinstance(holder := dig(copy, *path), dict):
            holder.update({key: "" for key, value in holder.items() if value is None})
        else:
            holder[:] = [value for value in holder if value is not None]
    enums = (path for path in holders if path[-1] == "enum")
    return copy, [Finding.warning(path, _NULL_IN_ENUM, "null-in-enum") for path in enums]


def _holders(document: Mapping[str, Any], shape: Shape) -> Iterator[FieldPath]:
    for path, struct, struct_shape in structs(document, shape):
        for name, value in struct.items():
            if isinstance(value, dict) and None in value.values():
                field = struct_shape.fields.get(name)
                if field and field.type == "map" and field.element.type == "string":
                    yield (*path, name)
            elif name == "enum" and isinstance(value, list) and None in value:
                yield (*path, name)
