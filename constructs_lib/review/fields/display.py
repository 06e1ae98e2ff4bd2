"""A field's change as lines of text, and as JSON."""

import json
import re
from collections.abc import Collection, Iterator
from difflib import unified_diff
from typing import Any

from constructs_lib.deploy.redaction import HIDDEN
from constructs_lib.errors import format_path
from constructs_lib.objects.values import JsonObject
from constructs_lib.review.fields.comparison import ABSENT, FieldChange, Hidden, Key, Steps
from constructs_lib.review.fields.secrecy import has_secret
from constructs_lib.review.readers import UNKNOWN

_LATER = "(known after apply)"
_WIDEST_VALUE = 100


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)


def path_text(path: Steps, secrets: Collection[str] = ()) -> str:
    """Such as `spec.containers[name=web].env[name=MODE].value`."""
    text = ""
    for step in path:
        if isinstance(step, Key):
            text += (
                f"[{','.join(f'{name}={_word(value, secrets)}' for name, value in step.fields)}]"
            )
        else:
            spelled = format_path((HIDDEN if has_secret(str(step), secrets) else step,))
            text += spelled if not text or spelled.startswith("[") else f".{spelled}"
    return printable(text)


def change_lines(change: FieldChange, secrets: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each line's sign and its text."""
    path, (old, new) = path_text(change.path, secrets), _alike(change)
    if change.is_reordering:
        yield "~", f"{path} (order): {_inline(old)} -> {_inline(new)}"
    elif old is ABSENT or new is ABSENT:
        sign, value = ("+", new) if old is ABSENT else ("-", old)
        yield from ((sign, line) for line in _spread(change.path, value, secrets))
    elif all(isinstance(each, str) and "\n" in each.rstrip("\n") for each in (old, new)):
        yield "~", f"{path}:"
        lines = list(unified_diff(old.split("\n"), new.split("\n"), n=1, lineterm=""))[2:]
        for line in lines:
            yield (" ", f"  {line}") if line[0] == "@" else (line[0], f"  {printable(line[1:])}")
    else:
        yield "~", f"{path}: {_inline(old)} -> {_inline(new)}"


def change_record(
    change: FieldChange, names: tuple[str, str], secrets: Collection[str] = ()
) -> JsonObject:
    """The path, what happens there, and the two values under `names`. An absent one is null."""
    old, new = _alike(change)
    kind = "added" if old is ABSENT else "removed" if new is ABSENT else "changed"
    return {
        "path": path_text(change.path, secrets),
        "change": "reordered" if change.is_reordering else kind,
        names[0]: _as_json(old),
        names[1]: _as_json(new),
    }


def _alike(change: FieldChange) -> tuple[Any, Any]:
    """What takes a secret's place, or gives way to one, is as secret."""
    sides = change.old, change.new
    if any(isinstance(each, Hidden) for each in sides):
        old, new = (each if each in (ABSENT, UNKNOWN) else Hidden(None) for each in sides)
        return old, new
    return sides


def _spread(path: Steps, value: Any, secrets: Collection[str]) -> Iterator[str]:
    """One line, or one for each part of a long value."""
    inline = _inline(value)
    if len(inline) <= _WIDEST_VALUE or not isinstance(value, dict | list):
        yield f"{path_text(path, secrets)}: {inline}"
    else:
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _spread((*path, step), item, secrets)


def _word(value: Any, secrets: Collection[str]) -> str:
    if has_secret(str(value), secrets):
        return HIDDEN
    return str(value) if re.fullmatch(r"[\w./*-]+", str(value)) else _inline(value)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{_word(k, ())}: {_inline(v)}" for k, v in value.items() if v is not None)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, Hidden) or value == UNKNOWN:
        return str(_as_json(value))
    return printable(json.dumps(value, ensure_ascii=False))


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if isinstance(value, Hidden):
        return HIDDEN
    return None if value is ABSENT else _LATER if value == UNKNOWN else value
