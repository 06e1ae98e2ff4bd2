"""Try a release before Helm does, in case that would fail with a secret in its message.

The provider prints what Helm and the server say, as it is. Any other failure is left to it.
"""

from __future__ import annotations

import base64
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from constructs_lib.live.chart_objects import make_namespace
from constructs_lib.live.kubectl import Kubectl
from constructs_lib.live.objects import Failure, Json, Ref, say

_SHORTEST_SEARCHED = 4
_ECHO = re.compile(
    r"(?:(?:Invalid|Unsupported|Duplicate) value|denied (?:the )?request|expected).*"
)


def try_release(kubectl: Kubectl, given: Json) -> None:
    """Raise, with the secrets hidden, if a rendering or a dry run fails and shows one."""
    ref = Ref.parse(given["ref"])
    secrets = sorted(set(_spellings(list(map(json.loads, given["secrets"])))), key=len)
    if not secrets:
        return
    if not shutil.which("helm"):
        say(f"{ref}: helm is not on PATH. If Helm refuses a sensitive value, it may print it.")
        return
    done = _render(kubectl, ref, given)
    searched = done.stderr
    if not done.returncode:
        if given["creates_namespace"]:
            make_namespace(kubectl, ref, as_its_own=False)
        options = ("--server-side", "--force-conflicts", "--dry-run=server", "--validate=false")
        done = kubectl.run("apply", *options, f"-n={ref.namespace}", "-f-", input=done.stdout)
        searched = " ".join(_ECHO.findall(done.stderr))
    if done.returncode and any(each in searched for each in secrets):
        message = done.stderr.partition("Use --debug flag")[0].strip()
        for each in reversed(secrets):
            message = message.replace(each, "(sensitive)")
        raise Failure(f"{ref}: would fail, and was not written: {message}")


def _render(kubectl: Kubectl, ref: Ref, given: Json) -> subprocess.CompletedProcess[str]:
    with ExitStack() as files:
        path, descriptors = files.enter_context(kubectl.kubeconfig())
        command = ["helm", "template", ref.name, given["chart"], f"--namespace={ref.namespace}"]
        command += ["--dry-run=server", "--no-hooks", f"--kubeconfig={path}"]
        for layer in given["values"]:
            # Files without a name, so that not even a kill leaves a secret on disk.
            file = files.enter_context(tempfile.TemporaryFile(buffering=0))
            file.write(layer.encode())
            descriptors += (file.fileno(),)
            command.append(f"--values=/dev/fd/{file.fileno()}")
        return subprocess.run(
            [*command, f"--kube-context={kubectl.context}"],
            env={name: value for name, value in os.environ.items() if "HELM_KUBE" not in name},
            capture_output=True,
            encoding="utf-8",
            pass_fds=descriptors,
            check=False,
        )


def _spellings(value: Any) -> Iterator[str]:
    if isinstance(value, (dict, list)):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _spellings(each)
    elif (
        not isinstance(value, bool) and value is not None and len(str(value)) >= _SHORTEST_SEARCHED
    ):
        text = str(value)
        yield from (text, json.dumps(text, ensure_ascii=False)[1:-1], json.dumps(text)[1:-1])
        yield base64.b64encode(text.encode()).decode()
