"""Wait for several objects at once, with one look at the cluster for all of them."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass

from constructs_lib.deploy.kubectl import Kubectl
from constructs_lib.deploy.objects import Failure, Json, Ref, say
from constructs_lib.deploy.readiness import Unready, judge

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 2


@dataclass
class _Watch:
    """One object's wait. Times are seconds since the start."""

    wait: Json
    ready_since: float | None = None
    troubled_since: float | None = None
    shown: str = ""

    @property
    def refs(self) -> list[Ref]:
        return [Ref.parse(each) for each in (self.wait["ref"], *self.wait.get("related", ()))]

    def is_over(self, unready: Unready | None, now: float) -> bool:
        """Whether the object is ready. Raises when it is time to give up."""
        wait = self.wait
        if unready is None:
            self.troubled_since = None
            self.ready_since = now if self.ready_since is None else self.ready_since
            is_stable = bool(now - self.ready_since >= wait.get("stable_for", 0))
            self._show("ready" if is_stable else "ready, watching that it stays so")
            return is_stable
        self.ready_since = None
        if not unready.is_trouble:
            self.troubled_since = None
        elif self.troubled_since is None:
            self.troubled_since = now
        trouble = -1 if self.troubled_since is None else now - self.troubled_since
        if unready.is_final or trouble >= wait.get("tolerate_failure", float("inf")):
            raise Failure(f"{self.refs[0]}: {unready.reason}")
        is_sentence = unready.is_trouble or "eksa" in wait
        state = unready.reason if is_sentence else f"waiting for {unready.reason}"
        if now >= wait["timeout"]:
            raise Failure(f"{self.refs[0]}: timed out after {wait['timeout']}s: {state}")
        self._show(state)
        return False

    def _show(self, state: str) -> None:
        if state != self.shown:
            self.shown = state
            say(f"{self.refs[0]}: {state}")


def wait_until_ready(kubectl: Kubectl, waits: Sequence[Json]) -> None:
    """Show what is pending, and raise with every object that it has given up on."""
    start, pause = time.monotonic(), _FIRST_PAUSE
    pending = [_Watch(each) for each in waits]
    while pending:
        verdicts, now = _look(kubectl, pending), time.monotonic() - start
        watched, pending, failures = pending, [], []
        for watch, unready in zip(watched, verdicts):
            try:
                pending += [] if watch.is_over(unready, now) else [watch]
            except Failure as failure:
                failures.append(str(failure))
        if failures:
            advice = "The objects are left as they are. Deploy again to go on waiting."
            raise Failure("\n".join([*failures, advice]))
        time.sleep(min((each.wait.get("interval", pause) for each in pending), default=0))
        pause = min(2 * pause, _LONGEST_PAUSE)


def _look(kubectl: Kubectl, watches: list[_Watch]) -> list[Unready | None]:
    try:
        found = iter(kubectl.get([ref for each in watches for ref in each.refs]))
    except Failure as failure:
        return [Unready(str(failure), is_trouble=True)] * len(watches)
    verdicts = []
    for watch in watches:
        live, *related = (next(found) for _ in watch.refs)
        missing = Unready("it is not found", is_trouble=True)
        verdicts.append(judge(watch.wait, live, related) if live else missing)
    return verdicts
