"""Gather a bundle's documents from wherever they are."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeAlias

from constructs_lib.documents.sources import MAX_BYTES, is_text, is_url, scan
from constructs_lib.documents.streams import decode, parse_stream
from constructs_lib.errors import ConfigError, Finding, raise_errors
from constructs_lib.objects import Kind
from constructs_lib.objects.lowering import raise_unless_lowerable
from constructs_lib.objects.tokens import is_token

BundleSource: TypeAlias = str | os.PathLike[str] | Kind | Mapping[str, Any]
"""A file, a folder, a glob, a URL, YAML or JSON text, or one object."""

_Entry: TypeAlias = Mapping[str, Any] | Finding

_OVERLAY = "is a kustomization, not plain YAML. Use Kustomization(scope, id, folder)."
_NOT_PLAIN = {
    "Chart.yaml": "is a Helm chart, not plain YAML. Use HelmChart(scope, id, chart=folder).",
    **dict.fromkeys(("kustomization.yaml", "kustomization.yml", "Kustomization"), _OVERLAY),
}


@dataclass(frozen=True)
class Download:
    """How URLs are fetched. None stands for the default."""

    sha256: str | Mapping[str, str] | None
    headers: Mapping[str, str] | None
    timeout: timedelta | None
    max_bytes: int | None

    def check(self, urls: list[str]) -> Iterator[Finding]:
        """Options that would be ignored, or that would reach the wrong server."""
        for name, value in vars(self).items():
            if value is not None and not urls:
                yield Finding((name,), "applies to a URL, and the source has none. Remove it.")
        if isinstance(self.sha256, Mapping):
            if urls and set(self.sha256) - set(urls):
                yield Finding(("sha256",), "names a URL that is not among the sources.")
        elif self.sha256 is not None and len(urls) > 1:
            yield Finding(("sha256",), "for several URLs, pass a dict from each URL to its digest.")
        if self.headers and len({url.split("/")[2] for url in urls}) > 1:
            yield Finding(("headers",), "would go to several servers. Use a Bundle for each.")

    def entries(self, url: str) -> Iterator[_Entry]:
        """The documents at `url`, after a warning if nothing pins them."""
        # Only here, because the HTTP modules take a twentieth of a small app's time to import.
        from constructs_lib.documents import urls

        digest = self.sha256.get(url) if isinstance(self.sha256, Mapping) else self.sha256
        data = urls.fetch(
            url,
            sha256=digest,
            headers=self.headers,
            timeout=urls.DEFAULT_TIMEOUT if self.timeout is None else self.timeout,
            max_bytes=MAX_BYTES if self.max_bytes is None else self.max_bytes,
        )
        if digest is None:
            yield urls.unpinned(url, data)
        name = urls.display_name(url)
        empty = Finding((), "holds no objects. Check the URL.", origin=name)
        yield from list(parse_stream(decode(data, name), name)) or [empty]


def gather(
    source: BundleSource | Iterable[BundleSource], download: Download
) -> tuple[list[Mapping[str, Any]], list[Finding]]:
    """Every document in the sources, and the warnings about them. Errors are raised together."""
    several = isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping | Kind)
    sources: list[Any] = list(source) if several else [source]  # type: ignore[arg-type]
    raise_errors(download.check([each for each in sources if is_url(each)]))
    entries = [entry for each in sources for entry in _entries(each, download)]
    warnings = raise_unless_lowerable(entry for entry in entries if isinstance(entry, Finding))
    documents = [entry for entry in entries if not isinstance(entry, Finding)]
    if not documents:
        # Most likely a failed download or render, and deploying it would delete everything.
        names = [str(each) for each in sources if not _is_content(each)]
        raise ConfigError("the source holds no objects.").within(", ".join(names))
    return documents, warnings


def _is_content(source: Any) -> bool:
    return isinstance(source, str) and (is_url(source) or is_text(source))


def _entries(source: Any, download: Download) -> Iterable[_Entry]:
    if isinstance(source, Kind):
        return [source.to_input()]
    if isinstance(source, Mapping):
        return [source]
    if is_url(source):
        return download.entries(source)
    if is_token(source) and not _is_content(source):
        return [Finding(("source",), "is read at synth, so it cannot be a token. Pass the path.")]
    return scan(source, expect_objects=True)


@contextmanager
def naming_the_right_construct(source: object) -> Iterator[None]:
    """A folder that fails as plain YAML may be a chart or an overlay."""
    try:
        yield
    except ConfigError:
        for each in source if isinstance(source, list | tuple) else [source]:
            if isinstance(each, str | os.PathLike) and not _is_content(each):
                for marker, advice in _NOT_PLAIN.items():
                    if os.path.isfile(Path(each, marker)):  # noqa: PTH113 (Path's raises for a long name)
                        raise ConfigError(advice).within(str(each)) from None
        raise
