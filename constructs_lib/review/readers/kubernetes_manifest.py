"""`kubernetes_manifest`, whose state has both the declared and the live object."""

from collections.abc import Iterator, Sequence
from typing import Any

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.review.readers.base import (
    Reader,
    Sides,
    Write,
    filled,
    unmarked,
    without_padding,
)
from constructs_lib.review.readers.pitfalls import Versions, pitfalls
from constructs_lib.review.readers.unknowns import UNKNOWN


class KubernetesManifestReader(Reader):
    """Reads `manifest` and `object`."""

    def identity(self, attributes: JsonObject) -> Identity:
        return Identity.of(attributes.get("manifest") or attributes.get("object") or {})

    def synthesized(self, arguments: JsonObject, stack: JsonObject) -> JsonObject:
        return unmarked(arguments.get("manifest"))

    def is_well_formed(self, attributes: JsonObject) -> bool:
        return all(isinstance(attributes.get(name), dict | None) for name in ("manifest", "object"))

    def old_object(self, sides: Sides) -> JsonObject:
        return _as_object(without_padding(sides.before.get("object")))

    def declared_object(self, sides: Sides) -> JsonObject:
        return _as_object(_planned(sides, "manifest"))

    def new_object(self, sides: Sides) -> JsonObject:
        known = (self.declared_object(sides), self.old_object(sides), sides.before.get("manifest"))
        return _as_object(_expected(_planned(sides, "object"), *known))

    def declaration(self, attributes: JsonObject) -> JsonObject:
        return _as_object(attributes.get("manifest"))

    def sensitive_paths(
        self, attributes: JsonObject, marked: Sequence[FieldPath]
    ) -> list[FieldPath]:
        return [path[1:] for path in marked if path[:1] in ((), ("manifest",))]

    def write(self, sides: Sides) -> Write | None:
        settings = dig(sides.after, "field_manager", 0) or {}
        declared, forces = self.declarations(sides)[1], bool(settings.get("force_conflicts"))
        return Write(declared, settings.get("name") or "Terraform", forces) if declared else None

    def pitfalls(self, sides: Sides, *, autoscaled: bool) -> Iterator[Finding]:
        versions = Versions(
            was_declared=self.declaration(sides.before),
            declared=self.declared_object(sides),
            live=self.old_object(sides),
            planned=_as_object(_planned(sides, "object")),
        )
        return pitfalls(sides, versions, autoscaled=autoscaled)


def _as_object(value: Any) -> JsonObject:
    return value if isinstance(value, dict) else {}


def _planned(sides: Sides, attribute: str) -> Any:
    return without_padding(sides.after.get(attribute), dig(sides.raw, "after_unknown", attribute))


def _expected(planned: Any, declared: Any, live: Any, was_declared: Any) -> Any:
    """Fill in what the provider leaves unknown: computed fields, and fields that are removed."""
    if declared == UNKNOWN:
        return UNKNOWN
    if planned == UNKNOWN:
        if declared is None:
            return live if was_declared is None else None
        if isinstance(declared, dict) and isinstance(live, dict):
            # Keys that others wrote stay.
            return {k: v for k, v in live.items() if dig(was_declared, k) is None} | declared
        return declared
    others = (declared, live, was_declared)
    if isinstance(planned, list):
        return [_expected(item, *(dig(o, i) for o in others)) for i, item in enumerate(planned)]
    if not isinstance(planned, dict):
        return planned
    return filled({k: _expected(v, *(dig(o, k) for o in others)) for k, v in planned.items()})
