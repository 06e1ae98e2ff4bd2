"""cdktf's own ways of doing things work on the library's constructs."""

import cdktf
import pytest
from cdktf import TerraformHclModule, TerraformStack

from constructs_lib import ConfigError
from constructs_lib.asm import Backend, Canary, Ingress
from constructs_lib.kinds import parse
from constructs_lib.kinds.istio import VirtualService
from constructs_lib.kubernetes import (
    Bundle,
    Endpoint,
    Kubeconfig,
    KubernetesProvider,
    Manifest,
    ObjectOptions,
    ignore_annotations,
)
from constructs_lib.testing import synth
from tests.support.objects import config_map, namespace, virtual_service


def waited_for(result, manifest):
    return result.resources[manifest.address].get("depends_on", ())


def test_overrides_come_last_and_add_to_the_ignored_keys(stack):
    manifest = Manifest(stack, "settings", config_map())
    manifest.add_override("manifest.data.b", "2")
    manifest.add_override("lifecycle.ignore_changes", ["timeouts"])
    ignore_annotations(manifest, "checksum")
    resource = synth(stack).resource("ConfigMap", "settings")
    assert resource["manifest"]["data"] == {"a": "1", "b": "2"}
    assert resource["lifecycle"]["ignore_changes"] == [
        'manifest.metadata.annotations["checksum"]',
        "timeouts",
    ]


@pytest.mark.parametrize("helper", ["synth", "full_synth"])
def test_cdktfs_test_helpers_run_the_checks(either_stack, helper):
    for id in ("one", "two"):
        Manifest(either_stack, id, config_map())
    with pytest.raises(ConfigError, match="is also declared by shop/one"):
        getattr(cdktf.Testing, helper)(either_stack)


def test_a_dependency_between_nodes_orders_the_objects(either_stack):
    first = Bundle(either_stack, "first", config_map("first"))
    second = Manifest(either_stack, "second", config_map("second"))
    second.node.add_dependency(first)
    assert first.manifests[0].address in waited_for(synth(either_stack), second)


def test_an_iterator_of_dependencies_orders_every_object(either_stack):
    first = Manifest(either_stack, "first", config_map("first"))
    options = {"ConfigMap": ObjectOptions(depends_on=iter([first]))}
    bundle = Bundle(either_stack, "all", [config_map("a"), config_map("b")], options=options)
    result = synth(either_stack)
    assert all(first.address in waited_for(result, each) for each in bundle.manifests)


def test_a_namespace_that_waits_for_its_own_object_is_refused(either_stack):
    inside = Manifest(either_stack, "inside", config_map(namespace="shop"))
    Manifest(either_stack, "space", namespace(), depends_on=inside)
    with pytest.raises(ConfigError, match=r"waits for itself: (shop/(inside|space)( -> )?){3}\."):
        synth(either_stack)


def test_a_provider_that_a_module_feeds_is_noticed(app):
    stack = TerraformStack(app, "shop")
    module = TerraformHclModule(stack, "cluster", source="example/cluster/alicloud")
    access = Endpoint.with_token(module.get_string("host"), token=module.get_string("token"))
    KubernetesProvider(stack, "k8s", access=access)
    Manifest(stack, "settings", config_map())
    synth(stack).assert_warning("[cluster-from-module]")


def test_a_label_may_be_named_like_what_the_server_writes(stack):
    route = Manifest(stack, "route", virtual_service())
    cdktf.TerraformOutput(stack, "label", value=route.live_string("metadata.labels.generation"))
    value = synth(stack).json["output"]["label"]["value"]
    assert "kubernetes_manifest.route.object.metadata.labels.generation" in value


@pytest.mark.parametrize("switch", ["adopt", "protect", "force_conflicts"])
@pytest.mark.parametrize("construct", [Manifest, Bundle])
def test_text_is_no_switch(stack, construct, switch):
    with pytest.raises(ConfigError, match=f"{switch}: must be True or False"):
        construct(stack, "settings", config_map(), **{switch: "false"})


def test_an_assigned_provider_counts(stack):
    access = Kubeconfig("~/.kube/config", context="staging")
    staging = KubernetesProvider(stack, "staging", alias="staging", access=access)
    Manifest(stack, "here", config_map())
    Manifest(stack, "there", config_map()).provider = staging
    resources = synth(stack).resources
    assert resources["kubernetes_manifest.there"]["provider"] == "kubernetes.staging"


def test_a_subclass_of_a_kind_applies_only_where_it_is_used():
    class Ours(VirtualService):
        traits = VirtualService.traits

    assert type(parse(virtual_service())) is VirtualService
    assert Ours(**virtual_service()).to_manifest() == virtual_service()


def test_the_traffic_patterns_adopt_and_protect(stack):
    Canary(stack, "cart", host="cart", weights={"v1": 1}, adopt=True)
    options = {"hosts": ["a.example.com"], "clusters": ["c1"], "routes": {"/": Backend("web")}}
    Ingress(stack, "front", name="front", protect=True, **options)
    result = synth(stack)
    manifests = result.json["resource"]["kubernetes_manifest"].values()
    assert [each["lifecycle"]["prevent_destroy"] for each in manifests] == [True] * 5
    assert len(result.json["import"]) == 2


def test_a_variable_that_would_override_the_access_is_announced(new_stack, monkeypatch):
    monkeypatch.setenv("KUBE_CTX", "shop")
    synth(new_stack("same")).assert_no_warnings()
    synth(new_stack("other", context="other")).assert_warning("[kube-environment]")
