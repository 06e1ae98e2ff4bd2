"""Whether an expression may depend on a field whose value is not known.

The CEL library has no unknown values. So the field gets any value, and an expression counts only if
it cannot reach the field: it never names some key on the way there, and it uses nothing above that
key as a whole.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from constructs_lib.errors import FieldPath
from constructs_lib.objects.tokens import is_token

_LOOP = r"(?:all|exists|exists_one|existsOne|map|filter|optMap|optFlatMap|sortBy)"
_LOOP_VARIABLE = re.compile(rf"\.{_LOOP}\(\s*(\w+)")
# A field of it, or whether it is there, or how large it is.
_HARMLESS_AFTER = re.compile(
    r"""['"]?\]?\s*(?:\.\??\s*\w+\b(?!\s*\()|\[\??['"]|\.(?:size|hasValue)\()"""
)
_HARMLESS_BEFORE = re.compile(r"\b(?:has|size)\(\s*[\w.?]*$")
_AS_KEYS = re.compile(r"\bin\s+[\w.]*$")
_ITERATED = re.compile(rf"\s*(?:\.orValue\((?:\[\]|\{{\}})\))?\s*\.{_LOOP}\(")
_FILTER_COMPARED = re.compile(
    r"\)\s*[!=]=\s*(?![0-9'\"]|size\()|[!=]=\s*[\w.]+\.filter\(|\bin\s+[\w.]+\.filter\("
)


def masked(value: Any, unknown: list[FieldPath], at: FieldPath = ()) -> Any:
    """A copy with plain text for each token, whose paths are added to `unknown`."""
    if is_token(value) or (isinstance(value, dict) and any(map(is_token, value))):
        unknown.append(at)
        return "(token)"
    if isinstance(value, dict):
        return {key: masked(item, unknown, (*at, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [masked(item, unknown, (*at, index)) for index, item in enumerate(value)]
    return value


def may_read(expression: str, variable: str, path: FieldPath) -> bool:
    """Whether an expression's value may depend on what a variable has at a path."""
    return _may_read(expression, (variable, *(s if isinstance(s, str) else 0 for s in path)))


@cache
def _may_read(expression: str, path: FieldPath) -> bool:
    plain = re.sub(r"__(\w+?)__", _unescaped, expression)
    holders: list[str] = []
    for step in path:
        if any(_is_used_whole(plain, name, is_list=step == 0) for name in holders):
            return True
        if isinstance(step, int):
            holders = _LOOP_VARIABLE.findall(plain)
        elif any(_mentions(plain, step)):
            holders = [step]
        else:
            return False
    return True


def _unescaped(match: re.Match[str]) -> str:
    return {"dot": ".", "dash": "-", "slash": "/", "underscores": "__"}.get(match[1], match[1])


def _mentions(expression: str, name: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", expression)


def _is_used_whole(expression: str, name: str, *, is_list: bool) -> bool:
    for mention in _mentions(expression, name):
        before, end = expression[max(mention.start() - 200, 0) : mention.start()], mention.end()
        is_harmless = (
            _HARMLESS_AFTER.match(expression, end)
            or _HARMLESS_BEFORE.search(before)
            or re.search(rf"\.{_LOOP}\(\s*$", before)
            or (_is_iterated(expression, end) if is_list else _AS_KEYS.search(before))
        )
        if not is_harmless:
            return True
    return False


def _is_iterated(expression: str, end: int) -> bool:
    """A filter hands on whole elements, which `==` or `in` could then compare."""
    loop = _ITERATED.match(expression, end)
    return bool(loop) and not (loop and "filter" in loop[0] and _FILTER_COMPARED.search(expression))
