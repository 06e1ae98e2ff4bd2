"""What EKS Anywhere's controller and mutating webhooks write into the objects' specs.

None of the library's rules is used to work it out, so that a test of them can fail.
"""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from constructs_lib.kinds.eksa.facts import GROUP, WORKER_GROUPS
from constructs_lib.objects.values import JsonObject

FINALIZER = f"clusters.{GROUP}/finalizer"
_ALWAYS_WRITTEN = {"count", "thumbprint", "folder", "id", "vlanID", "maxSurge", "maxUnavailable"}
_SPELLINGS = {"90s": "1m30s", "1m": "1m0s", "10m": "10m0s", "4096Mi": "4Gi"}

Objects = Mapping[tuple[str, str], JsonObject]
"""Those of one namespace, by kind and name."""


def rewrite(objects: Objects) -> None:
    """Make the writes of one pass."""
    for each in objects.values():
        _round_trip(each)
    for (kind, _), cluster in objects.items():
        if kind == "Cluster":
            _cluster_defaults(cluster)
            for config in referenced(cluster, objects):
                _add_owner(config, cluster)


def referenced(holder: JsonObject, objects: Objects) -> list[JsonObject]:
    """The configs that an object refers to, and theirs."""
    found = {}
    for key in re.findall(r'\{"kind": "(\w+)", "name": "([^"]+)"\}', json.dumps(holder["spec"])):
        if key in objects:
            found[key] = objects[key]
            found |= {
                (c["kind"], c["metadata"]["name"]): c for c in referenced(found[key], objects)
            }
    return list(found.values())


def _add_owner(config: JsonObject, cluster: JsonObject) -> None:
    owner = {"apiVersion": cluster["apiVersion"], "kind": "Cluster"}
    owner |= {field: cluster["metadata"][field] for field in ("name", "uid")}
    owners = config["metadata"].setdefault("ownerReferences", [])
    if owner not in owners:
        owners.append(owner)


def _without_zeros(value: Any, keep: Collection[str]) -> Any:
    if isinstance(value, list):
        return [_without_zeros(item, keep) for item in value]
    if not isinstance(value, dict):
        return _SPELLINGS.get(value, value)
    return {
        key: item if key in ("environment", "kubeletConfiguration") else _without_zeros(item, keep)
        for key, item in value.items()
        if item or key in keep or (item == {} and key != "labels")
    }


def _round_trip(live: JsonObject) -> None:
    kind = live["kind"]
    keep = _ALWAYS_WRITTEN | ({"insecure"} if kind.startswith("VSphere") else set())
    spec = live["spec"] = _without_zeros(live.get("spec", {}), keep)
    if kind == "VSphereDatacenterConfig" and not spec["network"].startswith("/"):
        spec["network"] = f"/{spec['datacenter']}/network/{spec['network']}"
    elif kind == "VSphereMachineConfig":
        spec["memoryMiB"] = max(spec.get("memoryMiB", 8192), 2048)
    elif kind == "TinkerbellDatacenterConfig":
        spec.setdefault("osImageURL", "")
    elif kind == "TinkerbellMachineConfig":
        spec.setdefault("osImageURL", "")
        spec.setdefault("templateRef", {})
        keys = spec["users"][0]["sshAuthorizedKeys"]
        keys[0] = " ".join(keys[0].split()[:2])
    elif kind == "SnowMachineConfig":
        spec.setdefault("instanceType", "sbe-c.large")
        spec.setdefault("physicalNetworkConnector", "SFP_PLUS")
    elif kind == "CloudStackDatacenterConfig":
        for field in ("zones", "domain", "account", "managementApiEndpoint"):
            spec.pop(field, None)


def _cluster_defaults(cluster: JsonObject) -> None:
    metadata, spec = cluster["metadata"], cluster["spec"]
    metadata["finalizers"] = [FINALIZER]
    metadata.setdefault("annotations", {})[f"{GROUP}/eksa-cilium"] = ""
    spec.setdefault("eksaVersion", "v0.25.3")
    network = spec["clusterNetwork"]
    network.setdefault("dns", {})
    if "cni" in network:
        network["cniConfig"] = {network.pop("cni"): {}}
    if "registryMirrorConfiguration" in spec:
        spec["registryMirrorConfiguration"].setdefault("port", "443")
    groups = spec.get(WORKER_GROUPS, [])
    for group in groups:
        group.setdefault("name", "md-0")
        scaling = group.get("autoscalingConfiguration")
        group.setdefault("count", scaling.get("minCount", 0) if scaling else 1)
    health = spec.setdefault("machineHealthCheck", {})
    on_metal = spec["datacenterRef"]["kind"].startswith("Tinkerbell")
    health.setdefault("nodeStartupTimeout", "20m0s" if on_metal else "10m0s")
    health.setdefault("unhealthyMachineTimeout", "5m0s")
    if "maxUnhealthy" not in health:
        health["maxUnhealthy"] = "100%"
        limits = [(spec["controlPlaneConfiguration"], "100%"), *((g, "40%") for g in groups)]
        for owner, limit in limits:
            owner.setdefault("machineHealthCheck", {}).setdefault("maxUnhealthy", limit)
