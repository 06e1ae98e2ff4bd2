"""Address ranges: reading them, and finding overlaps. Tokens are skipped."""

from collections.abc import Iterator, Mapping
from ipaddress import IPv4Network
from itertools import combinations

from constructs_lib.errors import FieldPath, Finding, format_path
from constructs_lib.objects.tokens import is_token


def parse_range(cidr: object) -> IPv4Network | None:
    """The range, or None for a token, for nothing, and for text that is no range."""
    if not isinstance(cidr, str) or not cidr.partition("/")[2].isdigit():
        return None
    try:
        return IPv4Network(cidr)
    except ValueError:
        return None


def check_ranges(ranges: Mapping[FieldPath, str | None]) -> Iterator[Finding]:
    """Each must be a range, and no two may overlap."""
    parsed = {}
    for path, cidr in ranges.items():
        if network := parse_range(cidr):
            parsed[path] = network
        elif cidr is not None and not is_token(cidr):
            yield Finding(path, "must be an IPv4 range with no host bits set, such as 10.4.0.0/16.")
    for (other, first), (path, second) in combinations(parsed.items(), 2):
        if first.overlaps(second):
            message = f"{second} overlaps {format_path(other)}, {first}. Choose a separate range."
            yield Finding(path, message)
