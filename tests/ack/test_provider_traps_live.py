"""What the alicloud provider's source does that its schema does not say."""

import json
from datetime import timedelta

import pytest
from cdktf import TerraformVariable

from constructs_lib.ack import (
    DataDisk,
    ExistingCluster,
    NodePool,
    SystemDisk,
)
from constructs_lib.asm import ServiceMesh
from constructs_lib.kubernetes import lift_protection
from constructs_lib.review.plan import review_plan
from constructs_lib.terraform import Timeouts
from constructs_lib.testing import CommandFailed, synth
from constructs_lib.testing.stand_ins.alicloud.provider_facts import (
    ADDON,
    GRANT,
    MANAGED,
    MESH,
    MESH_GRANT,
    POOL,
)
from tests.support.ack import (
    NETWORK_WITH_VPC,
    NODES,
    alicloud_stack,
    import_by_hand,
    managed,
    workers,
)
from tests.support.stacks import refused


def findings(sandbox, stack, *arguments):
    found = review_plan(json.dumps(sandbox.plan(stack, *arguments).json))
    return {each.finding.code: each.finding.message for each in found}


def test_no_node_goes_while_the_cloud_protects_the_cluster(sandbox, cloud):
    live = {"vswitch_ids": ["vsw-1"], "name": "adopted", "deletion_protection": True}
    theirs = cloud.create(MANAGED, live)["id"]

    def build(**dropped):
        stack = alicloud_stack(sandbox.app())
        switch = TerraformVariable(stack, "on", type="bool", default=True).boolean_value
        managed(stack, "variable", deletion_protection=switch, protect=False)
        managed(stack, "dropped", protect=False, **dropped)
        pools = [NodePool(name="more", count=1, **NODES)]
        managed(stack, "adopted", adopt=theirs, protect=False, node_pools=pools)
        return stack

    import_by_hand(sandbox, build(), f"{MANAGED}.adopted", theirs)
    sandbox.deploy(build(deletion_protection=True))
    sandbox.deploy(build())
    with pytest.raises(CommandFailed, match="has nodes"):
        sandbox.destroy(build())
    assert len(cloud.records(POOL)) == 3


def test_data_disks_keep_their_own_settings(sandbox, cloud):
    secure = DataDisk(category="cloud_essd", size_gib=500, performance_level="PL2", encrypted=True)
    cluster = cloud.create(MANAGED, {"vswitch_ids": ["vsw-1"], "name": "adopted"})["id"]
    keyed = {"category": "cloud_ssd", "kms_key_id": "key-1", "auto_snapshot_policy_id": "sp-1"}
    pool = {"cluster_id": cluster, "data_disks": [keyed], "node_pool_name": "theirs"}
    theirs = cloud.create(POOL, pool)

    def build(*disks, **options):
        stack = alicloud_stack(sandbox.app())
        last = DataDisk(category="cloud_ssd")
        managed(stack, workers=workers(data_disks=[*disks, last], **options))
        whole = DataDisk(category="cloud_ssd", kms_key_id="key-1", snapshot_policy_id="sp-1")
        adopted = NodePool(
            name="theirs", adopt=theirs["node_pool_id"], count=1, data_disks=[whole], **NODES
        )
        managed(stack, "adopted", adopt=cluster, node_pools=[adopted])
        return stack

    import_by_hand(sandbox, build(), f"{MANAGED}.adopted", cluster)
    sandbox.deploy(build(secure, system_disk=SystemDisk(snapshot_policy_id="sp-2")))
    sandbox.deploy(build())
    sandbox.assert_plan_empty(build())

    disks = {each["node_pool_name"]: each["data_disks"] for each in cloud.records(POOL)}
    assert keyed.items() <= disks["theirs"][0].items()
    (own,) = disks["default-nodepool"]
    assert (own["size"], own["encrypted"], own.get("performance_level") or None) == (
        120,
        "false",
        None,
    )


def test_a_grant_under_a_new_address_is_revoked_before_it_is_made(sandbox, cloud):
    id = cloud.create(MANAGED, {"vswitch_ids": ["vsw-1"]})["id"]

    def build(name):
        stack = alicloud_stack(sandbox.app())
        if name:
            ExistingCluster.by_id(stack, "cluster", id).grant(
                ram_user="1", role="ops", id=name, protect=False
            )
            ServiceMesh.existing(name).grant(
                stack, ram_user="1", role="istio-ops", id=name, exclusive=True
            )
        return stack

    sandbox.deploy(build("old"))
    for each in (GRANT, MESH_GRANT):
        cloud.delay("delete", each, timedelta(seconds=1))
    sandbox.deploy(build("new"))

    assert [each["role_name"] for each in cloud.grants("1")] == ["ops"]
    assert [each["service_mesh_id"] for each in cloud.get("1")["permissions"]] == ["new"]
    plan = json.dumps(sandbox.plan(build(None)).json)
    said = sorted(each.finding.message for each in review_plan(plan))
    assert "revokes all of this user's grants" in said[0] and f"revokes ops on {id}" in said[1]


def test_a_grant_that_is_adopted_or_declared_twice(stack):
    cluster = ExistingCluster.by_id(stack, "cluster", "c1")
    grant = cluster.grant(ram_user="1", role="ops", adopt=True)
    cluster.grant(ram_user="1", role="dev", id="other")
    synth(stack).assert_no_warnings()
    assert synth(stack).resources[grant.address]["lifecycle"]["prevent_destroy"]

    ExistingCluster.by_id(stack, "again", "c1").grant(ram_user="1", role="ops")
    refused(stack, "shared-grant").assert_warning("edge/cluster/grant-1 grants the same")


def test_a_mesh_with_clusters_and_an_addon_from_creation_to_destroy(sandbox, cloud):
    id = cloud.create(MANAGED, {"vswitch_ids": ["vsw-1"]})["id"]
    stack = alicloud_stack(sandbox.app())
    ExistingCluster.by_id(stack, "cluster", id).add_addon("logtail-ds")
    options = {"edition": "enterprise", "clusters": [id]}
    ServiceMesh(stack, "mesh", name="shop", network=NETWORK_WITH_VPC, **options)

    lift_protection(stack)
    assert "This is a stand-in for aliyun/alicloud" in sandbox.deploy(stack)
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)

    said = findings(sandbox, stack, "-destroy")
    assert "stays installed" in said["ack-ignored"] and "kubeconfig" in said["printed-key"]
    sandbox.destroy(stack)
    assert (len(cloud.records(MESH)), len(cloud.records(ADDON))) == (0, 1)


def test_a_slow_edge_pool_is_announced_as_tainted_and_a_failing_cloud_recovers(sandbox, cloud):
    id = cloud.create(MANAGED, {"vswitch_ids": ["vsw-1"]})["id"]
    stack = alicloud_stack(sandbox.app())
    limit = Timeouts(create=timedelta(seconds=1))
    pool = ExistingCluster.by_id(stack, "cluster", id).add_edge_pool("north", timeouts=limit)
    limits = synth(stack).resources[pool.address]["timeouts"]
    assert limits == {"create": "1s", "update": "600s", "delete": "600s"}

    cloud.fail("create", POOL, "out of stock")
    with pytest.raises(CommandFailed, match="out of stock"):
        sandbox.deploy(stack)
    cloud.recover()
    cloud.delay("create", POOL, timedelta(minutes=1))
    with pytest.raises(CommandFailed, match="timeout while waiting"):
        sandbox.deploy(stack)

    with pytest.raises(CommandFailed, match=rf"(?s){pool.address} is tainted.*cannot be destroyed"):
        sandbox.deploy(stack)
    lift_protection(throwaway := alicloud_stack(sandbox.app()))
    ExistingCluster.by_id(throwaway, "cluster", id).add_edge_pool("north")
    assert f"terraform untaint {pool.address}" in findings(sandbox, throwaway)["tainted"]
    before = cloud.records(POOL)
    sandbox.terraform.run(synth(stack), "untaint", pool.address)
    sandbox.deploy(stack)
    assert cloud.records(POOL) == before


def test_the_stand_in_leaves_a_state_of_the_real_cloud_alone(sandbox, cloud):
    stack = alicloud_stack(sandbox.app())
    managed(stack)
    sandbox.deploy(stack)
    state = sandbox.terraform.folder / "edge.tfstate"
    state.write_text(real := state.read_text().replace("standin", "82e6987"))

    with pytest.raises(CommandFailed, match="is in the real cloud"):
        sandbox.deploy(stack)
    assert state.read_text() == real
