"""Read a URL as the API server does, which is stricter than `urllib` and differs from it."""

import re
from ipaddress import IPv6Address

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_BAD_ESCAPE = re.compile(r"%(?![0-9A-Fa-f]{2})")
_USER = re.compile(r"[A-Za-z0-9._:~!$&'()*+,;=%@-]*")
_HOST = re.compile(r"""(?:[\w.~!$&'()*+,;=:\[\]<>"-]|[^\x00-\x7f]|%25|%[89A-Fa-f][0-9A-Fa-f])*""")
_BRACKETED = re.compile(r"\[(.*?)(?:%25.*)?\](?::[0-9]*)?")
_PORT = re.compile(r"[0-9]*")


def url_scheme(text: str) -> str | None:
    """The scheme of an absolute URL, empty for an absolute path, and None for anything else."""
    if _CONTROL.search(text) or _BAD_ESCAPE.search(text.partition("#")[2]):
        return None
    match = _SCHEME.match(text)
    scheme = match[1].lower() if match else ""
    rest = text[match.end() if match else 0 :].partition("?")[0]
    if not rest.startswith("/"):
        return scheme if scheme or text == "*" else None
    if scheme and rest.startswith("//") and not _is_authority(rest[2:].partition("/")[0]):
        return None
    return None if _BAD_ESCAPE.search(rest) else scheme


def _is_authority(text: str) -> bool:
    user, _, host = text.rpartition("@")
    if not _USER.fullmatch(user) or not _HOST.fullmatch(host):
        return False
    if not host.startswith("["):
        return ":" not in host or _PORT.fullmatch(host.rpartition(":")[2]) is not None
    bracketed = _BRACKETED.fullmatch(host)
    try:
        IPv6Address(bracketed[1] if bracketed else "")
    except ValueError:
        return False
    return True
