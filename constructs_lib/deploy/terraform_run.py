"""The Terraform or OpenTofu process that runs the program, and the state that it works on."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import time
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from constructs_lib.deploy.objects import Failure
from constructs_lib.objects.values import dig

_ENGINE = re.compile("terraform(?!-provider)|tofu")
_WRITE_NOTHING = ("plan", "refresh", "import", "console")
_EXCLUSION = re.compile(r"(?:^|\0)--?exclude(-file)?[=\0]([^\0]+)")
_PULL_SECONDS = 120
_LONGEST_WRITE_SECONDS = 5


@dataclass(frozen=True)
class Run:
    """`terraform.applying` does not say what a run will do. Its command line and saved plan do.

    That is true under `-refresh-only` and in OpenTofu's destroy, and false in Terraform's. Where
    the command line cannot be read, a gate checks as if any run could delete.
    """

    program: str
    arguments: Sequence[str] = ()

    @classmethod
    def around_this_process(cls) -> Run:
        """A provider's plugin stands between the two, and maybe a launcher of Python."""
        with suppress(OSError, ValueError):
            process = Path("/proc", str(os.getppid()))
            while not _ENGINE.search((process / "exe").readlink().name):
                parent = (process / "stat").read_bytes().rpartition(b")")[2].split()[1]
                process = Path("/proc", parent.decode())
            words = os.fsdecode((process / "cmdline").read_bytes()).split("\0")[1:-1]
            run = cls(str((process / "exe").readlink()), words)
            added = (os.environ.get(n, "") for n in ("TF_CLI_ARGS", f"TF_CLI_ARGS_{run._command}"))
            at = words.index(run._command) + 1
            return cls(run.program, [*words[:at], *shlex.split(" ".join(added)), *words[at:]])
        return cls.on_path()

    @classmethod
    def on_path(cls) -> Run:
        """The program that the cdktf command would start."""
        return cls(os.environ.get("TERRAFORM_BINARY_NAME") or shutil.which("terraform") or "tofu")

    @property
    def only_reads(self) -> bool:
        """Whether it is sure to neither write nor delete an object."""
        return self._command in _WRITE_NOTHING or self._has("refresh-only") or self._plan == {}

    @property
    def destroys(self) -> bool:
        """Whether it is sure to do nothing but delete."""
        if self._plan:
            return all(actions == ["delete"] for actions in self._plan.values())
        return self._command == "destroy" or self._has("destroy")

    def excluded(self, addresses: Sequence[str]) -> list[str]:
        """Those that OpenTofu's `-exclude` leaves out. It runs their preparations all the same."""
        if self._plan is not None:
            return [each for each in addresses if each not in self._plan]
        named: set[str] = set()
        for is_file, value in _EXCLUSION.findall("\0".join(self.arguments)):
            named.update(Path(value).read_text(encoding="utf-8").split() if is_file else [value])
        return [each for each in addresses if each in named]

    def pull_state(self, folder: Path, *, applying: bool = True) -> bytes:
        """The state of the stack in a folder. Empty before its first deploy."""
        # While an apply plans, a new state's file is empty because it is locked, and stays so.
        is_at_rest = self._command in ("apply", "plan") and not (
            applying or self.destroys or self._has_saved_plan
        )
        deadline = time.monotonic() + _PULL_SECONDS
        while True:
            # Asked before too, because a pull on a busy machine can take longer than a write.
            was_being_written = _is_being_written(folder)
            try:
                pulled = self._ask(folder, "state", "pull")
            except (OSError, subprocess.TimeoutExpired) as error:
                raise self._unreadable(type(error).__name__) from None
            if pulled.stdout.strip() and not pulled.returncode:
                return pulled.stdout
            may_fill = not is_at_rest and (was_being_written or _is_being_written(folder))
            if time.monotonic() >= deadline or not may_fill:
                if pulled.returncode:
                    reason = re.sub(r"\x1b\[\d*m|[│╷╵]", "", pulled.stderr.decode(errors="replace"))
                    raise self._unreadable(reason.strip().partition("\n")[0])
                return b""
            time.sleep(0.3)

    @property
    def _command(self) -> str:
        return next((each for each in self.arguments if not each.startswith("-")), "")

    def _has(self, flag: str) -> bool:
        return any(re.fullmatch(f"--?{flag}(=true)?", each) for each in self.arguments)

    @property
    def _has_saved_plan(self) -> bool:
        return self._command == "apply" and zipfile.is_zipfile(self.arguments[-1])

    @cached_property
    def _plan(self) -> dict[str, list[str]] | None:
        """By resource, the actions of the saved plan that it applies. One of a refresh has none."""
        if not self._has_saved_plan:
            return None
        with suppress(OSError, ValueError, subprocess.TimeoutExpired):
            shown = json.loads(self._ask(Path(), "show", "-json", self.arguments[-1]).stdout)
            changes = (e for e in shown.get("resource_changes", ()) if e["mode"] == "managed")
            return {e["address"].partition("[")[0]: e["change"]["actions"] for e in changes}
        return None

    def _ask(self, folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            [self.program, *arguments],
            cwd=folder,
            # Options that are meant for the apply would make this command fail.
            env={k: v for k, v in os.environ.items() if not k.startswith("TF_CLI_ARGS")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PULL_SECONDS,
            check=False,
        )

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
