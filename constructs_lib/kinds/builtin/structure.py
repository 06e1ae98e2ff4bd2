"""Check a built-in object against its schema."""

import base64
from collections.abc import Iterator
from datetime import date
from enum import Enum
from typing import Any

from constructs_lib.errors import FieldPath, Finding, did_you_mean
from constructs_lib.kinds.builtin.schemas import Shape, releases
from constructs_lib.objects.constraints import listed
from constructs_lib.objects.messages import type_in_words
from constructs_lib.objects.quantities import is_quantity
from constructs_lib.objects.tokens import is_token

EXTRA_FIELDS = "extra_fields"
"""As on a typed kind: a map of fields that are newer than the schemas, sent unchecked."""

_EXPECTED: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str, date), "a string"),
    "integer": ((int,), "an integer"),
    "number": ((int, float), "a number"),
    "boolean": ((bool,), "true or false"),
    "int-or-string": ((int, str), "an integer or a string"),
    "quantity": ((str, int, float), "a quantity"),
    "array": ((list, tuple), "a list"),
    "map": ((dict,), "a map"),
    "struct": ((dict,), "an object"),
}
_KEY_DEFAULTS = {"protocol": "TCP"}


def check_structure(value: Any, shape: Shape, path: FieldPath = ()) -> Iterator[Finding]:
    """Unknown fields and values of the wrong type. A message never repeats a value."""
    if isinstance(value, Enum):
        value = value.value
    if value is None or shape.type == "any" or is_token(value):
        return
    types, expected = _EXPECTED[shape.type]
    if not isinstance(value, types) or (isinstance(value, bool) and shape.type != "boolean"):
        is_whole = shape.type == "integer" and isinstance(value, float) and value.is_integer()
        if not shape.lenient and not is_whole:
            yield Finding(path, _wrong_type(value, shape, expected))
    elif shape.type == "struct" and isinstance(value, dict):
        yield from _check_struct(value, shape, path)
    elif isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if item is None and isinstance(key, int) and shape.element.type != "any":
                yield Finding((*path, key), "a list cannot hold null. Remove the element.")
            yield from check_structure(item, shape.element, (*path, key))
        if shape.keys:
            yield from _repeated_elements(value, shape.keys, path)
    elif problem := _scalar_problem(value, shape):
        yield Finding(path, problem)


def _check_struct(value: dict[str, Any], shape: Shape, path: FieldPath) -> Iterator[Finding]:
    fields = shape.fields
    for name, item in value.items():
        if name in fields:
            yield from check_structure(item, fields[name], (*path, name))
        elif name != EXTRA_FIELDS and item is not None:
            hint = did_you_mean(str(name), fields) or (
                f" Check its indentation. If it is newer than Kubernetes {releases()[1]}, "
                f"put it in {EXTRA_FIELDS}."
            )
            yield Finding((*path, name), f"unknown field.{hint}")
    for name in shape.required:
        if name not in value:
            # Not an error, because an adopted object may be declared in part.
            message = "required field is missing, so the server will refuse to create the object."
            yield Finding.warning((*path, name), message, "missing-field")


def _repeated_elements(items: Any, keys: list[str], path: FieldPath) -> Iterator[Finding]:
    first: dict[str, int] = {}
    for index, item in enumerate(items):
        if isinstance(item, dict) and any(item.get(key) for key in keys):
            identity = repr([item.get(key) or _KEY_DEFAULTS.get(key) for key in keys])
            if (earlier := first.setdefault(identity, index)) != index:
                message = (
                    f"has the same {' and '.join(keys)} as element {earlier}, which server-side "
                    "apply refuses. Keep one."
                )
                yield Finding((*path, index), message)


def _wrong_type(value: object, shape: Shape, expected: str) -> str:
    given = type_in_words(value)
    if shape.type == "string" and isinstance(value, int | float):
        return f"must be {expected}, not {given}. Quote it."
    if shape.type in ("integer", "number", "boolean") and isinstance(value, str):
        return f"must be {expected}, not {given}. Remove the quotes."
    return f"must be {expected}, not {given}."


def _scalar_problem(value: Any, shape: Shape) -> str | None:
    # The server takes an empty string for a field that is left out.
    if shape.values and value and value not in shape.values:
        choices = [each for each in shape.values if each]
        return f"must be {listed(choices, 'or')}.{did_you_mean(str(value), choices)}"
    if shape.type == "quantity" and not is_quantity(value):
        return "must be a quantity: a number with an optional suffix, such as 500m, 2G or 512Mi."
    if shape.format == "int32" and not -(2**31) <= value < 2**31:
        return "the number does not fit in 32 bits."
    if shape.format == "byte":
        try:
            base64.b64decode(str(value).replace("\n", "").replace("\r", ""), validate=True)
        except ValueError:
            return "must be base64."
    return None
