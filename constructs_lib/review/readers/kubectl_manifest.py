"""`kubectl_manifest`, whose state has the declared object as text, and not the live one."""

import re
from collections.abc import Sequence
from typing import Any

from constructs_lib.documents.streams import parse_stream
from constructs_lib.errors import ConfigError, FieldPath
from constructs_lib.objects import Identity
from constructs_lib.objects.identity import group_of
from constructs_lib.objects.metadata import LAST_APPLIED
from constructs_lib.objects.values import JsonObject, dig, leaves
from constructs_lib.review.readers.base import (
    Reader,
    Sides,
    Write,
    marked_paths,
    sensitive_texts,
    unmarked,
    without_padding,
)
from constructs_lib.review.readers.marks import ADOPTION_MARK
from constructs_lib.review.readers.unknowns import UNKNOWN, with_unknowns

_IN_LOCAL = re.compile(r"\$\{(?:replace\()?jsonencode\(merge\(local\.([\w-]+),")


class KubectlManifestReader(Reader):
    """Reads `yaml_body`, without the library's own annotations."""

    def identity(self, attributes: JsonObject) -> Identity | None:
        # The attributes keep the first name of an object that is named by a resource.
        if (body := Identity.of(_parsed(attributes.get("yaml_body")))).name:
            return body._replace(namespace=attributes.get("override_namespace") or body.namespace)
        version, *rest = (
            str(attributes.get(name) or "") for name in ("api_version", "kind", "namespace", "name")
        )
        return Identity(group_of(version), *rest) if rest[-1] else None

    def synthesized(self, arguments: JsonObject, stack: JsonObject) -> JsonObject:
        body = arguments.get("yaml_body")
        local = _IN_LOCAL.match(str(body))
        return unmarked(dig(stack, "locals", local[1]) if local else _parsed(body))

    def for_review(self, arguments: JsonObject, stack: JsonObject) -> JsonObject:
        # One long line, with a digest in it, would hide what changed.
        body = _parsed(arguments.get("yaml_body"))
        return {**arguments, "yaml_body": unmarked(body)} if body else arguments

    def adopts(self, sides: Sides) -> bool:
        body = _parsed(sides.after.get("yaml_body")) or (sides.full and sides.full.after)
        mark = dig(body, "metadata", "annotations", LAST_APPLIED)
        is_taken_over = mark == ADOPTION_MARK[LAST_APPLIED] or sides.live is not None
        return super().adopts(sides) or (is_taken_over and not sides.before)

    def old_object(self, sides: Sides) -> JsonObject:
        return without_padding(sides.live) if sides.live else _declared(sides.before)

    def declared_object(self, sides: Sides) -> JsonObject:
        if declared := _full(sides, "after"):
            return declared
        if dig(sides.raw, "after_unknown", "yaml_body") is True and sides.before:
            return {**_declared(sides.before), "spec": UNKNOWN}
        return _declared(sides.after)

    def declaration(self, attributes: JsonObject) -> JsonObject:
        return _declared(attributes)

    def declarations(self, sides: Sides) -> tuple[JsonObject, JsonObject]:
        old, new = super().declarations(sides)
        full_old, full_new = _full(sides, "before"), _full(sides, "after")
        # Only the whole objects have the fields that are left to others, so compare like with like.
        if full_new and (full_old or not old):
            return full_old, full_new
        return old, new or full_new

    def hidden_paths(self, sides: Sides) -> list[FieldPath]:
        after = with_unknowns(sides.after, sides.raw.get("after_unknown"))
        paths = []
        for side, attributes in (("before", sides.before), ("after", after)):
            marks = sides.full.raw.get(f"{side}_sensitive") if sides.full else True
            is_exact = marks is not True and _full(sides, side)
            # `sensitive_fields` can name no less than a whole list.
            paths += marked_paths(marks) if is_exact else self.sensitive_paths(attributes, ())
        return paths

    def is_as_recorded(self, sides: Sides) -> bool:
        return sides.before.get("yaml_incluster") == sides.before.get("live_manifest_incluster")

    def write(self, sides: Sides) -> Write | None:
        body = _parsed(sides.after.get("yaml_body"))
        if body and "create" in sides.raw["actions"] and (full := _full(sides, "after")):
            body = {**full, "metadata": {**full["metadata"], **body["metadata"]}}
        if body and (namespace := sides.after.get("override_namespace")):
            body = {**body, "metadata": {**body["metadata"], "namespace": namespace}}
        manager, forces = sides.after.get("field_manager"), sides.after.get("force_conflicts")
        return Write(body, manager or "kubectl", bool(forces)) if body else None

    def sensitive_paths(
        self, attributes: JsonObject, marked: Sequence[FieldPath]
    ) -> list[FieldPath]:
        named = attributes.get("sensitive_fields") or []
        if not isinstance(named, list) or UNKNOWN in named:
            return [()]
        paths: list[FieldPath] = [tuple(str(path).split(".")) for path in named]
        return paths

    def new_object(self, sides: Sides) -> JsonObject:
        if not (declared := self.declared_object(sides)):
            return {}
        applied: JsonObject = _applied(self.old_object(sides), _declared(sides.before), declared)
        return applied

    def secrets(self, sides: Sides) -> set[str]:
        paths = self.hidden_paths(sides)
        return {
            text
            for declared in self.declarations(sides)
            for path in paths
            for text in sensitive_texts(dig(declared, *path), True)
            if text != UNKNOWN
        }


def _full(sides: Sides, side: str) -> JsonObject:
    """The object in `BODIES`. Empty if it is not there, or is not the one that the state has."""
    raw = sides.full.raw if sides.full else {}
    full = unmarked(with_unknowns(raw.get(side), raw.get(f"{side}_unknown")))
    recorded = leaves(_declared(sides.before)) if full and side == "before" else ()
    return full if all(dig(full, *path) == value for path, value in recorded) else {}


def _declared(attributes: JsonObject) -> JsonObject:
    return unmarked(_parsed(attributes.get("yaml_body")))


def _parsed(body: Any) -> JsonObject:
    if not isinstance(body, str) or body.startswith("${"):
        return {}
    try:
        documents = list(parse_stream(body, "yaml_body"))
    except ConfigError:
        return {}
    return dict(documents[0]) if documents and isinstance(documents[0], dict) else {}


def _applied(live: Any, was_declared: Any, declared: Any) -> Any:
    """What a server-side apply leaves: others' fields, and ours as they are now declared."""
    if not isinstance(live, dict) or not isinstance(declared, dict):
        return declared
    kept = {key: value for key, value in live.items() if dig(was_declared, key) is None}
    return kept | {k: _applied(live.get(k), dig(was_declared, k), v) for k, v in declared.items()}
