"""The Terraform or OpenTofu process that runs the program, and the state that it works on."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from constructs_lib.deploy.objects import Failure
from constructs_lib.objects.values import dig

_ENGINE = re.compile("terraform(?!-provider)|tofu")
_WRITE_NOTHING = ("plan", "refresh", "import", "console")
_PULL_SECONDS = 120
_LONGEST_WRITE_SECONDS = 5


@dataclass(frozen=True)
class Run:
    """Terraform's `terraform.applying` is false in a destroy and OpenTofu's is true.

    So only the command line tells a destroy from a plan or an apply. Where that cannot be read, a
    gate checks as if any run could delete.
    """

    program: str
    arguments: Sequence[str] = ()

    @classmethod
    def around_this_process(cls) -> Run:
        """A provider's plugin stands between the two, and maybe a launcher of Python."""
        with suppress(OSError):
            process = Path("/proc", str(os.getppid()))
            while not _ENGINE.search((process / "exe").readlink().name):
                parent = (process / "stat").read_bytes().rpartition(b")")[2].split()[1]
                process = Path("/proc", parent.decode())
            words = os.fsdecode((process / "cmdline").read_bytes()).split("\0")
            return cls(str((process / "exe").readlink()), words[1:])
        return cls.on_path()

    @classmethod
    def on_path(cls) -> Run:
        """The program that the cdktf command would start."""
        return cls(os.environ.get("TERRAFORM_BINARY_NAME") or shutil.which("terraform") or "tofu")

    @property
    def only_reads(self) -> bool:
        """Whether it is sure to neither write nor delete an object."""
        return self._command in _WRITE_NOTHING

    @property
    def destroys(self) -> bool:
        """Whether it is sure to do nothing but delete."""
        return self._command == "destroy" or "-destroy" in self.arguments

    def pull_state(self, folder: Path) -> bytes:
        """The state of the stack in a folder. Empty before its first deploy."""
        # Options that are meant for the apply would make this command fail.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("TF_CLI_ARGS")}
        deadline = time.monotonic() + _PULL_SECONDS
        while True:
            # Asked before too, because a pull on a busy machine can take longer than a write.
            was_being_written = _is_being_written(folder)
            try:
                pulled = subprocess.run(
                    [self.program, "state", "pull"],
                    cwd=folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_PULL_SECONDS,
                    check=False,
                )
            except (OSError, subprocess.TimeoutExpired) as error:
                raise self._unreadable(type(error).__name__) from None
            if pulled.stdout.strip() and not pulled.returncode:
                return pulled.stdout
            if time.monotonic() >= deadline or not (was_being_written or _is_being_written(folder)):
                if pulled.returncode:
                    reason = re.sub(r"\x1b\[\d*m|[│╷╵]", "", pulled.stderr.decode(errors="replace"))
                    raise self._unreadable(reason.strip().partition("\n")[0])
                return b""
            time.sleep(0.3)

    @property
    def _command(self) -> str:
        return next((each for each in self.arguments if not each.startswith("-")), "")

    def _unreadable(self, reason: str) -> Failure:
        return Failure(
            f"`{Path(self.program).name} state pull` fails in the stack's folder ({reason}), and "
            "only the state says which objects are this stack's. That command gets the deploy's "
            "environment, but none of its options."
        )


def _is_being_written(folder: Path) -> bool:
    """During an apply, Terraform empties a local state's file and fills it again and again.

    OpenTofu leaves a new one empty for as long as this program runs.
    """
    settings = folder / (os.environ.get("TF_DATA_DIR") or ".terraform") / "terraform.tfstate"
    backend = dig(json.loads(settings.read_bytes()), "backend") if settings.exists() else None
    path = folder / (dig(backend, "config", "path") or "terraform.tfstate")
    if dig(backend, "type") not in ("local", None) or not path.exists():
        return False
    return time.time() - path.stat().st_mtime < _LONGEST_WRITE_SECONDS
