"""Let a webhook's errors through as warnings, for a cluster that lacks the webhook.

A typed kind is built outside any construct, so it cannot look a scope's choices up. It lets through
whatever has been lowered anywhere in the app, and synth then judges each object by its own scope.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from constructs_lib.errors import Finding

EVERY_CODE = "*"


def lowered(findings: Iterable[Finding], codes: Collection[str]) -> Iterator[Finding]:
    """`findings`, with the lowerable errors that have one of these codes as warnings."""
    for finding in findings:
        is_lowered = finding.lowerable and (finding.code in codes or EVERY_CODE in codes)
        yield replace(finding, severity="warning") if is_lowered else finding


class _LoweredSoFar:
    def __init__(self) -> None:
        self.codes: set[str] = set()
        self._app: object = None

    def of(self, app: object) -> set[str]:
        """The codes of the app that is being built. Another app starts with none."""
        if app is not self._app:
            self._app, self.codes = app, set()
        return self.codes

    @contextmanager
    def only(self, codes: Iterable[str]) -> Iterator[None]:
        """These codes for the length of a block, where there is no app."""
        before, self.codes = self.codes, set(codes)
        try:
            yield
        finally:
            self.codes = before


LOWERED = _LoweredSoFar()
