"""The order among a stack's objects, with the part that goes without saying."""

from collections.abc import Collection, Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.kubernetes.finishing import ByCluster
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
        namespaces = {o.identity.name: o for o in objects if o.identity[:2] == ("", "Namespace")}
        crds = {defined_kind(o.body): o for o in objects if o.identity[:2] == CRD}
        for each in objects:
            given = namespaces.get(each.identity.namespace), crds.get(each.identity[:2])
            for needed in each.delivery.implicit_dependencies(*given):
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
        )
        cycle[0].report(Finding((), message))
    return order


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
