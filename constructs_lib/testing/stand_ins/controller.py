"""What the stand-ins for controllers share: a loop, and ways to make it slow or failing."""

import json
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import timedelta
from typing import ClassVar, Self

from constructs_lib.objects.values import JsonObject
from constructs_lib.testing.cluster import Cluster
from constructs_lib.testing.commands import CommandFailed

_PAUSE_SECONDS = 0.3
_ATTEMPTS = 5


class StandInController(ABC):
    """As a context manager, it answers each change in the cluster from a thread of its own."""

    notice: ClassVar[str]
    """What it is, and what it does not check."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._failures: dict[str, str] = {}
        self._delay = timedelta(0)
        self._first_seen: dict[Hashable, float] = {}
        self._has_work = True
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        print(self.notice, file=sys.stderr)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def fail(self, name: str, message: str = "it is made to fail") -> None:
        """Report the objects of this name as failed, until `recover`."""
        self._failures[name], self._has_work = message, True

    def delay(self, time: timedelta) -> None:
        """Report an object as ready only this long after each change to it, until `recover`."""
        self._delay = time

    def recover(self) -> None:
        """End every `fail` and `delay`."""
        self._failures, self._delay, self._has_work = {}, timedelta(0), True

    @abstractmethod
    def run_once(self) -> None:
        """One pass over every object, for a test that does not start the loop."""

    def _revision(self) -> Hashable:
        return self._cluster.server.storage.revision()

    def _is_due(self, *objects: JsonObject) -> bool:
        state = tuple((each["metadata"]["uid"], each["metadata"]["generation"]) for each in objects)
        since = self._first_seen.setdefault(state, time.monotonic())
        is_due = time.monotonic() - since >= self._delay.total_seconds()
        self._has_work |= not is_due
        return is_due

    def _list(self, kinds: str) -> list[JsonObject]:
        return list(json.loads(self._cluster.kubectl("get", kinds, "-A", "-ojson"))["items"])

    def _replace(self, objects: Iterable[JsonObject], *arguments: str) -> None:
        if items := list(objects):
            self._cluster.kubectl(
                *("replace", "--field-manager=manager", "--validate=false", "-f-", *arguments),
                input=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}),
            )

    def _run(self) -> None:
        seen, complaints = None, Counter[str]()
        while not self._stopping.wait(_PAUSE_SECONDS):
            if (now := self._revision()) == seen and not self._has_work:
                continue
            seen, self._has_work = now, False
            try:
                self.run_once()
            except CommandFailed as failure:
                # Mostly a deploy has written in between, and the next pass sees that.
                complaints[failure.output] += 1
                self._has_work = complaints[failure.output] < _ATTEMPTS
                if complaints[failure.output] == _ATTEMPTS:
                    print(f"{type(self).__name__}: {failure}", file=sys.stderr)
            else:
                complaints.clear()


def condition(name: str, is_true: bool, reason: str = "", message: str = "") -> JsonObject:
    """An entry of `status.conditions`. Its time is fixed, so that a second pass writes nothing."""
    said = {key: text for key, text in (("reason", reason), ("message", message)) if text}
    when = "2026-01-01T00:00:00Z"
    return {"type": name, "status": str(is_true), "lastTransitionTime": when, **said}
