"""The server's defaults that `kubernetes_manifest` sends back, though their block has gone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from constructs_lib.deploy.description import Declared
from constructs_lib.deploy.ownership import Refusal
from constructs_lib.deploy.state import Instance
from constructs_lib.errors import FieldPath, format_path, way_past
from constructs_lib.objects.tokens import UNKNOWN
from constructs_lib.objects.values import dig, leaves

_ADVICE = (
    "is a default in a block that the code no longer has, and the provider would send it back. "
    f"Declare the block, or migrate to KubectlProvider. {way_past('stale-field')}"
)


def stale_fields(was: Any, now: Any, stored: Any, at: FieldPath = ()) -> Iterator[FieldPath]:
    """The first in each block that is no longer declared, and in each list that newly is."""
    if now == UNKNOWN or at == ("metadata",):
        return
    if (was and now is None and isinstance(was, dict)) or (was is None and isinstance(now, list)):
        undeclared = (
            (*at, *path)
            for path, value in leaves(stored)
            if value not in (None, UNKNOWN) and dig(was, *path) is None and dig(now, *path) is None
        )
        yield from filter(None, [next(undeclared, None)])
    elif was and isinstance(now, (dict, list)) and isinstance(stored, (dict, list)):
        # An element that goes from the end of a list takes its defaults with it.
        for key in range(len(now)) if isinstance(now, list) else stored:
            yield from stale_fields(dig(was, key), dig(now, key), dig(stored, key), (*at, key))


def stale_refusals(declared: Sequence[Declared], state: Sequence[Instance]) -> Iterator[Refusal]:
    """For the objects whose kinds may have defaults that synth cannot spell out."""
    attributes = {each.resource: each.attributes for each in state}
    for each in (each for each in declared if each.may_keep_defaults):
        recorded = next(filter(None, map(attributes.get, each.addresses)), {})
        stored = dig(recorded, "object", "value")
        for path in stale_fields(recorded.get("manifest"), each.body, stored):
            if not any(path[: len(computed)] == computed for computed in each.ignored):
                message = f"{format_path(path)} {_ADVICE}"
                yield Refusal(each.address, each.ref, message, "stale-field")
