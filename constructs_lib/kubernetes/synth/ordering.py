"""The order among a stack's objects, with the part that goes without saying."""

from collections.abc import Collection, Iterator

from constructs_lib.errors import Finding
from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.kubernetes.synth.finishing import ByCluster
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import nested_at
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import IConstruct, framework
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.order import Order
from constructs_lib.terraform.references import addresses_in


def order_objects(stack: StackModel, tree: Collection[IConstruct], by_cluster: ByCluster) -> Order:
    """The stack's edges, and one from each object to its Namespace and its CRD."""
    order = Order(stack)
    for objects in by_cluster.values():
        namespaces, crds = _providers_of(objects)
        for each in objects:
            for identity in _identities_in(each):
                given = namespaces.get(identity.namespace), crds.get(identity[:2])
                for needed in each.delivery.implicit_dependencies(*given):
                    if not _brings_the_same(each, needed, identity):
                        order.add(each.address, [needed.address])
            if named := each.meta_argument("depends_on"):
                order.add(each.address, _addresses_named(stack, named))
    by_address = {each.address: each for objects in by_cluster.values() for each in objects}
    _follow_cdktfs_depends_on(stack, tree, by_address, order)
    if cycle := [by_address[address] for address in order.cycle() if address in by_address]:
        paths = " -> ".join(each.path for each in (*cycle, cycle[0]))
        message = (
            f"waits for itself: {paths}. An object always waits for its Namespace and its CRD. "
            "Drop a depends_on."
        ) + (
            " Or declare the Namespace as a Manifest."
            if any(e.delivery.contents for e in cycle)
            else ""
        )
        cycle[0].report(Finding((), message))
    return order


def _providers_of(
    objects: list[FinalObject],
) -> tuple[dict[str, FinalObject], dict[tuple[str, str], FinalObject]]:
    """What makes each namespace and each kind: its own object, or else the first release."""
    namespaces: dict[str, FinalObject] = {}
    crds: dict[tuple[str, str], FinalObject] = {}
    for each in sorted(objects, key=lambda each: bool(each.delivery.contents)):
        for name in _namespaces_of(each):
            namespaces.setdefault(name, each)
        for kind in each.defined_kinds():
            crds.setdefault(kind, each)
    return namespaces, crds


def _namespaces_of(each: FinalObject) -> list[str]:
    return each.delivery.namespaces(each.identity)


def _identities_in(each: FinalObject) -> set[Identity]:
    """A release needs what its objects do, and must not make a CRD that the stack is to make."""
    if not (contents := each.delivery.contents):
        return {each.identity}
    kinds = (Identity(*kind, "", "") for kind in each.defined_kinds())
    return {each.identity, *map(Identity.of, contents.objects), *kinds}


def _brings_the_same(each: FinalObject, needed: FinalObject, identity: Identity) -> bool:
    """Of two releases that both bring what one needs, neither waits."""
    if not (each.delivery.contents and needed.delivery.contents):
        return False
    lacks_kind = identity[:2] in {*needed.defined_kinds()} - {*each.defined_kinds()}
    return not lacks_kind and identity.namespace not in {*_namespaces_of(needed)} - {
        *_namespaces_of(each)
    }


def _follow_cdktfs_depends_on(
    stack: StackModel, tree: Collection[IConstruct], objects: dict[str, FinalObject], order: Order
) -> None:
    """That of another resource names the object alone, and not what waits for it to be ready."""
    waited = {address for address, each in objects.items() if each.intent.awaited(each.traits)}
    own = {each.construct for each in objects.values()}
    for block in (each for each in tree if each not in own) if waited else ():
        if isinstance(block, framework.TerraformResource | framework.TerraformDataSource):
            named = _addresses_named(stack, block.depends_on or [])
            order.add(address_of(block), waited.intersection(named))


def _addresses_named(stack: StackModel, depends_on: list[str]) -> list[str]:
    """Those in cdktf's own `depends_on`, which has tokens and bare addresses."""
    return [address for each in depends_on for address in addresses_in(stack.construct, each)[:1]]


def deleted_last_blocks(objects: list[FinalObject], order: Order) -> Iterator[JsonObject]:
    """Terraform spreads `create_before_destroy` to all that a resource waits for.

    An object that is then replaced under its own name would be written, and then deleted.
    """
    wanted = [each for each in objects if each.is_deleted_last]
    replaceable = {each.address: each for each in objects if wanted and each.is_replaceable}
    for each in wanted:
        if obstacles := sorted(order.before(each.address) & replaceable.keys()):
            message = (
                f"it waits for {replaceable[obstacles[0]].path}, which can be "
                "replaced, so after a change the old one is deleted before its workloads are "
                "updated."
            )
            each.report(Finding.warning((), message, "deleted-first"))
        else:
            yield nested_at(each.address, {"lifecycle": {"create_before_destroy": True}})
