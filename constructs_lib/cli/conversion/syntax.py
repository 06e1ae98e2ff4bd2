"""Python expressions, laid out as `ruff format` and Black would leave them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

WIDTH = 88
INDENT = "    "


@dataclass(frozen=True)
class Text:
    """A string literal. One with several lines is written a line at a time, if it is long."""

    value: str

    @property
    def flat(self) -> str:
        """On one line."""
        return quoted(self.value)


@dataclass(frozen=True)
class Brackets:
    """A call, a list or a dict. Each item has a prefix, such as `name=` or `"key": `."""

    opening: str
    items: Sequence[tuple[str, "Code"]]
    closing: str

    @cached_property
    def flat(self) -> str:
        """On one line."""
        items = (prefix + _flat(item) for prefix, item in self.items)
        return self.opening + ", ".join(items) + self.closing


Code: TypeAlias = str | Text | Brackets
"""An expression. A plain string is code as it stands."""


def call(function: str, /, *arguments: Code, **keywords: Code | None) -> Brackets:
    """A call. A keyword that is None is left out."""
    named = [(f"{name}=", value) for name, value in keywords.items() if value is not None]
    return Brackets(f"{function}(", [*(("", each) for each in arguments), *named], ")")


def listed(items: Sequence[Code]) -> Brackets:
    """A list."""
    return Brackets("[", [("", item) for item in items], "]")


def quoted(text: str) -> str:
    """A string literal, in double quotes unless single ones need fewer escapes."""
    quote = "'" if text.count('"') > text.count("'") else '"'
    if not text.isprintable() or "\\" in text:
        text = "".join(repr(character)[1:-1] for character in text)
    return quote + text.replace(quote, f"\\{quote}") + quote


def lay_out(code: Code, depth: int, prefix: str = "", suffix: str = "") -> list[str]:
    """The lines of `code`: one if it fits, and otherwise one for each item."""
    indent = INDENT * depth
    line = f"{indent}{prefix}{_flat(code)}{suffix}"
    if len(line) <= WIDTH or isinstance(code, str):
        return [line]
    if isinstance(code, Text):
        parts = code.value.splitlines(keepends=True)
        if len(parts) < 2 or len(indent + INDENT + code.flat) <= WIDTH:
            return [line]
        inner = [indent + INDENT + quoted(part) for part in parts]
        return [f"{indent}{prefix}(", *inner, f"{indent}){suffix}"]
    if not code.items:
        return [line]
    # The comma after the last item tells a formatter to keep one item on each line.
    inner = [each for before, item in code.items for each in lay_out(item, depth + 1, before, ",")]
    return [f"{indent}{prefix}{code.opening}", *inner, f"{indent}{code.closing}{suffix}"]


def _flat(code: Code) -> str:
    return code if isinstance(code, str) else code.flat
