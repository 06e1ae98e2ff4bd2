"""Istio's grammars for names, addresses and header values."""

import re
from functools import lru_cache
from ipaddress import ip_address, ip_network

from constructs_lib.objects.regexes import compiles

_LABEL = r"[A-Za-z0-9](?:[-A-Za-z0-9]{0,61}[A-Za-z0-9])?"
_LABELS = re.compile(rf"(?:{_LABEL}\.)*{_LABEL}\.?")
_FIRST_PART = re.compile(rf"(?=.{{1,63}}$)(?:\*|(?:\*-?)?{_LABEL})")
_NAME = r"[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?"
_LABEL_KEY = re.compile(rf"(?:(?=[^/]{{1,253}}/){_NAME}/)?(?=.{{1,63}}$){_NAME}", re.ASCII)
_TEXT = r'(?:\\.|[^\\)"])*'
_ARGUMENTS = rf'\( *(?:\[ *"|[^ \[]){_TEXT}(?:" *, *"{_TEXT})*(?:\)|" *\] *\)) *'
_HEADER_VALUE = re.compile(rf"(?:[^%]|%%|%(?!%)[^%(]*(?:{_ARGUMENTS})?%)*", re.DOTALL)
_MAX_REGEX_BYTES = 1024

SOCKET = "unix://"
HTTP_LIKE = ("HTTP", "HTTP2", "HTTP_PROXY", "GRPC", "GRPC-WEB")
TLS_LIKE = ("HTTPS", "TLS")
PROTOCOLS = (*HTTP_LIKE, *TLS_LIKE, "TCP", "UDP", "MONGO", "REDIS", "MYSQL")

is_label = re.compile(_LABEL).fullmatch
is_label_key = _LABEL_KEY.fullmatch
is_label_value = re.compile(f"(?:{_NAME})?", re.ASCII).fullmatch
is_header_name = re.compile(r"[\w!#$%&'*+,.^`|~-]+", re.ASCII).fullmatch


def is_fqdn(text: str) -> bool:
    """Labels joined by dots. The last is no number, so that no IP address is one."""
    is_number = re.fullmatch(r"[0-9]{1,18}", text.rpartition(".")[2])
    return len(text) <= 255 and bool(_LABELS.fullmatch(text)) and not is_number


@lru_cache
def is_wildcard_host(text: str) -> bool:
    """A DNS name whose first part may be `*`, `*label` or `*-label`."""
    first, _, rest = text.partition(".")
    return len(text) <= 255 and bool(_FIRST_PART.fullmatch(first)) and (not rest or is_fqdn(rest))


def is_ip(text: str) -> bool:
    """An IPv4 or IPv6 address."""
    try:
        ip_address(text)
    except ValueError:
        return False
    return True


def is_ip_block(text: str) -> bool:
    """An address, or a CIDR block whose host bits may be set."""
    address, slash, bits = text.partition("/")
    try:
        ip_network(text, strict=False)
    except ValueError:
        return False
    return not slash or (bits.isdecimal() and is_ip(address))


def is_socket(text: str) -> bool:
    """A Unix socket's name or absolute path."""
    return text.startswith(f"{SOCKET}@") or (text.startswith(f"{SOCKET}/") and text[-1] != "/")


def covers(wildcard: str, host: str) -> bool:
    """Whether `host` is `wildcard` or lies under it."""
    return host.endswith(wildcard[1:]) if wildcard.startswith("*") else host == wildcard


def is_header_value(text: str) -> bool:
    """No control character but tab, and each `%` doubled or around an Envoy variable."""
    return not re.search(r"[\x00-\x08\x0a-\x1f\x7f]", text) and bool(_HEADER_VALUE.fullmatch(text))


def is_match_regex(pattern: str) -> bool:
    """A regular expression that a route may have."""
    return 0 < len(pattern.encode(errors="replace")) <= _MAX_REGEX_BYTES and compiles(pattern)
