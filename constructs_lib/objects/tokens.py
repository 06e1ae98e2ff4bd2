"""Recognise cdktf tokens, the placeholders for values that only Terraform knows.

cdktf disguises a token as a string, a float, a one-element list or a one-key map. The disguises
are matched here by shape, so that validation needs no Node process.
"""

import json
import marshal
import re
import struct
from typing import Any, Protocol

STRING_TOKEN = re.compile(r"\$\{TfToken\[[\w:.-]+\]\}")
NUMBER_TOKEN_TEXT = re.compile(r"-8\.1\d+e\+298")
"""A number token after it was formatted into a string."""

UNKNOWN = "${TfToken[known.after.apply]}"
"""Stands for a value that is not known yet. The rules pass over it, as over any token."""

_LIST_TOKEN = re.compile(r"#\{TfToken\[[\w:.-]+\]\}")
_MAP_TOKEN = re.compile(r"&\{TfToken\[[\w:.-]+\]\}")
_ENCODER = json.JSONEncoder(default=lambda _: UNKNOWN, skipkeys=True, check_circular=False)
_NUMBER_MARKER = b"\xfd\xff"
_NUMBER_LIST_MARKER = b"\xfb\xff"


class Resolvable(Protocol):
    """A token that is an object, such as a boolean variable's value or `Token.as_any(...)`."""

    def resolve(self, context: Any) -> Any:
        """Produce the Terraform expression. Only cdktf calls this."""


def _has_marker(value: object, marker: bytes) -> bool:
    return isinstance(value, float) and struct.pack(">d", value).startswith(marker)


def is_token(value: object) -> bool:
    """Whether `value` is a token, or a string with a token somewhere in it."""
    if isinstance(value, str):
        return ("TfToken[" in value and STRING_TOKEN.search(value) is not None) or (
            "e+298" in value and NUMBER_TOKEN_TEXT.search(value) is not None
        )
    if isinstance(value, (dict, list)):
        if len(value) != 1:
            return False
        (only,) = value
        if isinstance(only, str):
            pattern = _LIST_TOKEN if isinstance(value, list) else _MAP_TOKEN
            return "TfToken[" in only and pattern.fullmatch(only) is not None
        return _has_marker(only, _NUMBER_LIST_MARKER)
    if value is None or isinstance(value, int):
        return False
    if isinstance(value, float):
        return _has_marker(value, _NUMBER_MARKER)
    # A token that jsii returns as `Any` has no methods, so only constructs can be told apart.
    return hasattr(value, "__jsii_ref__") and not hasattr(type(value), "node")


def traced(value: object) -> str:
    """`value` as JSON, with `UNKNOWN` for whatever is no JSON."""
    return _ENCODER.encode(value)


def is_plain(value: Any) -> bool:
    """True only if `value` is made of Python's own types, and has no token anywhere.

    Several passes ask this of every object, and `marshal` is the quickest way through one.
    """
    try:
        data = marshal.dumps(value)
    except ValueError:
        return False
    # It writes a float with the lowest byte first.
    traces = (b"TfToken[", b"e+298", _NUMBER_MARKER[::-1], _NUMBER_LIST_MARKER[::-1])
    return max(map(data.find, traces)) < 0


def contains_token(value: object) -> bool:
    """Whether a token hides anywhere in `value`, keys included."""
    if isinstance(value, dict) and is_plain(value):
        return False
    return _contains_token(value)


def _contains_token(value: object) -> bool:
    if is_token(value):
        return True
    if isinstance(value, dict):
        return any(is_token(key) or _contains_token(item) for key, item in value.items())
    return isinstance(value, (list, tuple)) and any(map(_contains_token, value))
