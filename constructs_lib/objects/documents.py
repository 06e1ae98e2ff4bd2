"""An object that was read from a file, and knows where in it each of its fields is."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from constructs_lib.errors import ConfigError, FieldPath, Finding


@dataclass(frozen=True)
class Excerpt:
    """The text of one document, and its place in a file."""

    file: str
    first_line: int
    text: str

    def __repr__(self) -> str:
        # The text may hold a Secret.
        return f"Excerpt({self.file}:{self.first_line})"

    @cached_property
    def lines(self) -> dict[FieldPath, int]:
        """How far below `first_line` each field starts, if whatever read the text can tell."""
        return {}


class Document(dict[str, Any]):
    """A plain dict that also knows its file and lines. `read` returns these."""

    def __init__(
        self, fields: Mapping[str, Any], excerpt: Excerpt, offset: int = 0, at: FieldPath = ()
    ) -> None:
        super().__init__(fields)
        self._excerpt = excerpt
        self._offset = offset
        self._at = at

    @property
    def file(self) -> str:
        """The path or URL that the document came from, or `<text>`."""
        return self._excerpt.file

    def line_of(self, path: FieldPath = ()) -> int:
        """The line of a field, counted from 1. For a field that is missing, its parent's."""
        path = (*self._at, *path)
        while path and path not in self._excerpt.lines:
            path = path[:-1]
        return self._excerpt.first_line + (self._excerpt.lines[path] if path else self._offset)

    def origin(self, path: FieldPath = ()) -> str:
        """`file:line` of a field, or of the document."""
        return f"{self.file}:{self.line_of(path)}"

    def with_fields(self, fields: Mapping[str, Any]) -> "Document":
        """Other content at the same place, such as an edited copy."""
        return Document(fields, self._excerpt, self._offset, self._at)

    def item(self, index: int) -> "Document":
        """One element of a `List` object's `items`."""
        at = (*self._at, "items", index)
        return Document(self["items"][index], self._excerpt, self._offset, at)


def locate(finding: Finding, source: object) -> Finding:
    """`finding` with the `file:line` of its field as its origin, if `source` is a `Document`."""
    return finding.within(source.origin(finding.path)) if isinstance(source, Document) else finding


def locate_error(error: ConfigError, source: object) -> ConfigError:
    """`error` with every finding located in `source`."""
    return ConfigError(*(locate(finding, source) for finding in error.findings))
