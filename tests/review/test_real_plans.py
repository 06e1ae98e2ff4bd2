"""Plans that real Terraform made against a real API server."""

import json

from constructs_lib.eksa import ManagementCluster, WorkloadCluster
from constructs_lib.kubernetes import Manifest, Warnings, lift_protection
from constructs_lib.review.plan import review_plan
from constructs_lib.terraform.engine import framework
from constructs_lib.terraform.resources import Resource
from constructs_lib.testing import EksAnywhere
from tests.support.eksa import CLUSTERS, GROUPS, MANAGEMENT, PROVIDERS, group, sample
from tests.support.plans import shown


def findings(sandbox, stack, *arguments):
    found = review_plan(json.dumps(sandbox.plan(stack, *arguments).json))
    return sorted((f.finding.subject, f.finding.code, f.finding.path[-1:]) for f in found)


def machines(plan):
    return {each["name"]: each["text"] for each in json.loads(shown(plan, "json"))["machines"]}


def test_eks_anywhere_updates(sandbox):
    def fleet(upgrade=False, **changes):
        lift_protection(stack := sandbox.stack())
        for name in PROVIDERS:
            if changes.get(name, {}) is not None:
                config = sample(name, changes.get(name))
                cluster = WorkloadCluster(stack, name, config=config, management="mgmt", wait=False)
                if upgrade and name == "metal":
                    cluster.upgrade("1.34", image="https://images.example.com/ubuntu-1-34.gz")
                elif upgrade:
                    cluster.upgrade("1.34", image=None if name == "docker" else "os-1-34")
                    cluster.scale("md-0", 3)
        return stack

    assert findings(sandbox, fleet()) == []
    sandbox.deploy(fleet())
    EksAnywhere(sandbox).write_defaults()
    upgrade = sandbox.plan(fleet(upgrade=True)).json
    assert review_plan(json.dumps(upgrade)) == []
    assert all("replaces" in text for text in machines(upgrade).values())
    assert machines(upgrade).keys() == set(PROVIDERS)
    scaled = fleet(**{name: {"workers.0.count": 9} for name in PROVIDERS})
    assert {text.split()[0] for text in machines(sandbox.plan(scaled).json).values()} == {"adds"}

    scale = [{"op": "replace", "path": f"/spec/{GROUPS}/0/count", "value": 7}]
    sandbox.edit(CLUSTERS, "cloudstack", scale, manager="kubectl")
    harmful = fleet(
        vsphere={"workers.1": None, "externalEtcdConfiguration": None, "cp.count": 3},
        metal={"kubernetesVersion": "1.34", "workers.0.count": 3},
        snow={"kubernetesVersion": "1.35", "IPPool:pools.0.ipEnd": "192.0.2.160"},
        nutanix={"Machine:subnet.name": "other", "eksaVersion": "v0.27.0"},
        docker=None,
    )
    Warnings.of(harmful).lower("eksa-same-image")
    assert findings(sandbox, harmful) == [
        ("Cluster default/cloudstack", "worker-drift", (GROUPS,)),
        ("Cluster default/docker", "delete", ()),
        ("Cluster default/metal", "eksa-same-image", ("kubernetesVersion",)),
        ("Cluster default/metal", "eksa-scale-and-upgrade", ("count",)),
        ("Cluster default/nutanix", "eksa-version-skew", ("eksaVersion",)),
        ("Cluster default/snow", "eksa-version-skew", ("kubernetesVersion",)),
        ("Cluster default/vsphere", "drop-worker-group", (GROUPS,)),
        ("Cluster default/vsphere", "eksa-immutable", ("externalEtcdConfiguration",)),
        ("NutanixMachineConfig default/nutanix-nodes", "eksa-immutable", ("subnet",)),
        ("SnowIPPool default/snow", "eksa-immutable", ("pools",)),
    ]


def test_adoption(sandbox):
    extra = group("extra", "mgmt-workers", count=1)
    sandbox.apply(*sample("mgmt", {"workers.0.labels": {"a": "b"}, "workers.1": extra}))
    EksAnywhere(sandbox).write_defaults()
    stack = sandbox.stack()
    ManagementCluster(stack, "mgmt", config=MANAGEMENT, drop_worker_groups="extra", wait=False)
    Manifest(stack, "other", sample("mgmt", {"/metadata.name": "x1", "managementCluster": None})[0])
    assert findings(sandbox, stack) == [
        ("Cluster default/mgmt", "adoption-drops-field", ("labels",)),
        ("Cluster default/mgmt", "drop-worker-group", (GROUPS,)),
        ("Cluster default/x1", "eksa-management-cluster", ("name",)),
    ]


def test_deletions_replacements_and_renames(sandbox):
    def core(kind, name, **fields):
        return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **fields}

    schema = {"openAPIV3Schema": {"type": "object"}}
    crd = {
        **core("CustomResourceDefinition", "widgets.example.com"),
        "apiVersion": "apiextensions.k8s.io/v1",
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }
    mesh = {**core("ASMMeshConfig", "default"), "apiVersion": "istio.alibabacloud.com/v1beta1"}
    sandbox.apply({**mesh, "spec": {}})
    cluster, datacenter = sample("docker", {"managementCluster.name": "mgmt"})
    sandbox.terraform.variables["password"] = "correct-horse"

    def stack(later):
        stack = sandbox.stack()
        password = framework.TerraformVariable(stack, "password", sensitive=True).string_value
        Manifest(stack, "namespace", core("Namespace", "shop"), protect=False)
        Manifest(stack, "cluster", cluster)
        # The library's own constructs would fail the plan instead.
        for name, kind in (("settings", "config_map"), ("login", "secret")):
            arguments = {"metadata": {"name": name}, "data": {"a": password}}
            Resource(stack, f"{name}-{later}", f"kubernetes_{kind}_v1", arguments)
        Manifest(stack, "renamed-object", core("ConfigMap", "after" if later else "before"))
        if not later:
            Manifest(stack, "crd", crd, protect=False)
            Manifest(stack, "mesh", {**mesh, "spec": {}}, adopt=True, protect=False)
            Manifest(stack, "datacenter", datacenter)
            Manifest(stack, "harmless", core("ConfigMap", "harmless"))
            Resource(stack, "typed", "kubernetes_namespace_v1", {"metadata": {"name": "typed"}})
        released = Manifest(stack, "released", core("Namespace", "released"))
        if later:
            released.release()
        return stack

    sandbox.deploy(stack(later=False))
    assert findings(sandbox, stack(later=True), "-replace=kubernetes_manifest.namespace") == [
        ("ASMMeshConfig default", "delete", ()),
        ("ConfigMap default/settings", "rename", ()),
        ("CustomResourceDefinition widgets.example.com", "delete", ()),
        ("DockerDatacenterConfig default/docker", "config-in-use", ()),
        ("Namespace shop", "replace", ()),
        ("Namespace typed", "delete", ()),
        ("Secret default/login", "rename", ()),
    ]
