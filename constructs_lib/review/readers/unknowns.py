"""Put a placeholder wherever only an apply can tell a value."""

from typing import Any

from constructs_lib.objects import tokens
from constructs_lib.objects.values import dig

UNKNOWN = tokens.UNKNOWN


def with_unknowns(value: Any, unknown: Any) -> Any:
    """A planned value with `UNKNOWN` wherever the plan's `after_unknown` has `true`."""
    if unknown is True:
        return UNKNOWN
    if unknown and isinstance(value, list):
        return [with_unknowns(item, dig(unknown, index)) for index, item in enumerate(value)]
    if isinstance(unknown, dict) and isinstance(value, dict):
        keys = [*value, *(key for key in unknown if unknown[key] is True)]
        return {key: with_unknowns(value.get(key), unknown.get(key)) for key in keys}
    return value
