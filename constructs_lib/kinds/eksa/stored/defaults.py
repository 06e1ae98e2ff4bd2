"""The defaults of the mutating webhooks and the schemas, and the controller's health checks."""

import binascii
import re
from base64 import b64decode
from collections.abc import Callable, Mapping
from typing import Any

from constructs_lib.kinds.eksa.facts import WORKER_GROUPS, provider_of
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.objects.values import JsonObject, copied

_PUBLIC_KEY = re.compile(r"(?:^|\s)((?:ssh|ecdsa|sk)-\S+)[ \t]+([A-Za-z0-9+/]+=*)(?=\s|$)")
_LEGACY_CNI = {"cilium": "cilium", "cilium-enterprise": "cilium", "kindnetd": "kindnetd"}


def with_defaults(manifest: Mapping[str, Any]) -> Node:
    """A copy of the object as the validating webhook gets to see it."""
    copy = copied(manifest, keep_nulls=False)
    apply_defaults(copy)
    return Node(copy)


def apply_defaults(manifest: JsonObject) -> None:
    """Fill in, in place, what admission would."""
    if default := _DEFAULTS.get(str(manifest.get("kind"))):
        manifest.setdefault("spec", {})
        default(Node(manifest)["spec"])


def fill_worker_health_checks(spec: Node) -> None:
    """Give each worker group the limit that the controller would write into the list.

    The controller writes it once. A later apply of the list without it would let remediation
    replace every node of a group at the same time, in place of 40% of them.
    """
    if spec["machineHealthCheck"]["maxUnhealthy"].absent:
        for group in spec[WORKER_GROUPS]:
            _default_below(group, "machineHealthCheck", maxUnhealthy="40%")


def fill_cluster_health_checks(spec: Node) -> None:
    """Add the rest of what the controller would write. An existing cluster has its own values."""
    fill_worker_health_checks(spec)
    if spec["machineHealthCheck"]["maxUnhealthy"].absent:
        _default_below(spec["controlPlaneConfiguration"], "machineHealthCheck", maxUnhealthy="100%")
    _default_below(
        spec,
        "machineHealthCheck",
        maxUnhealthy="100%",
        nodeStartupTimeout="20m0s" if provider_of(spec) == "Tinkerbell" else "10m0s",
        unhealthyMachineTimeout="5m0s",
    )


def _is_editable(node: Node) -> bool:
    return isinstance(node.value, dict) and not node.unknown


def _default(node: Node, **defaults: Any) -> None:
    """Set the fields that are absent or an empty string."""
    if _is_editable(node):
        node.value.update({k: v for k, v in defaults.items() if node[k].value in (None, "")})


def _default_below(node: Node, key: str, **defaults: Any) -> None:
    _default(node, **{key: {}})
    _default(node[key], **defaults)


def _cluster(spec: Node) -> None:
    _default(spec[WORKER_GROUPS][0], name="md-0")
    for group in spec[WORKER_GROUPS]:
        scaling = group["autoscalingConfiguration"]
        if not scaling.unknown:
            _default(group, count=1 if scaling.absent else scaling["minCount"].value or 0)
    for entry in spec["etcdEncryption"]:
        for provider in entry["providers"]:
            _default(provider["kms"], cachesize=1000, timeout="3s")
    _default(spec["registryMirrorConfiguration"], port="443")
    network = spec["clusterNetwork"]
    if (plugin := _LEGACY_CNI.get(network["cni"].text)) and network["cniConfig"].absent:
        del network.value["cni"]
        network.value["cniConfig"] = {plugin: {}}


def _vsphere_datacenter(spec: Node) -> None:
    _default(spec, insecure=False, thumbprint="")
    if spec["insecure"].filled:
        spec.value["thumbprint"] = ""
    datacenter, network = spec["datacenter"].text, spec["network"].text
    if datacenter and network and not network.startswith(f"/{datacenter}"):
        spec.value["network"] = f"/{datacenter}/network/{network}"


def _vsphere_machine(spec: Node) -> None:
    _default(spec, osFamily="bottlerocket", folder="")
    if (memory := spec["memoryMiB"].number) is not None and _is_editable(spec):
        spec.value["memoryMiB"] = 8192 if memory <= 0 else max(memory, 2048)
    if (cpus := spec["numCPUs"].number) is not None and cpus <= 0 and _is_editable(spec):
        spec.value["numCPUs"] = 2


def _tinkerbell_machine(spec: Node) -> None:
    _default(spec, osFamily="bottlerocket")
    keys = spec["users"][0]["sshAuthorizedKeys"]
    for key_type, blob in _PUBLIC_KEY.findall(keys[0].text):
        if _is_key_of_type(blob, key_type):
            keys.value[0] = f"{key_type} {blob}"
            return


def _is_key_of_type(blob: str, key_type: str) -> bool:
    """An SSH public key is length-prefixed fields, of which the first repeats its type."""
    try:
        rest = b64decode(blob, validate=True)
    except binascii.Error:
        return False
    fields = []
    while len(rest) >= (end := 4 + int.from_bytes(rest[:4])):
        fields.append(rest[4:end])
        rest = rest[end:]
    return not rest and len(fields) > 1 and fields[0] == key_type.encode()


def _cloudstack_datacenter(spec: Node) -> None:
    shared = ("domain", "account", "managementApiEndpoint")
    if not _is_editable(spec) or spec["zones"].unknown:
        return
    if spec["availabilityZones"].empty and spec["zones"].filled:
        spec.value["availabilityZones"] = [
            {
                "name": f"default-az-{index}",
                "credentialsRef": "global",
                "zone": zone.value,
                **{field: spec.value.get(field, "") for field in shared},
            }
            for index, zone in enumerate(spec["zones"])
        ]
    for field in ("zones", *shared):
        spec.value.pop(field, None)


_DEFAULTS: dict[str, Callable[[Node], None]] = {
    "Cluster": _cluster,
    "VSphereDatacenterConfig": _vsphere_datacenter,
    "VSphereMachineConfig": _vsphere_machine,
    "TinkerbellMachineConfig": _tinkerbell_machine,
    "CloudStackDatacenterConfig": _cloudstack_datacenter,
    "SnowMachineConfig": lambda spec: _default(
        spec, instanceType="sbe-c.large", physicalNetworkConnector="SFP_PLUS"
    ),
    "AWSIamConfig": lambda spec: _default(spec, partition="aws"),
    "FluxConfig": lambda spec: _default(spec, branch="main"),
    "GitOpsConfig": lambda spec: _default(spec["flux"]["github"], branch="main"),
}
