"""JSON that YAML and Terraform both read as the same text."""

from __future__ import annotations

import json
import re
from typing import Any

ESCAPE = "constructs-lib-u+"
"""Stands for `\\u` in a value that Terraform holds, and would otherwise normalize."""
# Astral characters stay as they are, because YAML has no surrogates.
BEYOND_ASCII = re.compile("[^\x00-\x7e\U00010000-\U0010ffff]")


def as_yaml(value: Any, *, separators: tuple[str, str] | None = None) -> str:
    """YAML refuses some characters bare, and Terraform would fuse an accent with an escape."""
    text = json.dumps(value, ensure_ascii=False, sort_keys=True, separators=separators)
    return BEYOND_ASCII.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def unescaped(value: Any) -> Any:
    """JSON data with the characters that each `ESCAPE` in it stands for."""
    return json.loads(re.sub(rf"{re.escape(ESCAPE)}(?=[0-9a-f]{{4}})", r"\\u", json.dumps(value)))
