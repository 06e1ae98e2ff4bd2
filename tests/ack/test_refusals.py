"""What ACK would refuse later, or would never match."""

import re

import pytest

from constructs_lib import ConfigError
from constructs_lib.ack import AssumeRole, InstanceTypes, ManagedEdgeCluster, SystemDisk
from constructs_lib.testing import synth
from tests.support.ack import NETWORK, edge_cluster

MISTAKES = {
    "session_expiration: must be at least 900": lambda s: AssumeRole(
        role_arn="a", session_expiration=60
    ),
    "service_cidr": lambda s: edge_cluster(s, service_cidr="172.16.0.0/12"),
    "pod_cidr": lambda s: edge_cluster(s, pod_cidr="8.8.0.0/16"),
    "cluster: name": lambda s: edge_cluster(s, name="x y!"),
    "size_gib: must be at most 2048": lambda s: SystemDisk(size_gib=30_000),
    "cpu: must be at least 2": lambda s: InstanceTypes(cpu=1, memory_gib=4),
    "pool-north: name: another pool": lambda s: [
        c.add_edge_pool("north") for c in [edge_cluster(s)] * 2
    ],
    "a new cluster has no pools": lambda s: edge_cluster(s).add_edge_pool("a", adopt="np1"),
    "pool-a: labels": lambda s: edge_cluster(s).add_edge_pool("a", labels={"no good": "x"}),
    "is added twice": lambda s: [c.add_addon("dns") for c in [edge_cluster(s)] * 2],
    "exactly one of ram_user and ram_role": lambda s: edge_cluster(s).grant(role="dev"),
    "not its name or its ARN": lambda s: edge_cluster(s).grant(role="dev", ram_user="ann"),
    'Did you mean "admin"': lambda s: edge_cluster(s).grant(role="admn", ram_user="1"),
    "ops is only for a whole cluster": lambda s: edge_cluster(s).grant(
        role="ops", ram_user="1", namespaces="a"
    ),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_mistakes(stack, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        MISTAKES[message](stack)


def test_a_cluster_without_cloud_nodes_is_a_warning(stack):
    ManagedEdgeCluster(stack, "cluster", network=NETWORK)
    synth(stack).assert_warning("no-cloud-nodes")
