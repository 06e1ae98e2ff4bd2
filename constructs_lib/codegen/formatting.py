"""Lay generated Python out with ruff."""

import subprocess
import sys
from importlib.util import find_spec

from constructs_lib.errors import ConfigError


def formatted(source: str, *, line_length: int, fixes: str = "", first_party: str = "") -> str:
    """`source` as `ruff format` leaves it, or unchanged where ruff is not installed.

    Args:
        fixes: The rules to fix first, such as `I` for the order of imports. Default: none.
        first_party: A package whose imports come last.
    """
    if find_spec("ruff") is None:
        return source
    common = ["--isolated", f"--line-length={line_length}", "-"]
    if fixes:
        # Without `src`, what counts as first party would depend on the current folder.
        own = f"--config=lint.isort.known-first-party={[first_party] if first_party else []}"
        fix = ("check", "--fix-only", f"--select={fixes}", own, "--config=src=[]")
        source = _ruff(source, *fix, *common)
    return _ruff(source, "format", *common)


def _ruff(source: str, *arguments: str) -> str:
    command = [sys.executable, "-P", "-m", "ruff", *arguments]
    run = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=False)
    if run.returncode:
        raise ConfigError(f"ruff failed: {run.stderr.strip()}")
    return run.stdout
