"""The one path that every object takes: typed kind, rules, canonical form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from constructs_lib.errors import ConfigError, Finding, raise_errors
from constructs_lib.kinds.registry import typed
from constructs_lib.objects import Identity, Kind, Traits
from constructs_lib.objects.documents import locate
from constructs_lib.objects.kind import Verdict, judge, standing_verdict
from constructs_lib.objects.values import JsonObject, exact_json, oversized_floats


@dataclass(frozen=True)
class Prepared:
    """An object that passed its rules, in the form that the server will store."""

    manifest: JsonObject
    traits: Traits
    warnings: tuple[Finding, ...]
    source: Kind
    """The object as it was declared."""
    document: Mapping[str, Any] | None = None
    """What `read` returned for the object, which knows its file and lines."""

    @property
    def identity(self) -> Identity:
        """The object's identity, with its namespace filled in."""
        return Identity.of(self.manifest)

    def place(self, finding: Finding) -> Finding:
        """A later finding about this object, with the object named and its file and line."""
        return locate(finding.about(str(self.identity)), self.document or {})


def prepare(
    source: Kind | Mapping[str, Any],
    *,
    namespace: str | None = None,
    namespaced: bool | None = None,
) -> Prepared:
    """Check an object and bring it into canonical form. `source` is left as it is.

    Args:
        namespace: For a namespaced object that names none. Left out, `default`.
        namespaced: The scope of a kind that the library does not know.
    """
    parsed, (declared, findings) = _judged(source)
    traits = parsed.kind_traits()
    if traits.namespaced is None and namespaced is not None:
        traits = replace(traits, namespaced=namespaced)
    subject = str(Identity.of(declared))
    try:
        warnings = raise_errors(findings)
        manifest = exact_json(declared)
        for name in ("finalizers", "ownerReferences"):
            if manifest["metadata"].get(name) == []:
                # The server drops it, which the provider reports as an inconsistent result.
                del manifest["metadata"][name]
        warnings += _apply_scope(manifest["metadata"], traits, namespace)
        warnings += raise_errors(traits.canonicalize(manifest))
        raise_errors(oversized_floats(manifest))
    except ConfigError as error:
        raise error.about(subject) from None
    return Prepared(manifest, traits, tuple(w.about(subject) for w in warnings), parsed)


def _judged(source: Kind | Mapping[str, Any]) -> tuple[Kind, Verdict]:
    if not isinstance(source, Kind):
        parsed = typed(source)
    elif not hasattr(source, "traits"):
        parsed = typed(source.to_input())
    elif verdict := standing_verdict(source):
        return source, verdict
    else:
        parsed = source.from_wire(source.to_input())
    return parsed, judge(parsed)


def _apply_scope(metadata: JsonObject, traits: Traits, default: str | None) -> Iterator[Finding]:
    declared = metadata.pop("namespace", None)
    if traits.namespaced:
        metadata["namespace"] = declared or traits.default_namespace or default or "default"
    elif traits.namespaced is None and declared:
        metadata["namespace"] = declared
    elif traits.namespaced is None:
        message = (
            "this kind is unknown, so it is taken to be cluster-scoped. "
            "Set the namespace if it has one, or say namespaced=False."
        )
        yield Finding.warning(("metadata", "namespace"), message, "unknown-scope")
