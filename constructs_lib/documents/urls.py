"""Fetch a file over HTTP, with limits, and keep it once its digest is known."""

import hashlib
import re
import ssl
import time
from collections.abc import Mapping
from datetime import timedelta

import httpx

from constructs_lib.documents.cache import cache_file, digest_option, keep, verify
from constructs_lib.documents.sources import MAX_BYTES
from constructs_lib.errors import ConfigError, Finding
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


def _download(url: str, headers: Mapping[str, str], seconds: float, max_bytes: int) -> bytes:
    deadline, body = time.monotonic() + seconds, bytearray()

    def check_each_request(request: httpx.Request) -> None:
        if url.startswith("https:") and request.url.scheme != "https":
            raise ConfigError(f"redirects from https to {request.url.scheme}, which is refused.")
        # httpx keeps only Authorization from another server, and any header may hold a token.
        for name in headers if request.url.netloc != httpx.URL(url).netloc else ():
            request.headers.pop(name, None)

    client = httpx.Client(
        # The system's authorities, where httpx would take a list of its own.
        verify=ssl.create_default_context(),
        follow_redirects=True,
        timeout=seconds,
        event_hooks={"request": [check_each_request]},
    )
    try:
        with client, client.stream("GET", url, headers=headers) as response:
            if not response.is_success:
                status = f"{response.status_code} {response.reason_phrase}"
                hint = _STATUS_HINTS.get(response.status_code, "")
                raise ConfigError(f"the server answered {status}.{hint}")
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > max_bytes:
                    limit = f"larger than {max_bytes:,} bytes, which is the limit (max_bytes=)."
                    raise ConfigError(limit)
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ConfigError(_explain(error, seconds)) from None
    return bytes(body)


def _explain(error: Exception, seconds: float) -> str:
    """Most errors' own text may repeat the query or a header."""
    if isinstance(error, httpx.TimeoutException):
        return f"the download took more than {seconds:g} s. Try again, or raise timeout=."
    if isinstance(error, httpx.TooManyRedirects):
        return "the server's redirects lead to no file."
    if isinstance(error, httpx.RemoteProtocolError):
        return "the connection closed before the whole file had come. Try again."
    reason = error if isinstance(error, httpx.ConnectError) else type(error).__name__
    return f"cannot be fetched: {reason}."


def _read_cache(digest: str) -> bytes | None:
    try:
        data = cache_file("downloads", digest).read_bytes()
    except OSError:
        return None
    return data if hashlib.sha256(data).hexdigest() == digest else None
