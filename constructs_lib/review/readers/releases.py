"""A Helm release's objects: as synth rendered them, and as Helm has recorded them."""

import base64
import gzip
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from constructs_lib.charts.placeholders import GENERATED, pattern_of, replaced
from constructs_lib.documents.streams import parse_stream
from constructs_lib.errors import ConfigError, FieldPath
from constructs_lib.kinds.document_set import DocumentSet
from constructs_lib.objects import Document, Identity
from constructs_lib.objects.values import JsonObject, copied, dig, leaves
from constructs_lib.review.readers.base import Reader, Sides, Write
from constructs_lib.review.readers.unknowns import UNKNOWN, with_unknowns

OBJECT_TYPE = "object_of_helm_release"
"""The command treats each of a release's objects as a resource of this type."""
MANAGER = "terraform-provider-helm*"


@dataclass(frozen=True)
class ReleaseObjects:
    """Those of one revision."""

    bodies: dict[Identity, JsonObject]
    sensitive: dict[Identity, list[FieldPath]] = field(default_factory=dict)
    crds: frozenset[Identity] = frozenset()
    """Those from `crds/`."""
    is_whole: bool = True

    @classmethod
    def planned(cls, change: JsonObject, side: str) -> "ReleaseObjects | None":
        """One side of the change of the resource that describes them, if it has that side."""
        described = with_unknowns(change.get(side), change.get(f"{side}_unknown"))
        if not (packed := dig(described, "triggers_replace", "rendered")):
            return None
        content = json.loads(gzip.decompress(base64.b64decode(packed)))
        tokens = dig(described, "triggers_replace", "tokens") or {}
        marks = dig(change, f"{side}_sensitive", "triggers_replace", "tokens")
        secret = pattern_of({n: None for n in tokens if marks is True or dig(marks, n)})
        bodies, sensitive = {}, {}
        for each in (*content["crds"], *content["objects"]):
            body = _with_tokens(each, tokens)
            if GENERATED not in (identity := Identity.of(body)).name:
                bodies[identity] = body
                sensitive[identity] = [p for p, v in leaves(each) if secret.search(str(v))]
        crds = frozenset(map(Identity.of, content["crds"]))
        return cls(bodies, sensitive, crds, content["is_whole"])

    @classmethod
    def recorded(cls, revision: JsonObject) -> "ReleaseObjects":
        """Those in one of Helm's records, without the hooks."""
        entries = parse_stream(revision.get("manifest") or "", "manifest", repeated=[])
        documents = [each for each in entries if isinstance(each, Document)]
        document_set, bodies = DocumentSet(documents, revision["namespace"]), {}
        for each in documents:
            identity, body = document_set.identity(each), copied(each, keep_nulls=False)
            body["metadata"] |= {"namespace": identity.namespace} if identity.namespace else {}
            bodies[identity] = _as_stored(body)
        return cls(bodies)


class ReleaseObjectReader(Reader):
    """Reads the attributes `object`, `sensitive` and `is_sent`, which the command makes up."""

    def identity(self, attributes: JsonObject) -> Identity | None:
        return Identity.of(attributes["object"]) if attributes else None

    def synthesized(self, arguments: JsonObject, stack: JsonObject) -> JsonObject:
        return {}

    def declaration(self, attributes: JsonObject) -> JsonObject:
        return attributes.get("object") or {}

    def old_object(self, sides: Sides) -> JsonObject:
        return self.declaration(sides.before)

    def declared_object(self, sides: Sides) -> JsonObject:
        return self.declaration(sides.after)

    def new_object(self, sides: Sides) -> JsonObject:
        return self.declaration(sides.after)

    def sensitive_paths(
        self, attributes: JsonObject, marked: Sequence[FieldPath]
    ) -> list[FieldPath]:
        return list(attributes.get("sensitive") or ())

    def secrets(self, sides: Sides) -> set[str]:
        values = (dig(d, *p) for d in self.declarations(sides) for p in self.hidden_paths(sides))
        return {each for each in values if isinstance(each, str) and each not in ("", UNKNOWN)}

    def manager(self, sides: Sides) -> str:
        return MANAGER

    def write(self, sides: Sides) -> Write | None:
        """Helm sends a patch. A forced apply of the same fields meets the same checks."""
        is_sent = sides.after.get("is_sent")
        return Write(sides.after["object"], "helm", forces=True) if is_sent else None


def generated_paths(body: JsonObject) -> Iterator[FieldPath]:
    """The fields whose values only Helm will know."""
    return (path for path, value in leaves(body) if str(value).startswith(GENERATED))


def _with_tokens(rendered: JsonObject, tokens: Mapping[str, Any]) -> JsonObject:
    body = replaced(rendered, tokens)
    for path, value in list(leaves(body)):
        if isinstance(value, str) and UNKNOWN in value:
            dig(body, *path[:-1])[path[-1]] = UNKNOWN
    return _as_stored(body)


def _as_stored(body: JsonObject) -> JsonObject:
    """In the server's spelling, so that it can be compared with the live object."""
    if Identity.of(body)[:2] == ("", "Secret") and isinstance(body.get("stringData"), dict):
        texts = body.pop("stringData").items()
        body["data"] = (body.get("data") or {}) | {key: _encoded(str(text)) for key, text in texts}
    with suppress(ConfigError):
        canonical = DocumentSet(()).prepare(body)
        if all(each.code != "job-ttl" for each in canonical.warnings):
            return canonical.manifest
    return body


def _encoded(text: str) -> str:
    is_opaque = text == UNKNOWN or text.startswith(GENERATED)
    return text if is_opaque else base64.b64encode(text.encode()).decode()
