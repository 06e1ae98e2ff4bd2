"""Take a set of documents through the pipeline together, as a bundle and the command do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kinds.builtin import builtin_traits
from constructs_lib.kinds.builtin.custom import unknown_fields
from constructs_lib.kinds.builtin.exports import as_declared, is_export, owner_warnings
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kinds.builtin.nulls import without_nulls
from constructs_lib.kinds.builtin.traits import BuiltinTraits
from constructs_lib.kinds.pipeline import Prepared, prepare
from constructs_lib.kinds.registry import typed_kind
from constructs_lib.objects import Document, Identity, Kind, Traits
from constructs_lib.objects.documents import locate, locate_error
from constructs_lib.objects.values import dig, select

Declared: TypeAlias = Mapping[str, Any]


class Collection:
    """Documents that are applied together, and so can tell each other's scope.

    Args:
        namespace: For namespaced objects that name none. Left out, `default`.
        scopes: Whether a group and kind is namespaced, from CRDs declared elsewhere.
    """

    def __init__(
        self,
        documents: Sequence[Declared],
        namespace: str | None = None,
        scopes: Mapping[tuple[str, str], bool] | None = None,
    ) -> None:
        self._namespace = namespace
        self._crds: dict[tuple[str, str], Declared] = {}
        identities = [Identity.of(document) for document in documents]
        self._scopes = {identity[:2]: True for identity in identities if identity.namespace}
        self._scopes.update(scopes or {})
        for identity, crd in zip(identities, documents, strict=True):
            if identity[:2] == CRD:
                defined = defined_kind(crd)
                self._scopes[defined] = dig(crd, "spec", "scope") == "Namespaced"
                self._crds[defined] = crd

    def identity(self, document: Declared, namespaced: bool | None = None) -> Identity:
        """The identity that `prepare` would give, also for a document that it would refuse."""
        identity = Identity.of(document)
        traits = _known_traits(document)
        if traits is not None:
            namespaced = traits.namespaced
        elif namespaced is None:
            namespaced = self._scopes.get(identity[:2])
        default = (traits and traits.default_namespace) or self._namespace or "default"
        return identity._replace(namespace=identity.namespace or default if namespaced else "")

    def prepare(self, document: Declared, namespaced: bool | None = None) -> Prepared:
        """`prepare`, with the file and line in every error and warning."""
        if namespaced is None:
            namespaced = self._scopes.get(Identity.of(document)[:2])
        declared, warnings = document, list[Finding]()
        traits = _known_traits(document)
        # Only in YAML. In Python, None means that a key is left out.
        if isinstance(document, Document) and isinstance(traits, BuiltinTraits) and traits.shape:
            declared, warnings = without_nulls(document, traits.shape)
        elif traits is None and (schema := self._schema_of(document)):
            warnings += unknown_fields(document, schema)
        if is_export(document):
            declared = as_declared(declared)
            warnings += owner_warnings(document)
            # The server gives every namespaced object a namespace.
            namespaced = bool(Identity.of(document).namespace) if namespaced is None else namespaced
        try:
            _refuse_what_no_server_takes(document)
            prepared = prepare(declared, namespace=self._namespace, namespaced=namespaced)
        except ConfigError as error:
            raise locate_error(error, document) from None
        prepared = replace(prepared, document=document)
        placed = map(prepared.place, [*prepared.warnings, *warnings])
        return replace(prepared, warnings=tuple(placed))

    def _schema_of(self, document: Declared) -> Any:
        version = str(document.get("apiVersion")).rpartition("/")[2]
        versions = select(self._crds.get(Identity.of(document)[:2]), "spec.versions.*")
        served = next((each for _, each in versions if dig(each, "name") == version), None)
        return dig(served, "schema", "openAPIV3Schema")


def autoscaled(objects: Sequence[Prepared]) -> set[Identity]:
    """The objects that declare `spec.replicas` although an autoscaler among them sets it."""
    targets = {
        (dig(target, "kind"), each.identity.namespace, dig(target, "name"))
        for each in objects
        if each.identity[:2] == ("autoscaling", "HorizontalPodAutoscaler")
        for _, target in select(each.manifest, "spec.scaleTargetRef")
    }
    return {
        each.identity
        for each in objects
        if each.identity[1:] in targets and dig(each.manifest, "spec", "replicas") is not None
    }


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


def _known_traits(document: Declared) -> Traits | None:
    group, kind, _, _ = Identity.of(document)
    model: type[Kind] | None = typed_kind(group, kind)
    return model.traits if model else builtin_traits(str(document.get("apiVersion")), kind)


def _refuse_what_no_server_takes(document: Declared) -> None:
    identity = Identity.of(document)
    if identity.group == "kustomize.config.k8s.io":
        message = "is for kustomize, not for a cluster. Use the output of `kubectl kustomize`."
        raise ConfigError(message).about(identity.kind)
