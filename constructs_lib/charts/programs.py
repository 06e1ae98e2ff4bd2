"""Run helm and kustomize at synth: without a shell, and out of reach of any cluster."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from constructs_lib.errors import ConfigError
from constructs_lib.objects.tokens import contains_token

_TIME_LIMIT_SECONDS = 300


class ProgramFailed(ConfigError):
    """A program ran, and refused its input."""

    said = ""


def find_program(*names: str) -> str:
    """The first of these programs that is on the PATH."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return str(Path(path).absolute())
    raise ConfigError(f"needs the program {' or '.join(names)}, which is not on PATH. Install it.")


def run_program(
    command: Sequence[str], *, folder: str | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Run a command. If it fails, its own message is raised."""
    if contains_token(list(command)):
        raise ConfigError("is rendered at synth, so its names and paths cannot be tokens.")
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("HELM_KUBE", "KUBERNETES_"))
    }
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**inherited, "KUBECONFIG": os.devnull},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise ConfigError(f"{name} did not finish in {_TIME_LIMIT_SECONDS} s.") from None
    except (OSError, ValueError) as error:
        raise ConfigError(f"{name} cannot be run: {error}.") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").partition("Use --debug flag")[0].strip()
        failure = ProgramFailed(f"{name} failed: {said}")
        failure.said = said
        raise failure
    return done
