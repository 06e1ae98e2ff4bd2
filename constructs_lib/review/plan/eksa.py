"""What a plan does to EKS Anywhere's objects."""

from collections.abc import Iterator, Sequence

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.config import ConfigObjects
from constructs_lib.kinds.eksa.facts import (
    GROUP,
    WORKER_GROUPS,
    annotation,
    is_paused,
    is_self_managed,
)
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.rules.changes import differs
from constructs_lib.kinds.eksa.stored.defaults import with_defaults
from constructs_lib.kinds.eksa.updates import check_update
from constructs_lib.review.plan.changes import Change


def check_eksa(changes: Sequence[Change]) -> Iterator[tuple[Change, Finding]]:
    """Refused updates, dropped worker groups, and configs that go while in use."""
    own = [change for change in changes if change.identity and change.identity.group == GROUP]
    for change in own:
        yield from ((change, finding) for finding in _one_object(change))
    staying = ConfigObjects([change.new_object() for change in own if change.after])
    users = {each.target: view for view in staying.clusters for each in view.references()}
    for change in own:
        view = users.get(change.identity) if change.identity and change.deletes else None
        if view and not ("create" not in change.actions and change.identity in view.objects):
            name = view.cluster["metadata"]["name"].text
            message = f'the plan deletes this config, which the cluster "{name}" still uses.'
            yield change, Finding((), message, code="config-in-use")


def _one_object(change: Change) -> Iterator[Finding]:
    old, new = change.old_object(), change.new_object()
    if change.actions == ("update",) and old:
        yield from check_update(old, new)
    if new.get("kind") != "Cluster":
        return
    if "create" in change.actions:
        yield from _new_cluster(Node(new))
    elif change.actions == ("update",):
        yield from _dropped(with_defaults(old), with_defaults(new), adopting=change.imports)
    if "create" not in change.actions:
        yield from _drift(with_defaults(change.declared_object()), with_defaults(new))


def _new_cluster(cluster: Node) -> Iterator[Finding]:
    if is_paused(cluster):
        return
    if is_self_managed(cluster) and annotation(cluster, "managed-by-cli").text != "true":
        message = "only eksctl can create a management cluster. Adopt it, or name its manager."
        yield cluster["spec"]["managementCluster"]["name"].error(message, "management-cluster")
    if (encryption := cluster["spec"]["etcdEncryption"]).filled:
        message = "is refused in a new cluster. Create the cluster first, then add it."
        yield encryption.error(message, "etcd-encryption")


def _groups(cluster: Node) -> dict[str, Node]:
    return {group["name"].text: group for group in cluster["spec"][WORKER_GROUPS]}


def _dropped(old: Node, new: Node, *, adopting: bool) -> Iterator[Finding]:
    groups, kept = new["spec"][WORKER_GROUPS], _groups(new)
    if groups.unknown or "" in kept:
        return
    for name, group in _groups(old).items():
        if name not in kept:
            message = f'the plan drops the group "{name}", which deletes its nodes.'
            yield Finding(groups.path, message, code="drop-worker-group")
        elif adopting:
            for field in _lost_fields(group, kept[name]):
                message = f'the live group "{name}" sets this and the config does not, so it goes.'
                yield Finding.warning(field.path, message, "adoption-drops-field")


def _lost_fields(live: Node, declared: Node) -> Iterator[Node]:
    for name, field in live.entries():
        if field.filled and declared[name].absent:
            yield declared[name]
        elif name == "machineHealthCheck":
            yield from _lost_fields(field, declared[name])


def _drift(declared: Node, planned: Node) -> Iterator[Finding]:
    """The list is computed, so Terraform itself says nothing when someone else changes it."""
    wanted, live = _groups(declared), _groups(planned)
    if not wanted or "" in wanted:
        return
    for name in sorted(wanted.keys() | live.keys()):
        both = name in wanted and name in live
        if not both or differs(wanted[name]["count"], live[name]["count"]):
            message = (
                f'the group "{name}" was added, removed or scaled outside Terraform. '
                "The next change to any group undoes that, unless the config follows."
            )
            yield Finding.warning(("spec", WORKER_GROUPS), message, "worker-drift")
