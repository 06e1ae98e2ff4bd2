"""Python expressions as text. ruff lays them out."""

from collections.abc import Sequence

WIDTH = 88
INDENT = "    "


def call(function: str, /, *arguments: str, **keywords: str | None) -> str:
    """A call. A keyword that is None is left out."""
    named = [f"{name}={value}" for name, value in keywords.items() if value is not None]
    return f"{function}({', '.join([*arguments, *named])})"


def listed(items: Sequence[str]) -> str:
    """A list."""
    return f"[{', '.join(items)}]"


def text(value: str) -> str:
    """A string literal, in a piece for each of its lines. ruff joins those that fit on one."""
    lines = value.splitlines(keepends=True)
    return f"({' '.join(map(repr, lines))})" if lines[1:] else repr(value)
