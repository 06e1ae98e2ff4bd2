"""A file in the stack's folder, which is there from a deploy's first check to its last write.

Terraform runs a gate only when the code has changed. This file has it run after a failure too, when
someone else may have made an object that the failed deploy did not get to.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


class Unfinished:
    """That file, for one state and one cluster."""

    def __init__(self, path: str, owner: str) -> None:
        self._path, self._owner = Path(path), owner

    def begin(self, addresses: Iterable[str] = ()) -> None:
        """Make it. It keeps the addresses that the state had before anything was deleted."""
        content = {self._owner: sorted({*self.addresses(), *addresses})}
        # In a folder that cannot be written, a deploy still works.
        with suppress(OSError):
            self._path.write_text(json.dumps(content))

    def addresses(self) -> list[str]:
        """Those that it keeps."""
        try:
            return list(json.loads(self._path.read_bytes()).get(self._owner, ()))
        except (OSError, ValueError):
            return []

    def end(self) -> None:
        """Delete it."""
        self._path.unlink(missing_ok=True)
