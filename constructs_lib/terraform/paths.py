"""Attribute paths, as `computed_fields`, `ignore_changes` and `wait` spell them."""

import json
import re

from constructs_lib.errors import ConfigError, FieldPath

_NAME = r"[A-Za-z_][A-Za-z0-9_-]*"
_STEP = re.compile(rf'(?:^|(?<!^)\.)({_NAME})|(?<!^)\[(?:([0-9]+)|("(?:[^"\\]|\\["\\])*"))\]')


def attribute_path(*steps: str | int, key: str | None = None) -> str:
    """Spell a path for Terraform: names are joined by dots, integers become `[0]`.

    Args:
        key: A map key to end on. It is always bracketed, which is what Terraform needs.
    """
    path = ""
    for step in steps:
        if isinstance(step, int):
            path += f"[{step}]"
        elif re.fullmatch(_NAME, step):
            path += f".{step}" if path else step
        else:
            path += _index(step)
    return path if key is None else path + _index(key)


def parse_path(text: str) -> FieldPath:
    """The steps of a path such as `spec.http[0].headers["x.y"]`."""
    steps: list[str | int] = []
    position = 0
    while not steps or position < len(text):
        match = _STEP.match(text, position)
        if match is None:
            raise ConfigError(
                f'"{text}" is not a path that Terraform reads. Write names, indexes and keys, as '
                'in spec.items[0].labels["a.b/c"]. It has no wildcards and no filters.'
            )
        name, index, key = match.groups()
        steps.append(name or (int(index) if index else json.loads(key, strict=False)))
        position = match.end()
    return tuple(steps)


def _index(key: str) -> str:
    quoted = json.dumps(key, ensure_ascii=False)
    return f"[{quoted.replace('${', '$${').replace('%{', '%%{')}]"
