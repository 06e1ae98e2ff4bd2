"""Take a set of documents through the pipeline together, as a bundle and the command do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kinds.pipeline import CanonicalObject, prepare
from constructs_lib.kinds.registry import known_traits
from constructs_lib.objects import Document, Identity
from constructs_lib.objects.documents import locate
from constructs_lib.objects.values import dig, select

Declared: TypeAlias = Mapping[str, Any]


class DocumentSet:
    """Documents that are applied together, and so can tell each other's scope.

    Args:
        namespace: For namespaced objects that name none. Default: `default`.
        crds: CRDs that are declared elsewhere, by the group and kind that each defines.
    """

    def __init__(
        self,
        documents: Sequence[Declared],
        namespace: str | None = None,
        crds: Mapping[tuple[str, str], Declared] | None = None,
    ) -> None:
        self._namespace = namespace
        self._crds = crds or {}
        identities = [Identity.of(document) for document in documents]
        self._in_namespaces = {identity[:2] for identity in identities if identity.namespace}
        if own := [crd for of, crd in zip(identities, documents, strict=True) if of[:2] == CRD]:
            self._crds = {**self._crds, **{defined_kind(crd): crd for crd in own}}

    def identity(self, document: Declared, namespaced: bool | None = None) -> Identity:
        """The identity that `prepare` would give, also for a document that it would refuse."""
        identity = Identity.of(document)
        traits = known_traits(document)
        if traits is not None:
            namespaced = traits.namespaced
        elif namespaced is None:
            namespaced = self._is_namespaced(document)
        default = (traits and traits.default_namespace) or self._namespace or "default"
        return identity._replace(namespace=identity.namespace or default if namespaced else "")

    def prepare(
        self, document: Declared, namespaced: bool | None = None, *, adopted: bool = False
    ) -> CanonicalObject:
        """`prepare`, with what the other documents and the CRDs say about the kind."""
        return prepare(
            document,
            namespace=self._namespace,
            namespaced=self._is_namespaced(document) if namespaced is None else namespaced,
            schema=self._schema_of(document),
            adopted=adopted,
        )

    def list_keys(self, document: Declared, path: FieldPath) -> Sequence[str]:
        """The fields that tell the elements of a document's list apart, if its schema says."""
        if (traits := known_traits(document)) is not None:
            return traits.list_keys(path)
        schema = self._schema_of(document)
        for step in path:
            inner = "items" if isinstance(step, int) else "additionalProperties"
            schema = dig(schema, "properties", step) or dig(schema, inner)
        keys: Sequence[str] = dig(schema, "x-kubernetes-list-map-keys") or ()
        return keys

    def _is_namespaced(self, document: Declared) -> bool | None:
        kind = Identity.of(document)[:2]
        if kind in self._crds:
            return bool(dig(self._crds[kind], "spec", "scope") == "Namespaced")
        return kind in self._in_namespaces or None

    def _schema_of(self, document: Declared) -> Any:
        version = str(document.get("apiVersion")).rpartition("/")[2]
        versions = select(self._crds.get(Identity.of(document)[:2]), "spec.versions.*")
        served = next((each for _, each in versions if dig(each, "name") == version), None)
        return dig(served, "schema", "openAPIV3Schema")


def with_crd(canonical: CanonicalObject, crd: Declared, *, keep_namespace: bool) -> CanonicalObject:
    """An object of an unknown kind, once its CRD has turned up. Any other is returned as it is.

    Args:
        keep_namespace: Leave the namespace as it is, also where the CRD disagrees.
    """
    document_set, manifest = DocumentSet([crd]), canonical.manifest
    if canonical.schema is not None or known_traits(manifest) is not None:
        return canonical
    schema, namespaced = document_set._schema_of(manifest), canonical.traits.namespaced
    if namespaced is None:
        namespaced = document_set._is_namespaced(manifest)
        if not keep_namespace:
            metadata = {**manifest["metadata"]}
            namespace = metadata.pop("namespace", None) or canonical.default_namespace or "default"
            scope = {"namespace": namespace} if namespaced else {}
            manifest = {**manifest, "metadata": metadata | scope}
    warnings = [each for each in canonical.warnings if each.code != "unknown-scope"]
    return replace(
        canonical,
        manifest=manifest,
        traits=replace(canonical.traits, namespaced=namespaced),
        warnings=tuple(warnings),
        schema=schema,
    )


def with_assumed_namespace(canonical: CanonicalObject, namespace: str) -> CanonicalObject:
    """An object of unknown scope in `namespace`, as with `kubectl -n`, if that is likely."""
    identity = canonical.identity
    if (
        canonical.traits.namespaced is not None
        or identity.namespace
        or identity.kind.startswith("Cluster")
    ):
        return canonical
    metadata = {**canonical.manifest["metadata"], "namespace": namespace}
    return replace(
        canonical,
        manifest={**canonical.manifest, "metadata": metadata},
        warnings=tuple(each for each in canonical.warnings if each.code != "unknown-scope"),
        namespace_is_assumed=True,
    )


def scale_target(manifest: Declared) -> tuple[str, ...] | None:
    """The kind, namespace and name of what an object autoscales, if it is an autoscaler."""
    identity = Identity.of(manifest)
    if identity[:2] != ("autoscaling", "HorizontalPodAutoscaler"):
        return None
    kind, name = (str(dig(manifest, "spec", "scaleTargetRef", field)) for field in ("kind", "name"))
    return kind, identity.namespace, name


def duplicates(objects: Iterable[tuple[Identity, object]]) -> Iterator[Finding]:
    """An error for each object that an earlier document already declares."""
    first: dict[Identity, object] = {}
    for identity, document in objects:
        if identity not in first:
            first[identity] = document
            continue
        earlier = first[identity]
        where = f"at {earlier.origin()}" if isinstance(earlier, Document) else "earlier"
        message = f"is also declared {where}. Keep one of the two."
        yield locate(Finding((), message, subject=str(identity)), document)
