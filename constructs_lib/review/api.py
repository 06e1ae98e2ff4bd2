"""Many requests to the API server at once, with its replies as data.

They go through `kubectl proxy`, so that every way to log in works as it does for kubectl.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

import httpx
import typer

from constructs_lib.deploy.objects import Failure, Ref
from constructs_lib.objects.values import JsonObject

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_AT_ONCE = 32
_SECONDS = 60


class Reply(NamedTuple):
    """An object, or a `Status` that says why not."""

    code: int
    body: JsonObject

    @property
    def is_ok(self) -> bool:
        """Whether the server did as it was asked."""
        return self.code < 300


class Api:
    """One server."""

    def __init__(self, client: httpx.Client) -> None:
        self._client = client
        self._resources: dict[str, dict[str, JsonObject]] = {}

    def request(self, method: str, path: str, **options: Any) -> Reply:
        """Send one request. Raises unless the server itself answers, and knows the user."""
        try:
            response = self._client.request(method, path, **options)
        except httpx.HTTPError as error:
            raise Failure(f"the cluster cannot be read: {type(error).__name__}") from None
        if "json" not in response.headers.get("content-type", ""):
            if response.status_code == 404:
                return Reply(404, {})
            reason = response.text.strip()[:300] or "it does not answer"
            raise Failure(f"the cluster cannot be read: {reason}")
        if response.status_code == 401:
            raise Failure("the cluster cannot be read: it does not accept the credentials")
        return Reply(response.status_code, response.json())

    def discover(self, refs: Sequence[Ref]) -> None:
        """Learn the paths of these objects' kinds."""
        versions = sorted({ref.api_version for ref in refs} - self._resources.keys())
        for version, reply in zip(versions, self.each(self._version, versions), strict=True):
            if not reply.is_ok and reply.code != 404:
                raise Failure(f"the cluster cannot be read: {reply.body.get('message')}")
            resources = (r for r in reply.body.get("resources", ()) if "/" not in r["name"])
            self._resources[version] = {each["kind"]: each for each in resources}

    def path(self, ref: Ref) -> str | None:
        """An object's path, after `discover`. None if its kind is not served in that version."""
        if (resource := self._resources[ref.api_version].get(ref.kind)) is None:
            return None
        scope = ("namespaces", ref.namespace or "default") if resource["namespaced"] else ()
        steps = (quote(each, safe="") for each in (*scope, resource["name"], ref.name))
        return "/".join((_prefix(ref.api_version), *steps))

    def read(self, refs: Sequence[Ref]) -> list[Reply]:
        """Each object."""

        def read(ref: Ref) -> Reply:
            path = self.path(ref)
            return self.request("GET", path) if path else Reply(404, {})

        self.discover(refs)
        return self.each(read, refs, "Reading")

    def each(
        self, work: Callable[[_Item], _Result], items: Sequence[_Item], label: str = ""
    ) -> list[_Result]:
        """`work` for many items at once. With a label, a terminal shows its progress."""
        threads = ThreadPoolExecutor(_AT_ONCE)
        is_hidden = not (label and items and sys.stderr.isatty())
        try:
            done = threads.map(work, items)
            with typer.progressbar(
                done, len(items), label, hidden=is_hidden, file=sys.stderr
            ) as bar:
                return list(bar)
        finally:
            threads.shutdown(cancel_futures=True)

    def _version(self, version: str) -> Reply:
        return self.request("GET", _prefix(version))


@contextmanager
def connected(kubeconfig: Path, context: str) -> Iterator[Api]:
    """The server of a context. The socket is in a folder that only this user can enter."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
        socket = Path(folder, "api")
        command = ["kubectl", "proxy", f"--kubeconfig={kubeconfig}", f"--context={context}"]
        with subprocess.Popen(
            [*command, f"--unix-socket={socket}"],
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env={**os.environ, "KUBERC": "off"},
        ) as proxy:
            try:
                while not socket.exists():
                    if proxy.poll() is not None:
                        errors.seek(0)
                        raise Failure(f"the cluster cannot be read: {errors.read().strip()}")
                    time.sleep(0.01)
                transport = httpx.HTTPTransport(
                    uds=str(socket),
                    verify=False,
                    retries=2,
                    limits=httpx.Limits(max_keepalive_connections=_AT_ONCE),
                )
                with httpx.Client(
                    transport=transport,
                    base_url="http://localhost",
                    timeout=_SECONDS,
                    trust_env=False,
                ) as client:
                    yield Api(client)
            finally:
                proxy.terminate()


def _prefix(api_version: str) -> str:
    return f"/{'apis' if '/' in api_version else 'api'}/{api_version}"
