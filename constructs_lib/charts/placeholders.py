"""Carry tokens through a chart's templates, which run before Terraform knows their values.

Each token becomes a placeholder, and each placeholder in the output becomes the token again. Two
renderings with unlike placeholders then agree, unless a template has transformed one.
"""

import base64
import re
from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Any

from constructs_lib.errors import FieldPath
from constructs_lib.objects import Document
from constructs_lib.objects.tokens import NUMBER_TOKEN_TEXT, STRING_TOKEN, is_token
from constructs_lib.objects.values import select
from constructs_lib.objects.yaml_text import as_yaml

GENERATED = "(set by the chart)"
"""Stands for a random value. One that is computed from tokens starts with it."""

_TOKEN = re.compile(f"{STRING_TOKEN.pattern}|{NUMBER_TOKEN_TEXT.pattern}")
# The second is long and has separators, so that cutting, splitting and replacing show too.
_TEXTS = ("Tok{}enA", f"bTOK.{{}}-en_{'x' * 64}")
# Numbers that a values schema takes for ports, and that Helm does not print with an exponent.
_NUMBERS = (61_003, 52_711)


class Placeholders:
    """Those of one rendering.

    Args:
        varied: The tokens that get the second kind of placeholder.

    Attributes:
        left_out: Where a token is a boolean, a list or a map, for which nothing can stand in.
    """

    def __init__(self, varied: Container[str | float] = ()) -> None:
        self._varied = varied
        self.tokens: dict[str, str | float] = {}
        self.left_out: list[FieldPath] = []

    def layer_text(self, layer: Any) -> str:
        """A layer of values as a file for Helm."""
        if is_token(layer):
            self.left_out.append(())
            return "{}"
        return as_yaml(self.put_in(layer))

    def put_in(self, value: Any, at: FieldPath = ()) -> Any:
        """`value` as plain JSON."""
        if isinstance(value, str):
            return _TOKEN.sub(lambda match: self._stand_in(match[0]), value)
        if isinstance(value, float) and is_token(value):
            return int(self._stand_in(value))
        if is_token(value):
            self.left_out.append(at)
            return _LEFT_OUT
        if isinstance(value, dict):
            pairs = [(self.put_in(k), self.put_in(v, (*at, k))) for k, v in value.items()]
            return {key: item for key, item in pairs if item is not _LEFT_OUT}
        if isinstance(value, list):
            items = [self.put_in(item, (*at, index)) for index, item in enumerate(value)]
            return [item for item in items if item is not _LEFT_OUT]
        return value

    def take_out(self, document: Document) -> Document:
        """A rendered document with its tokens back."""
        if not self.tokens:
            return document
        pattern, fields = pattern_of(self.tokens), dict(document)
        if (fields.get("apiVersion"), fields.get("kind")) == ("v1", "Secret"):
            # The server does the same encoding, so a token can go around the template's.
            for (_, key), encoded in select(document, "data.*"):
                with suppress(ValueError):
                    if pattern.search(text := base64.b64decode(str(encoded)).decode()):
                        fields["data"] = {k: v for k, v in fields["data"].items() if k != key}
                        fields["stringData"] = {**(fields.get("stringData") or {}), key: text}
        return document.with_fields(replaced(fields, self.tokens))

    def _stand_in(self, token: str | float) -> str:
        known = {each: name for name, each in self.tokens.items()}
        index, variant = len(known), token in self._varied
        is_text = isinstance(token, str)
        new = _TEXTS[variant].format(index) if is_text else str(_NUMBERS[variant] + index)
        self.tokens[name := known.get(token, new)] = token
        return name


_LEFT_OUT: dict[str, Any] = {}


def pattern_of(placeholders: Mapping[str, Any]) -> re.Pattern[str]:
    """Finds any of them in a text."""
    each = (rf"(?<![0-9]){n}(?![0-9])" if n.isdigit() else re.escape(n) for n in placeholders)
    return re.compile("|".join(each) or "(?!)")


def replaced(value: Any, placeholders: Mapping[str, Any]) -> Any:
    """A copy of `value` with what each placeholder stands for."""
    pattern = pattern_of(placeholders)

    def copy(item: Any) -> Any:
        if isinstance(item, str):
            return pattern.sub(lambda match: str(placeholders[match[0]]), item)
        if isinstance(item, dict):
            return {copy(key): copy(each) for key, each in item.items()}
        if isinstance(item, list):
            return list(map(copy, item))
        return placeholders.get(str(item), item)

    return copy(value)
