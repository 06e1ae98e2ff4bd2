"""What a plan does to the machines of clusters and pools."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.config import ConfigObjects
from constructs_lib.kinds.eksa.facts import GROUP, WORKER_GROUPS
from constructs_lib.kinds.eksa.machines import ROLES, Machines, kept_images, machine_changes
from constructs_lib.kinds.eksa.references import ClusterView, identity_of
from constructs_lib.kinds.eksa.stored.go_form import respell
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.review.plan.changes import Change

_POOL = "alicloud_cs_kubernetes_node_pool"
_SIZES = {_POOL: "desired_size", "alicloud_cs_edge_kubernetes": "worker_number"}
_NO_WORKERS = "the plan removes the cluster's last workers, so its workloads stop."


class _Cluster(NamedTuple):
    change: Change
    old: ClusterView | None
    new: ClusterView | None


def machines_of(changes: Sequence[Change]) -> Iterator[tuple[Change, Machines]]:
    """For each cluster and each pool whose machines change."""
    found = [(each.change, machine_changes(each.old, each.new)) for each in _clusters(changes)]
    found += [(each, _cloud_machines(each)) for each in changes if each.type in _SIZES]
    return (pair for pair in found if pair[1] != Machines())


def in_words(machines: Machines) -> str:
    """Such as `replaces 3 control-plane and 7 worker machines`."""

    def phrase(verb: str, numbers: Counter[str]) -> str:
        *first, last = (f"{numbers[role]} {role}" for role in ROLES if numbers[role])
        listed = f"{', '.join(first)} and {last}" if first else last
        return f"{verb} {listed} machine{'s' * (numbers.total() > 1)}"

    by_verb = {"removes": machines.removes, "replaces": machines.replaces, "adds": machines.adds}
    said = "; ".join(phrase(verb, numbers) for verb, numbers in by_verb.items() if numbers)
    if machines.is_exact:
        return said
    return f"{said or 'changes machines'}, not counting what is autoscaled or not known yet"


def check_machines(changes: Sequence[Change]) -> Iterator[tuple[Change, Finding]]:
    """Upgrades that keep their image, and clusters that are left without workers."""
    for change, old, new in _clusters(changes):
        if old and new and not change.deletes:
            yield from ((change, finding) for finding in kept_images(old, new))
            if _has_workers(old) and not _has_workers(new):
                yield change, Finding.warning(("spec", WORKER_GROUPS), _NO_WORKERS, "last-workers")
    by_cluster: dict[str, list[Change]] = defaultdict(list)
    for pool in (each for each in changes if each.type == _POOL):
        by_cluster[(pool.before or pool.after).get("cluster_id") or ""].append(pool)
    leaving = {each.before.get("id") for each in changes if each.deletes}
    for pools in (pools for cluster, pools in by_cluster.items() if cluster not in leaving):
        emptied = [each for each in pools if _size(each, each.before) and each.touches]
        if emptied and all(_size(each, each.after) == 0 for each in pools):
            message = f"{_NO_WORKERS} Pools that another stack has are not counted."
            yield emptied[0], Finding.warning(("desired_size",), message, "last-workers")


def _clusters(changes: Sequence[Change]) -> Iterator[_Cluster]:
    own = [each for each in changes if each.identity and each.identity.group == GROUP]
    olds = [each.old_object() or (each.new_object() if each.imports else {}) for each in own]
    news = [
        old if not each.touches else each.new_object() if each.after else {}
        for each, old in zip(own, olds, strict=True)
    ]
    before, after = (_views(objects) for objects in (olds, news))
    # An object that changes its address is there twice, and the later one is what becomes of it.
    for change in {each.identity: each for each in sorted(own, key=lambda c: c.touches)}.values():
        if change.identity and change.identity.kind == "Cluster":
            key = change.identity._replace(namespace=change.identity.namespace or "default")
            if change.deletes and change.after:
                yield _Cluster(change, before.get(key), None)
            yield _Cluster(
                change, None if change.deletes and change.after else before.get(key), after.get(key)
            )


def _views(objects: list[JsonObject]) -> dict[object, ClusterView]:
    views = ConfigObjects(list(filter(None, objects))).clusters
    for each in (each for view in views[:1] for each in view.objects.values()):
        respell(each["spec"])
    return {identity_of(view.cluster.value): view for view in views}


def _has_workers(view: ClusterView) -> bool:
    groups = view.spec[WORKER_GROUPS]
    return groups.unknown or any(
        group["count"].number != 0 or group["autoscalingConfiguration"].present for group in groups
    )


def _cloud_machines(change: Change) -> Machines:
    machines = Machines()
    if change.touches:
        before, after = (_size(change, side) for side in (change.before, change.after))
        machines.count("worker", before, after, rolls=change.deletes)
    return machines


def _size(change: Change, attributes: JsonObject) -> int | None:
    """An edge pool has only machines that you bring, and so counts as empty."""
    if not attributes or attributes.get("type") == "edge":
        return 0
    size = str(attributes.get(_SIZES[change.type]))
    is_scaled = dig(attributes, "scaling_config", 0, "enable")
    return int(size) if size.isdigit() and not is_scaled else None
