"""The order among a stack's objects, with the part that goes without saying."""

from collections.abc import Collection, Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.kubernetes.finishing import ByCluster
from constructs_lib.kubernetes.rendering import Rendered
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import nested_at
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import IConstruct, framework
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.order import Order
from constructs_lib.terraform.references import addresses_in


def order_objects(stack: StackModel, by_cluster: ByCluster) -> Order:
    """The stack's edges, and one from each object to its Namespace and its CRD."""
    order = Order(stack)
    for objects in by_cluster.values():
        namespaces = {o.identity.name: o for o in objects if o.identity[:2] == ("", "Namespace")}
        crds = {defined_kind(o.body): o for o in objects if o.identity[:2] == CRD}
        for each in objects:
            crd = crds.get(each.identity[:2]) if each.delivery.plans_without_cluster else None
            for needed in filter(None, (namespaces.get(each.identity.namespace), crd)):
                order.add(each.address, [needed.address])
            if named := each.meta_argument("depends_on"):
                order.add(each.address, _addresses_named(stack, named))
    by_address = {each.address: each for objects in by_cluster.values() for each in objects}
    if cycle := [by_address[address] for address in order.cycle() if address in by_address]:
        paths = " -> ".join(each.path for each in (*cycle, cycle[0]))
        message = (
            f"waits for itself: {paths}. An object always waits for its Namespace and its CRD. "
            "Drop a depends_on."
        )
        cycle[0].report(Finding((), message))
    return order


def order_blocks(
    stack: StackModel, tree: Collection[IConstruct], rendered: list[Rendered], order: Order
) -> Iterator[JsonObject]:
    """The stack's `depends_on` and `create_before_destroy` arguments."""
    objects = [each.final for each in rendered]
    first = {each.final.address: each.first for each in rendered}
    last = {each.final.address: each.last for each in rendered}
    yield from order.blocks(first, last)
    yield from _deleted_last(objects, order)
    # cdktf's own `depends_on` names the resource alone, and not what waits for it to be ready.
    waits = {address: found[1:] for address, found in last.items() if found[1:]}
    own = {each.construct for each in objects}
    for block in (each for each in tree if each not in own) if waits else ():
        if isinstance(block, framework.TerraformResource | framework.TerraformDataSource):
            named = addresses_in(stack.construct, block.depends_on) if block.depends_on else ()
            if awaited := [wait for each in named for wait in waits.get(each, ())]:
                yield nested_at(address_of(block), {"depends_on": awaited})


def _addresses_named(stack: StackModel, depends_on: list[str]) -> list[str]:
    """Those in cdktf's own `depends_on`, which has tokens and bare addresses."""
    return [address for each in depends_on for address in addresses_in(stack.construct, each)[:1]]


def _deleted_last(objects: list[FinalObject], order: Order) -> Iterator[JsonObject]:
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
