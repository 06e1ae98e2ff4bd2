"""Run kubectl and Terraform so that they can reach nothing but loopback."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

_INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR", "TF_LOG", "TF_LOG_PATH")
# Go skips the proxy for loopback. Everything else ends at a port that cannot be listened on.
_NO_NETWORK = dict.fromkeys(
    ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), "http://127.0.0.1:0"
)
_TIME_LIMIT_SECONDS = 1200
# Otherwise these Go programs spend up to a third of their time on it.
LESS_GARBAGE_COLLECTION = {"GOGC": "400"}


class CommandFailed(AssertionError):
    """kubectl or Terraform failed. The text is its output, with each paragraph on one line."""

    def __init__(self, command: str, output: str) -> None:
        self.output = output
        # Terraform wraps its messages, which would break a search for a phrase.
        super().__init__(f"{command} failed:\n" + re.sub(r"(?<=\S)\n(?=[^\s])", " ", output))


def sealed_environment(home: Path) -> dict[str, str]:
    """An environment with none of the user's kubeconfigs, cloud credentials or network."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name in _INHERITED or name.startswith("TF_VAR_")
    }
    own = {"NO_PROXY": "127.0.0.1,localhost", "HOME": str(home)}
    return {**inherited, **_NO_NETWORK, **LESS_GARBAGE_COLLECTION, **own}


def run(
    command: Sequence[str | Path],
    *,
    environment: Mapping[str, str],
    folder: Path | None = None,
    input: str = "",
) -> str:
    """The standard output of a command. Raises `CommandFailed`."""
    result = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        input=input,
        capture_output=True,
        encoding="utf-8",
        timeout=_TIME_LIMIT_SECONDS,
        check=False,
    )
    if result.returncode:
        raise CommandFailed(Path(command[0]).name, result.stdout + result.stderr)
    return result.stdout
