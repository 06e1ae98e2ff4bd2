"""Have Terraform make the plan that a review reads."""

import re
import subprocess
import tempfile
import threading
from pathlib import Path

from constructs_lib.errors import ConfigError
from constructs_lib.review.inputs import PLAN_FILE

# Neither the cache of providers nor some backends' first use is safe for two at once.
_INITIALIZING = threading.Lock()


def write_plan(program: str, folder: Path) -> Path:
    """Plan the stack in a folder, and leave the plan there as JSON."""

    def run(*arguments: str) -> bytes:
        command = [program, *arguments[:1], "-no-color", *arguments[1:]]
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        if done.returncode:
            reasons = re.findall("Error: (.*)", done.stderr.decode(errors="replace")) or [
                "no reason"
            ]
            raise ConfigError(f"{Path(program).name} {arguments[0]} failed: {reasons[0]}")
        return done.stdout

    if not (folder / "cdk.tf.json").is_file():
        raise ConfigError(
            "has no cdk.tf.json. Run cdktf synth, and name folders in cdktf.out/stacks."
        )
    # An earlier one must not pass for this one's.
    (folder / PLAN_FILE).unlink(missing_ok=True)
    with _INITIALIZING:
        run("init", "-input=false")
    with tempfile.TemporaryDirectory() as scratch:
        run("plan", "-input=false", "-lock=false", f"-out={scratch}/plan")
        content = run("show", "-json", f"{scratch}/plan")
    (folder / PLAN_FILE).touch(mode=0o600)
    (folder / PLAN_FILE).write_bytes(content)
    return folder / PLAN_FILE
