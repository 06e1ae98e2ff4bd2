"""What the ACK constructs emit, and what they refuse."""

import json
import re
from datetime import timedelta

import pytest
from cdktf import TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.ack import (
    Addon,
    AlicloudProvider,
    Autoscaling,
    ClusterCredentials,
    DataDisk,
    EdgeNetwork,
    InstanceTypes,
    ManagedEdgeCluster,
    NodePool,
    SystemDisk,
)
from constructs_lib.kubernetes import KubernetesProvider, Manifest
from constructs_lib.testing import synth
from constructs_lib.testing.stand_ins.alicloud.schema import LIMITS
from tests.support.ack import (
    NETWORK,
    NODES,
    alicloud_stack,
    as_in_the_guide,
    edge_cluster,
    with_every_option,
    workers,
)
from tests.support.objects import config_map

EDGE = "alicloud_cs_edge_kubernetes"


def usable_arguments(fields, at=""):
    for name, limits in fields.items():
        settable = limits.get("required") or limits.get("optional")
        if settable and not limits.get("removed") and not limits.get("deprecated"):
            yield at + name
            yield from usable_arguments(limits.get("fields", {}), f"{name}.")


def test_edge_cluster_can_set_every_usable_argument(stack):
    with_every_option(stack)
    emitted = set()
    for arguments in synth(stack).json["resource"][EDGE].values():
        for name, value in arguments.items():
            inner = value[0] if isinstance(value, list) else value
            emitted.add(name)
            emitted.update(f"{name}.{key}" for key in (inner if isinstance(inner, dict) else ()))
    assert set(usable_arguments(LIMITS["resource"][EDGE]["fields"])) - emitted == set()


@pytest.mark.parametrize(
    "differences",
    [
        {"version": "1.26.3-aliyun.1"},
        {"cluster_spec": "ack.pro.small", "load_balancer_spec": "slb.s2.small"},
    ],
)
def test_the_guides_examples_argument_for_argument(stack, differences):
    as_in_the_guide(stack, **differences)
    text = re.sub(r"_[0-9A-F]{8}\b", "", json.dumps(synth(stack).snapshot))
    resources, lookups = (json.loads(text)[section] for section in ("resource", "data"))
    zone = "${data.alicloud_zones.network_zones.zones[0].id}"

    def arguments(blocks):
        (block,) = blocks.values()
        return {name: value for name, value in block.items() if name != "lifecycle"}

    assert arguments(lookups["alicloud_zones"]) == {"available_resource_creation": "VSwitch"}
    assert arguments(lookups["alicloud_instance_types"]) == {
        "availability_zone": zone,
        "cpu_core_count": 4,
        "memory_size": 8,
        "kubernetes_node_role": "Master",
        "system_disk_category": "cloud_efficiency",
    }
    vpc = {"vpc_name": "${var.name}", "cidr_block": "10.4.0.0/16", "tags": {}}
    assert arguments(resources["alicloud_vpc"]) == vpc
    assert arguments(resources["alicloud_vswitch"]) == {
        "vswitch_name": "${var.name}",
        "cidr_block": "10.4.0.0/24",
        "vpc_id": "${alicloud_vpc.network_vpc.id}",
        "zone_id": zone,
        "tags": {},
    }
    assert arguments(resources[EDGE]) == {
        "name_prefix": "${var.name}",
        "worker_vswitch_ids": ["${alicloud_vswitch.network_vswitch-0.id}"],
        "worker_instance_types": "${terraform_data.cluster_chosen-types.input}",
        "worker_number": 1,
        "password": "${var.password}",
        "pod_cidr": "10.99.0.0/16",
        "service_cidr": "172.16.0.0/16",
        "worker_instance_charge_type": "PostPaid",
        "new_nat_gateway": True,
        "node_cidr_mask": 24,
        "install_cloud_monitor": True,
        "slb_internet_enabled": True,
        "is_enterprise_security_group": True,
        "worker_data_disks": [{"category": "cloud_ssd", "size": "200", "encrypted": "false"}],
        "skip_set_certificate_authority": True,
        "deletion_protection": False,
        "tags": {},
        **differences,
    }


EDGE_MISTAKES = {
    "name_prefix: conflicts with name": lambda: {"name": "a", "name_prefix": "b"},
    "name: must have at most 63": lambda: {"name": "a" * 64},
    "name_prefix: must have at most 37": lambda: {"name_prefix": "a" * 38},
    "is_enterprise_security_group: conflicts": lambda: {
        "security_group_id": "sg-1",
        "is_enterprise_security_group": False,
    },
    'pod_cider: unknown field. Did you mean "pod_cidr"': lambda: {"pod_cider": "10.0.0.0/8"},
    "node_cidr_mask: must be at most 28": lambda: {"node_cidr_mask": 29},
    "proxy_mode: must be 'iptables' or 'ipvs'": lambda: {"proxy_mode": "nftables"},
    "pod_cidr: must be an IPv4 range": lambda: {"pod_cidr": "10.99.0.1/16"},
    "service_cidr: must be an IPv4 range": lambda: {"service_cidr": "172.16.0.0"},
    "pod_cidr: 10.4.8.0/21 overlaps network.cidr": lambda: {"pod_cidr": "10.4.8.0/21"},
    "service_cidr: 10.99.1.0/24 overlaps pod_cidr": lambda: {
        "pod_cidr": "10.99.0.0/16",
        "service_cidr": "10.99.1.0/24",
    },
    "pod_cidr: 10.99.0.0/24 has room for 1 node(s)": lambda: {"pod_cidr": "10.99.0.0/24"},
    "the flannel add-on needs a pod range": lambda: {"addons": [Addon(name="flannel")]},
    'addons[1]: "a" is listed twice': lambda: {"addons": [Addon(name="a"), Addon(name="a")]},
    "workers: needs exactly one way to log in": lambda: {"workers": workers(key_name=None)},
    "workers.count: is above the limit of 50": lambda: {"workers": workers(count=51)},
    "count: must be at least 1": lambda: {"workers": workers(count=0)},
    "instance_types: must list from 1 to 10": lambda: {
        "workers": workers(instance_types=["t"] * 11)
    },
    "instance_types: must list from 1": lambda: {"workers": workers(instance_types=[])},
    "size_gib: must be at least 40": lambda: {"workers": workers(data_disks=[{"size_gib": 39}])},
    "size_gib: must be at least 20": lambda: {"workers": workers(system_disk={"size_gib": 19})},
    "workers.system_disk.performance_level: only ESSD": lambda: {
        "workers": workers(system_disk=SystemDisk(performance_level="PL1"))
    },
    "workers.data_disks[0].performance_level: only ESSD": lambda: {
        "workers": workers(data_disks=[DataDisk(category="cloud_ssd", performance_level="PL1")])
    },
    "workers.system_disk.category: on an EdgeCluster": lambda: {
        "workers": workers(system_disk=SystemDisk(category="cloud_auto"))
    },
    "workers.data_disks[0].category: on an EdgeCluster": lambda: {
        "workers": workers(data_disks=[DataDisk(category="cloud_auto")])
    },
    "workers.instance_types: a lookup needs a zone": lambda: {
        "workers": workers(instance_types=InstanceTypes(cpu=4, memory_gib=8))
    },
    "vswitch_ids[0]: must be a vSwitch id": lambda: {
        "network": EdgeNetwork.existing(vswitch_ids=["vpc-1"])
    },
    "network: must be an EdgeNetwork": lambda: {"network": "vpc-1"},
    "adopt: must be the id of the cluster": lambda: {"adopt": True},
}


@pytest.mark.parametrize("message", EDGE_MISTAKES)
def test_an_edge_cluster_mistake_is_refused(stack, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        edge_cluster(stack, **EDGE_MISTAKES[message]())
    assert synth(stack).json["resource"].keys() == {"terraform_data"}


def test_findings_come_together_under_the_constructs_path_without_the_password(stack):
    with pytest.raises(ConfigError) as refusal:
        edge_cluster(stack, pod_cidr="10.4.0.0/16", workers=workers(password="hunter2"))
    lines = str(refusal.value).splitlines()
    assert [line.split(": ")[:2] for line in lines] == [
        ["edge/cluster", path] for path in ("pod_cidr", "workers", "workers.password")
    ]
    assert "hunter2" not in str(refusal.value) + repr(workers(password="hunter2"))


def test_values_at_the_limits_and_tokens_pass(stack):
    text, number = (TerraformVariable(stack, name) for name in ("text", "number"))
    edge_cluster(
        stack,
        "full",
        pod_cidr="10.99.0.0/22",
        node_cidr_mask=28,
        workers=workers(count=64, quota=64),
    )
    disk = SystemDisk(
        category=text.string_value, performance_level="PL1", size_gib=number.number_value
    )
    edge_cluster(
        stack,
        "tokens",
        pod_cidr=text.string_value,
        node_cidr_mask=number.number_value,
        cluster_spec=text.string_value,
        workers=workers(
            count=number.number_value, instance_types=text.list_value, system_disk=disk
        ),
    )
    result = synth(stack)
    result.assert_no_warnings()
    assert result.resources[f"{EDGE}.tokens"]["worker_number"] == "${var.number}"
    assert result.resources[f"{EDGE}.tokens"]["worker_instance_types"] == "${var.text}"


def pool(name="a", **fields):
    return NodePool(**{"name": name, "count": 1, **NODES, **fields})


GROWING = Autoscaling(min_size=0, max_size=4)
MANAGED_MISTAKES = {
    "node_pools[0]: needs exactly one size": {"node_pools": [pool(autoscaling=GROWING)]},
    "min_size: must be at most max_size": {
        "node_pools": [pool(count=None, autoscaling=Autoscaling(min_size=3, max_size=2))]
    },
    "node_pools[1].name: another pool": {"node_pools": [pool(), pool()]},
    "node_pools[0].labels.a: a label value": {"node_pools": [pool(labels={"a": "b c"})]},
    "node_pools[0].adopt: a new cluster has no pools": {"node_pools": [pool(adopt="np1")]},
    "workers: would add a second default-nodepool": {"workers": workers(), "adopt": "c1"},
    "has room for 4 node(s) at a node_cidr_mask of 24, and the cluster can have 5": {
        "node_pools": [pool(), pool("b", count=None, autoscaling=GROWING)],
        "pod_cidr": "10.99.0.0/22",
    },
    "load_balancer_spec: unknown field": {"load_balancer_spec": "slb.s2.small"},
    "at most 5 vSwitches": {"network": EdgeNetwork.existing(vswitch_ids=["vsw-1"] * 6)},
}


@pytest.mark.parametrize("message", MANAGED_MISTAKES)
def test_a_managed_cluster_mistake_is_refused(stack, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        ManagedEdgeCluster(stack, "cluster", **{"network": NETWORK, **MANAGED_MISTAKES[message]})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cidr": "10.4.0.0/33"}, "cidr: must be an IPv4 range"),
        ({"cidr": "10.4.0.0/24", "zones": 2}, "has no room for 2"),
        ({"zones": "cn-hangzhou-i"}, "zones: must be a number from 1, or a list"),
        ({"vswitch_cidrs": ["10.5.0.0/24"]}, "vswitch_cidrs[0]: 10.5.0.0/24 is outside the VPC"),
        ({"vswitch_cidrs": ["10.4.0.0/24"], "zones": 2}, "one range for each of the 2"),
        (
            {"vswitch_cidrs": ["10.4.0.0/23", "10.4.1.0/24"], "zones": 2},
            "overlaps vswitch_cidrs[0]",
        ),
    ],
)
def test_a_network_mistake_is_refused(stack, options, message):
    with pytest.raises(ConfigError, match=f"edge/network: .*{re.escape(message)}"):
        EdgeNetwork(stack, "network", **{"cidr": "10.4.0.0/16", **options})


def test_credentials_are_short_lived_and_only_the_id_crosses_stacks(app, stack):
    mesh = alicloud_stack(app, "mesh")
    credentials = ClusterCredentials(mesh, "credentials", cluster=edge_cluster(stack))
    KubernetesProvider(mesh, "k8s", access=credentials)
    Manifest(mesh, "settings", config_map())
    assert [o["value"] for o in synth(stack).json["output"].values()] == [f"${{{EDGE}.cluster.id}}"]
    lookup = synth(mesh).json["data"]["alicloud_cs_cluster_credential"]["credentials"]
    assert lookup["temporary_duration_minutes"] == 60
    with pytest.raises(ConfigError, match="its key would be stored in an output"):
        KubernetesProvider(alicloud_stack(app, "third"), "k8s", access=credentials)


def test_an_adopted_clusters_stack_still_comes_first(app, stack):
    mesh = alicloud_stack(app, "mesh")
    ClusterCredentials(mesh, "credentials", cluster=edge_cluster(stack, adopt="c1"))
    assert mesh.depends_on(stack)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"duration": timedelta(minutes=14)}, "duration: must be"),
        ({"duration": timedelta(days=4)}, "duration: must be"),
        ({"duration": 60}, "duration: must be"),
        ({"private": True, "host": "https://a"}, "host: conflicts"),
        ({"cluster": "c1"}, "use ExistingCluster.by_id"),
        ({}, "has no public endpoint. Pass private=True"),
    ],
)
def test_a_credentials_mistake_is_refused(stack, options, message):
    cluster = edge_cluster(stack, slb_internet_enabled=False)
    with pytest.raises(ConfigError, match=message):
        ClusterCredentials(stack, "credentials", **{"cluster": cluster, **options})


def test_manifests_cannot_share_a_stack_with_their_cluster(stack):
    credentials = ClusterCredentials(stack, "credentials", cluster=edge_cluster(stack))
    KubernetesProvider(stack, "k8s", access=credentials)
    synth(stack)
    Manifest(stack, "settings", config_map())
    with pytest.raises(ConfigError, match=r"edge/settings: .* from edge/cluster.* a second stack"):
        synth(stack)


def test_a_literal_access_key_is_refused_without_being_repeated(stack):
    with pytest.raises(ConfigError, match="edge/other: secret_key: a literal secret") as refusal:
        AlicloudProvider(stack, "other", alias="other", secret_key="hunter2")
    assert "hunter2" not in str(refusal.value)
