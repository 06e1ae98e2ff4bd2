"""Second deploys of Alibaba resources, on a stand-in that reads back as the provider does."""

from datetime import UTC, datetime, timedelta

import pytest
from cdktf import TerraformOutput

from constructs_lib.ack import (
    Autoscaling,
    EdgeNetwork,
    MaintenanceWindow,
    ManagedEdgeCluster,
    NodePool,
)
from constructs_lib.asm import ServiceMesh
from constructs_lib.kubernetes import lift_protection
from constructs_lib.testing import CommandFailed
from constructs_lib.testing.stand_ins.alicloud.provider_facts import EDGE, MANAGED, MESH, POOL
from tests.support.ack import NETWORK, NODES, alicloud_stack, edge_cluster, import_by_hand, workers
from tests.support.plans import verdicts

MESH_NETWORK = EdgeNetwork.existing(vswitch_ids=["vsw-a"], vpc_id="vpc-a")


def managed(sandbox, **options):
    stack = alicloud_stack(sandbox.app())
    options = {"name": "shop", "network": NETWORK, "workers": workers(), **options}
    ManagedEdgeCluster(stack, "cluster", **options)
    return stack


def mesh(sandbox, **options):
    stack = alicloud_stack(sandbox.app())
    ServiceMesh(stack, "mesh", name="shop", network=MESH_NETWORK, **options)
    return stack


def with_pool(sandbox, **size):
    pools = [NodePool(name="batch", **size, **NODES)]
    ranges = {"pod_cidr": "10.99.0.0/16", "service_cidr": "172.16.0.0/16"}
    return managed(sandbox, workers=None, node_pools=pools, **ranges)


def events(cloud, *actions):
    return [line for line in cloud.journal() if line.startswith(actions)]


def test_ranges_and_versions_that_ack_fills_in_are_no_change(sandbox, cloud):
    sandbox.deploy(managed(sandbox, version="1.30"))
    assert sandbox.plan(managed(sandbox, version="1.30")).changes == {}

    with pytest.raises(CommandFailed, match="write the version in full"):
        sandbox.plan(managed(sandbox, version="1.3"))
    sandbox.deploy(managed(sandbox, version="1.31.2-aliyun.1"))
    assert events(cloud, "upgrade", "delete") == [f"upgrade {MANAGED}"]


def test_a_pool_with_autoscaling_converges(sandbox, cloud):
    scaled = with_pool(sandbox, autoscaling=Autoscaling(min_size=1, max_size=5), labels={"a": "b"})
    sandbox.deploy(scaled)
    (pool,) = cloud.records(POOL)
    cloud.edit(pool["id"], desired_size="4")
    assert sandbox.plan(scaled).changes == {}


def test_a_fixed_count_turns_autoscaling_off_and_dropped_labels_go(sandbox, cloud):
    scaling = Autoscaling(min_size=1, max_size=5)
    sandbox.deploy(with_pool(sandbox, autoscaling=scaling, labels={"a": "b"}))
    sandbox.deploy(with_pool(sandbox, count=2))

    (pool,) = cloud.records(POOL)
    assert (pool["scaling_config"][0]["enable"], pool["desired_size"]) == (False, "2")
    assert pool["labels"] == []
    sandbox.assert_plan_empty(with_pool(sandbox, count=2))


def test_a_protected_clusters_pools_outlive_a_destroy(sandbox, cloud):
    sandbox.deploy(in_the_cloud := managed(sandbox, deletion_protection=True, protect=False))
    with pytest.raises(CommandFailed, match="pool-default-nodepool is protected"):
        sandbox.destroy(in_the_cloud)
    assert events(cloud, "force", "delete") == []

    sandbox.deploy(managed(sandbox, deletion_protection=False, protect=False))
    sandbox.destroy(managed(sandbox, deletion_protection=False, protect=False))
    assert cloud.records() == []


def test_what_counts_only_at_creation_is_not_reported_as_done(sandbox, cloud):
    sandbox.deploy(managed(sandbox))
    with pytest.raises(CommandFailed, match="pod_vswitch_ids counts only at creation"):
        sandbox.plan(managed(sandbox, pod_vswitch_ids=["vsw-2"]))
    with pytest.raises(CommandFailed, match="the API server has a public endpoint"):
        sandbox.plan(managed(sandbox, slb_internet_enabled=False))


def test_an_edge_clusters_service_domain_can_be_read(sandbox, cloud):
    stack = alicloud_stack(sandbox.app())
    TerraformOutput(stack, "domain", value=edge_cluster(stack).service_domain)
    sandbox.deploy(stack)

    (record,) = cloud.records(EDGE)
    assert sandbox.outputs(stack) == {"domain": f"*.{record['id']}.cn-hangzhou.alicontainer.com"}
    sandbox.assert_plan_empty(stack)


def test_an_adopted_cluster_and_pool_keep_what_is_not_declared(sandbox, cloud):
    theirs = {"cluster_domain": "shop.local", "enable_rrsa": True, "timezone": "Europe/Berlin"}
    id = cloud.create(MANAGED, {"name": "shop", "vswitch_ids": ["vsw-1"], **theirs})["id"]
    pool = cloud.create(POOL, {"cluster_id": id, "deployment_set_id": "ds-1"})
    pools = [NodePool(name="nodes", count=2, adopt=pool["node_pool_id"], **NODES)]
    stack = managed(sandbox, adopt=id, workers=None, node_pools=pools)

    import_by_hand(sandbox, stack, f"{MANAGED}.cluster", id)
    assert cloud.client_key() not in sandbox.deploy(stack)
    assert theirs.items() <= cloud.get(id).items()
    assert cloud.get(pool["id"])["deployment_set_id"] == "ds-1"
    sandbox.assert_plan_empty(stack)


def test_the_options_of_real_clusters_arrive_and_converge(sandbox, cloud):
    start = datetime(2027, 1, 4, 2, tzinfo=UTC)
    stack = managed(
        sandbox,
        enable_rrsa=True,
        timezone="Europe/Berlin",
        cluster_domain="shop.local",
        pod_vswitch_ids=["vsw-pods"],
        maintenance_window=MaintenanceWindow(
            days=["Monday", "Friday"], start=start, duration=timedelta(hours=3)
        ),
        extra_fields={"custom_san": "api.example.com"},
    )
    TerraformOutput(stack, "issuer", value=stack.node.find_child("cluster").rrsa_issuer_url)
    sandbox.deploy(stack)

    (record,) = cloud.records(MANAGED)
    assert record["maintenance_window"] == [
        {
            "enable": True,
            "weekly_period": "Monday,Friday",
            "maintenance_time": "2027-01-04T02:00:00.000+00:00",
            "duration": "3h",
        }
    ]
    assert (record["custom_san"], record["pod_vswitch_ids"]) == ("api.example.com", ["vsw-pods"])
    assert sandbox.outputs(stack) == {"issuer": f"https://oidc.example.com/{record['id']}"}
    sandbox.assert_plan_empty(stack)


def test_a_change_of_members_detaches_none(sandbox, cloud):
    sandbox.deploy(mesh(sandbox, clusters=["c1", "c2"]))
    sandbox.deploy(mesh(sandbox, clusters=["c2", "c1"]))
    assert events(cloud, "detach") == []

    with pytest.raises(CommandFailed, match="The provider would detach them all"):
        sandbox.deploy(mesh(sandbox, clusters=["c1", "c2", "c3"]))
    forced = sandbox.plan(mesh(sandbox, clusters=["c1", "c2", "c3"], reattach=True))
    assert verdicts(forced) == {("ack-detach", "cluster_ids")}
    cloud.edit(cloud.records(MESH)[0]["id"], cluster_ids=["c3", "c1", "c2"])
    sandbox.assert_plan_empty(mesh(sandbox, clusters=["c1", "c2", "c3"]))


def test_outbound_traffic_changes_nothing_else_in_a_mesh(sandbox, cloud):
    sandbox.deploy(mesh(sandbox))
    (record,) = cloud.records(MESH)
    cloud.edit(record["id"], mesh_config=[{**record["mesh_config"][0], "enable_locality_lb": True}])
    closed = mesh(sandbox, outbound_traffic="REGISTRY_ONLY")
    assert sandbox.plan(closed).changes == {f"{MESH}.mesh": ["update"]}

    sandbox.deploy(closed)
    (config,) = cloud.get(record["id"])["mesh_config"]
    assert (config["outbound_traffic_policy"], config["tracing"]) == ("REGISTRY_ONLY", True)
    sandbox.assert_plan_empty(closed)


def test_an_adopted_mesh_keeps_its_members_edition_and_vswitches(sandbox, cloud):
    theirs = {"cluster_ids": ["c1"], "cluster_spec": "ultimate", "edition": "Pro"}
    network = [{"vpc_id": "vpc-a", "vswitche_list": ["vsw-a", "vsw-b"]}]
    id = cloud.create(MESH, {"service_mesh_name": "shop", "network": network, **theirs})["id"]
    stack = mesh(sandbox, adopt=id, version="1.24")
    import_by_hand(sandbox, stack, f"{MESH}.mesh", id)
    sandbox.deploy(stack)

    assert theirs.items() <= cloud.get(id).items()
    assert events(cloud, "detach", "upgrade", "delete") == []
    sandbox.assert_plan_empty(stack)


def test_a_review_flags_a_second_mesh_also_without_protection(sandbox, cloud):
    sandbox.deploy(mesh(sandbox))
    cloud.delete(MESH, cloud.records(MESH)[0] | {"force": True})
    lift_protection(stack := mesh(sandbox))
    assert verdicts(sandbox.plan(stack)) == {("ack-vanished",)}
