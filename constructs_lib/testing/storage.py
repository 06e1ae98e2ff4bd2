"""Stand in for missing controllers by working on etcd itself, where no finalizer can object."""

import base64
import json
from collections.abc import Collection, Iterator
from typing import Any
from urllib.request import ProxyHandler, build_opener

_EVERYTHING = {"key": base64.b64encode(b"/registry/").decode(), "range_end": "AA=="}
_SERVERS_OWN = (b"/registry/leases/kube-system/apiserver-", b"/registry/masterleases/")
_SERVICES = b"/registry/services/specs/"
# The API server itself deletes a CRD's objects and then clears its finalizer.
_CRDS = b"/registry/apiextensions.k8s.io/customresourcedefinitions/"


class Storage:
    """A sandbox's etcd, in which the API server keeps its objects as JSON."""

    def __init__(self, port: int) -> None:
        self._url = f"http://127.0.0.1:{port}/v3/kv"
        self._opener = build_opener(ProxyHandler({}))

    def revision(self) -> int:
        """A number that grows with each write."""
        return int(self._call("range", key="AA==")["header"]["revision"])

    def services_created_after(self, revision: int) -> list[list[str]]:
        """The namespace and name of each Service that was made after `revision`."""
        entries = self._entries(min_create_revision=revision + 1, keys_only=True)
        return [key.decode().split("/")[-2:] for key, _ in entries if key.startswith(_SERVICES)]

    def delete_created_after(self, revision: int) -> None:
        """Delete every object that was made after `revision`."""
        for key, _ in self._entries(min_create_revision=revision + 1, keys_only=True):
            if not key.startswith(_SERVERS_OWN):
                self._delete(key)

    def finish_deletions(self, changed_after: int, held_by: Collection[str]) -> None:
        """Delete what only waits for a finalizer, and the contents of deleted namespaces."""
        for key, value in self._entries(min_mod_revision=changed_after + 1):
            if b'"deletionTimestamp":"' not in value or key.startswith(_CRDS):
                continue
            metadata = _metadata(value)
            held = any(name in held_by for name in metadata.get("finalizers", ()))
            if "deletionTimestamp" in metadata and not held:
                if key.startswith(b"/registry/namespaces/"):
                    self._empty_namespace(metadata["name"])
                self._delete(key)

    def _empty_namespace(self, name: str) -> None:
        for key, value in self._entries():
            if f"/{name}/".encode() in key and _metadata(value).get("namespace") == name:
                self._delete(key)

    def _entries(self, **filters: Any) -> Iterator[tuple[bytes, bytes]]:
        for entry in self._call("range", **_EVERYTHING, **filters).get("kvs", ()):
            yield base64.b64decode(entry["key"]), base64.b64decode(entry.get("value", ""))

    def _delete(self, key: bytes) -> None:
        self._call("deleterange", key=base64.b64encode(key).decode())

    def _call(self, method: str, **body: Any) -> Any:
        with self._opener.open(f"{self._url}/{method}", json.dumps(body).encode(), 60) as response:
            return json.load(response)


def _metadata(value: bytes) -> Any:
    return json.loads(value).get("metadata", {})
