"""Hand-written rules as a table: which checks apply at which paths of an object."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.constraints import Constraint
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, select


@dataclass(frozen=True)
class Must:
    """A test of one value. With a `code`, failing it is a warning."""

    takes: type
    test: Callable[[Any], object]
    message: str
    code: str = ""

    def check(self, value: Any, at: FieldPath) -> Iterator[Finding]:
        # extra_fields can put a value of any type anywhere, and is not checked.
        if isinstance(value, self.takes) and not self.test(value):
            yield Finding(at, self.message, "warning" if self.code else "error", self.code)


@dataclass(frozen=True)
class Keys:
    """A test of each key of a map."""

    must: Must

    def check(self, fields: Mapping[str, Any], at: FieldPath = ()) -> Iterator[Finding]:
        for key in fields:
            if not is_token(key):
                yield from self.must.check(key, (*at, key))


ObjectRule: TypeAlias = Callable[[JsonObject, FieldPath], Iterable[Finding]]
Rule: TypeAlias = Must | Constraint | ObjectRule
Rules: TypeAlias = Mapping[str, Sequence[Rule]]
"""Rules by a pattern of `values.select`. All but `Must` are about an object or a map."""


def apply_rules(rules: Rules, value: Any, at: FieldPath = ()) -> Iterator[Finding]:
    """Everything that the rules find. Values that are tokens are not judged."""
    for pattern, checks in rules.items():
        # Most patterns end at their first step.
        first = pattern.partition(".")[0]
        if first not in ("", "*") and not (isinstance(value, dict) and first in value):
            continue
        for path, found in select(value, pattern, at):
            for rule in checks:
                if isinstance(rule, Must):
                    yield from rule.check(found, path)
                elif isinstance(found, dict):
                    yield from rule(found, path) if callable(rule) else rule.check(found, path)


def rule(check: Callable[[Cursor], Iterable[Finding]]) -> ObjectRule:
    """A function of a cursor as a rule of a table."""
    return lambda value, at: check(Cursor(value, at))


def nested(rules: Rules) -> ObjectRule:
    """A table as one rule, so that none of its patterns is tried where the part is absent."""
    return lambda value, at: apply_rules(rules, value, at)
