"""Build JSON values from libyaml's events, with kubectl's rules for keys, anchors and merges."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NoReturn

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from constructs_lib.documents.yaml_scalars import key_text, plain_value, tagged_value
from constructs_lib.errors import FieldPath

MAX_DEPTH = 100
"""Levels of nesting. The deepest CRDs in common use have about 40."""
MAX_ALIAS_GROWTH = 16 * 1024 * 1024
"""Characters that the aliases of one file may add to it when they are written out."""
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep, which is the limit."

_REPEATED = "the key is given twice, with different values. Keep one."
_MERGE_TAG = "tag:yaml.org,2002:merge"
_FINAL_COLON = re.compile(r""":(?<![\s"'\]}]:)(?=[,\]}])""")
_PRIVATE_USE = range(0xF0000, 0xF0100)
_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class YamlProblem(Exception):
    """Well-formed YAML that cannot become a Kubernetes object. Lines count from 0."""

    def __init__(self, message: str, line: int, path: FieldPath = ()) -> None:
        super().__init__(message)
        self.line = line
        self.path = path


@dataclass
class FileState:
    """What the documents of one file share."""

    alias_growth: int = 0
    scalars: dict[str, Any] = field(default_factory=dict)
    """Unquoted scalars seen so far. Most repeat, so this saves both time and memory."""
    repeated: list[YamlProblem] | None = None
    """If given, a key's last value wins, as in Helm, and each such key is noted here."""


class TreeBuilder:
    """Reads one piece of text.

    Args:
        lines: Filled with the line of every field, if given. Only a message needs them, so the
            first reading does without.
    """

    def __init__(
        self, text: str, file: FileState, lines: dict[FieldPath, int] | None = None
    ) -> None:
        self._colon = ""
        if _FINAL_COLON.search(text):
            # kubectl reads `[2001:db8::]` as one string. libyaml refuses the last colon, so an
            # unused character stands in for it while the text is parsed.
            self._colon = next((chr(c) for c in _PRIVATE_USE if chr(c) not in text), ":")
            text = _FINAL_COLON.sub(self._colon, text)
        self._next: Any = _Parser(text).get_event
        self._file = file
        self._lines = lines
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._path: list[str | int] = []

    def documents(self) -> Iterator[tuple[Any, int]]:
        """Each document's value, and the line that it starts on."""
        while (event := self._next()) is not None:
            if isinstance(event, yaml.NodeEvent):
                growth = self._file.alias_growth
                value, line = self._node(event), _line(event)
                # Aliases share their value until here, so that a bomb is refused unexpanded.
                yield unshared(value, line) if self._file.alias_growth > growth else value, line

    def _node(self, event: Any) -> Any:
        kind = type(event)
        if kind is AliasEvent:
            return self._alias(event)
        growth = self._file.alias_growth
        if kind is ScalarEvent:
            value, end = self._scalar(event), event
        elif len(self._path) >= MAX_DEPTH:
            raise YamlProblem(TOO_DEEP, _line(event))
        else:
            value, end = self._mapping() if kind is MappingStartEvent else self._sequence()
        if event.anchor:
            written = end.end_mark.index - event.start_mark.index
            self._anchors[event.anchor] = value, written + self._file.alias_growth - growth
        return value

    def _scalar(self, event: Any) -> Any:
        text = event.value.replace(self._colon, ":") if self._colon else event.value
        try:
            if event.tag:
                return tagged_value(event.tag, text)
            if event.style:
                return text
            scalars = self._file.scalars
            if text not in scalars:
                scalars[text] = plain_value(text)
            return scalars[text]
        except ValueError as error:
            self._refuse(str(error), event)

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            self._refuse(
                "the alias has no finished anchor above it in this document. "
                "Quote a value that starts with *.",
                event,
            )
        value, size = self._anchors[event.anchor]
        self._file.alias_growth += size
        if self._file.alias_growth > MAX_ALIAS_GROWTH:
            limit = MAX_ALIAS_GROWTH // 2**20
            self._refuse(f"aliases expand to more than {limit} MiB, which is the limit.", event)
        return value

    def _sequence(self) -> tuple[list[Any], Any]:
        items: list[Any] = []
        while type(event := self._next()) is not SequenceEndEvent:
            items.append(self._child(len(items), event, event))
        return items, event

    def _mapping(self) -> tuple[dict[str, Any], Any]:
        fields: dict[str, Any] = {}
        merged: set[str] = set()
        while type(event := self._next()) is not MappingEndEvent:
            if type(event) is ScalarEvent and event.value == "<<" and _is_merge(event):
                merged.update(self._merge(fields, event))
                continue
            key = self._node(event) if type(event) in (ScalarEvent, AliasEvent) else None
            if type(key) is not str:
                if key is None or isinstance(key, dict | list):
                    self._refuse("a key must be a string. Quote it.", event)
                key = key_text(key)
            value = self._child(key, event, self._next())
            # Charts often repeat a label word for word, and nothing is lost by that.
            if key in fields and key not in merged and repr(fields[key]) != repr(value):
                problem = YamlProblem(_REPEATED, _line(event), (*self._path, key))
                if self._file.repeated is None:
                    raise problem
                self._file.repeated.append(problem)
            merged.discard(key)
            fields[key] = value
        return fields, event

    def _child(self, step: str | int, start: Any, event: Any) -> Any:
        self._path.append(step)
        if self._lines is not None:
            self._lines[tuple(self._path)] = _line(start)
        value = self._node(event)
        self._path.pop()
        return value

    def _merge(self, fields: dict[str, Any], event: Any) -> Iterator[str]:
        value = self._child("<<", event, self._next())
        # In kubectl a merge also replaces the keys above it, although the specification says not.
        for source in reversed(value) if isinstance(value, list) else [value]:
            if not isinstance(source, dict):
                self._refuse("<< merges a map or a list of maps.", event)
            fields.update(source)
            yield from source

    def _refuse(self, message: str, event: Any) -> NoReturn:
        raise YamlProblem(message, _line(event), tuple(self._path))


def lines_of(text: str) -> dict[FieldPath, int]:
    """The line on which each field of a document starts, counted from 0."""
    lines: dict[FieldPath, int] = {}
    # JSON is located through the YAML parser, which stops at the few escapes that it lacks.
    with suppress(yaml.YAMLError, YamlProblem):
        list(TreeBuilder(text, FileState(repeated=[]), lines).documents())
    return lines


def unshared(value: Any, line: int, depth: int = 0) -> Any:
    """A copy of `value` in which no list or map appears twice, and none lies too deep."""
    if not isinstance(value, dict | list):
        return value
    if depth >= MAX_DEPTH:
        raise YamlProblem(TOO_DEEP, line)
    if isinstance(value, list):
        return [unshared(item, line, depth + 1) for item in value]
    return {key: unshared(item, line, depth + 1) for key, item in value.items()}


def _is_merge(event: Any) -> bool:
    return bool(event.tag == _MERGE_TAG or not (event.tag or event.style))


def _line(event: Any) -> int:
    return int(event.start_mark.line)
