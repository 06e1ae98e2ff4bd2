"""Keep what was downloaded, so that a later synth is offline."""

import hashlib
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from constructs_lib.errors import ConfigError


def cache_file(*parts: str) -> Path:
    """A path in `CONSTRUCTS_LIB_CACHE`, or in the user's cache."""
    return Path(os.environ.get("CONSTRUCTS_LIB_CACHE") or user_cache_path("constructs-lib"), *parts)


def keep(path: Path, data: bytes) -> None:
    """Write a file of the cache, whole or not at all."""
    # Without a cache, synth still works: it only needs the network again.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            partial.write(data)
        Path(partial.name).replace(path)


def digest_option(sha256: str) -> str:
    """The digits in a `sha256=` option."""
    digest = str(sha256).lower().removeprefix("sha256:")
    if not re.fullmatch(r"[0-9a-f]{64}", digest):
        raise ConfigError("sha256: must be 64 hexadecimal digits. Leave it out to be shown them.")
    return digest


def verify(data: bytes, expected: str) -> None:
    """Raise unless `data` has this digest."""
    if (actual := hashlib.sha256(data).hexdigest()) != expected:
        raise ConfigError(
            f"sha256: the file's digest is {actual}, not {expected}. "
            "If you meant to change the file, review it and update sha256=."
        )
