"""Carry Python values through cdktf and Terraform unchanged, while tokens stay live."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from constructs_lib.objects.tokens import NUMBER_TOKEN_TEXT, STRING_TOKEN, is_token
from constructs_lib.objects.values import MAPPING
from constructs_lib.terraform.code_tokens import backslashed, code_string_token
from constructs_lib.terraform.concealed import Concealed
from constructs_lib.terraform.engine import framework

_TOKEN = re.compile(f"({STRING_TOKEN.pattern}|{NUMBER_TOKEN_TEXT.pattern})")
_TOKEN_LOOKALIKE = re.compile(r"[#&](?=\{TfToken\[)")
_DOLLARS_THAT_OPEN = re.compile(r"\$+(?=\{|\Z)")
_LONE_CARRIAGE_RETURN = re.compile(r"\r(?!\n)")

# Values and keys that mean something to cdktf, jsii or JavaScript.
_RESERVED_TEXT = frozenset({"String Map Token Value", "Any Map Token Value"})
_RESERVED_NUMBER = -123456789
_RESERVED_KEYS = frozenset(
    {"__proto__", "constructor", "hasOwnProperty", "toJSON", "toString", "valueOf", "_children"}
)
_LARGEST_EXACT_INT = 2**53


@dataclass(frozen=True)
class Expression:
    """Terraform code, without the surrounding `${}`. Put values into it with `hcl()`."""

    code: str

    def template(self) -> str:
        """The expression as a string of Terraform's JSON syntax."""
        return self.as_token() if "TfToken[" in self.code else f"${{{self.code}}}"

    def as_token(self) -> str:
        """The expression as a string token, which can be used wherever a string can."""
        return code_string_token(self.code)


@dataclass(frozen=True, eq=False)
class Escaped:
    """A value that is in Terraform's JSON syntax already."""

    value: Any


NULL_VALUE = Expression("null")
"""A null that survives cdktf, which drops None."""


def escape(value: Any) -> Any:
    """`value` in Terraform's JSON syntax, such that Terraform evaluates it to itself."""
    if isinstance(value, str):
        return f"${{{hcl(value)}}}" if isinstance(value, Concealed) else _escape_text(value)
    if isinstance(value, int):
        # JavaScript would round the number, while Terraform reads it exactly from text.
        is_changed = abs(value) > _LARGEST_EXACT_INT or value == _RESERVED_NUMBER
        return f"${{{value}}}" if is_changed else value
    if isinstance(value, (list, tuple)):
        return value if is_token(value) and _is_live(value) else [escape(item) for item in value]
    if isinstance(value, MAPPING):
        if is_token(value) and _is_live(value):
            return value
        return {_escape_key(key): escape(item) for key, item in value.items() if item is not None}
    if isinstance(value, Expression):
        return value.template()
    return value.value if isinstance(value, Escaped) else value


def hcl(value: Any) -> str:
    """`value` as code for an `Expression`."""
    if isinstance(value, Expression):
        return value.code
    if isinstance(value, str):
        return f"local.{value.name}" if isinstance(value, Concealed) else _quoted(value)
    if is_token(value) and _is_live(value):
        return framework.Token.as_string(value)
    if isinstance(value, Mapping):
        pairs = (f"{_hcl_key(k)} = {hcl(v)}" for k, v in value.items() if v is not None)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(hcl, value))}]"
    return json.dumps(value)


def _hcl_key(key: str) -> str:
    return f"({hcl(key)})" if is_token(key) else hcl(key)


def _escape_key(key: str) -> str:
    if key in _RESERVED_KEYS or key.startswith("$jsii"):
        return Expression(hcl(key)).template()
    return _escape_text(key)


def _escape_text(text: str) -> str:
    if text.startswith("\ufeff"):
        # Terraform drops a byte order mark from the start of a template.
        return Expression(_quoted(text)).template()
    if "{" not in text and "e+298" not in text:
        return f'${{"{text}"}}' if text in _RESERVED_TEXT else text
    if _LONE_CARRIAGE_RETURN.search(text):
        # Terraform stops reading a JSON string as a template there, but not a quoted string.
        return Expression(_quoted(text)).template()
    if "TfToken[" not in text and "e+298" not in text:
        return text.replace("${", "$${").replace("%{", "%%{")
    pieces = _split(text)
    last = len(pieces) - 1
    return "".join(
        piece if index % 2 else _escape_beside_tokens(piece, at_end=index == last)
        for index, piece in enumerate(pieces)
    )


def _quoted(text: str) -> str:
    pieces = _split(text)
    if len(pieces) == 3 and not pieces[0] and not pieces[2]:
        return pieces[1]
    last = len(pieces) - 1
    body = "".join(
        f"${{{piece}}}"
        if index % 2
        else _escape_beside_tokens(backslashed(piece), at_end=index == last)
        for index, piece in enumerate(pieces)
    )
    return f'"{body}"'


def _escape_beside_tokens(text: str, *, at_end: bool) -> str:
    # `$${` will not do here: cdktf takes it for the start of an expression and strips the braces
    # from the tokens after it, and a `$` right before a token would escape the token.
    def protect(match: re.Match[str]) -> str:
        return match[0] if at_end and match.end() == len(text) else f'${{"{match[0]}"}}'

    text = _DOLLARS_THAT_OPEN.sub(protect, text).replace("%{", "%%{")
    return _TOKEN_LOOKALIKE.sub(lambda match: f'{match[0]}${{""}}', text)


def _split(text: str) -> list[str]:
    """Literal text and string tokens in turn, starting and ending with text."""
    pieces = [""]
    for index, piece in enumerate(_TOKEN.split(text)):
        if index % 2 and (token := _live_string_token(piece)):
            pieces += [token, ""]
        else:
            pieces[-1] += piece
    return pieces


@cache
def _live_string_token(text: str) -> str | None:
    """The string token that `text` stands for, or None when it only looks like a token."""
    # cdktf loses a formatted number token that follows a digit, a dot or a dash.
    value = text if text.startswith("$") else float(text)
    return framework.Token.as_string(value) if _is_live(value) else None


def _is_live(token: Any) -> bool:
    try:
        framework.Tokenization.reverse(token)
    except RuntimeError:
        return False
    return True
