"""The changes that EKS Anywhere's webhooks refuse in an object that exists."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import GROUP, annotation, is_paused
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.rules.changes import differs, immutable
from constructs_lib.kinds.eksa.rules.cluster_updates import check_cluster_update
from constructs_lib.kinds.eksa.stored.defaults import with_defaults
from constructs_lib.kinds.eksa.stored.go_form import respell
from constructs_lib.objects.identity import Identity

__all__ = ["check_update"]

_UUID4 = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}", re.I)


def check_update(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Finding]:
    """Every error that replacing the stored object `old` by `new` would get.

    Both are whole objects in wire form; tokens are not judged. The rules for a new object apply
    to `new` as well, and are not repeated here. Objects of other API groups have no findings.
    """
    identity = Identity.of(new)
    rules = _RULES.get(identity.kind) if identity.group == GROUP else None
    if rules is None:
        return []
    before, after = with_defaults(old), with_defaults(new)
    respell(before["spec"])
    respell(after["spec"])
    return [finding.about(str(identity)) for finding in dict.fromkeys(rules(before, after))]


def _vsphere_datacenter(old: Node, new: Node) -> Iterator[Finding]:
    if is_paused(old):
        return
    yield from immutable(old["spec"], new["spec"], "server", "datacenter")
    # The network is compared after its expansion, which needs the datacenter.
    if not new["spec"]["datacenter"].unknown:
        yield from immutable(old["spec"], new["spec"], "network")


def _vsphere_machine(old: Node, new: Node) -> Iterator[Finding]:
    if not is_paused(old):
        yield from immutable(old["spec"], new["spec"], "osFamily", "storagePolicyName")


def _tinkerbell_datacenter(old: Node, new: Node) -> Iterator[Finding]:
    yield from immutable(old["spec"], new["spec"], "tinkerbellIP")
    if annotation(new, "managed-by-cli").absent:
        fields = ("hookImagesURLPath", "skipLoadBalancerDeployment")
        yield from immutable(old["spec"], new["spec"], *fields)


def _tinkerbell_machine(old: Node, new: Node) -> Iterator[Finding]:
    yield from immutable(old["spec"], new["spec"], "osFamily")
    was, now = old["spec"]["users"], new["spec"]["users"]
    yield from immutable(was[0], now[0], "name")
    old_keys, new_keys = was[0]["sshAuthorizedKeys"], now[0]["sshAuthorizedKeys"]
    yield from immutable(old_keys, new_keys, 0)
    for before, after in ((was, now), (old_keys, new_keys)):
        if not before.unknown and not after.unknown and before.size != after.size:
            yield after.error("cannot gain or lose entries once it exists.", "immutable")


def _nutanix_datacenter(old: Node, new: Node) -> Iterator[Finding]:
    if is_paused(old):
        return
    yield from immutable(old["spec"], new["spec"], "endpoint")
    if old["spec"]["credentialRef"].present and new["spec"]["credentialRef"].absent:
        yield new["spec"]["credentialRef"].error("cannot be removed.", "immutable")


def _nutanix_machine(old: Node, new: Node) -> Iterator[Finding]:
    if is_paused(old):
        return
    yield from immutable(old["spec"], new["spec"], "osFamily", "bootType", "cluster", "subnet")
    runs_core = any(annotation(old, role).text == "true" for role in ("control-plane", "etcd"))
    if runs_core and annotation(old, "managed-by").empty:
        sizes = ("vcpuSockets", "vcpusPerSocket", "memorySize", "systemDiskSize")
        yield from immutable(old["spec"], new["spec"], *sizes, "users")


def _cloudstack_datacenter(old: Node, new: Node) -> Iterator[Finding]:
    zones = new["spec"]["availabilityZones"]
    was = {zone["name"].text: zone for zone in old["spec"]["availabilityZones"]}
    now = {zone["name"].text: zone for zone in zones}
    if is_paused(old) or zones.unknown or new["spec"]["zones"].unknown or not was or "" in now:
        return
    if (
        len(was) == len(now)
        and all(name.startswith("default-az") for name in was)
        and all(map(_UUID4.fullmatch, now))
    ):
        return
    if was.keys().isdisjoint(now):
        yield zones.error("must keep at least one zone under its name.", "immutable")
    for name, zone in now.items():
        if name in was and differs(was[name], zone):
            yield zone.error("a zone cannot change. Add one under a new name.", "immutable")


def _cloudstack_machine(old: Node, new: Node) -> Iterator[Finding]:
    if not is_paused(old):
        yield from immutable(old["spec"], new["spec"], "affinity", "affinityGroupIds")


def _snow_ip_pool(old: Node, new: Node) -> Iterator[Finding]:
    return immutable(old["spec"], new["spec"], "pools", ordered=False)


def _whole_spec(old: Node, new: Node) -> Iterator[Finding]:
    fields = dict.fromkeys(name for each in (old, new) for name, _ in each["spec"].entries())
    return immutable(old["spec"], new["spec"], *fields)


def _oidc(old: Node, new: Node) -> Iterator[Finding]:
    if annotation(old, "managed-by").empty:
        yield from _whole_spec(old, new)


def _iam(old: Node, new: Node) -> Iterator[Finding]:
    fields = ("awsRegion", "partition", "backendMode")
    return immutable(old["spec"], new["spec"], *fields, ordered=False)


_RULES: dict[str, Callable[[Node, Node], Iterable[Finding]]] = {
    "Cluster": check_cluster_update,
    "VSphereDatacenterConfig": _vsphere_datacenter,
    "VSphereMachineConfig": _vsphere_machine,
    "TinkerbellDatacenterConfig": _tinkerbell_datacenter,
    "TinkerbellMachineConfig": _tinkerbell_machine,
    "NutanixDatacenterConfig": _nutanix_datacenter,
    "NutanixMachineConfig": _nutanix_machine,
    "CloudStackDatacenterConfig": _cloudstack_datacenter,
    "CloudStackMachineConfig": _cloudstack_machine,
    "SnowIPPool": _snow_ip_pool,
    "FluxConfig": _whole_spec,
    "GitOpsConfig": _whole_spec,
    "OIDCConfig": _oidc,
    "AWSIamConfig": _iam,
}
