"""Name some objects."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, TypeAlias

from constructs_lib.errors import ConfigError, Finding, did_you_mean
from constructs_lib.objects import Identity

Selector: TypeAlias = str | Callable[[Any], object]
"""`Kind`, `Kind/name` or `Kind/namespace/name`, or a function that is true for an object's dict.

Each part may have `*` in it, and a kind may have its group: `Gateway.networking.istio.io`.
"""

Candidates: TypeAlias = Sequence[tuple[Identity, Mapping[str, Any]]]


def as_selectors(selectors: Selector | Iterable[Selector]) -> list[Selector]:
    """One selector or several, as a list."""
    return (
        list(selectors)
        if isinstance(selectors, Iterable) and not isinstance(selectors, str)
        else [selectors]
    )


def spell(identity: Identity) -> str:
    """The selector that names an object."""
    return "/".join(filter(None, identity[1:]))


def matching(selector: Selector, candidates: Candidates, option: str) -> list[int]:
    """The indexes of the objects that `selector` names. A text that names none is a mistake."""
    if callable(selector):
        return [index for index, (_, document) in enumerate(candidates) if selector(document)]
    parts = _parts(selector, option)
    found = [index for index, (identity, _) in enumerate(candidates) if _matches(parts, identity)]
    if not found:
        near = {_in_form_of(parts, identity): None for identity, _ in candidates}
        message = f'"{selector}" matches no object in the bundle.{did_you_mean(selector, near)}'
        raise ConfigError(Finding((option,), message))
    return found


def names(selector: Selector, identity: Identity, document: Mapping[str, Any]) -> bool:
    """Whether a selector names one object."""
    if callable(selector):
        return bool(selector(document))
    return _matches(_parts(selector, "selector"), identity)


def _parts(selector: object, option: str) -> list[str]:
    parts = selector.split("/") if isinstance(selector, str) else []
    if not 1 <= len(parts) <= 3 or not all(parts):
        message = f"{selector!r} is not Kind, Kind/name, Kind/namespace/name or a function."
        raise ConfigError(Finding((option,), message))
    return parts


def _matches(parts: list[str], identity: Identity) -> bool:
    kind, dot, group = parts[0].lower().partition(".")
    return (
        fnmatchcase(identity.kind.lower(), kind)
        and (not dot or fnmatchcase(identity.group, group))
        and (len(parts) < 2 or fnmatchcase(identity.name, parts[-1]))
        and (len(parts) < 3 or fnmatchcase(identity.namespace, parts[1]))
    )


def _in_form_of(parts: list[str], identity: Identity) -> str:
    return (identity.kind, f"{identity.kind}/{identity.name}", spell(identity))[len(parts) - 1]
