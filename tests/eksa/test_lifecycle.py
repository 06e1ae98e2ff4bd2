"""Whole lives of clusters, through real Terraform on a real API server."""

import json
import re

import pytest

from constructs_lib.eksa import ManagementCluster, WorkloadCluster
from constructs_lib.kinds.pipeline import prepare
from constructs_lib.kubernetes import lift_protection
from constructs_lib.objects import read
from constructs_lib.testing import EksAnywhere
from constructs_lib.testing.commands import CommandFailed
from constructs_lib.testing.stand_ins.eksa_writes import FINALIZER
from tests.support.eksa import (
    CLUSTERS,
    GROUP,
    GROUPS,
    MANAGEMENT,
    PROVIDERS,
    W01,
    changed,
    group,
    live_groups,
    sample,
    sibling,
)


def settle(sandbox, stack):
    """Deploy, let the controller write, and expect nothing more to do."""
    output = sandbox.deploy(stack)
    EksAnywhere(sandbox).write_defaults()
    sandbox.assert_plan_empty(stack)
    return output


def uids(objects):
    return {key: each["metadata"]["uid"] for key, each in objects.items()}


def test_every_provider_is_created_scaled_upgraded_and_deleted(sandbox):
    controller = EksAnywhere(sandbox)

    def fleet(*steps, providers=PROVIDERS):
        lift_protection(stack := sandbox.stack())
        for name in providers:
            cluster = WorkloadCluster(
                stack, name, config=sample(name), management="mgmt", wait=False
            )
            if "scale" in steps:
                cluster.scale("md-0", 5)
            if "upgrade" in steps:
                image = None if name == "docker" else "https://images.example.com/os-1-34"
                cluster.upgrade("1.34", image=image, eksa_version="v0.25.4")
        return stack

    settle(sandbox, fleet())
    created = controller.objects()
    assert len(created) == sum(len(sample(name)) for name in PROVIDERS)

    settle(sandbox, fleet("scale"))
    for name in PROVIDERS:
        md0 = live_groups(sandbox, name)["md-0"]
        assert (md0["count"], md0["machineHealthCheck"]["maxUnhealthy"]) == (5, "40%")

    settle(sandbox, fleet("scale", "upgrade"))
    upgraded = controller.objects()
    assert uids(upgraded) == uids(created)
    for name in PROVIDERS:
        cluster = upgraded["Cluster", name]
        assert cluster["spec"]["kubernetesVersion"] == "1.34"
        assert cluster["spec"]["eksaVersion"] == "v0.25.4"
        assert cluster["metadata"]["finalizers"] == [FINALIZER]
        assert f"{GROUP}/eksa-cilium" in cluster["metadata"]["annotations"]
    assert json.dumps(list(upgraded.values())).count("os-1-34") == len(PROVIDERS) - 1
    assert upgraded["Cluster", "docker"]["spec"]["clusterNetwork"]["cniConfig"] == {"kindnetd": {}}
    assert upgraded["Cluster", "metal"]["spec"]["clusterNetwork"]["cniConfig"] == {"cilium": {}}
    (task,) = upgraded["TinkerbellTemplateConfig", "metal-install"]["spec"]["template"]["tasks"]
    assert task["actions"][0]["environment"] == {"DEST_DISK": "${DISK}", "COMPRESSED": ""}

    empty = fleet(providers=())
    sandbox.deploy(empty)
    assert controller.objects() == {}
    sandbox.assert_plan_empty(empty)


def test_every_provider_is_adopted_from_its_file_and_from_kubectl_without_a_change(sandbox):
    controller = EksAnywhere(sandbox)
    managed = {"managementCluster.name": "mgmt"}
    sandbox.apply(*(prepare(each).manifest for name in PROVIDERS for each in sample(name, managed)))
    controller.write_defaults()
    before = controller.objects()
    # The file says false, which the server drops. That must still switch it off.
    sandbox.edit("NutanixDatacenterConfig", "nutanix", {"spec": {"insecure": True}})

    for load in (lambda name: sample(name, managed), lambda _: before.values()):
        stack = sandbox.stack()
        for name in PROVIDERS:
            WorkloadCluster(stack, name, config=load(name), name=name, adopt=True, wait=False)
        settle(sandbox, stack)
        after = controller.objects()
        assert uids(after) == uids(before)
        assert {k: v["spec"] for k, v in after.items()} == {k: v["spec"] for k, v in before.items()}


def test_the_guide_from_adoption_to_deletion(sandbox):
    sandbox.apply(*read(MANAGEMENT))
    EksAnywhere(sandbox).write_defaults()
    before = sandbox.get(CLUSTERS, "mgmt")

    def stacks(*workloads, version=None):
        app = sandbox.app()
        base, fleet = sandbox.stack("base", app), sandbox.stack("fleet", app)
        lift_protection(fleet)
        management = ManagementCluster(base, "mgmt", config=MANAGEMENT, wait=False).scale("md-0", 4)
        for name in workloads:
            config = W01 if name == "w01" else sibling(name, "192.0.2.12")
            cluster = WorkloadCluster(fleet, name, config=config, management=management, wait=False)
            if version:
                cluster.upgrade(version, image="bottlerocket-1-34")
        return base, fleet

    base, fleet = stacks("w01", "w02")
    settle(sandbox, base)
    before["spec"][GROUPS][0]["count"] = 4
    adopted = sandbox.get(CLUSTERS, "mgmt")
    assert adopted["spec"] == before["spec"]
    for field in ("uid", "finalizers", "annotations"):
        assert adopted["metadata"][field] == before["metadata"][field]

    settle(sandbox, fleet)
    settle(sandbox, stacks("w01", "w02", version="1.34")[1])
    assert sandbox.get(CLUSTERS, "w01")["spec"]["kubernetesVersion"] == "1.34"

    # w01 declared the shared configs first.
    without_w01 = stacks("w02", version="1.34")[1]
    changes = sandbox.plan(without_w01).changes
    assert [changes[a] for a in changes if not a.startswith("terraform_data.")] == [["delete"]]
    settle(sandbox, without_w01)
    assert not sandbox.exists(CLUSTERS, "w01")
    assert sandbox.exists("VSphereDatacenterConfig", "w01")

    base, fleet = stacks()
    output = sandbox.deploy(fleet)
    events = [
        line for line in output.splitlines() if "Destr" in line and "terraform_data" not in line
    ]
    assert "w02_cluster" in events[0] and "w02_cluster" in events[1], "the Cluster goes first"
    assert {name for _, name in EksAnywhere(sandbox).objects()} == {
        each["metadata"]["name"] for each in read(MANAGEMENT)
    }
    sandbox.assert_plan_empty(fleet)


def test_an_adopted_cluster_keeps_its_groups_and_is_protected_until_released(sandbox):
    sandbox.apply(*sample("mgmt", {"workers.1": group("extra", "mgmt-workers", count=3)}))
    EksAnywhere(sandbox).write_defaults()

    def stack(config=MANAGEMENT, **options):
        stack = sandbox.stack()
        return stack, ManagementCluster(stack, "mgmt", config=config, wait=False, **options)

    with pytest.raises(CommandFailed, match=r"delete\s+their\s+nodes:\s+extra\."):
        sandbox.plan(stack()[0])

    # The output of kubectl, with the Cluster alone.
    live = sandbox.kubectl("get", CLUSTERS, "mgmt", "-oyaml")
    generation = sandbox.get(CLUSTERS, "mgmt")["metadata"]["generation"]
    settle(sandbox, stack(live)[0])
    assert sandbox.get(CLUSTERS, "mgmt")["metadata"]["generation"] == generation

    settle(sandbox, stack(drop_worker_groups=["extra"])[0])
    assert list(live_groups(sandbox, "mgmt")) == ["md-0"]

    with pytest.raises(CommandFailed, match="cannot be destroyed"):
        sandbox.plan(sandbox.stack())
    releasing, cluster = stack()
    cluster.release()
    sandbox.deploy(releasing)
    sandbox.deploy(sandbox.stack())
    assert len(EksAnywhere(sandbox).objects()) == len(read(MANAGEMENT))


def test_inserting_and_reordering_groups_moves_no_value(sandbox):
    taint = {"key": "gpu", "effect": "NoSchedule"}
    kubelet = {"kind": "KubeletConfiguration", "maxPods": 30}
    first = group("first", count=2, taints=[taint], machineHealthCheck={"maxUnhealthy": 1})
    second = group("second", autoscalingConfiguration={"minCount": 1, "maxCount": 9})
    new = group("new", kubeletConfiguration=kubelet)
    old = changed(sibling("old", "192.0.2.12"), {"workers": [{**first}, {**second, "count": 1}]})
    sandbox.apply(*old)

    def stack(created, adopted):
        stack = sandbox.stack()
        for name, host, groups in (("w01", "192.0.2.11", created), ("old", "192.0.2.12", adopted)):
            config = changed(sibling(name, host), {"workers": groups})
            WorkloadCluster(stack, name, config=config, adopt=name == "old", wait=False)
        return stack

    settle(sandbox, stack([first, second], [new, second, first]))
    by_hand = [{"op": "add", "path": f"/spec/{GROUPS}/0/labels", "value": {"by": "hand"}}]
    sandbox.edit(CLUSTERS, "w01", by_hand, manager="kubectl")
    settle(sandbox, stack([new, second, first], [new, second, first]))

    default = {"machineHealthCheck": {"maxUnhealthy": "40%"}, "count": 1}
    for name in ("w01", "old"):
        live = sandbox.get(CLUSTERS, name)["spec"][GROUPS]
        assert live == [{**new, **default}, {**second, **default}, first]


def test_a_config_is_swapped_in_order_and_may_be_collected_before_terraform_deletes_it(sandbox):
    def stack(changes):
        lift_protection(stack := sandbox.stack())
        WorkloadCluster(
            stack, "docker", config=sample("snow", changes), management="mgmt", wait=False
        )
        return stack

    sandbox.deploy(stack({}))
    places = ("Machine:/metadata.name", "cp.machineGroupRef.name", "workers.0.machineGroupRef.name")
    output = sandbox.deploy(stack(dict.fromkeys(places, "larger")))
    steps = re.findall(r"^kubernetes_manifest\S+ (Modifications complete|Destroying)", output, re.M)
    assert steps == ["Modifications complete", "Destroying"]

    sandbox.plan(sandbox.stack())
    sandbox.kubectl("delete", "SnowMachineConfig", "larger")
    sandbox.terraform._run("test", "apply", "plan")
    assert EksAnywhere(sandbox).objects() == {}


def test_a_config_that_becomes_external_stays_for_its_cluster(sandbox, on_both):
    def stack(*external):
        config = [each for each in read(W01) if each["metadata"]["name"] not in external]
        stack = sandbox.stack()
        WorkloadCluster(stack, "w01", config=config, external=external, wait=False)
        return stack

    sandbox.deploy(stack())
    before = uids(EksAnywhere(sandbox).objects())
    settle(sandbox, stack("w01-workers"))
    assert uids(EksAnywhere(sandbox).objects()) == before


def test_etcd_encryption_is_refused_at_plan_until_the_cluster_exists(sandbox):
    kms = {"name": "kms", "socketListenAddress": "unix:///run/kms.sock"}
    encryption = [{"resources": ["secrets"], "providers": [{"kms": kms}]}]

    def stack(changes):
        stack = sandbox.stack()
        WorkloadCluster(stack, "w01", config=sample("w01", changes), wait=False)
        return stack

    with pytest.raises(CommandFailed, match="refuses etcdEncryption in a new cluster"):
        sandbox.plan(stack({"etcdEncryption": encryption}))
    sandbox.deploy(stack({}))
    settle(sandbox, stack({"etcdEncryption": encryption}))
    (entry,) = sandbox.get(CLUSTERS, "w01")["spec"]["etcdEncryption"]
    assert entry["providers"] == [{"kms": {**kms, "cachesize": 1000, "timeout": "3s"}}]
