"""A team's own construct takes the library's options, with no code for each child."""

import json

import pytest
from cdktf import DataResource
from constructs import Construct

from constructs_lib import ConfigError
from constructs_lib.eksa import WorkloadCluster
from constructs_lib.kubernetes import Bundle, Component, Manifest, ignore_annotations, ignore_labels
from constructs_lib.testing import CommandFailed, synth
from tests.support.ack import alicloud_stack, edge_cluster
from tests.support.eksa import sample
from tests.support.objects import config_map, deployment


class Shop(Component):
    def __init__(self, scope, id, **options):
        super().__init__(scope, id, **options)
        self.settings = Manifest(Construct(self, "plain"), "settings", config_map())
        Bundle(Component(self, "inner"), "files", [config_map("files")])
        self.note = DataResource(self, "note")


def test_adopted_protected_renamed_and_released_as_one(sandbox, on_both):
    def build(id=None, **options):
        stack = sandbox.stack()
        return stack, id and Shop(stack, id, **options)

    def uids():
        return [sandbox.get("cm", name)["metadata"]["uid"] for name in ("settings", "files")]

    sandbox.apply(config_map(), config_map("files"))
    before = uids()
    sandbox.deploy(build("shop", adopt=True)[0])
    with pytest.raises(CommandFailed, match="cannot be destroyed"):
        sandbox.deploy(build()[0])
    renamed, _ = build("store", adopt=True, moved_from="shop")
    sandbox.deploy(renamed)
    sandbox.assert_plan_empty(renamed)

    stack, shop = build("store", adopt=True)
    shop.release()
    assert "delete" not in str(
        sandbox.plan(stack).changes.get(f"terraform_data.{shop.note.friendly_unique_id}")
    )
    sandbox.deploy(stack)
    sandbox.deploy(build()[0])
    assert uids() == before


def test_order_in_both_directions_and_a_childs_own_word(stack):
    first = Manifest(stack, "first", config_map("first"))
    shop = Shop(stack, "shop", depends_on=first, protect=True)
    own = Manifest(shop, "own", config_map("own"), protect=False)
    last = Manifest(stack, "last", config_map("last"), depends_on=shop)

    output = synth(stack)
    for name in ("settings", "files"):
        resource = output.resource("ConfigMap", name)
        assert first.address in resource["depends_on"] and resource["lifecycle"]["prevent_destroy"]
    assert shop.settings.address in output.resources[last.address]["depends_on"]
    assert "lifecycle" not in output.resources[own.address]


def test_a_cluster_in_a_component(stack, app):
    cluster = WorkloadCluster(Component(stack, "site", adopt=True), "w01", config=sample("w01"))
    assert cluster.manifest.adopted and not cluster.add_package("harbor").adopted

    cloud = alicloud_stack(app)
    guarded = edge_cluster(Component(cloud, "guarded", protect=True))
    assert synth(cloud).resources[guarded.address]["lifecycle"]["prevent_destroy"]
    with pytest.raises(ConfigError, match=r"edge/adopted/cluster: .* Pass adopt= its id"):
        edge_cluster(Component(cloud, "adopted", adopt=True))


def test_ignored_keys_reach_every_object_below_any_construct(stack):
    shop, beside = Shop(stack, "shop"), Manifest(stack, "beside", config_map("beside"))
    cluster = WorkloadCluster(stack, "w01", config=sample("w01"))
    ignore_annotations(shop, "example.com/a")
    ignore_labels(cluster, "example.com/a")
    later = Manifest(shop, "later", deployment())

    objects = json.loads((synth(stack).folder / "constructs-lib.json").read_text())["objects"]
    reached = {each["address"] for each in objects if "example.com/a" in str(each.get("ignored"))}
    assert reached == {each["address"] for each in objects} - {beside.address}
    assert {later.address, cluster.manifest.address} < reached

    Manifest(shop, "clash", config_map("clash", annotations={"example.com/a": "1"}))
    with pytest.raises(ConfigError, match=r"/clash: .* both declared and ignored"):
        synth(stack)
