"""Everyday slips against the stand-in, with a plain deploy and no review."""

import pytest

from constructs_lib.ack import (
    Addon,
    DataDisk,
    EdgeNetwork,
    ExistingCluster,
    InstanceTypes,
    ManagedEdgeCluster,
    NodePool,
)
from constructs_lib.ack.fixed import EDGE, MANAGED, MESH, POOL, REPLACING
from constructs_lib.asm import ServiceMesh
from constructs_lib.errors import ConfigError
from constructs_lib.kubernetes import lift_protection
from constructs_lib.testing import CommandFailed, synth
from constructs_lib.testing.stand_ins.alicloud.schema import LIMITS
from tests.support.ack import (
    NETWORK_WITH_VPC,
    NODES,
    alicloud_stack,
    edge_cluster,
    managed,
    workers,
)
from tests.support.stacks import refused

WAYS_ON = r"undo the edit, pass moved_from=, or first deploy release\(\) or protect=False"


@pytest.fixture
def stops(sandbox, cloud):
    """The deploy fails with these words, writes nothing and shows no key."""

    def writes():
        return [line for line in cloud.journal() if not line.startswith("read ")]

    def stops(stack, words, run=sandbox.deploy):
        before = writes()
        with pytest.raises(CommandFailed, match=words) as failure:
            run(stack)
        assert writes() == before
        assert cloud.client_key()[:40] not in failure.value.output

    return stops


def test_a_cluster_its_pools_its_network_and_its_mesh(sandbox, cloud, stops):
    def build(id="cluster", pool="batch", network="network", cidr="10.4.0.0/16", mesh=None, **more):
        stack = alicloud_stack(sandbox.app())
        vpc = EdgeNetwork(stack, network, cidr=cidr)
        pools = [NodePool(name=pool, count=1, **NODES)]
        options = {"pod_cidr": "10.99.0.0/16", **more}
        cluster = ManagedEdgeCluster(stack, id, network=vpc, node_pools=pools, **options)
        cluster.add_edge_pool("north")
        options = {"id": "mesh", "edition": "ultimate", **(mesh or {})}
        ServiceMesh(stack, name="shop", network=vpc, clusters=[cluster], **options)
        return stack

    sandbox.deploy(build())
    sandbox.assert_plan_empty(build())
    stops(build(id="main"), f"ACK cluster cluster is protected. If a plan fails on it, {WAYS_ON}")
    stops(build(pool="jobs"), "node pool cluster/pool-batch is protected")
    stops(build(network="vpc"), "VPC network/vpc is protected")
    stops(build(cidr="10.5.0.0/16"), "edge/network/vswitch-0: is protected, and another cidr_block")
    stops(build(pod_cidr="10.98.0.0/16"), "edge/cluster: is protected, and another pod_cidr")
    stops(build(mesh={"public_endpoint": True}), "edge/mesh: is protected, and another api_server")
    stops(build(mesh={"id": "asm"}), f"mesh mesh is protected. If a plan fails on it, {WAYS_ON}")
    stops(build(mesh={"edition": "enterprise"}), "ultimate edition, which ASM cannot lower")
    stops(build(), "mesh mesh is protected", run=sandbox.destroy)
    cloud.fail("read", MESH, "503 ServiceUnavailable")
    stops(build(), "it would make a second mesh")
    cloud.recover()

    renamed = build(id="main", moved_from="cluster", mesh={"id": "asm", "moved_from": "mesh"})
    assert sandbox.plan(renamed).changes == {}
    lift_protection(throwaway := build())
    sandbox.deploy(throwaway)
    sandbox.destroy(throwaway)
    assert cloud.records() == []


def test_deleting_on_purpose_is_one_deploy_and_the_edit(sandbox, cloud):
    def build(**options):
        stack = alicloud_stack(sandbox.app())
        network = EdgeNetwork(stack, "network", cidr="10.4.0.0/16")
        cluster = ManagedEdgeCluster(stack, "c", network=network, workers=workers(), **options)
        cluster.add_addon("logtail-ds", config={"a": 1})
        return stack

    sandbox.deploy(build())
    sandbox.deploy(build(protect=False))
    sandbox.deploy(alicloud_stack(sandbox.app()))
    assert cloud.records() == []


def test_edits_that_the_provider_would_ignore_or_fail_on(sandbox, cloud, stops):
    def build(edge=None, config=None, mesh=None, has_addon=True, **options):
        stack = alicloud_stack(sandbox.app())
        shared = {"version": "1.32.1-aliyun.1", "addons": [Addon(name="nginx", config={"a": 1})]}
        edge_cluster(stack, "old", **{**shared, "pod_cidr": "10.99.0.0/16", **(edge or {})})
        own = {"enable_rrsa": True, "cluster_spec": "ack.pro.small"}
        cluster = managed(stack, **{**shared, **own, **options})
        if has_addon:
            cluster.add_addon("logtail-ds", config=config or {"a": 1, "b": {"c": 2}})
        options = {
            "edition": "enterprise",
            "version": "v1.24.6.64-g1a2b3c4d-aliyun",
            **(mesh or {}),
        }
        ServiceMesh(stack, "mesh", name="shop", network=NETWORK_WITH_VPC, **options)
        return stack

    off = {"serve_through_clusters": False}
    stops(build(mesh=off), "Deploy without it, and then add it")
    sandbox.deploy(build())
    sandbox.assert_plan_empty(build())
    stops(build(edge={"pod_cidr": "10.98.0.0/16"}), "edge/old: pod_cidr counts only at creation")
    stops(build(edge={"workers": workers(count=1)}), "edge/old: has more workers than their count")
    stops(build(addons=[Addon(name="nginx", config={"a": 2})]), "cluster: addons counts only at")
    stops(build(version="1.31.9-aliyun.1"), "edge/cluster: version is below the live one")
    stops(build(mesh={"version": "v1.23.6.1-g1-aliyun"}), "edge/mesh: version is below the live")
    stops(build(enable_rrsa=False), "RRSA is on, and cannot be turned off")
    stops(build(cluster_spec="ack.standard"), "cluster_spec only from standard to pro")
    stops(build(config={"a": 1}), "setting b.c, which dropping would not reset")
    stops(
        build(has_addon=False), r"add-on \(which only the console uninstalls\) cluster/addon-logt"
    )

    meant = build(edge={"workers": workers(count=3)}, mesh=off, version="1.32.10-aliyun.1")
    sandbox.deploy(meant)
    sandbox.assert_plan_empty(meant)
    assert cloud.records(EDGE)[0]["worker_number"] == 3
    assert cloud.records(MANAGED)[0]["version"] == "1.32.10-aliyun.1"
    assert not cloud.records(MESH)[0]["extra_configuration"][0]["cr_aggregation_enabled"]


def test_adoption_prints_no_key_and_passes_no_setting_to_another_disk(sandbox, cloud, stops):
    id = cloud.create(MANAGED, {"vswitch_ids": ["vsw-1"], "name": "cluster"})["id"]
    disks = [{"size": 200, "encrypted": "true"}, {"size": 120, "encrypted": "false"}]
    pool = cloud.create(POOL, {"cluster_id": id, "node_pool_name": "a", "data_disks": disks})
    network = [{"vpc_id": "vpc-1", "vswitche_list": ["vsw-1"]}]
    mesh = cloud.create(MESH, {"service_mesh_name": "shop", "network": network})["id"]

    def build(*disks):
        stack = alicloud_stack(sandbox.app())
        own = NodePool(name="a", count=1, adopt=pool["node_pool_id"], data_disks=[*disks], **NODES)
        managed(stack, adopt=id, node_pools=[own])
        ServiceMesh(stack, "mesh", name="shop", network=NETWORK_WITH_VPC, adopt=mesh)
        return stack

    both = (DataDisk(size_gib=200, encrypted=True), DataDisk(size_gib=120))
    for address, own in ((f"{MANAGED}.cluster", id), (f"{MESH}.mesh", mesh)):
        stops(build(*both), f"Run `terraform import {address} {own}` in the stack's folder")
        said = sandbox.terraform.run(synth(build(*both)), "import", address, own)
        assert cloud.client_key()[:40] not in said
    assert cloud.client_key()[:40] not in sandbox.deploy(build(*both))
    sandbox.assert_plan_empty(build(*both))

    stops(build(both[1]), r"data_disks\[0\] has settings that the code lacks: encrypted")
    sandbox.deploy(build(DataDisk(size_gib=120, encrypted=False)))
    assert [each["encrypted"] for each in cloud.get(pool["id"])["data_disks"]] == ["false"]


def test_looked_up_types_stay_until_the_question_changes(sandbox, cloud):
    def build(memory_gib=8):
        stack = alicloud_stack(sandbox.app())
        network = EdgeNetwork(stack, "network", cidr="10.4.0.0/16")
        nodes = workers(instance_types=InstanceTypes(cpu=4, memory_gib=memory_gib))
        ManagedEdgeCluster(stack, "cluster", network=network, workers=nodes)
        return stack

    sandbox.deploy(build())
    cloud.sell_out("ecs.c7.xlarge", "ecs.c6.xlarge")
    sandbox.assert_plan_empty(build())
    sandbox.deploy(build(memory_gib=16))
    assert cloud.records(POOL)[0]["instance_types"] == ["ecs.g7.xlarge"]


def test_a_role_that_the_user_may_have_had_is_not_revoked(sandbox, cloud, stops):
    id = cloud.create(MANAGED, {"vswitch_ids": ["vsw-1"]})["id"]

    def build(*roles, **options):
        stack = alicloud_stack(sandbox.app())
        cluster = ExistingCluster.by_id(stack, "cluster", id)
        for role in roles:
            cluster.grant(ram_user="1", role=role, **options)
        return stack

    sandbox.deploy(build("ops", "dev"))
    stops(build("dev"), r"role ops of grant \(which may be older than the stack\) cluster/grant-1")
    stops(build(), "cluster/grant-1 is protected")
    sandbox.deploy(build("ops", "dev", protect=False))
    sandbox.deploy(build("dev"))
    assert [each["role_name"] for each in cloud.grants("1")] == ["dev"]


def test_what_synth_refuses(stack):
    mesh = ServiceMesh(stack, "mesh", name="shop", network=NETWORK_WITH_VPC, protect=False)
    with pytest.raises(ConfigError, match=r"revokes those on every other mesh.*exclusive=True"):
        mesh.grant(ram_user="1", role="istio-ops")
    managed(stack, new_nat_gateway=False)
    refused(stack, "printed-key", "ack-ignored").assert_warning(f"-target={MESH}.mesh >/dev/null")


@pytest.mark.parametrize("resource_type", sorted({*REPLACING, EDGE}))
def test_every_argument_that_replaces_is_known(resource_type):
    def replacing(fields):
        for name, limits in fields.items():
            inner = [f"{name}.{each}" for each in replacing(limits.get("fields") or {})]
            yield from inner or [name] * bool(limits.get("force_new"))

    found = set(replacing(LIMITS["resource"][resource_type]["fields"]))
    assert found - {"cluster_id", "vpc_id", "edition"} == set(REPLACING.get(resource_type, ()))
