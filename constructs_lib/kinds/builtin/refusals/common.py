"""The pieces that the rules of built-in kinds are made of."""

import re
from collections.abc import Iterable, Iterator

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.constraints import listed
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.metadata import check_labels, is_dns_label, is_dns_subdomain
from constructs_lib.objects.rules import Must, ObjectRule, rule
from constructs_lib.objects.values import JsonObject

LACKING = "incomplete-object"
"""The code of a finding about something absent, which an adopted object may have from others."""

_PORT_NAME = re.compile(r"(?=.{1,15}$)(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*")


def refuse(field: Cursor, message: str) -> Finding:
    """An error at a field."""
    return Finding(field.path, message)


def lacks(field: Cursor, message: str) -> Finding:
    """An error, unless the object is declared in part."""
    return Finding(field.path, message, code=LACKING)


def needs(*names: str) -> ObjectRule:
    """One of these fields must have a value."""

    def check(fields: Cursor) -> Iterator[Finding]:
        if all(fields[name].value in (None, "", []) for name in names):
            yield lacks(fields, f"needs {listed(names, 'or')}.")

    return rule(check)


def at_most_one(*names: str, apart_from: Iterable[str] = ()) -> ObjectRule:
    """These fields exclude each other. With no names, all do, apart from some."""

    def check(fields: Cursor) -> Iterator[Finding]:
        candidates = names or [name for name, _ in fields.entries() if name not in apart_from]
        given = [n for n in candidates if fields[n].present and fields[n].value not in ("", 0, [])]
        for name in given[1:]:
            yield refuse(fields[name], f"cannot be set beside {given[0]}. Keep one.")

    return rule(check)


def distinct(fields: Iterable[Cursor]) -> Iterator[Finding]:
    """An error for each name that repeats an earlier one."""
    seen = set()
    for field in (each for each in fields if each.text):
        if field.text in seen:
            yield refuse(field, "another one has this name. Rename one.")
        seen.add(field.text)


def between(low: int, high: int, *, or_zero: bool = False) -> Must:
    """A number in a range. Where zero stands for the default, that is fine too."""
    return Must(
        int, lambda n: low <= n <= high or (or_zero and not n), f"must be from {low} to {high}."
    )


def one_of(*choices: str) -> Must:
    """Values that the server checks, though its schema does not list them."""
    return Must(str, ("", *choices).__contains__, f"must be {listed(choices, 'or')}.")


def labels(fields: JsonObject, at: FieldPath) -> Iterator[Finding]:
    """The keys and values of a map of labels."""
    return check_labels({str(key): value for key, value in fields.items()}, at)


NOT_NEGATIVE = Must(int, (0).__le__, "cannot be negative.")
POSITIVE = Must(int, (0).__lt__, "must be above 0.")
NOT_EMPTY = Must(str, bool, "cannot be empty.")
PORT = between(1, 65535)
OPTIONAL_PORT = between(1, 65535, or_zero=True)
PORT_NAME = Must(
    str,
    lambda text: not text or _PORT_NAME.fullmatch(text),
    "a port's name is at most 15 lower-case letters, digits and single inner '-', with a letter.",
)
DNS_LABEL = Must(str, is_dns_label, "must be at most 63 lower-case letters, digits and inner '-'.")
OPTIONAL_LABEL = Must(str, lambda text: not text or is_dns_label(text), DNS_LABEL.message)
OBJECT_NAME = Must(
    str,
    lambda text: not text or is_dns_subdomain(text),
    "must be at most 253 lower-case letters, digits and inner '-' and '.'.",
)
COUNT_OR_PERCENT = [
    NOT_NEGATIVE,
    Must(
        str, re.compile(r"[0-9]+%").fullmatch, 'must be a number without quotes, or such as "25%".'
    ),
]
