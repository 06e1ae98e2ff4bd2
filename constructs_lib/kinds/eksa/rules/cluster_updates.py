"""The Cluster webhook's rules about a change: immutable fields and version skew."""

from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import (
    WORKER_GROUPS,
    annotation,
    is_paused,
    is_self_managed,
    provider_of,
)
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.rules.changes import differs, immutable
from constructs_lib.kinds.eksa.rules.cluster import skewed_worker_versions
from constructs_lib.kinds.eksa.rules.syntax import parse_kubernetes_version, parse_semver


def check_cluster_update(old: Node, new: Node) -> Iterator[Finding]:
    """Pausing a cluster lifts its immutable fields, but not the rules about versions."""
    was, now = old["spec"], new["spec"]
    on_bare_metal = provider_of(was) == "Tinkerbell"
    if not is_paused(old):
        yield from _immutable_fields(old, new)
        if on_bare_metal:
            yield from _labels_and_taints(was, now)
    if on_bare_metal:
        yield from _no_scaling_while_upgrading(was, now)
    yield from _one_minor_up(was["kubernetesVersion"], now["kubernetesVersion"])
    yield from _worker_versions(was, now)
    yield from _eksa_version(old, new)


def _immutable_fields(old: Node, new: Node) -> Iterator[Finding]:
    was, now = old["spec"], new["spec"]
    if not (is_self_managed(old) and is_self_managed(new)):
        yield from immutable(was["managementCluster"], now["managementCluster"], "name")
    yield from immutable(was, now, "datacenterRef")
    yield from immutable(_endpoint(was), _endpoint(now), "host")
    networks = was["clusterNetwork"], now["clusterNetwork"]
    yield from immutable(*networks, "pods", "services", "dns", "nodes", ordered=False)
    yield from immutable(was, now, "proxyConfiguration", ordered=False)
    etcd = now["externalEtcdConfiguration"]
    if not etcd.unknown and was["externalEtcdConfiguration"].absent != etcd.absent:
        yield etcd.error("cannot be added or removed once the cluster exists.", "immutable")
    if is_self_managed(old) is False:
        yield from immutable(was, now, "gitOpsRef")
    old_iam, new_iam = _iam_reference(was), _iam_reference(now)
    if old_iam.present and new_iam.present and differs(old_iam, new_iam):
        message = "an AWSIamConfig cannot be swapped. Remove it, deploy, then add the other."
        yield new_iam.error(message, "immutable")


def _endpoint(spec: Node) -> Node:
    endpoint = spec["controlPlaneConfiguration"]["endpoint"]
    if provider_of(spec) == "CloudStack" and endpoint["host"].text:
        return Node({"host": endpoint["host"].text.removesuffix(":6443")}, endpoint.path)
    return endpoint


def _iam_reference(spec: Node) -> Node:
    references = (ref for ref in spec["identityProviderRefs"] if ref["kind"].text == "AWSIamConfig")
    return next(references, Node(None))


def _kept_groups(was: Node, now: Node) -> Iterator[tuple[Node, Node]]:
    """The worker groups that keep their name, before and after."""
    before = {group["name"].text: group for group in was[WORKER_GROUPS]}
    for group in now[WORKER_GROUPS]:
        if (name := group["name"].text) and name in before:
            yield before[name], group


def _labels_and_taints(was: Node, now: Node) -> Iterator[Finding]:
    planes = was["controlPlaneConfiguration"], now["controlPlaneConfiguration"]
    for before, after in (planes, *_kept_groups(was, now)):
        yield from immutable(before, after, "labels", "taints")


def _no_scaling_while_upgrading(was: Node, now: Node) -> Iterator[Finding]:
    if not differs(was["kubernetesVersion"], now["kubernetesVersion"]):
        return
    message = "on bare metal this cannot change together with the version. Deploy them apart."
    planes = was["controlPlaneConfiguration"], now["controlPlaneConfiguration"]
    for before, after in (planes, *_kept_groups(was, now)):
        if differs(before["count"], after["count"]):
            yield after["count"].error(message, "scale-and-upgrade")
    groups = now[WORKER_GROUPS]
    old_names, new_names = (Node([g["name"].value for g in s[WORKER_GROUPS]]) for s in (was, now))
    if not groups.unknown and differs(old_names, new_names, ordered=False):
        yield groups.error(message, "scale-and-upgrade")


def _one_minor_up(old: Node, new: Node, at: Node | None = None) -> Iterator[Finding]:
    start, end = parse_kubernetes_version(old.text), parse_kubernetes_version(new.text)
    if start and not new.unknown and end not in (start, (start[0], start[1] + 1)):
        major, minor = start
        message = f"from {major}.{minor} the version can stay, or go to {major}.{minor + 1}."
        yield (at or new).error(message, "version-skew")


def _worker_versions(was: Node, now: Node) -> Iterator[Finding]:
    old_cluster, new_cluster = was["kubernetesVersion"], now["kubernetesVersion"]
    for before, after in _kept_groups(was, now):
        old, new = before["kubernetesVersion"], after["kubernetesVersion"]
        if new.present:
            yield from _one_minor_up(old_cluster if old.absent else old, new)
        elif new.absent and old.present and differs(old_cluster, new_cluster):
            message = "cannot be removed while the cluster's version changes. Deploy them apart."
            yield new.error(message, "version-skew")
        elif new.absent and old.present:
            yield from _one_minor_up(old, new_cluster, at=new)
    for version in skewed_worker_versions(now):
        yield version.error("must be 0 to 2 minor versions below the cluster's.", "worker-skew")


def _eksa_version(old: Node, new: Node) -> Iterator[Finding]:
    was, version = old["spec"]["eksaVersion"], new["spec"]["eksaVersion"]
    bundles = new["spec"]["bundlesRef"]
    if was.present and version.absent:
        yield version.error("cannot be removed once it is set.", "immutable")
    if old["spec"]["bundlesRef"].present and bundles.absent and version.absent:
        yield bundles.error("can be removed only when eksaVersion takes its place.", "immutable")
    start, end = parse_semver(was.text), parse_semver(version.text)
    skip = annotation(new, "skip-eksa-version-skew-check")
    if not start or not end or end == (0, 19, 0) or skip.unknown or skip.text == "true":
        return
    step = end[1] - start[1]
    rolls_back_failure = step < 0 and old["status"]["failureReason"].text == "EksaVersionInvalid"
    if start[0] != end[0] or not (step in (0, 1) or rolls_back_failure):
        major, minor, _ = start
        message = f"from v{major}.{minor} the version can stay, or go to v{major}.{minor + 1}."
        yield version.error(message, "version-skew")
