"""Put a placeholder wherever only an apply can tell a value."""

import json
import re
from typing import Any

from constructs_lib.objects import tokens
from constructs_lib.objects.values import dig

UNKNOWN = tokens.UNKNOWN

_DOLLARS = r'\$\{"\$*"\}'
_QUOTED = rf'"(?:{_DOLLARS}|\\.|[^"\\])*+"'
_CONSTANT = re.compile(rf"\$\{{(null|-?[0-9]+|{_QUOTED})\}}")
_PAIR = re.compile(rf"({_QUOTED}) = ({_QUOTED})")
_TEXT_MAP = re.compile(rf"\$\{{tomap\(\{{(?:{_PAIR.pattern}(?:, )?)*\}}\)\}}")
_OPENING = re.compile(r'\$\{"(\$*)"\}|\$\$\{|%%\{|[$%]\{')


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


def evaluated(value: Any) -> Any:
    """What Terraform makes of the library's JSON syntax, with `UNKNOWN` for all but constants."""
    if isinstance(value, list):
        return [evaluated(item) for item in value]
    if isinstance(value, dict):
        items = {evaluated(key): evaluated(item) for key, item in value.items()}
        return UNKNOWN if UNKNOWN in items else items
    if not isinstance(value, str) or "{" not in value:
        return value
    if constant := _CONSTANT.fullmatch(value):
        return _constant(constant[1])
    if _TEXT_MAP.fullmatch(value):
        return {_constant(key): _constant(text) for key, text in _PAIR.findall(value)}
    if any(len(match[0]) == 2 for match in _OPENING.finditer(value)):
        return UNKNOWN
    return _OPENING.sub(lambda match: match[0][1:] if match[1] is None else match[1], value)


def _constant(code: str) -> Any:
    try:
        return evaluated(json.loads(re.sub(_DOLLARS, lambda m: json.dumps(m[0])[1:-1], code)))
    except ValueError:
        return UNKNOWN
