"""Which of an app's objects go to which cluster."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kubernetes.access import Connection
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.kubernetes.providers.base import ClusterProvider, connection_of
from constructs_lib.kubernetes.synth.scoped import Existing
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.dependencies import forget
from constructs_lib.terraform.engine import framework
from constructs_lib.terraform.model import AppModel, StackModel
from constructs_lib.terraform.resources import provider_key, providers_by_key

Crds = dict[tuple[str, str], JsonObject]
"""By the group and kind that each defines."""


@dataclass(eq=False)
class TargetCluster:
    """One API server, whichever stacks and providers reach it."""

    connection: Connection | None
    """None for a provider that the library cannot read, which is taken for a cluster of its own."""
    crds: Crds = field(default_factory=dict)
    namespaces: set[str] = field(default_factory=set)
    """Those that the app declares."""
    declarations: list[Declaration] = field(default_factory=list)
    existing: list[Mapping[str, Any]] = field(default_factory=list)
    """From `declare_existing`."""
    first_declared: dict[Identity, FinalObject] = field(default_factory=dict)
    """The first declaration of each object, among the stacks that have been synthesized."""

    def add_existing(self, documents: Sequence[Mapping[str, Any]]) -> None:
        """Note objects that it has."""
        self.existing += documents
        self.crds |= _crds_among(documents)
        self.namespaces |= {Identity.of(d).name for d in documents if d.get("kind") == "Namespace"}


class Clusters:
    """An app's clusters, as they are during one synth."""

    def __init__(self, app: AppModel) -> None:
        self._by_key: dict[Hashable, TargetCluster] = {}
        self._by_provider: dict[tuple[StackModel, str], TargetCluster] = {}
        self._everywhere = [each for each in app.of_class(Existing) if each.stack is None]
        for each in app.of_class(Existing):
            if each.stack:
                self.behind(each.stack, _key_of(each.stack, each.provider)).add_existing(
                    each.documents
                )
        for declared in app.of_class(Declaration):
            self.of(declared).declarations.append(declared)
            identity = (
                Identity.of(declared.edited_body()) if declared.overrides else declared.identity
            )
            self.of(declared).namespaces.update(declared.delivery.namespaces(identity))
        for crd in app.of_class(Definition):
            self.of(crd.declared).crds[crd.kind] = crd.brought or crd.declared.edited_body()

    @staticmethod
    def of_app(app: AppModel) -> "Clusters":
        """Worked out once in each synth."""
        clusters: Clusters = app.hooks.once(Clusters, lambda: Clusters(app))
        return clusters

    def of(self, declared: Declaration) -> TargetCluster:
        """The cluster that an object goes to."""
        return self.behind(declared.stack, declared.stack.blocks[declared.construct])

    def behind(self, stack: StackModel, provider_key: str) -> TargetCluster:
        """The cluster that one of a stack's providers reaches."""
        if (stack, provider_key) not in self._by_provider:
            provider = _provider(stack, provider_key)
            connection = connection_of(provider) if provider else None
            key = connection.cluster_key() if connection else (stack, provider_key)
            if key not in self._by_key:
                self._by_key[key] = TargetCluster(connection)
                for each in self._everywhere:
                    self._by_key[key].add_existing(each.documents)
            self._by_provider[stack, provider_key] = self._by_key[key]
        return self._by_provider[stack, provider_key]


@dataclass(frozen=True, eq=False)
class Definition:
    """A CRD in the model, recorded apart so that a constructor finds it without a search."""

    declared: Declaration
    kind: tuple[str, str]
    cluster_key: Hashable | None
    brought: JsonObject | None = None
    """The CRD, where `declared` is the release that brings it."""

    @property
    def body(self) -> JsonObject:
        """The CRD, without overrides."""
        return self.brought or self.declared.canonical.manifest


def register(declared: Declaration) -> None:
    """Add a new object to the model."""
    declared.stack.add(declared)
    if declared.identity[:2] == CRD:
        key = _cluster_key(declared.stack, declared.provider)
        declared.stack.add(Definition(declared, defined_kind(declared.canonical.manifest), key))


def withdraw(declared: Declaration) -> None:
    """Take an object that is no CRD out of the model, as if it had never been declared."""
    declared.stack.discard(declared)
    declared.stack.app.discard(declared)
    forget(declared.construct)
    declared.scope.node.try_remove_child(declared.id)


def record_crds(declared: Declaration) -> None:
    """Add the CRDs that a release brings."""
    key = _cluster_key(declared.stack, declared.provider)
    for crd in declared.delivery.crds(declared.canonical.manifest):
        declared.stack.add(Definition(declared, defined_kind(crd), key, crd))


def crds_so_far(stack: StackModel, provider: framework.TerraformProvider | None) -> Crds:
    """The CRDs that count for an object that is being declared.

    Another cluster's CRD neither judges the object nor takes its namespace away. It does tell that
    the kind has one, since that is the likelier guess.
    """
    definitions, existing = stack.app.of_class(Definition), stack.app.of_class(Existing)
    key = _cluster_key(stack, provider) if definitions or existing else None
    own: Crds = {}
    guesses: Crds = {}
    for given in existing:
        if not given.stack or key == _cluster_key(
            given.stack, _provider(given.stack, _key_of(given.stack, given.provider))
        ):
            own |= _crds_among(given.documents)
    for each in definitions:
        body = each.body
        if key is None or each.cluster_key in (key, None):
            own[each.kind] = body
        elif dig(body, "spec", "scope") == "Namespaced":
            guesses[each.kind] = {"spec": {"scope": "Namespaced"}}
    return guesses | own


def has_foreign_cluster_scope(declared: Declaration) -> bool:
    """Whether an object has a namespace, though some CRD in the app gives its kind none."""
    return "namespace" in declared.canonical.manifest["metadata"] and any(
        each.kind == declared.identity[:2] and dig(each.body, "spec", "scope") == "Cluster"
        for each in declared.stack.app.of_class(Definition)
    )


def _crds_among(documents: Sequence[Mapping[str, Any]]) -> Crds:
    return {defined_kind(each): dict(each) for each in documents if each.get("kind") == CRD[1]}


def _key_of(stack: StackModel, provider: framework.TerraformProvider | None) -> str:
    """That of a provider, or else of the one that a stack's objects go through."""
    if provider:
        return provider_key(provider)
    own = [each.key for each in stack.of_class(ClusterProvider)]
    return "kubectl" if "kubectl" in own else own[0] if len(own) == 1 else "kubernetes"


def _provider(stack: StackModel, key: str) -> framework.TerraformProvider | None:
    own = (each for each in stack.of_class(ClusterProvider) if each.key == key)
    return next(own, None) or providers_by_key(stack.construct).get(key)


def _cluster_key(
    stack: StackModel, provider: framework.TerraformProvider | None
) -> Hashable | None:
    provider = provider or _provider(stack, "kubernetes")
    connection = connection_of(provider) if provider else None
    return connection.cluster_key() if connection else None
