"""Kubernetes' own functions in CEL: lists, sets, regexes, URLs, addresses, quantities, versions.

The library cannot carry a type of ours, so each such value is a map with one key, which names it.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_interface
from itertools import pairwise
from typing import Any
from urllib.parse import SplitResult, parse_qs, quote, unquote, urlsplit

from cel_expr_python import cel

from constructs_lib.objects.quantities import amount_of
from constructs_lib.objects.regexes import compiled
from constructs_lib.schemas.formats import is_request_uri

_Tagged = dict[str, str]
_Row = tuple[str, str, Callable[..., Any]]
_TYPES = {"s": "STRING", "i": "INT", "d": "DOUBLE", "b": "BOOL", "l": "LIST", "m": "MAP"}
_NUMBER = "(0|[1-9][0-9]*)"
_SEMVER = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-([0-9A-Za-z.-]+))?(?:\+[0-9A-Za-z.-]+)?")


def kubernetes_functions() -> cel.CelExtension:
    """All of them, for an environment."""
    overloads: dict[str, list[cel.Overload]] = {}
    for name, types, function in (*_lists(), *_urls(), *_addresses(), *_amounts()):
        parameters = [getattr(cel.Type, _TYPES[letter]) for letter in types]
        overload = cel.Overload(
            f"{name}({types})", cel.Type.DYN, parameters, is_member=name[0] == ".", impl=function
        )
        overloads.setdefault(name.lstrip("."), []).append(overload)
    return cel.CelExtension("kubernetes", [cel.FunctionDecl(n, o) for n, o in overloads.items()])


def _succeeds(parse: Callable[[str], object]) -> Callable[[str], bool]:
    def succeeds(text: str) -> bool:
        try:
            parse(text)
        except ValueError:
            return False
        return True

    return succeeds


def _lists() -> Iterator[_Row]:
    def position(items: list[Any], item: Any, pick: Callable[..., int]) -> int:
        return pick((index for index, each in enumerate(items) if each == item), default=-1)

    def find_all(text: str, pattern: str, most: int = -1) -> list[str]:
        if (regex := compiled(pattern)) is None:
            raise ValueError("a regular expression is not valid")
        return [match.group(0) for match in regex.finditer(text)][: most if most >= 0 else None]

    def contains(items: list[Any], others: list[Any]) -> bool:
        return all(each in items for each in others)

    yield ".isSorted", "l", lambda items: all(a <= b for a, b in pairwise(items))
    yield from ((".sum", "l", sum), (".min", "l", min), (".max", "l", max))
    for letter in "sidb":
        yield ".indexOf", f"l{letter}", lambda items, item: position(items, item, min)
        yield ".lastIndexOf", f"l{letter}", lambda items, item: position(items, item, max)
    yield "sets.contains", "ll", contains
    yield "sets.equivalent", "ll", lambda one, other: contains(one, other) and contains(other, one)
    yield "sets.intersects", "ll", lambda one, other: any(each in one for each in other)
    yield ".find", "ss", lambda text, pattern: next(iter(find_all(text, pattern)), "")
    yield from ((".findAll", "ss", find_all), (".findAll", "ssi", find_all))


def _urls() -> Iterator[_Row]:
    def url(text: str) -> _Tagged:
        if not is_request_uri(text):
            raise ValueError("a text is no URL")
        return {"url": text}

    def parts(value: _Tagged) -> SplitResult:
        return urlsplit(value["url"])

    def host(value: _Tagged) -> str:
        return parts(value).netloc.rpartition("@")[2]

    yield from (("url", "s", url), ("isURL", "s", is_request_uri))
    yield ".getScheme", "m", lambda value: parts(value).scheme
    yield ".getHost", "m", host
    yield ".getHostname", "m", lambda value: re.sub(r":[0-9]*$", "", host(value)).strip("[]")
    yield ".getPort", "m", lambda value: "".join(re.findall(r":([0-9]*)$", host(value)))
    yield ".getEscapedPath", "m", lambda v: quote(unquote(parts(v).path), safe="/$&+,:;=@!'()*[]")
    yield ".getQuery", "m", lambda value: parse_qs(parts(value).query, keep_blank_values=True)


def _address(value: str | _Tagged) -> IPv4Address | IPv6Address:
    text = value if isinstance(value, str) else value["ip"]
    try:
        address = ip_address(text)
    except ValueError:
        raise ValueError("a text is no IP address") from None
    if "%" in text or getattr(address, "ipv4_mapped", None):
        raise ValueError("an IP address has a zone, or is IPv4 inside IPv6")
    return address


def _range(value: str | _Tagged) -> Any:
    text = value if isinstance(value, str) else value["cidr"]
    address, _, bits = text.partition("/")
    if not re.fullmatch(_NUMBER, bits) or int(bits) > _address(address).max_prefixlen:
        raise ValueError("a text is no CIDR")
    return ip_interface(text)


def _addresses() -> Iterator[_Row]:
    def ip(text: str) -> _Tagged:
        return {"ip": str(_address(text))}

    def covers(outer: _Tagged, inner: str | _Tagged) -> bool:
        one, other = _range(outer).network, _range(inner).network
        return bool(one.version == other.version and other.subnet_of(one))

    def is_local_multicast(value: _Tagged) -> bool:
        return bool(re.match(r"224\.0\.0\.|ff.2:", value["ip"]))

    def is_global_unicast(value: _Tagged) -> bool:
        a = _address(value)
        is_special = a.is_unspecified or a.is_loopback or a.is_multicast or a.is_link_local
        return not is_special and value["ip"] != "255.255.255.255"

    yield from (("ip", "s", ip), ("isIP", "s", _succeeds(_address)))
    yield "ip.isCanonical", "s", lambda text: str(_address(text)) == text
    yield ".family", "m", lambda value: _address(value).version
    yield ".isUnspecified", "m", lambda value: _address(value).is_unspecified
    yield ".isLoopback", "m", lambda value: _address(value).is_loopback
    yield ".isLinkLocalUnicast", "m", lambda value: _address(value).is_link_local
    yield ".isLinkLocalMulticast", "m", is_local_multicast
    yield ".isGlobalUnicast", "m", is_global_unicast
    yield "cidr", "s", lambda text: {"cidr": str(_range(text))}
    yield "isCIDR", "s", _succeeds(_range)
    for types in ("ms", "mm"):
        yield ".containsIP", types, lambda outer, inner: _address(inner) in _range(outer).network
        yield ".containsCIDR", types, covers
    yield ".ip", "m", lambda value: ip(str(_range(value).ip))
    yield ".masked", "m", lambda value: {"cidr": str(_range(value).network)}
    yield ".prefixLength", "m", lambda value: _range(value).network.prefixlen
    yield "string", "m", lambda value: value.get("ip") or value["cidr"]


def _amounts() -> Iterator[_Row]:
    def quantity(text: str) -> _Tagged:
        if text != text.strip() or (found := amount_of(text)) is None:
            raise ValueError("a text is no quantity")
        return {"quantity": str(found)}

    def amount(value: _Tagged | int) -> Fraction:
        return Fraction(value if isinstance(value, int) else value["quantity"])

    def is_integer(value: _Tagged) -> bool:
        return amount(value).denominator == 1 and abs(amount(value)) < 2**63

    def as_integer(value: _Tagged) -> int:
        if not is_integer(value):
            raise ValueError("a quantity is no integer")
        return int(amount(value))

    def semver(text: str) -> _Tagged:
        if not _SEMVER.fullmatch(text):
            raise ValueError("a text is no semantic version")
        return {"semver": text.partition("+")[0]}

    def rank(value: _Tagged) -> Any:
        if "quantity" in value:
            return amount(value)
        numbers, _, early = value["semver"].partition("-")
        parts = [(0, int(p), "") if p.isdigit() else (1, 0, p) for p in early.split(".")]
        return [*map(int, numbers.split("."))], not early, parts

    yield from (("quantity", "s", quantity), ("isQuantity", "s", _succeeds(quantity)))
    yield from ((".isInteger", "m", is_integer), (".asInteger", "m", as_integer))
    yield ".asApproximateFloat", "m", lambda value: float(amount(value))
    for name in (".sign", "sign"):
        yield name, "m", lambda value: (amount(value) > 0) - (amount(value) < 0)
    for types in ("mm", "mi"):
        yield ".add", types, lambda a, b: {"quantity": str(amount(a) + amount(b))}
        yield ".sub", types, lambda a, b: {"quantity": str(amount(a) - amount(b))}
    yield from (("semver", "s", semver), ("isSemver", "s", _succeeds(semver)))
    yield ".major", "m", lambda value: rank(value)[0][0]
    yield ".minor", "m", lambda value: rank(value)[0][1]
    yield ".patch", "m", lambda value: rank(value)[0][2]
    yield ".isGreaterThan", "mm", lambda a, b: rank(a) > rank(b)
    yield ".isLessThan", "mm", lambda a, b: rank(a) < rank(b)
    yield ".compareTo", "mm", lambda a, b: (rank(a) > rank(b)) - (rank(a) < rank(b))
