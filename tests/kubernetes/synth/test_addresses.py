"""Synth refuses what would make two objects share an address, or one object have two."""

import re

import pytest
from cdktf import TerraformStack
from constructs import Construct

from constructs_lib import ConfigError
from constructs_lib.ack import AlicloudProvider, ClusterCredentials, EdgeNetwork, ExistingCluster
from constructs_lib.asm import Backend, Canary, Ingress, MeshConfig, ServiceMesh
from constructs_lib.kubernetes import Bundle, KubectlProvider, Manifest
from constructs_lib.testing import synth
from tests.support.objects import config_map, secret, virtual_service

NETWORK = EdgeNetwork.existing(vpc_id="vpc-1", vswitch_ids=["vsw-1"])
CONSTRUCTS = {
    "Manifest": lambda stack, id, name, **o: Manifest(stack, id, config_map(name), **o),
    "Secret": lambda stack, id, name, **o: Manifest(stack, id, secret(name), **o),
    "ServiceMesh": lambda stack, id, name, **o: ServiceMesh(
        stack, id, name=name, network=NETWORK, **o
    ),
    "Bundle": lambda stack, id, name, **o: Bundle(stack, id, config_map(name), **o),
    "Canary": lambda stack, id, name, **o: Canary(stack, id, host=name, weights={"v1": 1}, **o),
    "Ingress": lambda stack, id, name, **o: Ingress(
        stack,
        id,
        name=name,
        hosts=["a.example.com"],
        clusters=["c1"],
        routes={"/": Backend(name)},
        **o,
    ),
    "MeshConfig": lambda stack, id, name, **o: MeshConfig(stack, id, spec={}, **o),
    "EdgeNetwork": lambda stack, id, name, **o: EdgeNetwork(stack, id, cidr="10.4.0.0/16", **o),
}


@pytest.fixture
def stack(stack):
    AlicloudProvider(stack, "alicloud", region="cn-hangzhou")
    return stack


@pytest.mark.parametrize("ids", [("pg-1.10", "pg-11.0"), ("cfg-杭州", "cfg-北京")])
@pytest.mark.parametrize("construct", ["Manifest", "Secret", "ServiceMesh"])
def test_ids_that_give_one_address_are_both_named(stack, construct, ids):
    for id, name in zip(ids, ("one", "two"), strict=True):
        CONSTRUCTS[construct](stack, id, name)
    with pytest.raises(
        ConfigError, match=f"shop/{ids[1]}.*same Terraform address as shop/{ids[0]}"
    ):
        synth(stack)


def test_a_version_suffix_cannot_take_another_constructs_address(stack):
    Manifest(stack, "web", virtual_service(), previous_api_versions="networking.istio.io/v1beta1")
    Manifest(stack, "web_v1", config_map())
    with pytest.raises(ConfigError, match=r"shop/web_v1: has the same .* as shop/web: "):
        synth(stack)


def test_similar_ids_do_not_matter_where_addresses_come_from_objects(new_stack):
    stack = new_stack(provider=KubectlProvider)
    Manifest(stack, "cfg-杭州", config_map("one"))
    Manifest(stack, "cfg-北京", config_map("two"))
    result = synth(stack)
    assert len([a for a in result.addresses if a.startswith("kubectl_manifest.")]) == 2
    forgotten = [block["from"] for block in result.json["removed"]]
    assert [each for each in forgotten if "_manifest." in each] == ["kubernetes_manifest.cfg-"]


@pytest.mark.parametrize("id", ["01-base", "配置", "-x"])
@pytest.mark.parametrize("construct", CONSTRUCTS)
def test_any_id_gives_names_that_terraform_takes(stack, construct, id):
    CONSTRUCTS[construct](stack, id, "one")
    cluster = ExistingCluster.by_name(Construct(stack, "9"), id, "shop")
    ClusterCredentials(Construct(stack, "8"), id, cluster=cluster)
    written = synth(stack).json
    names = [n for part in ("resource", "data") for by in written[part].values() for n in by]
    assert [
        n for n in (*names, *written["locals"]) if not re.fullmatch(r"[A-Za-z_][\w-]*", n)
    ] == []


@pytest.mark.parametrize("construct", CONSTRUCTS)
def test_every_construct_leads_its_resources_from_their_former_addresses(app, new_stack, construct):
    def result(name, id, **options):
        stack = new_stack(name, context=name)
        AlicloudProvider(stack, "alicloud", region="cn-hangzhou")
        CONSTRUCTS[construct](stack, id, "one", **options)
        return synth(stack)

    old, new = result("before", "old"), result("after", "new", moved_from="old")
    moves = {block["from"]: block["to"] for block in new.json["moved"]}

    def end(address):
        return end(moves[address]) if address in moves else address

    assert old.addresses != new.addresses
    assert sorted(map(end, old.addresses)) == new.addresses


@pytest.mark.parametrize(
    ("moved_from", "message"),
    [
        ("", "must be the former id"),
        (["old"], "must be the former id"),
        ("shpo/old", 'there is no stack "shpo" .* Did you mean "shop"'),
        ("kept", "shop/kept is still in the code"),
    ],
)
def test_a_move_that_cannot_be_is_refused(either_stack, moved_from, message):
    Manifest(either_stack, "kept", config_map("kept"))
    with pytest.raises(ConfigError, match=f"shop/new: moved_from: {message}"):
        Manifest(either_stack, "new", config_map(), moved_from=moved_from)
        synth(either_stack)


def test_a_cloud_resource_changes_stacks_only_with_its_id(app, stack):
    other = TerraformStack(app, "other")
    AlicloudProvider(other, "alicloud", region="cn-hangzhou")
    EdgeNetwork(other, "network", cidr="10.4.0.0/16", moved_from="shop/network")
    with pytest.raises(ConfigError, match="Pass adopt= too"):
        synth(other)


def test_one_object_in_two_stacks_is_refused_until_one_lets_go(new_stack, provider):
    first = Manifest(new_stack("a"), "settings", config_map())
    second = new_stack("b", provider)
    Manifest(second, "settings", config_map(), adopt=True)
    Manifest(new_stack("c", context="elsewhere"), "settings", config_map())
    with pytest.raises(ConfigError, match=r'b/settings: .* pass moved_from="a/settings"'):
        synth(second)
    first.release()
    synth(second).assert_no_warnings()


@pytest.mark.parametrize(("context", "adopt"), [(None, False), ("shop", True)])
def test_two_stacks_that_may_be_right_get_a_warning(new_stack, context, adopt):
    for name in "ab":
        stack = new_stack(name, context=context)
        Manifest(stack, "settings", config_map(), adopt=adopt)
    synth(stack).assert_warning("[in-two-stacks]")
