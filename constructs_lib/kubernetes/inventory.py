"""The objects of a stack, by cluster, and the order among them that goes without saying."""

import re
from collections.abc import Hashable, Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kinds.document_set import scale_target
from constructs_lib.kubernetes import stack_checks
from constructs_lib.kubernetes.access import Connection
from constructs_lib.kubernetes.delivery.base import KubectlAccess
from constructs_lib.kubernetes.delivery.steps import kubectl_access
from constructs_lib.kubernetes.provider import ClusterProvider, connection_of
from constructs_lib.kubernetes.stack_checks import Declaration
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import address_of, edge_blocks, nested_at
from constructs_lib.terraform.engine import framework
from constructs_lib.terraform.guard import removed
from constructs_lib.terraform.references import References, Source
from constructs_lib.terraform.resources import providers_by_key
from constructs_lib.terraform.stack_parts import StackPart, StackParts

_APP_CRDS = "_constructs_lib_crds"
_APP_BY_KIND = "_constructs_lib_by_kind"
_APP_OBJECTS = "_constructs_lib_objects"


class Inventory(StackPart):
    """Every `Manifest` in a stack."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self._objects: list[Declaration] = []
        self._autoscalers: list[Declaration] = []
        self.deleted_last: list[Declaration] = []
        """Objects that get a new name with each change. The old one must outlast its users."""
        self._connections: dict[str, Connection | None] = {}
        self._accesses: dict[str, KubectlAccess] = {}
        self._makers: dict[str, tuple[str, ...]] = {}
        self.default_provider: framework.TerraformProvider | None = None
        """Where objects go that name no provider. None is Terraform's own choice."""
        self.first_by_default: Declaration | None = None
        """The first object that named none."""
        self.facts: dict[str, str] = {}
        """What the user has declared about the stack's clusters, for the kinds' stack checks."""
        app = vars(parts.stack.node.root)
        self._in_app: dict[tuple[Hashable, Identity], tuple[Inventory, Declaration]]
        self._in_app = app.setdefault(_APP_OBJECTS, {})
        self._by_kind: dict[tuple[str, str], list[tuple[Inventory, Declaration]]]
        self._by_kind = app.setdefault(_APP_BY_KIND, {})
        self.crds: dict[tuple[str, str], JsonObject] = app.setdefault(_APP_CRDS, {})
        """The CRDs declared so far in the app, by the group and kind that each defines."""

    def add(self, declared: Declaration, *, by_default: bool) -> None:
        """Record a new object."""
        self._objects.append(declared)
        self._by_kind.setdefault(declared.identity[:2], []).append((self, declared))
        if by_default:
            self.first_by_default = self.first_by_default or declared
        if declared.identity[:2] == CRD:
            self.crds[defined_kind(declared.body)] = declared.body
        elif scale_target(declared.body):
            self._autoscalers.append(declared)

    def in_app(self) -> Iterator[Declaration]:
        """The objects of every stack, on whichever cluster."""
        return (each for of_kind in self._by_kind.values() for _, each in of_kind)

    def is_autoscaled(self, workload: Declaration) -> bool:
        """Whether one of the stack's autoscalers sets the object's replicas."""
        keys = [
            each.provider_key
            for each in self._autoscalers
            if scale_target(each.body) == workload.identity[1:]
        ]
        if not keys or workload.provider_key in keys:
            return bool(keys)
        return self._cluster(workload.provider_key) in map(self._cluster, keys)

    def kubectl_access(self, provider_key: str) -> KubectlAccess | None:
        """How a script reaches a provider's cluster, if that can be told."""
        if provider_key not in self._accesses and (connection := self._connection(provider_key)):
            name = re.sub(r"\W", "_", provider_key)
            self._accesses[provider_key] = kubectl_access(name, connection)
        return self._accesses.get(provider_key)

    def cluster_makers(self, provider_key: str) -> tuple[str, ...]:
        """The addresses of what, in this stack, may have to make a provider's cluster first."""
        if provider_key not in self._makers:
            sources = self._sources_of(provider_key)
            self._makers[provider_key] = tuple(
                address_of(s) for s in sources if not isinstance(s, framework.TerraformVariable)
            )
        return self._makers[provider_key]

    def blocks(self) -> Iterator[JsonObject]:
        yield from self._implicit_order()
        yield from self._forget_other_deliveries()
        for each, obstacle in self._obstacles_to_deleting_last().items():
            if obstacle is None:
                yield nested_at(each.address, {"lifecycle": {"create_before_destroy": True}})

    def check(self) -> None:
        references = References(self.parts.stack)
        self._makers.clear()
        for objects in self._by_cluster():
            stack_checks.refuse_duplicates(objects)
            self._refuse_second_stacks(objects)
            stack_checks.refuse_objects_beside_their_crd(objects)
            stack_checks.refuse_cluster_in_same_stack(objects, self._sources_of)
            stack_checks.warn_of_printed_secrets(objects, references)
            self._warn_of_missing_namespaces(objects)
            stack_checks.run_checks_of_kinds(objects, self.facts)
        for each, obstacle in self._obstacles_to_deleting_last().items():
            if obstacle:
                message = (
                    f"it waits for {obstacle.node.path}, which can be replaced, so after a change "
                    "the old one is deleted before its workloads are updated."
                )
                each.report(Finding.warning((), message, "deleted-first"))
        if edges := list(edge_blocks(self.parts)):
            managed = [each for each in self._objects if not each.released]
            stack_checks.refuse_cycles(managed, [*edges, *self._implicit_order()])

    def _obstacles_to_deleting_last(self) -> dict[Declaration, Declaration | None]:
        """Terraform spreads `create_before_destroy` to all that a resource waits for.

        An object that is then replaced under its own name would be written, and then deleted.
        """
        if not (wanted := [each for each in self.deleted_last if not each.released]):
            return {}
        managed = [each for each in self._objects if not each.released]
        blocks = [*edge_blocks(self.parts), *self._implicit_order()]
        owners, needs = stack_checks.dependency_graph(managed, blocks)
        obstacles = {}
        for each in wanted:
            reached, pending = set[str](), [each.address]
            while pending:
                new = needs.get(pending.pop(), set()) - reached
                reached |= new
                pending += new
            before = (owners[address] for address in sorted(reached) if address in owners)
            obstacles[each] = next((other for other in before if other.is_replaceable), None)
        return obstacles

    def _implicit_order(self) -> Iterator[JsonObject]:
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

    def _forget_other_deliveries(self) -> Iterator[JsonObject]:
        """An object that leaves a `KubectlProvider` for another provider must not be deleted."""
        for key, provider in providers_by_key(self.parts).items():
            if isinstance(provider, ClusterProvider) and key.startswith("kubectl"):
                for each in self._objects:
                    is_elsewhere = each.provider_key != key and not each.released
                    if is_elsewhere and self._cluster(each.provider_key) == self._cluster(key):
                        yield removed(each.address_under(provider.delivery(each.identity)))

    def _refuse_second_stacks(self, objects: list[Declaration]) -> None:
        connection = self._connection(objects[0].provider_key)
        if connection is None:
            return
        # The current context can be another one for each deploy.
        is_certain = bool(connection.cluster or connection.host or connection.config_context)
        for each in objects:
            key = (connection.cluster_key(), each.identity)
            inventory, other = self._in_app.setdefault(key, (self, each))
            if other.released:
                self._in_app[key] = self, each
            elif inventory is not self:
                stack_checks.refuse_second_stack(each, other, is_certain=is_certain)

    def _sources_of(self, provider_key: str) -> list[Source]:
        provider = providers_by_key(self.parts).get(provider_key)
        settings = provider.to_terraform()["provider"] if provider else None
        return References(self.parts.stack).behind(settings) if contains_token(settings) else []

    def _warn_of_missing_namespaces(self, objects: list[Declaration]) -> None:
        connection = self._connection(objects[0].provider_key)
        if connection and connection.namespaces:
            cluster = connection.cluster_key()
            declared = {
                n.identity.name
                for i, n in self._by_kind.get(("", "Namespace"), ())
                if i._cluster(n.provider_key) == cluster
            }
            stack_checks.warn_of_missing_namespaces(objects, connection.namespaces | declared)

    def _connection(self, provider_key: str) -> Connection | None:
        if provider_key not in self._connections:
            if (provider := providers_by_key(self.parts).get(provider_key)) is None:
                return None
            self._connections[provider_key] = connection_of(provider)
        return self._connections[provider_key]

    def _cluster(self, provider_key: str) -> Hashable:
        connection = self._connection(provider_key)
        return connection.cluster_key() if connection else provider_key

    def _by_cluster(self) -> list[list[Declaration]]:
        objects = [each for each in self._objects if not each.released]
        clusters = {key: self._cluster(key) for key in {each.provider_key for each in objects}}
        grouped: dict[Hashable, list[Declaration]] = {}
        for each in objects:
            grouped.setdefault(clusters[each.provider_key], []).append(each)
        return list(grouped.values())
