"""Find a chart: on disk, or by fetching a pinned one into the cache."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kubernetes.bundles.programs import run_program
from constructs_lib.objects.cache import cache_file, digest_option, keep, verify

_EXACT_VERSION = re.compile(r"v?[0-9]+\.[0-9]+\.[0-9]+(?:[-+][\w.+-]+)?")


def locate_chart(
    helm: str,
    chart: str | os.PathLike[str],
    *,
    repo: str | None,
    version: str | None,
    sha256: str | None,
    scratch: Path,
) -> Path:
    """A folder or an archive that `helm template` can read offline."""
    name = os.fspath(chart)
    digest = None if sha256 is None else digest_option(sha256)
    if repo is not None or name.startswith("oci://"):
        archive = scratch / "chart.tgz"
        archive.write_bytes(_remote(helm, name, repo, version, digest, scratch))
        return archive
    path = Path(name).expanduser().absolute()
    if not path.exists():
        message = f"there is no {path}. For a repository's chart, pass repo= and version= too."
        raise Finding(("chart",), message).as_error()
    if version is not None or (digest and path.is_dir()):
        option = "sha256" if version is None else "version"
        raise Finding((option,), "does not apply to this local chart. Remove it.").as_error()
    if digest:
        verify(path.read_bytes(), digest)
    return path


def _remote(
    helm: str, name: str, repo: str | None, version: str | None, digest: str | None, scratch: Path
) -> bytes:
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
    options = {"repo": repo, "version": version, "destination": scratch}
    command = [helm, "pull", *(f"--{option}={value}" for option, value in options.items() if value)]
    if repo is None and urlsplit(name).hostname in ("127.0.0.1", "localhost"):
        command.append("--plain-http")
    run_program([*command, "--", name])
    data = next(scratch.glob("*.tgz")).read_bytes()
    if digest:
        verify(data, digest)
    keep(cached, data)
    return data
