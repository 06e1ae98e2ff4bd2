"""Hand-written rules as a table: which checks apply at which paths of an object."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, TypeAlias

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.constraints import Constraint, listed
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject

LACKING = "incomplete-object"
"""The code of a finding about something absent, which an adopted object may have from others."""


@dataclass(frozen=True, eq=False)
class Must:
    """A test of one value. With a `code`, failing it is a warning."""

    takes: type
    test: Callable[[Any], object]
    message: str
    code: str = ""

    def check(self, value: Any, at: FieldPath) -> Iterable[Finding]:
        # extra_fields can put a value of any type anywhere, and is not checked.
        if not isinstance(value, self.takes) or self.test(value):
            return ()
        return [Finding(at, self.message, "warning" if self.code else "error", self.code)]


@dataclass(frozen=True, eq=False)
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


class Table:
    """`Rules` as one rule. Values that are tokens are not judged."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def __call__(self, value: Any, at: FieldPath = ()) -> list[Finding]:
        """Everything that the rules find, in their order."""
        found: list[tuple[int, Finding]] = []
        self._root.visit(value, at, found)
        return [finding for _, finding in sorted(found, key=itemgetter(0))] if found else []

    @cached_property
    def _root(self) -> "_Step":
        root = _Step()
        for rank, (pattern, rules) in enumerate(self._rules.items()):
            step = root
            for name in filter(None, pattern.split(".")):
                step = step.next.setdefault(name, _Step())
            step.rank, step.rules = rank, rules
        return root


class _Step:
    """Patterns as a tree, so that one walk through the fields that are set serves them all."""

    def __init__(self) -> None:
        self.rank = 0
        self.rules: Sequence[Rule] = ()
        self.next: dict[str, _Step] = {}

    def visit(self, value: Any, at: FieldPath, found: list[tuple[int, Finding]]) -> None:
        if value is None or is_token(value):
            return
        is_map = isinstance(value, dict)
        for rule in self.rules:
            if is_map or isinstance(rule, Must):
                for finding in rule(value, at) if callable(rule) else rule.check(value, at):
                    found.append((self.rank, finding))
        if is_map and self.next:
            for key in value:
                if key in self.next and key != "*":
                    self.next[key].visit(value[key], (*at, key), found)
        if "*" in self.next and (is_map or isinstance(value, list)):
            for key, item in value.items() if is_map else enumerate(value):
                self.next["*"].visit(item, (*at, key), found)


class ByKind(dict[str, Table]):
    """A table for each kind. One that has none has no rules."""

    def __init__(self, rules: Mapping[str, Rules]) -> None:
        super().__init__({kind: Table(each) for kind, each in rules.items()})

    def __missing__(self, kind: str) -> Table:
        return Table({})


def rule(check: Callable[[Cursor], Iterable[Finding]]) -> ObjectRule:
    """A function of a cursor as a rule of a table."""
    return lambda value, at: check(Cursor(value, at))


def needs(*names: str, code: str = LACKING) -> ObjectRule:
    """One of these fields must be set."""

    def check(fields: Cursor) -> Iterator[Finding]:
        if not any(fields[name].is_set for name in names):
            yield fields.error(f"needs {listed(names, 'or')}.", code)

    return rule(check)


def at_most_one(*names: str, apart_from: Iterable[str] = (), code: str = "") -> ObjectRule:
    """These fields exclude each other. With no names, all do, apart from some."""

    def check(fields: Cursor) -> Iterator[Finding]:
        candidates = names or [name for name, _ in fields.entries() if name not in apart_from]
        if given := [n for n in candidates if fields[n].is_set and not fields[n].unknown]:
            yield from fields.forbid(given[1:], f"cannot be set beside {given[0]}.", code)

    return rule(check)


def excludes(name: str, *others: str, code: str = "") -> ObjectRule:
    """The others cannot be set beside the first."""
    why = f"cannot be set beside {name}."
    return rule(lambda fields: fields.forbid(others, why, code) if fields[name].is_set else ())


def distinct(
    fields: Iterable[Cursor],
    code: str = "",
    key: Callable[[Cursor], Hashable] = lambda each: str(each.value),
) -> Iterator[Finding]:
    """An error for each value that repeats an earlier one."""
    seen = set()
    for field in (each for each in fields if each.filled):
        if key(field) in seen:
            yield field.error("repeats an earlier one. Change or remove it.", code)
        seen.add(key(field))


def between(low: float, high: float, code: str = "", *, or_zero: bool = False) -> Must:
    """A number in a range, with both ends. Where zero stands for the default, that is fine too."""

    def is_in_range(number: object) -> bool:
        return (
            not isinstance(number, int | float) or low <= number <= high or (or_zero and not number)
        )

    return Must(object, is_in_range, f"must be from {low} to {high}.", code)


def one_of(*choices: str) -> Must:
    """Values that the server checks, though its schema does not list them."""
    return Must(str, ("", *choices).__contains__, f"must be {listed(choices, 'or')}.")
