"""Cut YAML or JSON text into Kubernetes objects, as kubectl does."""

import json
import math
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import yaml
from yaml.representer import SafeRepresenter

from constructs_lib.documents.yaml_scalars import spelled
from constructs_lib.documents.yaml_tree import (
    TOO_DEEP,
    FileState,
    TreeBuilder,
    YamlProblem,
    lines_of,
    unshared,
)
from constructs_lib.errors import ConfigError, FieldPath, Finding
from constructs_lib.objects.documents import Document, Excerpt, locate
from constructs_lib.objects.values import SpelledFloat, SpelledInt

# YAML allows no `---` at the start of a line inside a value, so cutting there is safe. Files that
# were joined with `cat` keep their byte order marks.
_SEPARATOR = re.compile(r"^\ufeff?---[^\S\n]*(?:#[^\r\n]*\r?)?$\n?", re.MULTILINE)
_JSON_START = re.compile(r'\s*\{\s*"')
_SPACE = re.compile(r"\s*")
_TEMPLATE = re.compile(r"""^[^"'#\n]*(?:\{\{|\{%)""", re.MULTILINE)
_LAST_WINS = "the key is given twice, with different values. The last one counts."
_UNRENDERED = (
    "this looks like a template that was not rendered. "
    "Give a chart to HelmChart, or run `helm template` and use its output. "
    "If the braces are meant, quote the value."
)


class _YamlExcerpt(Excerpt):
    @cached_property
    def lines(self) -> dict[FieldPath, int]:
        return lines_of(self.text)


def parse_stream(
    text: str, file: str, *, repeated: list[Finding] | None = None
) -> Iterator[Document | Finding]:
    """The objects in `text`, and an error in place of each document that cannot be read.

    Args:
        repeated: Gets a warning for each key that is given twice. Default: that is an error.
    """
    for entry in _json_stream(text, file) or parse_yaml(text, file, repeated=repeated):
        yield from _flatten(entry) if isinstance(entry, Document) else [entry]


def parse_yaml(
    text: str, file: str, *, repeated: list[Finding] | None = None
) -> Iterator[Document | Finding]:
    """`parse_stream` for maps of any content, such as a chart's values."""
    state = FileState(repeated=None if repeated is None else [])
    line = 1
    for piece in _SEPARATOR.split(text):
        # kubectl ends the last line too, which shows in a block scalar at the end of a file.
        ending = "" if piece.endswith("\n") else "\n"
        yield from _yaml_documents(_YamlExcerpt(file, line, piece.lstrip("\ufeff") + ending), state)
        while state.repeated and repeated is not None:
            problem = state.repeated.pop(0)
            warning = Finding.warning(problem.path, _LAST_WINS, "repeated-in-chart")
            repeated.append(warning.within(f"{file}:{line + problem.line}"))
        line += piece.count("\n") + 1


def _yaml_documents(excerpt: Excerpt, state: FileState) -> Iterator[Document | Finding]:
    try:
        for value, offset in TreeBuilder(excerpt.text, state).documents():
            if isinstance(value, dict):
                yield Document(value, excerpt, offset)
            elif value is not None:
                raise YamlProblem(_not_an_object(value), offset)
    except yaml.YAMLError as error:
        yield _explain(_syntax_problem(error, excerpt.text), excerpt)
    except YamlProblem as problem:
        yield _explain(problem, excerpt)
    except UnicodeEncodeError as error:
        line = excerpt.text.count("\n", 0, error.start)
        yield _explain(YamlProblem("the text has a lone surrogate. Remove it.", line), excerpt)


def _not_an_object(value: object) -> str:
    if isinstance(value, list):
        return "a document must be one object, not a list. Separate objects with --- lines."
    if ":\xa0" in str(value):
        return "a no-break space follows a colon, as in text from a web page. Use plain spaces."
    return "a document must be an object with apiVersion and kind, not plain text."


def _syntax_problem(error: yaml.YAMLError, text: str) -> YamlProblem:
    if isinstance(error, yaml.MarkedYAMLError) and (mark := error.problem_mark):
        if "nesting depth" in str(error.problem):
            return YamlProblem(TOO_DEEP, mark.line)
        start = error.context_mark
        # An open quote or a key without a colon is noticed only further down.
        unfinished = start and isinstance(error, yaml.scanner.ScannerError)
        at = start if start and unfinished and "tab" not in str(error.problem) else mark
        is_tab = text[mark.index : mark.index + 1] == "\t"
        hint = " Indent with spaces, not tabs." if is_tab else ""
        what = " ".join(filter(None, (error.problem, error.context)))
        return YamlProblem(f"not valid YAML: {what} (column {at.column + 1}).{hint}", at.line)
    control = yaml.reader.Reader.NON_PRINTABLE.search(text)
    position = control.start() if control else 0
    message = f"not valid YAML: it has the control character U+{ord(text[position]):04X}."
    return YamlProblem(message, text.count("\n", 0, position))


def _explain(problem: YamlProblem, excerpt: Excerpt) -> Finding:
    lines = excerpt.text.split("\n", problem.line + 1)[: problem.line + 1]
    for offset in range(max(len(lines) - 2, 0), len(lines)):
        if _TEMPLATE.match(lines[offset]) and str(problem) != TOO_DEEP:
            origin = f"{excerpt.file}:{excerpt.first_line + offset}"
            return Finding(problem.path, _UNRENDERED, origin=origin)
    origin = f"{excerpt.file}:{excerpt.first_line + problem.line}"
    return Finding(problem.path, str(problem), origin=origin)


def _json_stream(text: str, file: str) -> list[Document | Finding]:
    """JSON objects one after another, as `jq` prints them. Empty if the text is anything else.

    Whatever is wrong with a text is left for the YAML reader to report, as it knows the lines.
    """
    if not _JSON_START.match(text):
        return []
    decoder = json.JSONDecoder(
        object_pairs_hook=_without_duplicates,
        parse_int=_json_number,
        parse_float=_json_number,
        parse_constant=_json_number,
    )
    documents: list[Document | Finding] = []
    line, previous, end = 1, 0, 0
    while (start := _skip_space(text, end)) < len(text):
        line += text.count("\n", previous, start)
        previous = start
        try:
            value, end = decoder.raw_decode(text, start)
            value = unshared(value, 0)
        except (ValueError, RecursionError, YamlProblem):
            value = None
        if not isinstance(value, dict):
            if not documents or _SEPARATOR.search(text):
                return []
            return [
                *documents,
                *_yaml_documents(_YamlExcerpt(file, line, text[start:]), FileState()),
            ]
        documents.append(Document(value, _YamlExcerpt(file, line, text[start:end])))
    return documents


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("duplicate key")
    return fields


def _json_number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError("not finite")
    return spelled(int(text) if text.lstrip("-").isdigit() else number, text)


def _flatten(document: Document) -> Iterator[Document | Finding]:
    kind = str(document.get("kind"))
    if not (kind == "List" or (kind.endswith("List") and "items" in document)):
        yield document
        return
    items = document.get("items") or []
    if not isinstance(items, list):
        yield locate(Finding(("items",), "must be a list of objects."), document)
        return
    for index, value in enumerate(items):
        if not isinstance(value, dict):
            yield locate(Finding(("items", index), "must be an object."), document)
            continue
        item = document.item(index)
        if kind != "List" and "kind" not in item and "apiVersion" not in item:
            # The API's own lists, such as a PodList, state the type once for all their items.
            item.update(apiVersion=document.get("apiVersion"), kind=kind.removesuffix("List"))
        yield from _flatten(item)


def decode(data: bytes, file: str) -> str:
    """The text in a file's bytes: UTF-8, or UTF-16 as PowerShell writes it."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ConfigError(
            Finding((), "the file is not UTF-8 text. Save it as UTF-8.", origin=f"{file}:{line}")
        ) from None


# What `read` returns must be as good as plain data to `yaml.safe_dump`.
SafeRepresenter.add_representer(Document, SafeRepresenter.represent_dict)
SafeRepresenter.add_representer(SpelledInt, SafeRepresenter.represent_int)
SafeRepresenter.add_representer(SpelledFloat, SafeRepresenter.represent_float)
