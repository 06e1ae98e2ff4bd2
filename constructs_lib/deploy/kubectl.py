"""Read and write live objects with kubectl, which knows every way to log in."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from constructs_lib.deploy.helm.releases import is_release, live_object, revision_in
from constructs_lib.deploy.objects import Failure, Json, Ref

_ATTEMPTS = 5
_VALUES = re.compile(r"((?:Invalid|Unsupported|Duplicate) value|denied the request|\{).*")


class Served(NamedTuple):
    """How the server offers a kind."""

    api_version: str
    namespaced: bool


class Kubectl:
    """One context of one kubeconfig, which is a file or else a text."""

    def __init__(self, *, path: str = "", text: str = "", context: str = "") -> None:
        if not shutil.which("kubectl"):
            raise Failure("this needs kubectl on PATH. Install it, and try again.")
        self._path, self._text, self.context = path, text, context
        self._groups: dict[str, dict[str, Served]] = {}

    def get(self, refs: Sequence[Ref]) -> list[Json | None]:
        """Each object, or None where it does not exist, in one run of kubectl as a rule."""
        objects = iter(self._objects([ref for ref in refs if not is_release(ref)]))
        return [
            live_object(ref, self._revisions(ref)) if is_release(ref) else next(objects)
            for ref in refs
        ]

    def _revisions(self, release: Ref) -> Iterator[Json]:
        """Newest first, and each only when it is asked for: one can be a megabyte."""
        options = (f"--namespace={release.namespace}", f"--selector=owner=helm,name={release.name}")
        table = self.run("get", "secrets", *options, "--no-headers")
        names = re.findall(
            r"^\S+\.v[0-9]+(?=\s)", self._output(table, "the cluster cannot be read"), re.MULTILINE
        )
        for name in sorted(names, key=lambda each: -int(each.rpartition(".v")[2])):
            found = self._objects([Ref("v1", "Secret", release.namespace, name)])
            yield from map(revision_in, filter(None, found))

    def _objects(self, refs: Sequence[Ref]) -> list[Json | None]:
        result = self._get(refs)
        if result.returncode:
            # The server may have a kind in another version, or not at all.
            self._groups.clear()
            known = [(ref, self.served(ref)) for ref in refs]
            result = self._get([ref._replace(api_version=s.api_version) for ref, s in known if s])
        printed = json.loads(self._output(result, "the cluster cannot be read") or '{"items": []}')
        items = printed["items"] if printed.get("kind", "List") == "List" else [printed]
        found = {Ref.of(each).key: each for each in items}
        cluster_wide = {k: each for k, each in found.items() if "namespace" not in each["metadata"]}
        return [found.get(r.key) or cluster_wide.get(r._replace(namespace="").key) for r in refs]

    def served(self, ref: Ref) -> Served | None:
        """How the server offers an object's kind. None if it does not."""
        if ref.group not in self._groups:
            self._groups[ref.group] = {
                resource["kind"]: Served(version, resource["namespaced"])
                for version in reversed(self._versions(ref.group))
                for resource in self._raw(f"/apis/{version}" if ref.group else "/api/v1")[
                    "resources"
                ]
                if "/" not in resource["name"]
            }
        return self._groups[ref.group].get(ref.kind)

    def lacks_kind(self, ref: Ref) -> bool:
        """Whether `get` has found that the server does not offer an object's kind."""
        return ref.group in self._groups and self.served(ref) is None

    def forget_discovery(self) -> None:
        """Ask again what the server offers."""
        self._groups.clear()

    def apply(self, manifests: Sequence[Json], manager: str, *, forces: bool = False) -> None:
        """Write objects by a server-side apply."""
        arguments = ("apply", "--server-side", f"--field-manager={manager}", "--filename=-")
        result = self.run(*arguments, f"--force-conflicts={forces}", input=listing(manifests))
        self._output(result, "the server refuses")

    def patch(self, ref: Ref, patch: Any, manager: str, patch_type: str = "json") -> Json:
        """Send a patch, and return the object."""
        result = self.run(
            *("patch", f"--field-manager={manager}", f"--type={patch_type}"),
            *("--patch-file=/dev/stdin", "--show-managed-fields", "--output=json", *_named(ref)),
            input=json.dumps(patch),
        )
        patched: Json = json.loads(self._output(result, f"{ref} cannot be changed"))
        return patched

    def edit(self, live: Json, manager: str, operations: Callable[[Json], list[Json]]) -> Json:
        """Patch an object as it was read, and start over if a controller has written since."""
        for attempts_left in reversed(range(_ATTEMPTS)):
            if not (wanted := operations(live)):
                break
            version = live["metadata"]["resourceVersion"]
            test = {"op": "test", "path": "/metadata/resourceVersion", "value": version}
            try:
                return self.patch(Ref.of(live), [test, *wanted], manager)
            except Failure:
                (newer,) = self.get([Ref.of(live)])
                if not (attempts_left and newer) or newer["metadata"]["resourceVersion"] == version:
                    raise
                live = newer
        return live

    def delete(self, ref: Ref) -> None:
        """Delete an object, and wait until it is gone."""
        result = self.run("delete", "--ignore-not-found", "--timeout=20m", *_named(ref))
        self._output(result, f"{ref} cannot be deleted")

    def run(
        self, command: str, *arguments: str, input: str = ""
    ) -> subprocess.CompletedProcess[str]:
        """Run kubectl."""
        with self.kubeconfig() as (path, descriptors):
            options = (f"--kubeconfig={path}", f"--context={self.context}", "--request-timeout=30s")
            return subprocess.run(
                ["kubectl", command, *options, *arguments],
                input=input,
                capture_output=True,
                encoding="utf-8",
                env={**os.environ, "KUBERC": "off"},
                pass_fds=descriptors,
                check=False,
            )

    @contextmanager
    def kubeconfig(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Its path, and the descriptors that a program must inherit to read it."""
        if self._path:
            yield self._path, ()
            return
        # A file without a name, so that not even a kill leaves credentials on disk.
        with tempfile.TemporaryFile() as file:
            file.write(self._text.encode())
            file.seek(0)
            yield f"/dev/fd/{file.fileno()}", (file.fileno(),)

    def _get(self, refs: Sequence[Ref]) -> subprocess.CompletedProcess[str]:
        if not refs:
            return subprocess.CompletedProcess([], 0, "", "")
        named = [
            {
                "apiVersion": ref.api_version,
                "kind": ref.kind,
                "metadata": {"namespace": ref.namespace or "default", "name": ref.name},
            }
            for ref in refs
        ]
        options = ("--filename=-", "--ignore-not-found", "--show-managed-fields", "--output=json")
        return self.run("get", *options, input=listing(named))

    def _versions(self, group: str) -> list[str]:
        if not group:
            return ["v1"]
        groups = (each for each in self._raw("/apis")["groups"] if each["name"] == group)
        return [version["groupVersion"] for each in groups for version in each["versions"]]

    def _raw(self, path: str) -> Json:
        result = self.run("get", f"--raw={path}")
        reply: Json = json.loads(self._output(result, "the cluster cannot be read"))
        return reply

    @staticmethod
    def _output(result: subprocess.CompletedProcess[str], problem: str) -> str:
        if result.returncode:
            lines = [each for each in result.stderr.splitlines() if not each.startswith("Warning")]
            reason = _VALUES.sub(r"\1", lines[-1]) if lines else "kubectl failed"
            raise Failure(f"{problem}: {reason}")
        return result.stdout


def listing(manifests: Sequence[Json]) -> str:
    """Objects as kubectl's input."""
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": manifests})


def _named(ref: Ref) -> tuple[str, ...]:
    resource = f"{ref.kind}.{ref.api_version.rpartition('/')[2]}.{ref.group}"
    return f"--namespace={ref.namespace or 'default'}", "--", resource, ref.name
