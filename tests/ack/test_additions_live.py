"""Edge pools, add-ons and grants on a cluster that is managed elsewhere."""

import json

import pytest

from constructs_lib.ack import ExistingCluster, Taint
from constructs_lib.asm import ServiceMesh
from constructs_lib.kubernetes import lift_protection
from constructs_lib.testing import CommandFailed
from constructs_lib.testing.stand_ins.alicloud.provider_facts import (
    ADDON,
    GRANT,
    MANAGED,
    MESH_GRANT,
    POOL,
)
from tests.support.ack import alicloud_stack
from tests.support.plans import verdicts


@pytest.fixture
def cluster_id(cloud):
    return cloud.create(MANAGED, {"name": "shop", "vswitch_ids": ["vsw-1"]})["id"]


@pytest.fixture
def stack_with(sandbox, cluster_id):
    def build(add):
        stack = alicloud_stack(sandbox.app())
        add(ExistingCluster.by_name(stack, "cluster", "shop"))
        return stack

    return build


def test_an_edge_pool_is_edited_renamed_and_never_deleted_by_force(sandbox, cloud, stack_with):
    marks = {"labels": {"region": "n"}, "taints": [Taint(key="till")]}
    first = stack_with(lambda cluster: cluster.add_edge_pool("north", **marks))
    sandbox.deploy(first)
    sandbox.assert_plan_empty(first)
    (pool,) = cloud.records(POOL)
    assert (pool["type"], pool["labels"]) == ("edge", [{"key": "region", "value": "n"}])

    renamed = stack_with(lambda cluster: cluster.add_edge_pool("nord", moved_from="north"))
    lift_protection(renamed)
    sandbox.deploy(renamed)
    live = cloud.edit(pool["id"], joined_nodes=3)
    assert (live["node_pool_name"], live["labels"], live["taints"]) == ("nord", [], [])
    with pytest.raises(CommandFailed, match="has nodes"):
        sandbox.destroy(renamed)
    assert cloud.get(pool["id"])


def test_a_pool_from_the_console_is_adopted_as_it_is(sandbox, cloud, cluster_id, stack_with):
    labels = [{"key": "line", "value": "private"}]
    pool = cloud.create(POOL, {"cluster_id": cluster_id, "type": "edge", "labels": labels})
    stack = stack_with(lambda cluster: cluster.add_edge_pool("depot", adopt=pool["node_pool_id"]))
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)

    assert cloud.get(pool["id"])["labels"] == labels
    with pytest.raises(CommandFailed, match="Instance cannot be destroyed"):
        sandbox.deploy(stack_with(lambda cluster: cluster.cluster_id))


def test_an_addon_is_upgraded_and_one_that_is_installed_needs_adopt(
    sandbox, cloud, cluster_id, stack_with
):
    def logs(**options):
        return stack_with(lambda cluster: cluster.add_addon("logtail-ds", **options))

    config = {"z": "${x}", "a": 1}
    sandbox.deploy(logs(version="1.8.0", config=config))
    sandbox.deploy(logs(version="1.9.0", config=config))
    sandbox.assert_plan_empty(logs(version="1.9.0", config=config))
    (addon,) = cloud.records(ADDON)
    assert (addon["version"], json.loads(addon["config"])) == ("1.9.0", config)
    sandbox.deploy(logs(version="1.9.0", config=config, protect=False))
    assert verdicts(sandbox.plan(logs(config={"a": 1}))) == {("ack-ignored", "config")}

    cloud.create(ADDON, {"cluster_id": cluster_id, "name": "coredns"})
    with pytest.raises(CommandFailed, match="Pass adopt=True to take it over"):
        sandbox.deploy(stack_with(lambda cluster: cluster.add_addon("coredns")))
    assert cloud.get(f"{cluster_id}:coredns")


def test_grants_add_up_and_converge(sandbox, cloud, cluster_id, stack_with):
    def grant(cluster):
        cluster.grant(ram_role="3001", role="dev", namespaces=["pos", "stock"])
        cluster.grant(ram_role="3001", role="restricted")
        ServiceMesh.existing("c1").grant(
            cluster,
            ram_user="7",
            role="istio-ops",
            also={ServiceMesh.existing("c2"): "istio-admin"},
            exclusive=True,
        )

    sandbox.deploy(stack_with(grant))
    sandbox.assert_plan_empty(stack_with(grant))

    (on_cluster,), (on_meshes,) = cloud.records(GRANT), cloud.records(MESH_GRANT)
    assert {
        (p["role_type"], p["role_name"], p.get("namespace")) for p in on_cluster["permissions"]
    } == {
        ("namespace", "dev", "pos"),
        ("namespace", "dev", "stock"),
        ("cluster", "restricted", None),
    }
    assert {(p["cluster"], p["is_ram_role"]) for p in on_cluster["permissions"]} == {
        (cluster_id, True)
    }
    roles = {p["service_mesh_id"]: p["role_name"] for p in on_meshes["permissions"]}
    assert roles == {"c1": "istio-ops", "c2": "istio-admin"}
