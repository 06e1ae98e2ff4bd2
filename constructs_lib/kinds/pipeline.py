"""The one path that every object takes, from any source: typed kind, rules, canonical form."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from constructs_lib.errors import ConfigError, FieldPath, Finding, raise_errors
from constructs_lib.kinds.builtin.custom import keeps_null
from constructs_lib.kinds.builtin.exports import as_declared, is_export, owner_warnings
from constructs_lib.kinds.builtin.nulls import bare_secret_keys, with_empty_strings
from constructs_lib.kinds.builtin.traits import BuiltinTraits
from constructs_lib.kinds.registry import known_traits, typed
from constructs_lib.objects import Document, Identity, Kind, Traits
from constructs_lib.objects.documents import locate, locate_error
from constructs_lib.objects.kind import Checked, run_rules, still_checked
from constructs_lib.objects.lowering import raise_unless_lowerable
from constructs_lib.objects.metadata import without_server_fields
from constructs_lib.objects.rules import LACKING
from constructs_lib.objects.values import NULL, JsonObject, copied, dig, exact_json, put

_LARGEST_REQUEST = 3 * 2**20


@dataclass(frozen=True)
class CanonicalObject:
    """An object that passed its rules, in the form that the server will store."""

    manifest: JsonObject
    traits: Traits
    warnings: tuple[Finding, ...]
    source: Kind
    """The object as it was declared."""
    document: Mapping[str, Any] | None = None
    """What `read` returned for the object, which knows its file and lines."""
    nulls: tuple[FieldPath, ...] = ()
    """The fields that are null on purpose. `manifest` lacks them."""
    schema: Any = None
    """The schema of a kind that has no type here, if its CRD is at hand."""
    namespace_is_assumed: bool = False
    """Nothing says that the kind has the namespace that the object was given."""
    default_namespace: str | None = None
    """The one that it would have got, had its kind been known to have one."""
    is_patched: bool = False
    """The patches of its scope have had their turn."""

    @cached_property
    def identity(self) -> Identity:
        """The object's identity, with its namespace filled in."""
        return Identity.of(self.manifest)

    @property
    def declared_name(self) -> str:
        """The object as its author would call it: with a namespace only if one is declared."""
        return str(self.identity._replace(namespace=self.source.metadata.namespace or ""))

    def place(self, finding: Finding) -> Finding:
        """A later finding about this object, with the object named and its file and line."""
        return locate(finding.about(str(self.identity)), self.document or {})

    def with_nulls(self) -> JsonObject:
        """`manifest` as the server's judges get it."""
        return self.with_blanks() if self.nulls else self.manifest

    def with_blanks(self) -> JsonObject:
        """`manifest` with its nulls, and with the declared zeros that the server does not store."""
        blanks: dict[FieldPath, Any] = dict.fromkeys(self.nulls)
        if type(self.traits).unstored_zeros is not Traits.unstored_zeros:
            declared = self.source.to_manifest()
            blanks |= {path: dig(declared, *path) for path in self.traits.unstored_zeros(declared)}
        manifest: JsonObject = copied(self.manifest) if blanks else self.manifest
        for path, blank in blanks.items():
            if dig(manifest, *path) is None:
                put(manifest, path, blank)
        return manifest


def prepare(
    source: Kind | Mapping[str, Any],
    *,
    namespace: str | None = None,
    namespaced: bool | None = None,
    schema: Any = None,
    adopted: bool = False,
) -> CanonicalObject:
    """Check an object and bring it into canonical form. `source` is left as it is.

    Every error and warning about a `Document` has its file and line.

    Args:
        namespace: For a namespaced object that names none. Default: `default`.
        namespaced: The scope of a kind that the library does not know.
        schema: The OpenAPI schema of such a kind, from its CRD.
        adopted: The object exists, and may have from others what it lacks here.
    """
    declared, warnings = source, list[Finding]()
    document = source if isinstance(source, Document) else None
    try:
        if isinstance(source, Mapping):
            declared, warnings = _as_meant(source)
            if namespaced is None and is_export(source):
                # The server gives every namespaced object a namespace.
                namespaced = bool(Identity.of(source).namespace)
        canonical = _canonical(declared, namespace, namespaced, schema, document, adopted)
    except ConfigError as error:
        raise locate_error(error, source) from None
    found = [*canonical.warnings, *warnings]
    return replace(canonical, warnings=tuple(map(canonical.place, found))) if found else canonical


def _as_meant(document: Mapping[str, Any]) -> tuple[Mapping[str, Any], list[Finding]]:
    """What a dict declares, whoever wrote it: a person, or `kubectl get`."""
    identity = Identity.of(document)
    if identity.group == "kustomize.config.k8s.io":
        message = "is for kustomize, not for a cluster. Pass its folder to Kustomization."
        raise ConfigError(message).about(identity.kind)
    declared, warnings = document, list[Finding]()
    traits = known_traits(document)
    # Only in YAML. In Python, None means that a key is left out.
    if isinstance(document, Document) and isinstance(traits, BuiltinTraits) and traits.shape:
        declared = with_empty_strings(document, traits.shape)
        warnings += bare_secret_keys(document) if identity[:2] == ("", "Secret") else ()
    if is_export(document):
        declared = as_declared(declared, traits)
        warnings += owner_warnings(document)
    return declared, warnings


def _canonical(
    source: Kind | Mapping[str, Any],
    namespace: str | None,
    namespaced: bool | None,
    schema: Any,
    document: Document | None,
    adopted: bool,
) -> CanonicalObject:
    if isinstance(source, Mapping):
        _check_size(without_server_fields(source))
    parsed, (declared, findings) = _checked(source)
    if not isinstance(source, Mapping):
        _check_size(declared)
    if adopted:
        findings = [
            replace(each, severity="warning", lowerable=False) if each.code == LACKING else each
            for each in findings
        ]
    traits = parsed.kind_traits()
    if traits.namespaced is None and namespaced is not None:
        traits = replace(traits, namespaced=namespaced)
    subject = str(Identity.of(declared))
    try:
        warnings = raise_unless_lowerable(findings)
        manifest, left_out = exact_json(declared, keeps_decomposed=True)
        for name in ("finalizers", "ownerReferences"):
            if manifest["metadata"].get(name) == []:
                # The server does not store it.
                del manifest["metadata"][name]
        warnings += _apply_scope(manifest["metadata"], traits, namespace)
        warnings += raise_errors(traits.canonicalize(manifest))
    except ConfigError as error:
        raise error.about(subject) from None
    # A typed kind has dropped its own nulls by now, so those that are left are in free-form data.
    are_data = document is not None and not isinstance(traits, BuiltinTraits)
    nulls = tuple(
        path
        for path in left_out
        if dig(declared, *path) is NULL or (are_data and keeps_null(schema, path))
    )
    found = tuple(each.about(subject) for each in warnings)
    return CanonicalObject(
        manifest, traits, found, parsed, document, nulls, schema, default_namespace=namespace
    )


def _check_size(manifest: Mapping[str, Any]) -> None:
    text = json.dumps(
        manifest, separators=(",", ":"), ensure_ascii=False, default=lambda _: "", skipkeys=True
    )
    if (size := len(text.encode(errors="replace"))) > _LARGEST_REQUEST:
        message = f"is {size:,} bytes as JSON, and the API server takes 3 MiB at most. Split it."
        raise ConfigError(message).about(str(Identity.of(manifest)))


def _checked(source: Kind | Mapping[str, Any]) -> tuple[Kind, Checked]:
    if not isinstance(source, Kind):
        parsed = typed(source)
    elif not hasattr(source, "traits") or isinstance(source.traits, BuiltinTraits):
        parsed = typed(source.to_input())
    elif checked := still_checked(source):
        return source, checked
    else:
        parsed = source.from_wire(source.to_input())
    return parsed, run_rules(parsed)


def _apply_scope(metadata: JsonObject, traits: Traits, default: str | None) -> Iterator[Finding]:
    declared = metadata.pop("namespace", None)
    if traits.namespaced:
        metadata["namespace"] = declared or traits.default_namespace or default or "default"
    elif traits.namespaced is None and declared:
        metadata["namespace"] = declared
    elif traits.namespaced is None:
        message = (
            "this kind is unknown, so it is taken to be cluster-scoped. "
            "Set the namespace if it has one, or say namespaced=False. "
            "Under KubectlProvider, a Bundle's namespace= reaches such kinds too."
        )
        yield Finding.warning(("metadata", "namespace"), message, "unknown-scope")
