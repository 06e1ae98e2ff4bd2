"""What an unquoted YAML scalar means to kubectl.

kubectl's dialect is neither YAML 1.1 nor 1.2. As in 1.1, `yes` is a boolean and `0755` is octal.
Unlike 1.1, dates, `22:22` and `=` are strings, and `1e3` is a number. The result then passes
through JSON, where a float without a fraction becomes an integer.
"""

import base64
import math
import re
import struct
from decimal import Decimal
from typing import Any

from constructs_lib.objects.values import SpelledFloat, SpelledInt

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("y", "Y", "yes", "Yes", "YES", "on", "On", "ON"), True),
    **dict.fromkeys(("n", "N", "no", "No", "NO", "off", "Off", "OFF"), False),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
}
_NUMBER_STARTS = frozenset("+-.0123456789")
_INTEGER = re.compile(
    r"[-+]?(?:0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|(?P<octal>0[0-7]*)|[1-9][0-9]{0,19})"
)
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)")
_TAG_PREFIX = "tag:yaml.org,2002:"
_TAG_TYPES: dict[str, tuple[type, ...]] = {
    "bool": (bool,),
    "int": (SpelledInt,),
    "float": (SpelledInt, SpelledFloat),
    "null": (type(None),),
}


def plain_value(text: str) -> Any:
    """The value of an unquoted scalar. Raises `ValueError` for one that JSON cannot hold."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in _NUMBER_STARTS:
        return text
    if _NOT_FINITE.fullmatch(text):
        raise ValueError("JSON has no NaN or infinity. Quote the value.")
    number = _number(text)
    return text if number is None else spelled(number, text)


def tagged_value(tag: str, text: str) -> Any:
    """The value of a scalar with an explicit tag. Under an unknown tag it is a string."""
    name = tag.removeprefix(_TAG_PREFIX)
    if name == "binary":
        try:
            return base64.b64decode("".join(text.split()), validate=True).decode()
        except ValueError:
            raise ValueError("!!binary must hold UTF-8 text in base64. Remove the tag.") from None
    if name not in _TAG_TYPES:
        return text
    value = plain_value(text)
    if not isinstance(value, _TAG_TYPES[name]):
        raise ValueError(f"the value is not a !!{name}. Remove the tag.")
    return value


def spelled(number: float, text: str) -> SpelledInt | SpelledFloat:
    """A number as JSON would carry it, which remembers how it was written."""
    if isinstance(number, float) and number.is_integer():
        number = int(Decimal(repr(number)))
    is_int64 = isinstance(number, int) and -(2**63) <= number < 2**63
    value = SpelledInt(number) if is_int64 else SpelledFloat(number)
    value.text = text
    return value


def key_text(key: Any) -> str:
    """A scalar as the key of a JSON object."""
    if isinstance(key, bool):
        return "true" if key else "false"
    if not isinstance(key, SpelledInt | SpelledFloat):
        return str(key)
    number = _number(key.text)
    return _single_precision(number) if isinstance(number, float) else str(number)


def _number(text: str) -> float | None:
    # After a leading point, an underscore counts only between two digits.
    digits = re.sub(r"(?<=\d)_(?=\d)", "", text) if text[0] == "." else text.replace("_", "")
    if match := _INTEGER.fullmatch(digits):
        integer = int(digits, 8 if match["octal"] else 0)
        if -(2**63) <= integer < 2**64:
            return integer
    if re.fullmatch(r"0b[-+][01]{1,63}", digits):
        return int(digits[2:], 2)
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return number
    return None


def _single_precision(number: float) -> str:
    """The shortest spelling that names the same 32-bit float, as Go's `%g` gives it."""
    try:
        packed = struct.pack("<f", number)
    except OverflowError:
        return ".inf" if number > 0 else "-.inf"
    (rounded,) = struct.unpack("<f", packed)
    spellings = (f"{rounded:.{digits}e}" for digits in range(9))
    shortest = next(text for text in spellings if struct.pack("<f", float(text)) == packed)
    return f"{Decimal(shortest):f}" if -4 <= Decimal(shortest).adjusted() < 6 else shortest
