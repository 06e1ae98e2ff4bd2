"""Deletions that take other things with them, and renames that delete by accident."""

from collections.abc import Iterator, Sequence

from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.catalog import NAMESPACED
from constructs_lib.kinds.eksa.facts import GROUP
from constructs_lib.objects.identity import Identity
from constructs_lib.review.plan.changes import Change, untaint_advice

_CLUSTER = "the cluster, with every node and workload"
_PRECIOUS_KINDS = {
    (GROUP, "Cluster"): _CLUSTER,
    ("apiextensions.k8s.io", "CustomResourceDefinition"): "the CRD, with every object of its kind",
    ("", "Namespace"): "the namespace, with everything in it",
    ("", "PersistentVolumeClaim"): "the claim, and most likely its data",
    ("", "PersistentVolume"): "the volume, and perhaps its data",
    ("apps", "StatefulSet"): "the StatefulSet, with its pods",
    ("istio.alibabacloud.com", "ASMMeshConfig"): "the mesh's whole configuration",
}
_PRECIOUS_TYPES = {
    "alicloud_cs_edge_kubernetes": _CLUSTER,
    "alicloud_cs_managed_kubernetes": _CLUSTER,
    "alicloud_cs_kubernetes": _CLUSTER,
    "alicloud_cs_serverless_kubernetes": _CLUSTER,
    "alicloud_cs_kubernetes_node_pool": "the node pool, with its nodes",
    "alicloud_service_mesh_service_mesh": "the mesh, with its configuration",
}


def check_deletions(changes: Sequence[Change]) -> Iterator[tuple[Change, Finding]]:
    """A finding for each precious thing that goes, and for each object that changes address."""
    arriving: dict[Identity, Change] = {
        change.identity: change
        for change in changes
        if change.identity and (change.actions == ("create",) or change.imports)
    }
    for change in changes:
        if not change.deletes:
            continue
        if change.is_tainted:
            yield change, Finding((), untaint_advice(change.address), code="tainted")
        if what := _precious(change):
            yield change, _deletion(change, what)
        successor = arriving.get(change.identity) if change.identity else None
        if successor and successor is not change:
            message = (
                f"is deleted here and appears again at {successor.address}, in no fixed order, so "
                "it may end up gone. Restore the construct's id, or pass it moved_from=."
            )
            yield change, Finding((), message, code="rename")


def _precious(change: Change) -> str | None:
    if change.identity:
        kind = change.identity[:2]
        is_replaced_custom = "create" in change.actions and kind not in NAMESPACED
        custom = (
            "the object, with whatever its controller made of it" if is_replaced_custom else None
        )
        # A typed resource's group is not always known, and its kind is built in.
        return _PRECIOUS_KINDS.get(kind) or (custom if change.identity.group else None)
    return _PRECIOUS_TYPES.get(change.type)


def _deletion(change: Change, what: str) -> Finding:
    if "create" not in change.actions:
        return Finding((), f"the plan deletes {what}. To keep it, release() it.", code="delete")
    return Finding((), f"the plan deletes {what}, and makes a new one.", code="replace")
