"""Whatever the provider reads back, and does not call computed, is either set or ignored."""

from constructs_lib.ack import Autoscaling, DataDisk, EdgeNetwork, ManagedEdgeCluster, NodePool
from constructs_lib.asm import ServiceMesh
from constructs_lib.testing import synth
from constructs_lib.testing.stand_ins.alicloud.provider_facts import READ
from constructs_lib.testing.stand_ins.alicloud.schema import LIMITS
from tests.support.ack import NODES, edge_cluster, workers


def unset_but_read_back(fields, arguments, at=""):
    for name, limits in fields.items():
        value = arguments.get(name)
        if value is None and limits.get("optional") and not limits.get("computed"):
            yield at + name
        elif value and "fields" in limits:
            for index, block in enumerate(value if isinstance(value, list) else [value]):
                yield from unset_but_read_back(limits["fields"], block, f"{at}{name}[{index}].")


def test_every_echo_of_every_resource(stack):
    network = EdgeNetwork(stack, "network", cidr="10.4.0.0/16")
    edge_cluster(stack, "classic")
    scaled = NodePool(name="scaled", autoscaling=Autoscaling(min_size=0, max_size=1), **NODES)
    nodes = workers(data_disks=[DataDisk()])
    cluster = ManagedEdgeCluster(stack, "new", network=network, workers=nodes, node_pools=[scaled])
    cluster.add_edge_pool("north")
    cluster.add_addon("logtail-ds")
    cluster.grant(ram_user="1", role="dev")
    adopted = ManagedEdgeCluster(stack, "old", network=network, adopt="c1")
    adopted.add_edge_pool("south", adopt="np1")
    options = {"outbound_traffic": "ALLOW_ANY", "edition": "ultimate"}
    mesh = ServiceMesh(
        stack, "mesh", name="a", network=network, serve_through_clusters=True, **options
    )
    mesh.grant(ram_user="1", role="istio-ops", exclusive=True)
    ServiceMesh(stack, "old-mesh", name="b", network=network, adopt="c2")

    left, seen = {}, set()
    for address, arguments in synth(stack).resources.items():
        if (type_name := address.partition(".")[0]) in READ:
            seen.add(type_name)
            fields = LIMITS["resource"][type_name]["fields"]
            read = {name: fields[name] for name in READ[type_name] if name in fields}
            ignored = arguments.get("lifecycle", {}).get("ignore_changes", ())
            left[address] = set(unset_but_read_back(read, arguments)) - set(ignored)
    assert seen == set(READ)
    assert {address: names for address, names in left.items() if names} == {}
