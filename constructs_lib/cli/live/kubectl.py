"""Read and patch live objects with kubectl, which knows every way to log in."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from constructs_lib.errors import ConfigError
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject
from constructs_lib.readers import UNKNOWN

_UNKNOWN_KIND = re.compile("resource mapping not found|ensure CRDs are installed")
_ONE_A_LINE = '--output=jsonpath={@}{"\\n"}'


class Kubectl:
    """One context of one kubeconfig.

    Args:
        context: Default: `preferred`, which the provider names, or else the current one.
    """

    def __init__(self, kubeconfig: Path, context: str | None, preferred: str | None) -> None:
        if not kubeconfig.is_file():
            raise ConfigError("is not a file. Pass a kubeconfig.").within(str(kubeconfig))
        if not shutil.which("kubectl"):
            raise ConfigError("drift needs kubectl on PATH. Install it.")
        self._options = [f"--kubeconfig={kubeconfig}"]
        self.context = context or self._own_context(preferred, kubeconfig)
        self._options += [f"--context={self.context}", "--request-timeout=30s"]

    def server(self) -> str:
        """The URL of the cluster."""
        found = self._run("config", "view", "--minify", "-ojsonpath={.clusters[0].cluster.server}")
        return re.sub(r"(?<=://)[^/]*@", "", found.stdout)

    def _own_context(self, preferred: str | None, kubeconfig: Path) -> str:
        if preferred is None:
            return self._run("config", "current-context").stdout.strip()
        known = self._run("config", "get-contexts", "--output=name").stdout.splitlines()
        if preferred in known or len(known) == 1:
            return preferred if preferred in known else known[0]
        problem = f'has no context "{preferred}", which the stack\'s provider names'
        if preferred == UNKNOWN:
            problem = "has several contexts, and the provider's is a token"
        choices = ", ".join(known) or "none"
        raise ConfigError(f"{problem}. Pick one with --context: {choices}.").within(str(kubeconfig))

    def get(self, manifests: Sequence[JsonObject]) -> dict[Identity, JsonObject]:
        """Those of the objects that exist."""
        if not manifests:
            return {}
        result = self._run(
            *("get", "--filename=-", "--ignore-not-found", "--show-managed-fields", "-ojson"),
            input=_listing([_named(each) for each in manifests]),
        )
        errors = [line for line in result.stderr.splitlines() if not line.startswith("Warning")]
        if result.returncode and (errors := [e for e in errors if not _UNKNOWN_KIND.search(e)]):
            raise ConfigError(f"the cluster cannot be read: {errors[-1]}")
        printed = json.loads(result.stdout or '{"items": []}')
        items = printed["items"] if printed.get("kind", "List") == "List" else [printed]
        return {Identity.of(each): each for each in items}

    def as_stored(self, manifests: Sequence[JsonObject]) -> dict[Identity, JsonObject]:
        """What the server would make of these objects, by a dry run. It lacks those refused."""
        if not manifests:
            return {}
        arguments = ("replace", "--filename=-", "--dry-run=server", "--validate=false", _ONE_A_LINE)
        lines = self._run(*arguments, input=_listing(manifests)).stdout.split("\n")
        return {Identity.of(each): each for each in map(json.loads, filter(None, lines))}

    def patch(self, manifest: JsonObject, operations: Any, manager: str) -> JsonObject:
        """Send a JSON patch, and return the object. An error repeats none of its values."""
        group, kind, namespace, name = Identity.of(manifest)
        version = manifest["apiVersion"].rpartition("/")[2]
        result = self._run(
            *("patch", f"--namespace={namespace}", f"--field-manager={manager}", "--type=json"),
            *("--patch-file=/dev/stdin", "--show-managed-fields", "-ojson"),
            *("--", f"{kind}.{version}.{group}", name),
            input=json.dumps(operations),
        )
        if result.returncode:
            raise ConfigError(_without_values(result.stderr))
        patched: JsonObject = json.loads(result.stdout)
        return patched

    def _run(
        self, command: str, *arguments: str, input: str = ""
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["kubectl", command, *self._options, *arguments],
            input=input,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "KUBERC": "off"},
            check=False,
        )


def _named(manifest: JsonObject) -> JsonObject:
    _, kind, namespace, name = Identity.of(manifest)
    metadata = {"namespace": namespace or "default", "name": name}
    return {"apiVersion": manifest["apiVersion"], "kind": kind, "metadata": metadata}


def _listing(manifests: Sequence[JsonObject]) -> str:
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": manifests})


def _without_values(error: str) -> str:
    line = next((each for each in error.splitlines() if not each.startswith("Warning")), "")
    return re.sub(r"((?:Invalid|Unsupported|Duplicate) value|denied the request|\{).*", r"\1", line)
