"""A stand-in for EKS Anywhere's controller and mutating webhooks.

It makes their writes under a field manager of its own, and uses none of the library's code to
work them out. No machine is ever made.
"""

import json
import re

from tests.eksa.samples import GROUP, GROUPS

KINDS = [
    "Cluster",
    *(f"{p}DatacenterConfig" for p in ("VSphere", "Tinkerbell", "Snow", "Nutanix", "CloudStack")),
    *(f"{p}MachineConfig" for p in ("VSphere", "Tinkerbell", "Snow", "Nutanix", "CloudStack")),
    *("DockerDatacenterConfig", "TinkerbellTemplateConfig", "SnowIPPool"),
    *("OIDCConfig", "AWSIamConfig", "FluxConfig"),
]
FINALIZER = f"clusters.{GROUP}/finalizer"
_ALWAYS_WRITTEN = {"count", "thumbprint", "folder", "id", "vlanID", "maxSurge", "maxUnavailable"}
_SPELLINGS = {"90s": "1m30s", "1m": "1m0s", "10m": "10m0s", "4096Mi": "4Gi"}


class Controller:
    def __init__(self, sandbox):
        self.sandbox = sandbox

    def objects(self):
        kinds = ",".join(f"{kind}.v1alpha1.{GROUP}" for kind in KINDS)
        items = json.loads(self.sandbox.kubectl("get", kinds, "-A", "-ojson"))["items"]
        return {(each["kind"], each["metadata"]["name"]): each for each in items}

    def reconcile(self):
        """One pass over every object."""
        objects = self.objects()
        for each in objects.values():
            _round_trip(each)
        for (kind, _), cluster in objects.items():
            if kind == "Cluster":
                _cluster_defaults(cluster)
                for config in _referenced(cluster, objects):
                    _add_owner(config, cluster)
        self._replace(objects.values())

    def report(self, name, *, ready=True, failure=None):
        """Write the status of a complete pass over a cluster as it is now."""
        objects = self.objects()
        cluster = objects["Cluster", name]
        generation = cluster["metadata"]["generation"]
        configs = _referenced(cluster, objects)
        condition = {
            "type": "Ready",
            "status": str(ready),
            "lastTransitionTime": "2026-01-01T00:00:00Z",
            **({} if ready else {"reason": "ScalingUp", "message": "1 of 3 nodes"}),
        }
        cluster["status"] = {
            "observedGeneration": generation,
            "reconciledGeneration": generation,
            "childrenReconciledGeneration": sum(c["metadata"]["generation"] for c in configs),
            "conditions": [condition],
            **({"failureReason": "ClusterInvalid", "failureMessage": failure} if failure else {}),
        }
        self._replace([cluster], "--subresource=status")

    def _replace(self, objects, *arguments):
        self.sandbox.kubectl(
            *("replace", "--field-manager=manager", "--validate=false", "-f-", *arguments),
            input=json.dumps({"apiVersion": "v1", "kind": "List", "items": list(objects)}),
        )


def _referenced(holder, objects):
    found = {}
    for key in re.findall(r'\{"kind": "(\w+)", "name": "([^"]+)"\}', json.dumps(holder["spec"])):
        if key in objects:
            found[key] = objects[key]
            found |= {
                (c["kind"], c["metadata"]["name"]): c for c in _referenced(found[key], objects)
            }
    return list(found.values())


def _add_owner(config, cluster):
    owner = {"apiVersion": cluster["apiVersion"], "kind": "Cluster"}
    owner |= {field: cluster["metadata"][field] for field in ("name", "uid")}
    owners = config["metadata"].setdefault("ownerReferences", [])
    if owner not in owners:
        owners.append(owner)


def _without_zeros(value, keep):
    if isinstance(value, list):
        return [_without_zeros(item, keep) for item in value]
    if not isinstance(value, dict):
        return _SPELLINGS.get(value, value)
    return {
        key: item if key in ("environment", "kubeletConfiguration") else _without_zeros(item, keep)
        for key, item in value.items()
        if item or key in keep or (item == {} and key != "labels")
    }


def _round_trip(live):
    kind = live["kind"]
    keep = _ALWAYS_WRITTEN | ({"insecure"} if kind.startswith("VSphere") else set())
    spec = live["spec"] = _without_zeros(live.get("spec", {}), keep)
    if kind == "VSphereDatacenterConfig" and not spec["network"].startswith("/"):
        spec["network"] = f"/{spec['datacenter']}/network/{spec['network']}"
    elif kind == "VSphereMachineConfig":
        spec["memoryMiB"] = max(spec["memoryMiB"], 2048)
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


def _cluster_defaults(cluster):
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
    spec[GROUPS][0].setdefault("name", "md-0")
    for group in spec[GROUPS]:
        scaling = group.get("autoscalingConfiguration")
        group.setdefault("count", scaling.get("minCount", 0) if scaling else 1)
    health = spec.setdefault("machineHealthCheck", {})
    on_metal = spec["datacenterRef"]["kind"].startswith("Tinkerbell")
    health.setdefault("nodeStartupTimeout", "20m0s" if on_metal else "10m0s")
    health.setdefault("unhealthyMachineTimeout", "5m0s")
    if "maxUnhealthy" not in health:
        health["maxUnhealthy"] = "100%"
        limits = [(spec["controlPlaneConfiguration"], "100%"), *((g, "40%") for g in spec[GROUPS])]
        for owner, limit in limits:
            owner.setdefault("machineHealthCheck", {}).setdefault("maxUnhealthy", limit)
