"""Run kubectl and Terraform so that they can reach nothing but loopback."""

import os
import re
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR", "TF_LOG", "TF_LOG_PATH")
# Go skips the proxy for loopback. Everything else ends at a port that cannot be listened on.
_NO_NETWORK = dict.fromkeys(
    ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), "http://127.0.0.1:0"
)
_TIME_LIMIT_SECONDS = 1200
_SECONDS_TO_DRAIN = 5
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
    has_terminal: bool = False,
) -> str:
    """The standard output of a command. Raises `CommandFailed`.

    Args:
        has_terminal: Give it one, as the cdktf command does, and add what it shows there.
    """
    with ExitStack() as exits:
        launcher, shown = exits.enter_context(_terminal()) if has_terminal else ([], [])
        result = subprocess.run(
            [*launcher, *command],
            cwd=folder,
            env=environment,
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=_TIME_LIMIT_SECONDS,
            start_new_session=has_terminal,
            check=False,
        )
    output = result.stdout + b"".join(shown).decode().replace("\r\n", "\n")
    if result.returncode:
        raise CommandFailed(Path(command[0]).name, output + result.stderr)
    return output


@contextmanager
def _terminal() -> Iterator[tuple[list[str], list[bytes]]]:
    """The words that start a command on a new terminal, and what that has shown by the end."""
    screen, device = os.openpty()
    shown: list[bytes] = []

    def read() -> None:
        # The read fails once the last process has let go of the terminal.
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as stream:
            shown.extend(iter(lambda: stream.read(4096), b""))

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    try:
        # The first terminal that the leader of a session opens becomes the session's.
        yield ["/bin/sh", "-c", 'exec "$@" 3<>"$0"', os.ttyname(device)], shown
    finally:
        os.close(device)
        reader.join(_SECONDS_TO_DRAIN)
