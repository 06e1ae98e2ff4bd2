"""Clusters for tests."""

from datetime import timedelta

from cdktf import TerraformStack, TerraformVariable

from constructs_lib.ack import (
    Addon,
    AlicloudProvider,
    DataDisk,
    EdgeCluster,
    EdgeNetwork,
    InstanceTypes,
    ManagedEdgeCluster,
    Runtime,
    SystemDisk,
    Timeouts,
    Workers,
)
from constructs_lib.testing import synth

NETWORK = EdgeNetwork.existing(vswitch_ids=["vsw-1"], cidr="10.4.0.0/16")
SCRIPT = '#!/bin/sh\necho "${HOME} %{x}"\n'
NODES = {"instance_types": ["ecs.g7.xlarge"], "key_name": "ops"}
DISKS = {
    "system_disk": SystemDisk(
        category="cloud_essd", size_gib=80, performance_level="PL1", snapshot_policy_id="sp-1"
    ),
    "data_disks": [
        DataDisk(
            size_gib=200,
            category="cloud_essd",
            encrypted=True,
            kms_key_id="key-1",
            performance_level="PL2",
            snapshot_id="s-1",
            snapshot_policy_id="sp-2",
            name="data",
            device="/dev/xvdb",
        )
    ],
}
SHARED_OPTIONS = {
    "version": "1.32.1-aliyun.1",
    "pod_cidr": "10.99.0.0/16",
    "service_cidr": "172.16.0.0/16",
    "node_cidr_mask": 25,
    "new_nat_gateway": False,
    "slb_internet_enabled": True,
    "resource_group_id": "rg-1",
    "deletion_protection": True,
    "retain_resources": ["lb-1"],
    "rds_instances": ["rm-1"],
    "tags": {"team.name": "${shop}"},
    "addons": [Addon(name="nginx", config={"Spec": "${x}"}, version="1", disabled=False)],
    "runtime": Runtime(name="containerd", version="1.6.28"),
    "cluster_spec": "ack.pro.small",
    "proxy_mode": "iptables",
    "timeouts": Timeouts(create=timedelta(minutes=90), delete=timedelta(minutes=5)),
}


def alicloud_stack(app, name="edge"):
    stack = TerraformStack(app, name)
    AlicloudProvider(stack, "alicloud", region="cn-hangzhou")
    return stack


def import_by_hand(sandbox, stack, address, id):
    """As the first plan of an adopted cluster or mesh asks."""
    return sandbox.terraform.run(synth(stack), "import", address, id)


def workers(**fields):
    return Workers(**{"count": 2, **NODES, **fields})


def edge_cluster(stack, id="cluster", **options):
    return EdgeCluster(stack, id, **{"network": NETWORK, "workers": workers(), **options})


def with_every_option(stack):
    """Two clusters, because some arguments exclude each other."""
    password = TerraformVariable(stack, "password", type="string", sensitive=True).string_value
    nodes = workers(user_data=SCRIPT, install_cloud_monitor=False, charge_type="PostPaid", **DISKS)
    return [
        edge_cluster(
            stack,
            "named",
            name="shop",
            workers=nodes,
            security_group_id="sg-1",
            availability_zone="cn-hangzhou-i",
            load_balancer_spec="slb.s2.small",
            **SHARED_OPTIONS,
        ),
        edge_cluster(
            stack,
            "prefixed",
            name_prefix="shop",
            is_enterprise_security_group=True,
            workers=workers(key_name=None, password=password),
        ),
    ]


def as_in_the_guide(stack, **options):
    name = TerraformVariable(stack, "name", type="string", default="tf-example").string_value
    password = TerraformVariable(stack, "password", type="string", sensitive=True).string_value
    return EdgeCluster(
        stack,
        "cluster",
        name_prefix=name,
        network=EdgeNetwork(stack, "network", cidr="10.4.0.0/16", name=name),
        workers=Workers(
            count=1,
            instance_types=InstanceTypes(cpu=4, memory_gib=8, role="Master"),
            password=password,
            charge_type="PostPaid",
            install_cloud_monitor=True,
            data_disks=[DataDisk(category="cloud_ssd", size_gib=200, encrypted=False)],
        ),
        pod_cidr="10.99.0.0/16",
        service_cidr="172.16.0.0/16",
        new_nat_gateway=True,
        node_cidr_mask=24,
        slb_internet_enabled=True,
        is_enterprise_security_group=True,
        **options,
    )


NETWORK_WITH_VPC = EdgeNetwork.existing(vpc_id="vpc-1", vswitch_ids=["vsw-1"], cidr="10.4.0.0/16")


def managed(stack, id="cluster", **options):
    given = {} if "node_pools" in options else {"workers": workers()}
    return ManagedEdgeCluster(stack, id, name=id, network=NETWORK_WITH_VPC, **given | options)
