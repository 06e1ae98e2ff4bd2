"""A CRD's `x-kubernetes-validations`, as they run when an object is created."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.tokens import is_token
from constructs_lib.schemas.cel import Failed, Undecided, evaluate
from constructs_lib.schemas.formats import seconds_in
from constructs_lib.schemas.node import Node
from constructs_lib.schemas.reads import may_read
from constructs_lib.schemas.structural import Fault

_RESERVED = {
    *("true", "false", "null", "in", "as", "break", "const", "continue", "else", "for", "if"),
    *(
        "function",
        "import",
        "let",
        "loop",
        "package",
        "namespace",
        "return",
        "var",
        "void",
        "while",
    ),
}
_ESCAPES = {"__": "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__"}
_OLD_SELF = re.compile(r"(?<![\w.])oldSelf\b")
_STEP = re.compile(r"\['((?:\\.|[^'\\])*)'\]|\.([^.\[]+)")


def broken_rules(value: Any, root: Node) -> list[Fault | Finding]:
    """The rules that an object with its defaults breaks, and a warning for each that is skipped."""
    run = _Run()
    run.typed(value, root, ())
    return run.found


class _Run:
    """Gives each value its type in CEL, from the inside out, and runs its rules on that."""

    def __init__(self) -> None:
        self.found: list[Fault | Finding] = []
        self._unknown: list[FieldPath] = []
        self._unordered: list[FieldPath] = []

    def typed(self, value: Any, node: Node | None, at: FieldPath) -> Any:
        unknown, unordered = len(self._unknown), len(self._unordered)
        typed = self._converted(value, node, at)
        for rule in node.rules if node and value is not None else ():
            if found := self._judged(rule, typed, at, unknown, unordered):
                self.found.append(found)
        return typed

    def _converted(self, value: Any, node: Node | None, at: FieldPath) -> Any:
        if is_token(value) or (isinstance(value, dict) and any(map(is_token, value))):
            self._unknown.append(at)
            return "(token)"
        if isinstance(value, dict):
            return dict(self._fields(value, node, at))
        if isinstance(value, list):
            if node and node.keywords.get("x-kubernetes-list-type") in ("set", "map"):
                self._unordered.append(at)
            element = node.element if node else None
            return [self.typed(item, element, (*at, index)) for index, item in enumerate(value)]
        try:
            return _scalar(value, node) if node else value
        except (ValueError, OverflowError):
            self._unknown.append(at)
            return value

    def _fields(
        self, value: dict[str, Any], node: Node | None, at: FieldPath
    ) -> Iterator[tuple[str, Any]]:
        for key, item in value.items():
            typed = self.typed(item, node.child(key) if node else None, (*at, key))
            if not node or key not in node.properties:
                yield key, typed
            elif item is not None:
                yield from ((name, typed) for name in _names(key))

    def _judged(
        self, rule: dict[str, Any], value: Any, at: FieldPath, unknown: int, unordered: int
    ) -> Fault | Finding | None:
        def run(expression: str) -> Any:
            if rule.get("optionalOldSelf"):
                expression = _OLD_SELF.sub("optional.none()", expression)
            if "oldSelf" in expression and _OLD_SELF.search(expression):
                raise Undecided("it compares with the old object")
            for path in self._unknown[unknown:]:
                if may_read(expression, "self", path[len(at) :]):
                    raise Undecided("it reads a token")
            for path in self._unordered[unordered:]:
                if _compares(expression, str(path[-1]) if path != at else "self"):
                    raise Undecided("it compares lists whose order does not count")
            return evaluate(expression, {"self": value})

        text = str(rule.get("rule"))
        try:
            if is_token(text):
                raise Undecided("it is a token")
            if run(text) is not False:
                return None
        except Undecided as reason:
            return reason.finding(at, f"the CRD's rule `{' '.join(text.split())}`")
        except Failed as reason:
            return Fault(at, f"the CRD's rule `{' '.join(text.split())}` fails: {reason}.", True)
        message = rule.get("message") or f"breaks the CRD's rule `{text}`."
        if "messageExpression" in rule:
            with suppress(Undecided, Failed):
                message = run(rule["messageExpression"]) or message
        steps = (quoted or plain for quoted, plain in _STEP.findall(rule.get("fieldPath", "")))
        return Fault((*at, *steps), " ".join(str(message).split()), is_lack=True)


@cache
def _names(key: str) -> tuple[str, ...]:
    """What a rule calls a field. Since 1.31 a reserved word needs no escape."""
    if key in _RESERVED:
        return key, f"__{key}__"
    return (re.sub(r"__|[./-]", lambda match: _ESCAPES[match[0]], key),)


@cache
def _compares(expression: str, name: str) -> bool:
    name = re.escape(name)
    return bool(re.search(rf"\b{name}\s*[!=]=|[!=]=\s*[\w.]*\b{name}\b(?![.\[])", expression))


def _scalar(value: Any, node: Node) -> Any:
    if not isinstance(value, str):
        convert = {"number": float, "integer": int}.get(node.type or "")
        return convert(value) if convert and value is not None else value
    match node.keywords.get("format") if node.type else None:
        case "byte":
            return base64.b64decode(value)
        case "duration":
            from google.protobuf.duration_pb2 import Duration

            (duration := Duration()).FromTimedelta(timedelta(seconds=float(seconds_in(value) or 0)))
            return duration
        case "date" | "date-time":
            from google.protobuf.timestamp_pb2 import Timestamp

            moment = datetime.fromisoformat(value.upper())
            (timestamp := Timestamp()).FromDatetime(moment.replace(tzinfo=moment.tzinfo or UTC))
            return timestamp
    return value
