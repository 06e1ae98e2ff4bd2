"""The values that the rules of several built-in kinds share."""

import re
from collections.abc import Iterator

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.metadata import check_labels, is_dns_label, is_dns_subdomain
from constructs_lib.objects.rules import Must, between
from constructs_lib.objects.values import JsonObject

_PORT_NAME = re.compile(r"(?=.{1,15}$)(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*")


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
