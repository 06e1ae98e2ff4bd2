"""Reach a cluster through kubectl, which knows every way to log in."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from constructs_lib.deploy.objects import Failure

# The proxy holds credentials, so it must end with this process, also if that is killed. Its input
# is a pipe that only this process has open.
_UNTIL_INPUT_ENDS = '"$@" & exec >&-; trap "" INT; read _; kill $!; wait'


def require_kubectl() -> None:
    """Raise unless it is installed."""
    if not shutil.which("kubectl"):
        raise Failure("this needs kubectl on PATH. Install it, and try again.")


@dataclass(frozen=True)
class Kubectl:
    """One context of one kubeconfig, which is a file or else a text."""

    path: str = ""
    text: str = ""
    context: str = ""

    def run(
        self, command: str, *arguments: str, input: str = ""
    ) -> subprocess.CompletedProcess[str]:
        """Run it."""
        with self._command(command) as (words, descriptors):
            return subprocess.run(
                [*words, "--request-timeout=30s", *arguments],
                input=input,
                capture_output=True,
                encoding="utf-8",
                env=_environment(),
                pass_fds=descriptors,
                check=False,
            )

    @contextmanager
    def proxy(self) -> Iterator[Path]:
        """A socket that leads to the server, in a folder that only this user can enter."""
        with (
            tempfile.TemporaryDirectory() as folder,
            tempfile.TemporaryFile("w+") as errors,
            self._command("proxy") as (words, descriptors),
        ):
            socket = Path(folder, "api")
            words += [f"--unix-socket={socket}", "--append-server-path"]
            with subprocess.Popen(
                ["/bin/sh", "-c", _UNTIL_INPUT_ENDS, "sh", *words],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=_environment(),
                pass_fds=descriptors,
            ) as process:
                # It prints a line once it listens.
                if not (process.stdout and process.stdout.readline()):
                    errors.seek(0)
                    raise Failure(f"the cluster cannot be read: {errors.read().strip()}")
                yield socket

    @contextmanager
    def kubeconfig(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Its path, and the descriptors that a program must inherit to read it."""
        if self.path:
            yield self.path, ()
            return
        # A file without a name, so that not even a kill leaves credentials on disk.
        with tempfile.TemporaryFile() as file:
            file.write(self.text.encode())
            file.seek(0)
            yield f"/dev/fd/{file.fileno()}", (file.fileno(),)

    @contextmanager
    def _command(self, command: str) -> Iterator[tuple[list[str], tuple[int, ...]]]:
        require_kubectl()
        with self.kubeconfig() as (path, descriptors):
            options = [f"--kubeconfig={path}", f"--context={self.context}"]
            yield ["kubectl", command, *options], descriptors


def _environment() -> dict[str, str]:
    return {**os.environ, "KUBERC": "off"}
