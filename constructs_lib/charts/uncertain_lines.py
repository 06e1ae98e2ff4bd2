"""Whether what went wrong at synth might go right at deploy.

Synth has no cluster, and has placeholders for tokens. So a line of a template is in doubt if it
depends on `lookup`, on `.Capabilities` or on a value that is a token: by itself, through a variable
or an included template, or through a condition around it.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from constructs_lib.errors import FieldPath

_ACTION = re.compile(r"\{\{-?\s*(?:/\*.*?\*/\s*|(.*?))-?\}\}", re.DOTALL)
_POSITION = re.compile(r"/templates/([^\s:()\"]+):([0-9]+)")
_COMPLAINT = re.compile(r"- at '([^']*)': (.*)")
_ASSIGNED = re.compile(r"(\$\w+)\s*(?:,|:?=)|\bset\s+(\$\w+)")
_OPENERS = ("if", "with", "range", "define", "block")


class UncertainLines:
    """Those about one chart.

    Args:
        tokens: Where the values have tokens.
    """

    def __init__(self, templates: Mapping[str, str], tokens: Collection[FieldPath]) -> None:
        self._templates, self._tokens = templates, tokens
        keys = (next((s for s in reversed(p) if isinstance(s, str)), "Values") for p in tokens)
        words = "".join(rf'|[."]{re.escape(key)}\b' for key in keys)
        self._sources = re.compile(rf"\blookup\s|\.Capabilities\b{words}")

    def cover_failure(self, message: str) -> bool:
        """Whether Helm's message is about a line that is in doubt."""
        return "parse error" not in message and any(
            int(line) in self._lines[path]
            for name, line in _POSITION.findall(message)
            for path in self._named(name)
        )

    def cover_field(self, file: str, field: FieldPath) -> bool:
        """Whether a template writes a field on a line that is in doubt."""
        key = next((step for step in reversed(field) if isinstance(step, str)), "kind")
        return any(
            f"{key}:" in text and number in self._lines[path]
            for path in self._named(file.rpartition("/templates/")[2])
            for number, text in enumerate(self._templates[path].split("\n"), 1)
        )

    def cover_schema(self, message: str) -> bool:
        """Whether every complaint of the values schema may be about a token."""
        places = [f"/{'/'.join(map(str, path))}/" for path in self._tokens]
        return bool(places) and (
            "//" in places
            or all(any(f"{pointer}/" in p for p in places) for pointer in _pointers(message))
        )

    def _named(self, name: str) -> list[str]:
        return [path for path in self._templates if f"/{path}".endswith(f"/templates/{name}")]

    @cached_property
    def _lines(self) -> dict[str, set[int]]:
        """By template. Each round may find more named templates that are in doubt."""
        named, before = set[str](), -1
        while len(named) > before:
            before = len(named)
            lines = {path: set(self._scan(text, named)) for path, text in self._templates.items()}
        return lines

    def _scan(self, text: str, named: set[str]) -> Iterator[int]:
        blocks: list[bool] = []
        variables, defining, line, position = set[str](), "", 1, 0
        for action in _ACTION.finditer(text):
            code, start = action[1] or "", line + text.count("\n", position, action.start())
            yield from range(line, start + 1) if any(blocks) else ()
            line, position = start + action[0].count("\n"), action.end()
            word, texts = re.split(r"\W", code)[0], re.findall(r'"([^"]*)"', code)
            is_own = bool(
                self._sources.search(code)
                or variables.intersection(re.findall(r"\$\w+", code))
                or named.intersection(texts)
            )
            if word == "define":
                variables, defining, is_own = set(), next(iter(texts), ""), False
            if word in _OPENERS:
                blocks.append(is_own)
            elif word == "else" and blocks:
                blocks[-1] |= is_own
            if is_own or any(blocks):
                yield from range(start, line + 1)
                variables.update(a or b for a, b in _ASSIGNED.findall(code) if (a or b) != "$_")
                named.update(filter(None, [defining]))
            if word == "end" and blocks:
                blocks.pop()
                defining = defining if blocks else ""


def _pointers(message: str) -> Iterator[str]:
    """The values that the schema complains of. A subchart's start at that chart."""
    for pointer, complaint in _COMPLAINT.findall(message):
        is_about_keys = complaint.startswith(("missing propert", "additional propert"))
        if complaint.startswith("additional propert"):
            pointer += "/(unknown)"
        keys = re.findall(r"'([^']*)'", complaint) if is_about_keys else ()
        yield from [f"{pointer}/{key}" for key in keys] or [pointer]
