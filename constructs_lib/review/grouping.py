"""Show once what several stacks have in common."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

_Item = TypeVar("_Item", bound=Hashable)


def grouped(by_name: Mapping[str, Sequence[_Item]]) -> list[tuple[tuple[str, ...], list[_Item]]]:
    """The items by the stacks that have them. What most have comes first, and the odd ones last."""
    names: dict[_Item, dict[str, None]] = {}
    for name, items in by_name.items():
        for item in items:
            names.setdefault(item, {})[name] = None
    groups: dict[tuple[str, ...], list[_Item]] = {}
    for item, having in names.items():
        groups.setdefault(tuple(having), []).append(item)
    return sorted(groups.items(), key=lambda group: -len(group[0]))


def heading(names: Sequence[str], count: int) -> str:
    """For what these stacks have, of `count` in all."""
    share = f"all {count}" if len(names) == count else f"{len(names)} of {count}"
    return f"# {share}: {', '.join(names)}" if len(names) > 1 else f"# {names[0]}"
