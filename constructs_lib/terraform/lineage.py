"""Where a resource has been in the state. Every `moved` and `removed` block derives from this."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import moved_blocks, removed

Protection = Literal["protected", "unprotected", "released"]


@dataclass(frozen=True)
class Origin:
    """Where a construct was."""

    stack: str
    path: tuple[str, ...]
    """The ids from below the stack down to it."""

    def __str__(self) -> str:
        return "/".join((self.stack, *self.path))


@dataclass(frozen=True, eq=False, kw_only=True)
class Lineage:
    """One resource's addresses in one stack's state. Each tuple has the oldest first."""

    address: str
    protection: Protection | None = None
    is_guarded: bool = False
    """It can be protected, so the guard follows its addresses even while it is not."""
    renamed_from: tuple[str, ...] = ()
    """By `moved_from=`. The state moves from these."""
    succeeds: tuple[str, ...] = ()
    """It takes their place in another way, such as a migration, and inherits their protection."""
    ended: tuple[str, ...] = ()
    """They are forgotten, and their protection ends, such as those of an earlier apiVersion."""
    alternatives: tuple[str, ...] = ()
    """Where the same object would be under another provider. They are forgotten, so that swapping
    the provider deletes nothing."""

    sort: str = ""
    """What its user would call it, such as `node pool`. Empty if only its address is known."""
    name: str = ""
    """Default: its construct's path, as each of its addresses spells that."""
    parts: tuple[str, ...] = ()
    """What an update of it can delete, such as `worker group md-0`. They share its protection."""
    dropped_parts: tuple[str, ...] = ()
    """Those that the code says may go."""

    @property
    def chain(self) -> tuple[str, ...]:
        """The addresses that its protection passes along, ending with its own."""
        return (*self.renamed_from, *self.succeeds, self.address)

    @property
    def forgotten(self) -> tuple[str, ...]:
        """What leaves the state and the guard. A `removed` block cannot name an instance."""
        released = self.chain if self.protection == "released" else ()
        return (*self.ended, *(address for address in released if "[" not in address))

    def blocks(self) -> Iterator[JsonObject]:
        """Its `moved` and `removed` blocks."""
        if self.protection != "released":
            yield from moved_blocks([*self.renamed_from, self.address])
        for keyed in (a for a in self.chain if "[" in a and self.protection == "released"):
            yield from moved_blocks([keyed, self.address])
        yield from map(removed, (*self.forgotten, *self.alternatives))


def departed(addresses: tuple[str, ...], now: Lineage | None = None) -> Lineage:
    """What stays of a resource that is no longer this stack's: addresses to forget.

    Args:
        now: Its lineage in the stack that it has gone to.
    """
    gone = Lineage(address=addresses[-1], protection="released", renamed_from=addresses[:-1])
    return replace(gone, sort=now.sort, name=now.name, parts=now.parts) if now else gone
