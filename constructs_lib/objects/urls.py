"""Fetch a file over HTTP, with limits, and keep it once its digest is known."""

import hashlib
import re
import time
from collections.abc import Mapping
from datetime import timedelta
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.objects.cache import cache_file, digest_option, keep, verify
from constructs_lib.objects.sources import MAX_BYTES
from constructs_lib.objects.tokens import contains_token

DEFAULT_TIMEOUT = timedelta(seconds=30)

_HTML = re.compile(rb"\s*<(?:!doctype\s+html|html|head|body)", re.IGNORECASE)
_STATUS_HINTS = {
    401: " Pass credentials in headers=.",
    403: " Check the credentials in headers=.",
    404: " Check the address. A private file also needs credentials in headers=.",
}


def display_name(url: str) -> str:
    """`url` without the parts that may hold credentials."""
    return re.sub(r"(?<=://)[^/]*@|[?#].*", "", url)


def fetch(
    url: str,
    *,
    sha256: str | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: timedelta = DEFAULT_TIMEOUT,
    max_bytes: int = MAX_BYTES,
) -> bytes:
    """The file at `url`.

    Args:
        sha256: The digest that the file must have. Such a file is fetched once and then read from
            the cache. Default: it is fetched every time.
        headers: Sent to the URL's own server, and not to another that it redirects to.
        timeout: For the whole download.
    """
    try:
        _check_request(url, headers or {}, timeout)
        expected = None if sha256 is None else digest_option(sha256)
        if expected and (cached := _read_cache(expected)) is not None:
            return cached
        data = _download(url, headers or {}, timeout.total_seconds(), max_bytes)
        if _HTML.match(data):
            raise ConfigError("this is a web page, not YAML. Use the address of the raw file.")
        if expected:
            verify(data, expected)
            keep(cache_file("downloads", expected), data)
        return data
    except ConfigError as error:
        raise error.within(display_name(url)) from None


def unpinned(url: str, data: bytes) -> Finding:
    """The warning about a file that was fetched without a digest."""
    message = (
        "fetched without a digest, so each synth needs the network and may get other content. "
        f'Pin it: sha256="{hashlib.sha256(data).hexdigest()}".'
    )
    return Finding.warning((), message, "unpinned-url").within(display_name(url))


def _check_request(url: str, headers: Mapping[str, str], timeout: timedelta) -> None:
    if contains_token([url, dict(headers)]):
        raise ConfigError("a URL is fetched at synth, so it and its headers cannot hold tokens.")
    if re.match(r"\w+://[^/?#]*@", url):
        raise ConfigError("pass credentials in headers=, not in the URL.")
    if not isinstance(timeout, timedelta) or timeout <= timedelta(0):
        raise ConfigError("timeout: must be a positive timedelta, such as timedelta(seconds=30).")
    for name, value in headers.items():
        if not isinstance(value, str) or not (value.isascii() and value.isprintable()):
            raise ConfigError(Finding(("headers", name), "must be one line of ASCII text."))


class _Redirects(HTTPRedirectHandler):
    def redirect_request(self, req: Request, fp: Any, *rest: Any) -> Request | None:
        following = super().redirect_request(req, fp, *rest)
        if following is None:
            return None
        old, new = urlsplit(req.full_url), urlsplit(following.full_url)
        if new.scheme not in ("https", old.scheme):
            raise ConfigError(f"redirects from {old.scheme} to {new.scheme}, which is refused.")
        if new[:2] != old[:2]:
            following.headers.clear()
        return following


def _download(url: str, headers: Mapping[str, str], seconds: float, max_bytes: int) -> bytes:
    deadline = time.monotonic() + seconds
    try:
        request = Request(url, headers=dict(headers))
        with build_opener(_Redirects).open(request, timeout=seconds) as response:
            return _body(response, deadline, max_bytes)
    except ConfigError:
        raise
    except HTTPError as error:
        error.close()
        if 300 <= error.code < 400:
            raise ConfigError("the server's redirects lead to no file.") from None
        hint = _STATUS_HINTS.get(error.code, "")
        raise ConfigError(f"the server answered {error.code} {error.reason}.{hint}") from None
    except OSError as error:
        reason = error.reason if isinstance(error, URLError) else error
        if isinstance(reason, TimeoutError):
            message = f"the download took more than {seconds:g} s. Try again, or raise timeout=."
            raise ConfigError(message) from None
        raise ConfigError(f"cannot be fetched: {reason}.") from None
    except (HTTPException, ValueError) as error:
        # Their own text may repeat the query or a header.
        raise ConfigError(f"cannot be fetched: {type(error).__name__}.") from None


def _body(response: HTTPResponse, deadline: float, max_bytes: int) -> bytes:
    body = bytearray()
    while len(body) + (response.length or 0) <= max_bytes:
        if time.monotonic() > deadline:
            raise TimeoutError
        if chunk := response.read1(1 << 16):
            body += chunk
        elif response.length:
            # Half a bundle is valid YAML, and deploying it would delete the other half.
            raise ConfigError("the connection closed before the whole file had come. Try again.")
        else:
            return bytes(body)
    raise ConfigError(f"larger than {max_bytes:,} bytes, which is the limit (max_bytes=).")


def _read_cache(digest: str) -> bytes | None:
    try:
        data = cache_file("downloads", digest).read_bytes()
    except OSError:
        return None
    return data if hashlib.sha256(data).hexdigest() == digest else None
