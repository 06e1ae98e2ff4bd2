"""Real Terraform runs the ACK constructs against the stand-in provider."""

import base64
import inspect
import json

import pytest
from cdktf import TerraformOutput, TerraformVariable

from constructs_lib.ack import (
    Addon,
    AlicloudProvider,
    AssumeRole,
    Autoscaling,
    ClusterCredentials,
    EdgeCluster,
    EdgeNetwork,
    ExistingCluster,
    InstanceTypes,
    ManagedEdgeCluster,
    NodePool,
    Taint,
)
from constructs_lib.kubernetes import KubernetesProvider, Manifest, Warnings
from constructs_lib.testing import CommandFailed, synth
from constructs_lib.testing.stand_ins.alicloud.provider_facts import EDGE, POOL
from tests.support.ack import (
    DISKS,
    NETWORK,
    NODES,
    SCRIPT,
    SHARED_OPTIONS,
    alicloud_stack,
    as_in_the_guide,
    edge_cluster,
    import_by_hand,
    with_every_option,
    workers,
)
from tests.support.objects import config_map


def test_the_stand_in_refuses_what_the_schema_files_forbid(sandbox, cloud):
    stack = alicloud_stack(sandbox.app())
    for index, (name, value) in enumerate(
        [("pod_cider", "x"), ("force_update", True), ("password", "x"), ("node_cidr_mask", 29)]
    ):
        edge_cluster(stack, f"wrong-{index}").add_override(name, value)
    with pytest.raises(CommandFailed) as failure:
        sandbox.terraform.run(synth(stack), "validate")
    for message in (
        'No argument or block type is named "pod_cider"',
        "force_update: the field has been removed",
        "password: conflicts with key_name",
        "node_cidr_mask: is out of range",
    ):
        assert message in str(failure.value)


def test_every_option_of_both_clusters_deploys(sandbox, cloud):
    stack = alicloud_stack(sandbox.app())
    named, _ = with_every_option(stack)
    cidr = TerraformVariable(stack, "cidr", type="string", default="10.8.0.0/16").string_value
    role = AssumeRole(role_arn="acs:ram::1:role/ops", session_name="ci", session_expiration=900)
    other = AlicloudProvider(stack, "other", alias="other", region="cn-beijing", assume_role=role)
    ManagedEdgeCluster(
        stack,
        "managed",
        provider=other,
        network=EdgeNetwork(stack, "network", cidr=cidr, zones=2, provider=other),
        workers=workers(user_data=SCRIPT, charge_type="PostPaid", **DISKS),
        node_pools=[
            NodePool(
                name="batch",
                instance_types=InstanceTypes(cpu=4, memory_gib=8, limit=3),
                key_name="ops",
                autoscaling=Autoscaling(min_size=0, max_size=9),
                labels={"example.com/pool": "batch"},
                taints=[Taint(key="batch", value="only")],
            )
        ],
        **{**SHARED_OPTIONS, "addons": [Addon(name="dns", config={"range": cidr, "n": 1})]},
    )
    TerraformOutput(stack, "ips", value=named.worker_private_ips)
    TerraformOutput(stack, "endpoint", value=named.public_endpoint)
    attributes = [
        getattr(named, name)
        for name, member in inspect.getmembers(EdgeCluster)
        if isinstance(member, property) and member.fget.__module__.startswith("constructs_lib.ack")
    ]
    by_id = ExistingCluster.by_id(stack, "by-id", named.cluster_id)
    expiration = ClusterCredentials(stack, "login", cluster=by_id).expiration
    TerraformOutput(
        stack, "attributes", value=[*attributes, named.service_domain, by_id.vpc_id, expiration]
    )
    TerraformOutput(stack, "name", value=by_id.cluster_name)
    sandbox.terraform.variables["password"] = "hunter2"
    Warnings.of(stack).lower("ack-ignored")
    assert "hunter2" not in sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    outputs = sandbox.outputs(stack)
    assert len(outputs.pop("attributes")) == 18
    assert outputs == {
        "ips": ["10.4.0.9", "10.4.0.10"],
        "endpoint": sandbox.server.url,
        "name": "shop",
    }

    shop = next(each for each in cloud.records(EDGE) if each["name"] == "shop")
    assert (shop["user_data"], shop["tags"]) == (SCRIPT, {"team.name": "${shop}"})
    assert json.loads(shop["addons"][0]["config"]) == {"Spec": "${x}"}
    (managed,) = cloud.records("alicloud_cs_managed_kubernetes")
    assert managed["profile"] == "Edge"
    assert json.loads(managed["addons"][0]["config"]) == {"range": "10.8.0.0/16", "n": 1}
    assert sorted((v["zone_id"], v["cidr_block"]) for v in cloud.records("alicloud_vswitch")) == [
        ("cn-hangzhou-i", "10.8.0.0/24"),
        ("cn-hangzhou-j", "10.8.1.0/24"),
    ]
    batch, default = sorted(cloud.records(POOL), key=lambda pool: pool["node_pool_name"])
    assert batch["instance_types"] == ["ecs.c7.xlarge", "ecs.c6.xlarge"]
    assert batch["taints"] == [{"key": "batch", "value": "only", "effect": "NoSchedule"}]
    assert batch["labels"] == [{"key": "example.com/pool", "value": "batch"}]
    assert (batch["scaling_config"][0]["max_size"], batch["runtime_name"]) == (9, "containerd")
    assert (default["desired_size"], default["data_disks"][0]["size"]) == ("2", 200)
    assert base64.b64decode(default["user_data"]).decode() == SCRIPT


def test_the_guides_cluster_and_an_existing_one_are_reached_without_leaking_keys(sandbox, cloud):
    cloud.create(EDGE, {"name": "legacy", "worker_vswitch_ids": ["vsw-1"]})
    cloud.create(EDGE, {"name": "legacy-2", "worker_vswitch_ids": ["vsw-1"]})
    app = sandbox.app()
    edge, objects = alicloud_stack(app), alicloud_stack(app, "objects")
    created = as_in_the_guide(edge, version="1.26.3-aliyun.1")
    existing = ExistingCluster.by_name(edge, "legacy", "legacy")
    for name, cluster, private in [
        ("created", created, False),
        ("private", created, True),
        ("existing", existing, False),
        ("existing-private", existing, True),
    ]:
        access = ClusterCredentials(objects, f"{name}-login", cluster=cluster, private=private)
        provider = KubernetesProvider(objects, f"{name}-k8s", access=access, alias=name)
        Manifest(objects, name, config_map(name), provider=provider)
    sandbox.terraform.variables["password"] = "hunter2"
    seen = sandbox.deploy(edge) + sandbox.deploy(objects) + sandbox.plan(objects).text
    sandbox.assert_plan_empty(objects)
    assert len(sandbox.kubectl("get", "cm", "-oname").split()) == 4

    seen += json.dumps([synth(edge).json, synth(objects).json, sandbox.outputs(edge)])
    for pem in vars(sandbox.server.certificates.admin).values():
        assert pem.splitlines()[1] not in seen
        assert base64.b64encode(pem.encode()).decode()[:120] not in seen


def test_a_name_with_no_cluster_or_several_fails_the_plan(sandbox, cloud):
    stack = alicloud_stack(sandbox.app())
    for _ in range(2):
        cloud.create(EDGE, {"name": "twin", "worker_vswitch_ids": ["vsw-1"]})
    for name in ("twin", "ghost"):
        TerraformOutput(
            stack, f"{name}-id", value=ExistingCluster.by_name(stack, name, name).cluster_id
        )
    with pytest.raises(CommandFailed) as failure:
        sandbox.plan(stack)
    assert '"twin" matches several clusters' in str(failure.value)
    assert '"ghost" matches no cluster' in str(failure.value)


def test_a_cluster_moves_to_its_successor_by_release_and_adoption(sandbox, cloud):
    id = cloud.create(EDGE, {"name": "shop", "worker_vswitch_ids": ["vsw-1"], "worker_number": 2})[
        "id"
    ]
    pool_id = cloud.create(POOL, {"cluster_id": id})["id"].partition(":")[2]

    def build(old=None, new=None):
        stack = alicloud_stack(sandbox.app())
        if old:
            cluster = edge_cluster(stack, name="shop", adopt=id)
            if old == "released":
                cluster.release()
        if new:
            pools = [NodePool(name="default-nodepool", count=2, adopt=pool_id, **NODES)]
            cluster = ManagedEdgeCluster(
                stack, "managed", name="shop", network=NETWORK, node_pools=pools, adopt=id
            )
            if new == "released":
                cluster.release()
        return stack

    import_by_hand(sandbox, build(old="adopted"), f"{EDGE}.cluster", id)
    sandbox.deploy(build(old="adopted"))
    with pytest.raises(CommandFailed, match="Instance cannot be destroyed"):
        sandbox.deploy(build(new="adopted"))
    successor = "alicloud_cs_managed_kubernetes.managed"
    import_by_hand(sandbox, build(old="released", new="adopted"), successor, id)
    sandbox.deploy(build(old="released", new="adopted"))
    sandbox.deploy(build(new="released"))
    sandbox.destroy(build(new="released"))
    assert [line for line in cloud.journal() if line.startswith("delete")] == []
    assert len(cloud.records()) == 2
