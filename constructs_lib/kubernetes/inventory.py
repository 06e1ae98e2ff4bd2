"""The objects of a stack, and the order and the checks that need all of them."""

import re
from collections.abc import Hashable, Iterator
from typing import Protocol

from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kinds.document_set import scale_target
from constructs_lib.kubernetes.delivery.base import Delivery, KubectlAccess
from constructs_lib.kubernetes.delivery.steps import kubectl_access
from constructs_lib.kubernetes.provider import connection_of
from constructs_lib.objects import Identity, Traits
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import nested_at
from constructs_lib.terraform.engine import Node, framework
from constructs_lib.terraform.references import resources_behind
from constructs_lib.terraform.resources import providers_by_key
from constructs_lib.terraform.stack_parts import StackPart, StackParts

CRD_NEEDS_OWN_STACK = (
    "but Terraform needs the CRD to exist when it plans a kubernetes_manifest. "
    "Use KubectlProvider, or two stacks:\n"
    '    crds = Bundle(first, "crds", source, part="crds")\n'
    '    Bundle(second, "objects", source, part="objects", depends_on=[crds])'
)
_APP_CRDS = "_constructs_lib_crds"


class Declaration(Protocol):
    """What the inventory needs of a `Manifest`."""

    identity: Identity
    delivery: Delivery
    provider_key: str
    released: bool

    @property
    def node(self) -> Node: ...
    @property
    def body(self) -> JsonObject: ...
    @property
    def traits(self) -> Traits: ...
    @property
    def adopted(self) -> bool: ...
    def first_addresses(self) -> list[str]: ...
    def last_addresses(self) -> list[str]: ...
    def report(self, finding: Finding) -> None: ...


class Inventory(StackPart):
    """Every `Manifest` in a stack."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self._objects: list[Declaration] = []
        self._autoscalers: list[Declaration] = []
        self._accesses: dict[str, KubectlAccess | None] = {}
        self.default_provider: framework.TerraformProvider | None = None
        """Where objects go that name no provider. None is Terraform's own choice."""
        self.first_by_default: Declaration | None = None
        """The first object that named none."""
        self.facts: dict[str, str] = {}
        """What the user has declared about the stack's clusters, for the kinds' stack checks."""
        self.crds: dict[tuple[str, str], JsonObject] = vars(parts.stack.node.root).setdefault(
            _APP_CRDS, {}
        )
        """The CRDs declared so far in the app, by the group and kind that each defines."""

    def add(self, declared: Declaration, *, by_default: bool) -> None:
        """Record a new object."""
        self._objects.append(declared)
        if by_default:
            self.first_by_default = self.first_by_default or declared
        if declared.identity[:2] == CRD:
            self.crds[defined_kind(declared.body)] = declared.body
        elif scale_target(declared.body):
            self._autoscalers.append(declared)

    def is_autoscaled(self, workload: Declaration) -> bool:
        """Whether one of the stack's autoscalers sets the object's replicas."""
        keys = [
            each.provider_key
            for each in self._autoscalers
            if scale_target(each.body) == workload.identity[1:]
        ]
        if not keys or workload.provider_key in keys:
            return bool(keys)
        clusters = self._cluster_keys()
        return clusters.get(workload.provider_key) in map(clusters.get, keys)

    def kubectl_access(self, provider_key: str) -> KubectlAccess | None:
        """How a script reaches a provider's cluster, if that can be told."""
        if provider_key not in self._accesses:
            if (provider := providers_by_key(self.parts).get(provider_key)) is None:
                return None
            connection = connection_of(provider)
            name = re.sub(r"\W", "_", provider_key)
            self._accesses[provider_key] = kubectl_access(name, connection) if connection else None
        return self._accesses[provider_key]

    def blocks(self) -> Iterator[JsonObject]:
        # An object cannot be made before its Namespace and its CRD, so the user need not say so.
        for objects in self._by_cluster():
            namespaces = {
                o.identity.name: o for o in objects if o.identity[:2] == ("", "Namespace")
            }
            crds = {defined_kind(o.body): o for o in objects if o.identity[:2] == CRD}
            for each in objects if namespaces or crds else ():
                crd = crds.get(each.identity[:2]) if each.delivery.plans_without_cluster else None
                for needed in filter(None, (namespaces.get(each.identity.namespace), crd)):
                    for address in each.first_addresses():
                        yield nested_at(address, {"depends_on": needed.last_addresses()})

    def check(self) -> None:
        providers = providers_by_key(self.parts)
        for objects in self._by_cluster():
            _refuse_duplicates(objects)
            planned_live = [each for each in objects if not each.delivery.plans_without_cluster]
            _refuse_objects_beside_their_crd(planned_live, objects)
            for key, first in {each.provider_key: each for each in planned_live[::-1]}.items():
                if key in providers:
                    _refuse_cluster_in_same_stack(self.parts.stack, providers[key], first)
            _run_checks_of_kinds(objects, self.facts)

    def _cluster_keys(self) -> dict[str, Hashable]:
        return {
            key: connection.cluster_key() if (connection := connection_of(provider)) else key
            for key, provider in providers_by_key(self.parts).items()
        }

    def _by_cluster(self) -> list[list[Declaration]]:
        objects = [each for each in self._objects if not each.released]
        is_one_provider = len({each.provider_key for each in objects}) < 2
        clusters = {} if is_one_provider else self._cluster_keys()
        grouped: dict[Hashable, list[Declaration]] = {}
        for each in objects:
            grouped.setdefault(clusters.get(each.provider_key, each.provider_key), []).append(each)
        return list(grouped.values())


def _refuse_duplicates(objects: list[Declaration]) -> None:
    owners: dict[Identity, Declaration] = {}
    for each in objects:
        owner = owners.setdefault(each.identity, each)
        if owner is not each:
            each.report(Finding((), f"is also declared by {owner.node.path}. Keep one of the two."))


def _refuse_objects_beside_their_crd(planned: list[Declaration], all: list[Declaration]) -> None:
    crds = {defined_kind(o.body): o for o in all if o.identity[:2] == CRD and not o.adopted}
    for each in planned:
        if crd := crds.pop(each.identity[:2], None):
            message = f"its CRD is made by {crd.node.path} in the same stack, {CRD_NEEDS_OWN_STACK}"
            each.report(Finding((), message))


def _refuse_cluster_in_same_stack(
    stack: framework.TerraformStack, provider: framework.TerraformProvider, first: Declaration
) -> None:
    settings = provider.to_terraform()["provider"]
    if contains_token(settings) and (sources := resources_behind(stack, settings)):
        message = (
            f"its provider gets its settings from {sources[0].node.path}, which this same stack "
            "creates, but Terraform must reach the cluster to plan a kubernetes_manifest. Move "
            "the manifests and their provider to a second stack, or use KubectlProvider."
        )
        first.report(Finding((), message))


def _run_checks_of_kinds(objects: list[Declaration], facts: dict[str, str]) -> None:
    checks = dict.fromkeys(each.traits.stack_check() for each in objects)
    bodies = [each.body for each in objects]
    for check in filter(None, checks):
        for index, finding in check(bodies, facts):
            objects[index].report(finding)
