"""Find a chart: on disk, or by fetching a pinned one into the cache."""

import hashlib
import os
import re
import tempfile
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from constructs_lib.charts.programs import find_program, run_program
from constructs_lib.documents.cache import cache_file, digest_option, keep, verify
from constructs_lib.errors import ConfigError, Finding

_EXACT_VERSION = re.compile(r"v?[0-9]+\.[0-9]+\.[0-9]+(?:[-+][\w.+-]+)?")


@dataclass(frozen=True)
class Chart:
    """A folder or an archive, which Helm can read offline."""

    fingerprint: Hashable = field(repr=False)
    """Differs once a file has changed."""
    folder: Path | None = None
    archive: bytes = field(default=b"", repr=False, compare=False)

    @classmethod
    def of_archive(cls, archive: bytes) -> "Chart":
        """The content of a `.tgz`."""
        return cls(hashlib.sha256(archive).digest(), archive=archive)

    @classmethod
    def of_folder(cls, folder: Path) -> "Chart":
        """A folder as it is now."""
        files = (path for path in folder.rglob("*") if path.is_file())
        return cls(frozenset((p, p.stat().st_mtime_ns, p.stat().st_size) for p in files), folder)


def locate_chart(
    chart: str | os.PathLike[str], *, repo: str | None, version: str | None, sha256: str | None
) -> Chart:
    """The chart that a construct's arguments name."""
    name = os.fspath(chart)
    digest = None if sha256 is None else digest_option(sha256)
    if repo is not None or name.startswith("oci://"):
        return Chart.of_archive(_remote(name, repo, version, digest))
    path = Path(name).expanduser().absolute()
    if not path.exists():
        message = f"there is no {path}. For a repository's chart, pass repo= and version= too."
        raise Finding(("chart",), message).as_error()
    if version is not None or (digest and path.is_dir()):
        option = "sha256" if version is None else "version"
        raise Finding((option,), "does not apply to this local chart. Remove it.").as_error()
    if path.is_dir():
        return Chart.of_folder(path)
    data = path.read_bytes()
    if digest:
        verify(data, digest)
    return Chart.of_archive(data)


def _remote(name: str, repo: str | None, version: str | None, digest: str | None) -> bytes:
    if urlsplit(repo or name).password is not None:
        raise ConfigError("the URL has credentials. Use `helm repo add` or `helm registry login`.")
    if not _EXACT_VERSION.fullmatch(str(version)) and not (version is None and "@sha256:" in name):
        message = 'a remote chart needs an exact one, such as "4.11.3", so that it stays the same.'
        raise Finding(("version",), message).as_error()
    key = hashlib.sha256(repr((repo, name, version)).encode()).hexdigest()
    cached = cache_file("charts", f"{key}.tgz")
    with suppress(OSError):
        data = cached.read_bytes()
        if digest in (None, hashlib.sha256(data).hexdigest()):
            return data
    options = (f"--{key}={value}" for key, value in (("repo", repo), ("version", version)) if value)
    command = [find_program("helm"), "pull", *options]
    if repo is None and urlsplit(name).hostname in ("127.0.0.1", "localhost"):
        command.append("--plain-http")
    with tempfile.TemporaryDirectory() as folder:
        run_program([*command, f"--destination={folder}", "--", name])
        data = next(Path(folder).glob("*.tgz")).read_bytes()
    if digest:
        verify(data, digest)
    keep(cached, data)
    return data
