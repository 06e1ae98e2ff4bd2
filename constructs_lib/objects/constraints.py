"""Rules that span a model's fields: a schema's `oneOf`, `anyOf` and keyed lists.

A model lists them in `__constraints__`. They name fields as they are spelled on the wire.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.tokens import is_token


class Constraint(Protocol):
    """A rule about the fields of one object."""

    def check(self, fields: Mapping[str, Any], at: FieldPath = ()) -> Iterator[Finding]:
        """What is wrong with the fields that are set, of the object at `at`."""


def listed(names: Sequence[str], conjunction: str) -> str:
    """`a, b or c`."""
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if names[1:] else names[0]


class AtMostOne:
    """The fields exclude each other."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def check(self, fields: Mapping[str, Any], at: FieldPath = ()) -> Iterator[Finding]:
        given = [name for name in self.names if name in fields]
        for name in given[1:]:
            choices = listed(self.names, "and")
            yield Finding((*at, name), f"cannot be set beside {given[0]}. Keep one of {choices}.")


class AtLeastOne:
    """One of the fields is required."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def check(self, fields: Mapping[str, Any], at: FieldPath = ()) -> Iterator[Finding]:
        if not any(name in fields for name in self.names):
            yield Finding(at, f"needs {listed(self.names, 'or')}.")


class ExactlyOne:
    """One of the fields is required, and they exclude each other."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def check(self, fields: Mapping[str, Any], at: FieldPath = ()) -> Iterator[Finding]:
        yield from AtLeastOne(*self.names).check(fields, at)
        yield from AtMostOne(*self.names).check(fields, at)


class Unique:
    """No two elements of a list are equal, or agree on all of the keys `by`."""

    def __init__(self, name: str, by: Sequence[str] = ()) -> None:
        self.name = name
        self.by = tuple(by)

    def check(self, fields: Mapping[str, Any], at: FieldPath = ()) -> Iterator[Finding]:
        items = fields.get(self.name)
        if not isinstance(items, list) or is_token(items):
            return
        first_seen: dict[str, int] = {}
        for index, item in enumerate(items):
            key = self._key(item)
            if key is None or (first := first_seen.setdefault(key, index)) == index:
                continue
            what = f"has the same {listed(self.by, 'and')} as" if self.by else "repeats"
            path = (*at, self.name, index, *self.by[:1])
            yield Finding(path, f"{what} {self.name}[{first}]. Change or remove one of them.")

    def _key(self, item: Any) -> str | None:
        if is_token(item):
            return None
        if not self.by:
            return repr(item)
        fields = item if isinstance(item, dict) else dict(item.wire_items())
        values = [fields.get(name) for name in self.by]
        return None if any(map(is_token, values)) else repr(values)
