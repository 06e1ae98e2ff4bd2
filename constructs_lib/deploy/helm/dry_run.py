"""Try a release before Helm does, in case that would fail with a secret in its message.

The provider prints what Helm and the server say, as it is. A template can make anything of a secret
first, so a failure is tried again with decoys: what then reads the same owes nothing to a secret.
Such a failure is left to the provider, unless the server cannot decode an object at all. Helm sends
a patch, and the server's answer to that would quote the whole object.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import string
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

from constructs_lib.deploy.client import Client
from constructs_lib.deploy.description import Chart
from constructs_lib.deploy.helm.crds import make_namespace
from constructs_lib.deploy.kubectl import Kubectl
from constructs_lib.deploy.objects import Failure, Ref
from constructs_lib.deploy.redaction import ECHO, HIDDEN, SHORTEST_SEARCHED, redacted
from constructs_lib.objects.yaml_text import as_yaml

_PLACE = re.compile(r"\(?[\w./-]+/templates/[\w./-]+[:\d)]+|(?:metadata|spec|data)\.[\w.\[\]]+:")
_UNDECODABLE = re.compile(
    r"typed patch object[^\n]*(?:\n  [^\n]*)*: expected |failed to convert|cannot be handled as a"
)
# Each character stays of its class, so that a decoy is mostly as valid as its secret.
_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits[1:])
_NEXT = str.maketrans("".join(_CLASSES), "".join(each[1:] + each[0] for each in _CLASSES))


class _Answer(NamedTuple):
    """What Helm or the server has said. Both parts are empty if they took the release."""

    message: str
    echoes: list[str]
    """The parts of it that can repeat a value."""


def dry_run_release(
    client: Client, kubectl: Kubectl, ref: Ref, chart: Chart, *, is_upgrade: bool
) -> None:
    """Raise, with the secrets hidden, if a rendering or a dry run fails and may show one."""
    secrets = sorted(
        set(_texts(list(map(json.loads, chart.sensitive_tokens)))), key=len, reverse=True
    )
    if not secrets:
        return
    if not shutil.which("helm"):
        raise Failure(
            f"{ref}: has sensitive values, and keeping them out of Helm's errors needs helm on "
            "PATH. Install it, and try again."
        )
    real = _attempt(client, kubectl, ref, chart, chart.values, is_upgrade)
    is_undecodable = _UNDECODABLE.search(real.message)
    if not (real.echoes or is_undecodable):
        return
    layers = [
        as_yaml(_with_decoys(decoded, secrets)) if decoded else text
        for text, decoded in zip(chart.values, chart.decoded_values)
    ]
    decoy = _attempt(client, kubectl, ref, chart, layers, is_upgrade)
    if is_undecodable or any(
        e not in decoy.echoes or redacted(e, secrets) != e for e in real.echoes
    ):
        shown = _shared_words(redacted(real.message, secrets), decoy.message)
        raise Failure(f"{ref}: would fail, and was not written: {shown}")


def _attempt(
    client: Client,
    kubectl: Kubectl,
    ref: Ref,
    chart: Chart,
    layers: Sequence[str],
    is_upgrade: bool,
) -> _Answer:
    rendered = _render(kubectl, ref, chart.file, layers, is_upgrade)
    if rendered.returncode:
        message = rendered.stderr.partition("Use --debug flag")[0].strip()
        return _Answer(message, [message])
    if chart.creates_namespace:
        make_namespace(client, ref, as_its_own=False)
    documents = re.split(r"(?m)^(?=---\r?\n# Source: )", rendered.stdout)
    hooks = [each for each in documents if re.search(r"helm\.sh/hook[\"']?\s*:", each)]
    message = ""
    # Helm makes a hook anew, so the one that exists says nothing of what it may be.
    for command, objects in (
        (("apply", "--server-side", "--force-conflicts"), [d for d in documents if d not in hooks]),
        (("create",), hooks),
    ):
        if text := "".join(objects):
            options = ("--dry-run=server", "--validate=false", f"-n={ref.namespace}", "-f-")
            done = kubectl.run(*command, *options, input=text)
            matters = ECHO.search(done.stderr) or _UNDECODABLE.search(done.stderr)
            message += done.stderr if done.returncode and matters else ""
    return _Answer(message.strip(), [each[0] for each in ECHO.finditer(message)])


def _render(
    kubectl: Kubectl, ref: Ref, chart: str, layers: Sequence[str], is_upgrade: bool
) -> subprocess.CompletedProcess[str]:
    with ExitStack() as files:
        path, descriptors = files.enter_context(kubectl.kubeconfig())
        command = ["helm", "template", ref.name, chart, f"--namespace={ref.namespace}"]
        command += ["--dry-run=server", "--skip-tests", f"--kubeconfig={path}"]
        command += ["--is-upgrade"] * is_upgrade
        for layer in layers:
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


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, (dict, list)):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
    elif not isinstance(value, bool) and value is not None and len(str(value)) >= SHORTEST_SEARCHED:
        yield str(value)


def _with_decoys(value: Any, secrets: Sequence[str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_decoys(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_decoys(item, secrets) for item in value]
    if isinstance(value, str):
        return re.sub("|".join(map(re.escape, secrets)), lambda m: m[0].translate(_NEXT), value)
    is_secret = isinstance(value, int) and str(value) in secrets
    return int(str(value).translate(_NEXT)) if is_secret else value


def _shared_words(message: str, other: str) -> str:
    """`message`, with only the words that `other` has too, or that name a template or a field."""
    shared = set(other.split())
    words = (w if w in shared or _PLACE.fullmatch(w) else HIDDEN for w in message.split())
    return re.sub(rf"(?:{re.escape(HIDDEN)} )+(?={re.escape(HIDDEN)})", "", " ".join(words))
