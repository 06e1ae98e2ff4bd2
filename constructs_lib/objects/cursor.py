"""A cursor into a manifest, so that a rule reads like its sentence and never judges a token.

A rule says which of three tests it means. A schema asks whether a field is `present`. Go code asks
whether it `is_set`, and so cannot tell 0, false, "" and [] from nothing. Where the field is a
struct and no pointer, {} is `empty` too.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from constructs_lib.errors import FieldPath, Finding, did_you_mean
from constructs_lib.objects.constraints import listed
from constructs_lib.objects.tokens import is_token


@dataclass(slots=True, unsafe_hash=True, init=False)
class Cursor:
    """A value and its path. Indexing never fails, and whatever is under a token is that token."""

    code_prefix: ClassVar[str] = ""
    """What the codes of its findings start with."""

    value: Any
    path: FieldPath
    unknown: bool
    """Only Terraform knows the value."""

    def __init__(self, value: Any, path: FieldPath = ()) -> None:
        self.value, self.path = value, path
        self.unknown = value is not None and is_token(value)

    def __getitem__(self, step: str | int) -> Self:
        value = self.value
        if not self.unknown:
            if isinstance(step, str):
                value = value.get(step) if isinstance(value, dict) else None
            else:
                value = value[step] if isinstance(value, list) and step < len(value) else None
        return type(self)(value, (*self.path, step))

    def __iter__(self) -> Iterator[Self]:
        """The elements of a literal list."""
        is_literal = isinstance(self.value, list) and not self.unknown
        return map(self.__getitem__, range(len(self.value) if is_literal else 0))

    def entries(self) -> Iterator[tuple[str, Self]]:
        """The entries of a literal map, without those whose key is a token."""
        if isinstance(self.value, dict) and not self.unknown:
            keys = (key for key in self.value if isinstance(key, str) and not is_token(key))
            yield from ((key, self[key]) for key in keys)

    @property
    def absent(self) -> bool:
        """The field is not there."""
        return self.value is None

    @property
    def present(self) -> bool:
        """The field is certainly there, though perhaps empty."""
        return not self.absent and not self.unknown

    @property
    def is_set(self) -> bool:
        """The field may have a value other than Go's zero. An empty object has one."""
        return self.value not in (None, "", [], 0)

    @property
    def empty(self) -> bool:
        """The field is absent or has Go's zero value, which the webhooks cannot tell apart."""
        return not self.unknown and not self.value

    @property
    def filled(self) -> bool:
        """The field certainly has a value other than zero."""
        return not self.unknown and bool(self.value)

    @property
    def text(self) -> str:
        """The literal string; empty for anything else."""
        return self.value if isinstance(self.value, str) and not self.unknown else ""

    @property
    def number(self) -> int | None:
        """The literal integer, with absent as 0; None for anything else."""
        if self.absent:
            return 0
        return self.value if isinstance(self.value, int) and not self.unknown else None

    @property
    def size(self) -> int:
        """The length of a literal list or map; 0 for anything else."""
        return len(self.value) if isinstance(self.value, list | dict) and not self.unknown else 0

    def error(self, message: str, code: str = "") -> Finding:
        """Something that the API server or a webhook refuses."""
        return Finding(self.path, message, code=self.code_prefix + code)

    def warning(self, message: str, code: str) -> Finding:
        """Something that the API accepts, and that is suspicious or stalls a controller."""
        return Finding.warning(self.path, message, self.code_prefix + code)

    def require(self, *keys: str, hint: str = "") -> Iterator[Finding]:
        """An error for each of these fields that is absent or empty."""
        for key in keys:
            if self[key].empty:
                yield self[key].error(
                    f"is required and cannot be empty. {hint}".strip(), "required"
                )

    def one_of(self, *choices: str, optional: bool = False) -> Iterator[Finding]:
        """An error unless the value is one of `choices`."""
        if not self.unknown and self.text not in choices and not (optional and self.empty):
            hint = did_you_mean(self.text, choices)
            yield self.error(f"must be {listed(choices, 'or')}.{hint}", "choice")

    def exactly_one(self, first: str, second: str, code: str) -> Iterator[Finding]:
        """An error when both fields are there, or neither."""
        one, other = self[first], self[second]
        if (one.absent and other.absent) or (one.present and other.present):
            yield self.error(f"needs exactly one of {first} and {second}.", code)

    def forbid(self, names: Iterable[str], why: str, code: str = "") -> Iterator[Finding]:
        """An error for each of these fields that is certainly set."""
        for child in (self[name] for name in names):
            if child.is_set and not child.unknown:
                yield child.error(f"{why} Remove it.", code)
