"""The formats of strings that the API server checks in a custom resource."""

import re
from collections.abc import Callable
from datetime import date
from fractions import Fraction
from ipaddress import ip_address

from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.metadata import is_dns_label, is_dns_subdomain
from constructs_lib.objects.regexes import compiled

_UNITS: dict[str, Fraction | int] = {
    "ns|nano.*": Fraction(1, 10**9),
    "us|\N{MICRO SIGN}s|micro.*": Fraction(1, 10**6),
    "ms|milli.*": Fraction(1, 1000),
    "s|sec.*": 1,
    "m|min.*": 60,
    "h|hr|hour.*": 3600,
    "d|day.*": 86_400,
    "w|wk|week.*": 604_800,
}
_TIME = re.compile(r"([01][0-9]|2[0-3])(:[0-5][0-9]){2}(.[0-9]+)?(z|[+-][0-9]{2}:[0-9]{2})")
_LETTER = r"[0-9\pS\pL]"
_HOSTNAME = rf"^{_LETTER}(-?{_LETTER}{{0,62}}|((([-0-9\pS\pL]{{0,61}}{_LETTER})?\.)+\pL{{2,63}}))$"
_URI = re.compile(
    r"(?:[A-Za-z][A-Za-z0-9+.-]*:(?://(?P<host>[^/?]*)|(?P<opaque>[^/?][^?]*))?|(?=/)|\*$)"
    r"(?P<path>[^?]*)(?:\?.*)?"
)
_HOST = re.compile(r"(?:\S*@)?(?:\[[^\]]*\]|[^\s\\^`{|}#]*?)(?::[0-9]*)?")
_HEX = "[0-9a-f]"


def seconds_in(text: str) -> Fraction | None:
    """A duration in Go's spelling, or in words such as `2 days`."""
    if (exact := parse_duration(text)) is not None:
        return exact
    terms = [
        int(count) * Fraction(seconds)
        for count, word in re.findall("([0-9]{1,18})\\s*([a-z\N{MICRO SIGN}]+)", text.lower())
        for names, seconds in _UNITS.items()
        if re.fullmatch(names, word)
    ]
    return sum(terms, Fraction(0)) if terms else None


def is_request_uri(text: str) -> bool:
    """An absolute URL or path, as Go reads one."""
    match = _URI.fullmatch(text)
    if not match or re.search(r"[\x00-\x1f\x7f]", text):
        return False
    host = (match["host"] or "").rpartition("@")[2]
    has_bad_port = ":" in host.rpartition("]")[2] and not re.search(":[0-9]*$", host)
    has_bad_escape = re.search("%(?![0-9A-Fa-f]{2})", match["path"])
    return bool(_HOST.fullmatch(match["host"] or "")) and not has_bad_port and not has_bad_escape


def _is_date(text: str) -> bool:
    try:
        # Go has a year 0, which is a leap year.
        date.fromisoformat(re.sub("^0000", "2000", text))
    except ValueError:
        return False
    return bool(re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", text))


def _is_date_time(text: str) -> bool:
    day, time, *_ = f"{text.lower()}t".split("t")
    return _is_date(day) and bool(_TIME.fullmatch(time))


def _bits_of(text: str, *, takes_zeros: bool = True) -> int:
    """How long an address is. 0 if the text is none."""
    if takes_zeros:
        text = re.sub(r"(?<![0-9A-Fa-f])0+(?=[0-9])", "", text)
    try:
        return 0 if "%" in text else ip_address(text).max_prefixlen
    except ValueError:
        return 0


def _is_cidr(text: str) -> bool:
    address, _, bits = text.partition("/")
    return bool(re.fullmatch("[0-9]{1,9}", bits)) and 0 < _bits_of(address) >= int(bits)


def _is_hostname(text: str) -> bool:
    regex = compiled(_HOSTNAME)
    fits = len(text.encode()) <= 255 and all(len(p.encode()) <= 63 for p in text.split("."))
    return fits and bool(regex and regex.search(text))


def _matching(pattern: str) -> Callable[[str], object]:
    return lambda text: re.fullmatch(pattern, text, re.IGNORECASE)


def _uuid(version: str, variant: str) -> Callable[[str], object]:
    return _matching(
        f"{_HEX}{{8}}-?{_HEX}{{4}}-?{version}{_HEX}{{3}}-?{variant}{_HEX}{{3}}-?{_HEX}{{12}}"
    )


FORMATS: dict[str, Callable[[str], object]] = {
    "bsonobjectid": _matching(f"{_HEX}{{24}}"),
    "byte": _matching("(?:[A-Z0-9+/]{4})*(?:[A-Z0-9+/]{2}==|[A-Z0-9+/]{3}=|[A-Z0-9+/]{4})"),
    "cidr": _is_cidr,
    "date": _is_date,
    "datetime": _is_date_time,
    "duration": lambda text: seconds_in(text) is not None,
    # Go also takes a name in front, and a comment behind.
    "email": lambda text: re.search(r"[^\s@<]@\s*[^\s@>]", text),
    "hexcolor": _matching(f"#?(?:{_HEX}{{3}}){{1,2}}"),
    "hostname": _is_hostname,
    "ipv4": lambda text: "." in text and _bits_of(text),
    "ipv6": lambda text: ":" in text and _bits_of(text, takes_zeros=False),
    "k8slongname": is_dns_subdomain,
    "k8sshortname": is_dns_label,
    "mac": _matching(rf"{_HEX}{{2}}([:-]?{_HEX}{{2}}){{5,19}}|{_HEX}{{4}}(\.{_HEX}{{4}}){{2,9}}"),
    "uri": is_request_uri,
    "uuid": _uuid(_HEX, _HEX),
    "uuid3": _uuid("3", _HEX),
    "uuid4": _uuid("4", "[89ab]"),
    "uuid5": _uuid("5", "[89ab]"),
}
"""By the format's name without its hyphens. Any other passes."""
