"""Carry tokens through a chart's templates, which run before Terraform knows their values.

Each token becomes a placeholder, and each placeholder in the output becomes the token again. Two
renderings with unlike placeholders then agree, unless a template has transformed one.
"""

import base64
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects import Document
from constructs_lib.objects.tokens import NUMBER_TOKEN_TEXT, STRING_TOKEN, is_token
from constructs_lib.objects.values import NULL, select

_TOKEN = re.compile(f"{STRING_TOKEN.pattern}|{NUMBER_TOKEN_TEXT.pattern}")
# The second is long and has separators, so that cutting, splitting and replacing show too.
_TEXTS = ("Tok{}enA", f"bTOK.{{}}-en_{'x' * 64}")
# Numbers that a values schema takes for ports, and that Helm does not print with an exponent.
_NUMBERS = (61_003, 52_711)


class Placeholders:
    """One of two sets, chosen by `variant`."""

    def __init__(self, variant: int) -> None:
        self._variant = variant
        self.tokens: dict[str, str | float] = {}

    def put_in(self, value: Any, at: FieldPath = ("values",)) -> Any:
        """`value` as plain JSON."""
        if isinstance(value, str):
            return _TOKEN.sub(lambda match: self._stand_in(match[0]), value)
        if isinstance(value, float) and is_token(value):
            return int(self._stand_in(value))
        if is_token(value):
            message = (
                "a template would branch or loop on it, so it cannot be a token. Text and numbers "
                "can: use a variable's string_value or number_value."
            )
            raise Finding(at, message).as_error()
        if isinstance(value, Mapping):
            return {self.put_in(k): self.put_in(v, (*at, str(k))) for k, v in value.items()}
        if isinstance(value, list | tuple):
            return [self.put_in(item, (*at, index)) for index, item in enumerate(value)]
        if value is None or value is NULL or isinstance(value, int | float):
            return None if value is NULL else value
        raise Finding(at, f"a {type(value).__name__} is not a JSON value.").as_error()

    def take_out(self, document: Document) -> Document:
        """A rendered document with its tokens back."""
        if not self.tokens:
            return document
        pattern = re.compile(
            "|".join(
                rf"(?<![0-9]){n}(?![0-9])" if n.isdigit() else re.escape(n) for n in self.tokens
            )
        )
        fields = dict(document)
        if (fields.get("apiVersion"), fields.get("kind")) == ("v1", "Secret"):
            # The server does the same encoding, so a token can go around the template's.
            for (_, key), encoded in select(document, "data.*"):
                with suppress(ValueError):
                    if pattern.search(text := base64.b64decode(str(encoded)).decode()):
                        fields["data"] = {k: v for k, v in fields["data"].items() if k != key}
                        fields["stringData"] = {**(fields.get("stringData") or {}), key: text}
        return document.with_fields(self._restored(fields, pattern))

    def _stand_in(self, token: str | float) -> str:
        known = {each: name for name, each in self.tokens.items()}
        index, is_text = len(known), isinstance(token, str)
        new = (
            _TEXTS[self._variant].format(index) if is_text else str(_NUMBERS[self._variant] + index)
        )
        self.tokens[name := known.get(token, new)] = token
        return name

    def _restored(self, value: Any, pattern: re.Pattern[str]) -> Any:
        if isinstance(value, str):
            return pattern.sub(lambda match: str(self.tokens[match[0]]), value)
        if isinstance(value, dict):
            return {
                self._restored(k, pattern): self._restored(v, pattern) for k, v in value.items()
            }
        if isinstance(value, list):
            return [self._restored(item, pattern) for item in value]
        return self.tokens.get(str(value), value)
