import json
import re

import pytest
from cdktf import App, LocalBackend, TerraformStack, TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.ack import AlicloudProvider, ExistingCluster
from constructs_lib.apps import WebService
from constructs_lib.fleet import Fleet
from constructs_lib.kubernetes import Endpoint, Kubeconfig
from constructs_lib.testing import synth


def site(name):
    return Kubeconfig("~/.kube/config", context=name)


def waves(*names):
    return [{name: site(name) for name in wave} for wave in names]


def synthesized(folder, *names, **options):
    """Each stack's JSON, and the stacks that it waits for."""
    app = App(outdir=str(folder))
    for stack in Fleet(app, "shop", waves=waves(*names), **options).stacks.values():
        WebService(stack, "web", image="web:1", port=80)
    app.synth()
    stacks = json.loads((folder / "manifest.json").read_text())["stacks"]
    return (
        {name[5:]: (folder / e["synthesizedStackPath"]).read_text() for name, e in stacks.items()},
        {name[5:]: "".join(d[5:] for d in each["dependencies"]) for name, each in stacks.items()},
    )


def test_the_waves_order_the_stacks_and_change_no_stacks_json(tmp_path):
    first, order = synthesized(tmp_path / "1", "a", "bc", "d")
    assert order == {"a": "", "b": "a", "c": "a", "d": "bc"}
    moved, order = synthesized(tmp_path / "2", "ce", "a", "bd", skip="a")
    assert order == {"c": "", "e": "", "b": "ce", "d": "ce"}
    assert all(first[name] == moved[name] for name in "bcd")
    assert synthesized(tmp_path / "3", "b", wait=False)[0]["b"] != first["b"]


def test_an_ack_clusters_credentials_are_looked_up_in_the_members_stack(app):
    cloud = TerraformStack(app, "cloud")
    AlicloudProvider(cloud, "alicloud", region="cn-hangzhou")
    cluster = ExistingCluster.by_name(cloud, "edge", "edge")
    stack = Fleet(app, "shop", waves=[{"edge": cluster}]).stacks["edge"]
    WebService(stack, "web", image="web:1", port=80)
    member, home = synth(stack).json, synth(cloud).json
    assert "alicloud_cs_cluster_credential" in member["data"]
    assert member["provider"]["alicloud"][0]["region"] == "cn-hangzhou"
    assert "credential" not in json.dumps(home) and len(home["output"]) == 1


def with_a_token(app):
    token = TerraformVariable(TerraformStack(app, "other"), "token", sensitive=True).string_value
    return [{"a": Endpoint.with_token("https://a.example.com", token=token)}]


REFUSALS = {
    "shop: waves[1].a: is in waves[0] too": lambda app: {"waves": waves("a", "a")},
    "shop-b: is the same cluster as a": lambda app: {"waves": [{"a": site("a"), "b": site("a")}]},
    "shop: waves: must be a list of dicts": lambda app: {"waves": {"a": site("a")}},
    "a name is letters": lambda app: {"waves": [{"a b": site("a")}]},
    "shop-a: must be an access": lambda app: {"waves": [{"a": "a"}]},
    'skip: there is no cluster "c"': lambda app: {"waves": waves("ab"), "skip": ["c"]},
    "shop-a: its credentials have a token": lambda app: {"waves": with_a_token(app)},
    "shop-b: backend: has the same state as a": lambda app: {
        "waves": waves("ab"),
        "backend": lambda stack: LocalBackend(stack, path="/srv/state"),
    },
    "backend: must declare a backend": lambda app: {"waves": waves("a"), "backend": id},
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_mistake_is_named(app, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        Fleet(app, "shop", **REFUSALS[message](app))
