"""A server's refusal as findings, by field, without any value that the command hides."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.values import JsonObject, dig, leaves
from constructs_lib.review.fields.comparison import Hidden
from constructs_lib.review.fields.display import SENSITIVE, printable
from constructs_lib.review.fields.secrecy import concealed, secret_paths
from constructs_lib.review.plan.changes import Change

_WITH_VALUE = re.compile(r"((?:Invalid|Unsupported|Duplicate) value|Not found): (.*)", re.DOTALL)
_STEP = re.compile(r"\[([^\]]*)\]|([^.\[]+)")
_LONGEST = 500


def refusal_findings(
    change: Change, live: JsonObject | None, status: JsonObject
) -> Iterator[Finding]:
    """One for each field that the server names, or else one for the object."""
    secrets = _hidden_texts(change, live)
    causes = [each for each in dig(status, "details", "causes") or () if each.get("field")]
    for cause in causes or [{"field": "", "message": status.get("message", "")}]:
        text = _without_secrets(_without_parts(str(cause.get("message", ""))), secrets)
        # What follows the first line repeats the object.
        line = printable(text.strip().partition("\n")[0][:_LONGEST]).rstrip(".")
        path = _path(_without_secrets(cause["field"], {s for s in secrets if len(s) > 3}))
        yield Finding(path, f"the server refuses: {line}.", code="refused")


def _path(field: str) -> FieldPath:
    steps = (key or name for key, name in _STEP.findall(re.sub('<nil>|"', "", field)))
    return tuple(int(step) if step.isdigit() else step for step in steps)


def _without_parts(message: str) -> str:
    """A whole map or list in a message has its values in forms that no search would find."""
    if not (match := _WITH_VALUE.fullmatch(message)) or re.match(
        r'["\d-]|true|false|null', match[2]
    ):
        return message
    try:
        reason = match[2][json.JSONDecoder().raw_decode(match[2])[1] :]
    except ValueError:
        reason = ": " + match[2].rpartition("}: ")[2] if "}: " in match[2] else ""
    return match[1] + reason


def _hidden_texts(change: Change, live: JsonObject | None) -> set[str]:
    secrets = change.sensitive_variables | change.secrets()
    objects = [*(change.reader.declarations(change) if change.reader else ()), live or {}]
    marked = change.reader.hidden_paths(change) if change.reader else []
    texts = set(secrets)
    for each in objects:
        hidden = concealed(each, [*marked, *secret_paths(each)], secrets)
        texts |= {str(leaf.value) for _, leaf in leaves(hidden) if isinstance(leaf, Hidden)}
    return {form for text in texts for form in _forms(text) if form}


def _forms(text: str) -> Iterator[Any]:
    yield from (text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1])
    yield from (base64.b64encode(text.encode()).decode(), *text.splitlines())
    with suppress(ValueError):
        yield base64.b64decode(text, validate=True).decode()


def _without_secrets(text: str, secrets: set[str]) -> str:
    # A short one only as a word of its own, or the message would be unreadable.
    found = sorted((each for each in secrets if each in text), key=len, reverse=True)
    patterns = (re.escape(s) if len(s) > 3 else rf"(?<!\w){re.escape(s)}(?!\w)" for s in found)
    return re.sub("|".join(patterns), SENSITIVE, text) if found else text
