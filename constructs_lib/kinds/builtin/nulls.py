"""What the server makes of a null in a built-in object."""

from collections.abc import Iterator, Mapping
from typing import Any

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.builtin.canonical import structs
from constructs_lib.kinds.builtin.schemas import Shape
from constructs_lib.objects.values import copied, dig, select


def with_empty_strings(document: Mapping[str, Any], shape: Shape) -> Mapping[str, Any]:
    """`document`, or a copy in which `key:` in a string map is the empty string that is stored."""
    if not (maps := list(_string_maps_with_nulls(document, shape))):
        return document
    copy: Mapping[str, Any] = copied(document)
    for path in maps:
        entries = dig(copy, *path)
        entries.update({key: "" for key, value in entries.items() if value is None})
    return copy


def bare_secret_keys(secret: Mapping[str, Any]) -> Iterator[Finding]:
    """In `{password: a,b}` the value ends at the comma, and the rest is a key. It is not quoted."""
    for field in ("data", "stringData"):
        for path, values in select(secret, field):
            if isinstance(values, dict) and None in values.values() and any(values.values()):
                message = (
                    "a key has no value. If it is the rest of a value with a comma, quote that "
                    'value. If it is to be empty, write "".'
                )
                yield Finding.warning(path, message, "secret-key-without-value")


def _string_maps_with_nulls(document: Mapping[str, Any], shape: Shape) -> Iterator[FieldPath]:
    for path, struct, struct_shape in structs(document, shape):
        for name, value in struct.items():
            if isinstance(value, dict) and None in value.values():
                field = struct_shape.fields.get(name)
                if field and field.type == "map" and field.element.type == "string":
                    yield (*path, name)
