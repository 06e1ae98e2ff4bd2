"""Whose an object is.

It is a state's if it has that state's mark. Without any state's mark, it is that of the state which
records its uid.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from constructs_lib.deploy.helm.releases import API_VERSION
from constructs_lib.deploy.objects import MARK_PREFIX, Json, dig
from constructs_lib.deploy.state import Recorded

RESUME = "CONSTRUCTS_LIB_RESUME"
UNNAMED = "unnamed"
"""Stands for the owner in a mark of format version 2, which has none."""
_MARK_KEY = re.compile(rf"{MARK_PREFIX}[0-9a-f]{{16}}")


class Mark(NamedTuple):
    """The annotation that each write through `kubectl_manifest` or `helm_release` leaves."""

    key: str
    owner: str
    address: str


def marks_of(manifest: Json) -> list[Mark]:
    """An object's marks. It has several if states with different field managers share it."""
    marks = []
    resource_type = (
        "helm_release" if manifest.get("apiVersion") == API_VERSION else "kubectl_manifest"
    )
    for key, value in (dig(manifest, "metadata", "annotations") or {}).items():
        if _MARK_KEY.fullmatch(key):
            owner, _, name = str(value).rpartition("/")
            marks.append(Mark(key, owner or UNNAMED, f"{resource_type}.{name}"))
    return marks


class Owner:
    """One Terraform state.

    Args:
        read_state: Called at most once, and only where the marks do not decide.
    """

    def __init__(self, id: str, read_state: Callable[[], Sequence[Recorded] | None]) -> None:
        self.id = id
        self._read_state = read_state

    @cached_property
    def recorded(self) -> Sequence[Recorded] | None:
        """What the state has. None if it cannot be read."""
        return self._read_state()

    @cached_property
    def addresses(self) -> set[str]:
        """The addresses that the state has."""
        return {each.address for each in self.recorded or ()}

    @cached_property
    def _uids(self) -> set[str]:
        return {each.uid for each in self.recorded or ()}

    def owns(self, live: Json, addresses: Collection[str]) -> bool:
        """Whether an object is this state's.

        Args:
            addresses: Those that its resource has and has had. A copy that someone made of one of
                the state's objects has a mark too, but with another address.
        """
        marks = marks_of(live)
        if any(mark.owner == self.id and mark.address in addresses for mark in marks):
            return True
        if self.others(live):
            return False
        # A backup that was restored has new uids.
        is_restored = any(m.address in addresses and m.address in self.addresses for m in marks)
        return live["metadata"]["uid"] in self._uids or is_restored

    def others(self, live: Json) -> list[str]:
        """The other states whose marks an object has."""
        return [mark.owner for mark in marks_of(live) if mark.owner not in (self.id, UNNAMED)]

    def describe(self, live: Json) -> str:
        """Whose an object is, given that it is not this state's."""
        if others := self.others(live):
            return f"the state {others[0]} owns it"
        if any(mark.owner == UNNAMED for mark in marks_of(live)):
            return f"a state that an earlier release left {UNNAMED} owns it"
        entries = dig(live, "metadata", "managedFields") or ()
        writers = dict.fromkeys(each["manager"] for each in entries if each.get("manager"))
        return f"no state owns it (written by {', '.join(writers) or 'nobody on record'})"


def resumed_owner(setting: str, candidates: Collection[str]) -> str | None:
    """The owner whose objects a deploy takes back, by the value of `RESUME`."""
    if setting.lower() in ("1", "true"):
        return next(iter(candidates)) if len(candidates) == 1 else None
    return setting if setting in candidates else None
