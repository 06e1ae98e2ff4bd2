"""What may be shown of a message from the server or from Helm, which can repeat any value."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

HIDDEN = "(sensitive)"
SHORTEST_SEARCHED = 4
"""A shorter secret is found only as a word of its own, or no message would stay readable."""
ECHO = re.compile(
    r"((?:Invalid|Unsupported|Duplicate) value|Not found:|denied (?:the )?request|expected|\{)(.*)"
)
"""The words after which a message can repeat a value, and the rest of their line."""
_WITH_PARTS = re.compile(
    r"""((?:Invalid|Unsupported|Duplicate) value|Not found): (?!["\d-]|true|false|null)(.*)""",
    re.DOTALL,
)


def redacted(message: str, secrets: Collection[str] | None = None) -> str:
    """A message without any spelling of these secrets.

    Args:
        secrets: Default: they are not known, so the message ends where it could repeat one.
    """
    if secrets is None:
        echo = ECHO.search(message)
        return (message[: echo.end(1)] if echo else message).strip().partition("\n")[0]
    message = _WITH_PARTS.sub(_without_parts, message)
    found = {form for each in secrets for form in _spellings(each) if form and form in message}
    patterns = (
        re.escape(each) if len(each) >= SHORTEST_SEARCHED else rf"(?<!\w){re.escape(each)}(?!\w)"
        for each in sorted(found, key=len, reverse=True)
    )
    return re.sub("|".join(patterns), HIDDEN, message) if found else message


def _without_parts(match: re.Match[str]) -> str:
    """A whole map or list in a message has its values in forms that no search would find."""
    try:
        return match[1] + match[2][json.JSONDecoder().raw_decode(match[2])[1] :]
    except ValueError:
        return match[1] + (": " + match[2].rpartition("}: ")[2] if "}: " in match[2] else "")


def _spellings(text: str) -> Iterator[str]:
    yield from (text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1])
    yield from (base64.b64encode(text.encode()).decode(), *text.splitlines())
    with suppress(ValueError):
        yield base64.b64decode(text, validate=True).decode()
