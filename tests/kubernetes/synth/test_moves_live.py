"""A new id or a new stack never deletes an object."""

import pytest

from constructs_lib.ack import EdgeNetwork, ManagedEdgeCluster
from constructs_lib.asm import Canary
from constructs_lib.eksa import WorkloadCluster
from constructs_lib.kubernetes import Bundle, KubernetesProvider, Manifest, ObjectOptions
from constructs_lib.testing import CommandFailed
from tests.support.ack import alicloud_stack, edge_cluster, import_by_hand, workers
from tests.support.eksa import sample
from tests.support.objects import config_map, namespace, secret, virtual_service

REFUSED = "(?i)instance cannot be destroyed"


def uids(sandbox, kinds="cm,secret,ns"):
    return sandbox.kubectl("get", kinds, "-ojsonpath={.items[*].metadata.uid}")


@pytest.mark.usefixtures("every_engine")
def test_a_rename_fails_the_plan_until_it_is_declared(sandbox):
    def build(id, **options):
        stack = sandbox.stack()
        frozen = {**config_map("frozen"), "immutable": True}
        Bundle(stack, id, [frozen, secret(stringData={"a": "b"}), namespace()], **options)
        return stack

    sandbox.deploy(build("01-base"))
    before = uids(sandbox)
    for stack in (build("配置"), build("配置", moved_from="typo")):
        with pytest.raises(CommandFailed, match=r"ConfigMap default/frozen was .* moved_from="):
            sandbox.plan(stack)
    moved = build("配置", moved_from="01-base")
    assert sandbox.plan(moved).changes == {}
    sandbox.deploy(moved)
    sandbox.assert_plan_empty(build("配置"))
    # Back to the first id, which is a rename too.
    with pytest.raises(CommandFailed, match="moved_from="):
        sandbox.plan(build("01-base"))
    assert uids(sandbox) == before


def test_objects_move_between_constructs_and_deleting_one_stays_one_step(sandbox):
    one, two, three = (config_map(name) for name in ("one", "two", "three"))
    first = sandbox.stack()
    Bundle(first, "old", [one, two])
    Manifest(first, "alone", three)
    Manifest(first, "gone", config_map("gone"))
    Manifest(first, "space", namespace())
    Canary(first, "cart", host="cart", weights={"v1": 1})
    WorkloadCluster(first, "dev", config=sample("docker"), management="mgmt", wait=False)
    sandbox.deploy(first)
    kinds = "virtualservices,destinationrules,clusters,dockerdatacenterconfigs,ns"
    before = (
        uids(sandbox, kinds),
        [sandbox.get("cm", n)["metadata"]["uid"] for n in ("one", "two", "three")],
    )

    second = sandbox.stack()
    origins = {
        "*/one": ObjectOptions(moved_from="old"),
        "*/three": ObjectOptions(moved_from="alone"),
    }
    Bundle(second, "new", [one, three], options=origins)
    Manifest(second, "two", two, moved_from="old")
    Manifest(second, "namespace", namespace()).move_from_id("kubernetes_manifest.space")
    Canary(second, "basket", host="cart", weights={"v1": 1}, moved_from="test/cart")
    WorkloadCluster(
        second, "lab", config=sample("docker"), management="mgmt", wait=False, moved_from="dev"
    )
    sandbox.deploy(second)
    after = (
        uids(sandbox, kinds),
        [sandbox.get("cm", n)["metadata"]["uid"] for n in ("one", "two", "three")],
    )
    assert after == before
    assert not sandbox.exists("cm", "gone")
    with pytest.raises(
        CommandFailed, match=r"Namespace shop is protected.*\(kubernetes_manifest.namespace\)"
    ):
        sandbox.plan(sandbox.stack())


@pytest.mark.usefixtures("on_both")
def test_a_bundle_moves_to_another_stack_with_its_protection(sandbox):
    objects = [config_map(), secret(stringData={"a": "b"}), namespace()]

    def build(place, **options):
        app = sandbox.app()
        stacks = {name: sandbox.stack(name, app) for name in ("a", "b")}
        if place:
            Bundle(stacks[place], "all", objects, **options)
        return stacks

    sandbox.deploy(build("a")["a"])
    before = uids(sandbox)
    if sandbox.provider is KubernetesProvider:
        with pytest.raises(CommandFailed, match="was deployed at another address"):
            sandbox.plan(build("b", moved_from="a/typo")["a"])
    moved = build("b", moved_from="a/all")
    sandbox.deploy(moved["b"])
    # A gate sees that the objects are the other stack's by now.
    words = "Let it go in a deploy" if sandbox.provider.is_kubectl else "Deploy the release, then"
    with pytest.raises(CommandFailed, match=words):
        sandbox.destroy(moved["a"])
    sandbox.deploy(moved["a"])
    sandbox.destroy(moved["a"])
    sandbox.assert_plan_empty(build("b")["b"])
    assert uids(sandbox) == before
    with pytest.raises(CommandFailed, match=REFUSED):
        sandbox.plan(build(None)["b"])


def test_alibaba_resources_are_renamed_and_moved(sandbox):
    cloud = sandbox.start_alicloud()

    def declare(stack, suffix, former=None):
        def moved(name):
            return {"moved_from": f"{name}{former}"} if former else {}

        network = EdgeNetwork(stack, f"network{suffix}", cidr="10.4.0.0/16", **moved("network"))
        edge_cluster(stack, f"edge{suffix}", network=network, protect=True, **moved("edge"))
        options = {"network": network, "workers": workers(), **moved("managed")}
        ManagedEdgeCluster(stack, f"managed{suffix}", **options)
        return stack

    sandbox.deploy(declare(alicloud_stack(sandbox.app()), "-1"))
    created = cloud.journal()
    renamed = declare(alicloud_stack(sandbox.app()), "-2", former="-1")
    sandbox.deploy(renamed)

    ids = {record["_type"]: record["id"] for record in cloud.records()}
    app = sandbox.app()
    old, new = alicloud_stack(app), alicloud_stack(app, "new")
    existing = EdgeNetwork.existing(
        vpc_id=ids["alicloud_vpc"], vswitch_ids=[ids["alicloud_vswitch"]]
    )
    network = EdgeNetwork(
        new, "net", cidr="10.4.0.0/16", adopt=existing, moved_from="edge/network-2"
    )
    adopt = ids["alicloud_cs_edge_kubernetes"]
    edge_cluster(new, network=network, adopt=adopt, moved_from="edge/edge-2")
    ManagedEdgeCluster(old, "managed-2", network=existing, workers=workers())
    import_by_hand(sandbox, new, "alicloud_cs_edge_kubernetes.cluster", adopt)
    for stack in (new, old):
        sandbox.deploy(stack)
    assert [line for line in cloud.journal() if line.startswith(("create", "delete"))] == [
        line for line in created if line.startswith("create")
    ]


def test_a_version_history_takes_over_nobody_elses_object(sandbox):
    sandbox.apply(virtual_service())
    stack = sandbox.stack()
    Manifest(stack, "own", virtual_service(), previous_api_versions="networking.istio.io/v1beta1")
    for _ in range(2):
        with pytest.raises(CommandFailed, match="already exists"):
            sandbox.deploy(stack)
    sandbox.destroy(stack)
    assert sandbox.exists("virtualservice", "reviews")


@pytest.mark.usefixtures("on_both")
def test_a_released_object_outlives_a_destroy_that_comes_too_early(sandbox):
    def build(release=False, **options):
        stack = sandbox.stack()
        own = Manifest(stack, "cfg-杭州", config_map())
        Manifest(stack, "theirs", config_map("theirs"), **options)
        if release:
            own.release()
        return stack

    sandbox.apply(config_map("theirs"))
    sandbox.deploy(build(adopt=True))
    with pytest.raises(CommandFailed, match=r"ConfigMap theirs is protected"):
        sandbox.plan(build())
    sandbox.deploy(build(adopt=True, protect=False))
    with pytest.raises(CommandFailed, match="Deploy the release, then destroy"):
        sandbox.destroy(build(release=True, adopt=True, protect=False))
    assert sandbox.exists("cm", "settings")
