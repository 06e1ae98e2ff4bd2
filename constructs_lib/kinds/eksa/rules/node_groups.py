"""The Cluster webhook's rules about the control plane, etcd and the worker groups."""

import re
from collections.abc import Iterator

import yaml

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import (
    PROVIDERS,
    WORKER_GROUPS,
    is_self_managed,
    node_groups,
    provider_of,
)
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.rules.kubelet import check_kubelet
from constructs_lib.kinds.eksa.rules.syntax import parse_ip
from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.metadata import check_labels, is_dns_subdomain

_DOTTED_DOMAIN = re.compile(r"[a-z0-9]\.[a-z0-9][a-z0-9-]{0,61}[a-z0-9]")
_OIDC_FLAGS = (
    "oidc-issuer-url",
    "oidc-client-id",
    "oidc-groups-claim",
    "oidc-groups-prefix",
    "oidc-required-claim",
    "oidc-username-claim",
    "oidc-username-prefix",
)


def check_node_groups(cluster: Node) -> Iterator[Finding]:
    """Counts, names, labels, rollout strategies and machine references."""
    spec = cluster["spec"]
    yield from _control_plane(spec)
    yield from _api_server(spec)
    yield from _external_etcd(spec)
    yield from _worker_list(cluster)
    for group in spec[WORKER_GROUPS]:
        yield from _worker_count(group)
    for group in node_groups(spec):
        yield from _machine_reference(group, provider_of(spec))
        yield from check_labels(group["labels"].value, group["labels"].path)
        yield from check_kubelet(group["kubeletConfiguration"])
        yield from _rollout(group, spec)
    for owner in (spec, *node_groups(spec)):
        yield from check_duration(owner["machineHealthCheck"]["nodeStartupTimeout"])
        yield from check_duration(owner["machineHealthCheck"]["unhealthyMachineTimeout"])


def check_duration(duration: Node) -> Iterator[Finding]:
    """An error for a duration that Go cannot read."""
    if duration.present and parse_duration(duration.text) is None:
        yield duration.error('must be a duration such as "90s", "10m" or "1h30m".', "duration")


def _control_plane(spec: Node) -> Iterator[Finding]:
    count = spec["controlPlaneConfiguration"]["count"]
    if count.number is None:
        return
    if count.number < 1:
        yield count.error("must be at least 1.", "control-plane-count")
    elif count.number % 2 == 0 and spec["externalEtcdConfiguration"].absent:
        message = "must be odd, because etcd runs on these nodes and needs a majority."
        yield count.error(message, "control-plane-count")


def _api_server(spec: Node) -> Iterator[Finding]:
    plane = spec["controlPlaneConfiguration"]
    for name in plane["certSans"]:
        if name.present and not parse_ip(name.text) and not _DOTTED_DOMAIN.search(name.text):
            yield name.error("must be an IP address or a lower-case name with a dot.", "cert-san")
    flags = plane["apiServerExtraArgs"]
    if flags.filled:
        message = "is refused unless the controller runs with API_SERVER_EXTRA_ARGS_ENABLED."
        yield flags.warning(message, "feature-flag")
    if any(ref["kind"].text == "OIDCConfig" for ref in spec["identityProviderRefs"]):
        for flag, value in flags.entries():
            if flag in _OIDC_FLAGS:
                yield value.error("the OIDCConfig sets this flag. Remove it here.", "oidc-flag")
    try:
        yaml.compose(plane["auditPolicyContent"].text.split("\n---", 1)[0], yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError):
        yield plane["auditPolicyContent"].error("must be valid YAML.", "audit-policy")


def _external_etcd(spec: Node) -> Iterator[Finding]:
    etcd = spec["externalEtcdConfiguration"]
    if not etcd.present:
        return
    if provider_of(spec) == "Tinkerbell":
        yield etcd.error("bare metal has no external etcd. Remove it.", "external-etcd")
    count = etcd["count"].number
    if count is not None and (count < 1 or count % 2 == 0):
        yield etcd["count"].error("must be odd and at least 1.", "external-etcd")


def _worker_list(cluster: Node) -> Iterator[Finding]:
    spec = cluster["spec"]
    groups = spec[WORKER_GROUPS]
    if groups.empty:
        yield from _without_workers(spec)
    seen: set[str] = set()
    for group in groups:
        yield from group.require("name", hint="Only the first group has a default name.")
        name = group["name"]
        if name.text in seen:
            yield name.error("an earlier group has this name. Rename one.", "worker-name")
        elif name.text:
            seen.add(name.text)
            if not is_dns_subdomain(f"cluster-{name.text}"):
                message = "becomes part of an object's name: use lower-case letters, digits, '-'."
                yield name.warning(message, "worker-name")
    if groups.filled and is_self_managed(cluster) and all(map(_repels_pods, groups)):
        message = (
            "a management cluster needs one group without a NoSchedule or NoExecute taint. "
            "If this is a workload cluster, set spec.managementCluster.name."
        )
        yield groups.error(message, "worker-taints")


def _without_workers(spec: Node) -> Iterator[Finding]:
    groups, provider = spec[WORKER_GROUPS], provider_of(spec)
    if provider not in ("Tinkerbell", None):
        yield groups.error("needs at least one group, except on bare metal.", "no-workers")
        return
    if (taints := spec["controlPlaneConfiguration"]["taints"]).filled:
        yield taints.error("must be empty when there are no worker groups.", "no-workers")
    version = spec["kubernetesVersion"]
    if not version.unknown and version.text <= "1.21":
        yield groups.error("needs at least one group up to Kubernetes 1.21.", "no-workers")


def _repels_pods(group: Node) -> bool:
    return any(taint["effect"].text in ("NoSchedule", "NoExecute") for taint in group["taints"])


def _worker_count(group: Node) -> Iterator[Finding]:
    scaling = group["autoscalingConfiguration"]
    count = None if group["count"].absent else group["count"].number
    if not scaling.present:
        if count is not None and count < 0:
            yield group["count"].error("cannot be negative.", "worker-count")
        return
    low, high = scaling["minCount"].number, scaling["maxCount"].number
    if low is not None and low < 0:
        yield scaling["minCount"].error("cannot be negative.", "autoscaling")
    elif low is not None and high is not None and low > high:
        yield scaling["maxCount"].error("must be at least minCount.", "autoscaling")
    elif count is not None and (count < (low or 0) or (high is not None and count > high)):
        message = "must lie between minCount and maxCount. Leave it out to get minCount."
        yield group["count"].error(message, "autoscaling")


def _machine_reference(group: Node, provider: str | None) -> Iterator[Finding]:
    reference = group["machineGroupRef"]
    if provider in ("Docker", None):
        return
    if reference.absent:
        yield from group.require("machineGroupRef")
    elif provider in PROVIDERS:
        yield from reference["kind"].one_of(f"{provider}MachineConfig")
        yield from reference.require("name")


def _rollout(group: Node, spec: Node) -> Iterator[Finding]:
    strategy = group["upgradeRolloutStrategy"]
    if not strategy.present:
        return
    is_worker = WORKER_GROUPS in group.path
    yield from strategy["type"].one_of("RollingUpdate", "InPlace")
    if strategy["type"].text == "InPlace":
        yield from _in_place(strategy, spec, is_worker)
    elif strategy["type"].text == "RollingUpdate":
        rolling = strategy["rollingUpdate"]
        surge, unavailable = rolling["maxSurge"].number, rolling["maxUnavailable"].number
        if not is_worker:
            if surge not in (0, 1, None):
                yield rolling["maxSurge"].error("must be 0 or 1 on a control plane.", "rollout")
        elif rolling.absent:
            yield from strategy.require("rollingUpdate")
        elif min(surge or 0, unavailable or 0) < 0 or surge == unavailable == 0:
            message = "maxSurge and maxUnavailable cannot be negative, nor both 0."
            yield rolling.error(message, "rollout")


def _in_place(strategy: Node, spec: Node, is_worker: bool) -> Iterator[Finding]:
    if strategy["rollingUpdate"].present:
        yield strategy["rollingUpdate"].error("does not go with InPlace. Remove it.", "rollout")
    provider = provider_of(spec)
    if provider not in ("Tinkerbell", "VSphere", None):
        yield strategy["type"].error("InPlace works on bare metal and vSphere only.", "rollout")
    elif provider == "VSphere" and not is_worker and spec["externalEtcdConfiguration"].present:
        yield strategy["type"].error("InPlace does not work with external etcd.", "rollout")
    elif provider == "VSphere":
        message = "InPlace is refused unless the controller runs with VSPHERE_IN_PLACE_UPGRADE."
        yield strategy["type"].warning(message, "feature-flag")
