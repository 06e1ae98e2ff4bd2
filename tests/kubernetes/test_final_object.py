"""Every check and every block starts from the object as it is at synth, on its own cluster."""

import json
from pathlib import Path

import cdktf
import jsii
import pytest
from cdktf import DataResource, TerraformStack, TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.kubernetes import (
    Bundle,
    Kubeconfig,
    KubectlProvider,
    KubernetesProvider,
    Manifest,
    Wait,
    Warnings,
)
from constructs_lib.testing import synth
from tests.support.objects import (
    config_map,
    deployment,
    namespace,
    secret,
    virtual_service,
    widget,
    widget_crd,
)


def objects_file(result):
    return json.loads((result.folder / "constructs-lib.json").read_text())


@jsii.implements(cdktf.IAspect)
class InNamespace:
    def visit(self, node):
        if isinstance(node, Manifest) and node.node.id == "moved":
            node.add_override("manifest.metadata.namespace", "shop")


def test_the_checks_see_an_aspects_override(either_stack):
    Manifest(either_stack, "there", config_map(namespace="shop"))
    Manifest(either_stack, "moved", config_map())
    cdktf.Aspects.of(either_stack).add(InNamespace())
    with pytest.raises(ConfigError, match="moved: ConfigMap shop/settings: is also declared by"):
        synth(either_stack)


def test_order_imports_and_lookups_follow_an_overridden_namespace(new_stack):
    stack = new_stack()
    space = Manifest(stack, "space", namespace())
    moved = Manifest(stack, "moved", config_map(), adopt=True)
    moved.live_string("metadata.creationTimestamp")
    moved.add_override("manifest.metadata.namespace", "shop")
    result = synth(stack)
    assert result.resources[moved.address]["depends_on"] == [space.address]
    assert "namespace=shop," in result.json["import"][0]["id"]
    lookups = result.json["data"]["kubernetes_resources"].values()
    assert {each["namespace"] for each in lookups} == {"shop"}


def test_an_override_that_breaks_a_rule_is_a_warning(either_stack):
    Manifest(either_stack, "route", virtual_service()).add_override("manifest.spec.host", "a")
    synth(either_stack).assert_warning("spec.host: after add_override: unknown field. Did you mean")


@pytest.mark.parametrize("holder", [config_map(), secret(stringData={"a": "1"})], ids=["cm", "s"])
def test_an_override_of_a_config_rolls_its_workloads(new_stack, provider, holder):
    def marks(name, path=None, value="2"):
        stack = new_stack(name, provider, context=name)
        config = Manifest(stack, "config", holder)
        if path:
            is_typed = config.address.startswith("kubernetes_secret")
            config.add_override(path if is_typed else f"manifest.{path}", value)
        Manifest(stack, "api", deployment(), restart_on=config)
        result = synth(stack)
        digests = [r["triggers_replace"] for a, r in result.resources.items() if "content_of" in a]
        return result.find("Deployment", "api")["spec"]["template"]["metadata"], digests

    plain = marks("plain")
    assert marks("label", "metadata.labels.team") == plain
    assert marks("data", "data.b") != plain
    assert "var.mode" in str(marks("code", "data.b", "${var.mode}"))


@pytest.mark.parametrize("late", [False, True])
def test_a_crd_counts_for_its_own_cluster_wherever_it_is_declared(new_stack, provider, late):
    def declare_crds():
        Manifest(new_stack("theirs", provider, "other"), "crd", widget_crd(scope="Cluster"))
        crd = widget_crd()
        schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
        schema["properties"]["spec"] = {"type": "object", "properties": {"size": {}}}
        Manifest(new_stack("ours", provider), "crd", crd)

    None if late else declare_crds()
    stack = new_stack("shop", provider)
    Bundle(stack, "all", widget({"sise": 1}), namespace="shop")
    declare_crds() if late else None
    with pytest.raises(ConfigError, match="the CRD has no such field"):
        synth(stack)
    Warnings.of(stack).lower("unknown-field")
    result = synth(stack)
    assert result.find("Widget", "one")["metadata"]["namespace"] == "shop"
    assert [each.partition("spec.")[2] for each in result.warnings] == [
        'sise: the CRD has no such field. Did you mean "size"? [unknown-field]'
    ]


def test_another_clusters_crd_takes_no_namespace_away_and_deletes_nothing(new_stack):
    Manifest(new_stack("theirs", context="other"), "crd", widget_crd(scope="Cluster"))
    stack = new_stack("shop", KubectlProvider)
    Manifest(stack, "one", widget({"anything": 1}, namespace="shop"))
    result = synth(stack)
    assert result.find("Widget", "one")["metadata"]["namespace"] == "shop"
    result.assert_no_warnings()
    former = Manifest(new_stack("bare", KubectlProvider, "other"), "one", widget()).address
    assert former in [each["from"] for each in result.json["removed"]]


def test_two_spellings_of_a_kubeconfig_are_one_cluster(app, provider):
    for name, path in (("a", "~/.kube/config"), ("b", Path.home() / ".kube/../.kube/config")):
        stack = TerraformStack(app, name)
        provider(stack, "k8s", access=Kubeconfig(path, context="shop"))
        Manifest(stack, "settings", config_map())
    with pytest.raises(ConfigError, match=r"b/settings: .* is also declared by a/settings"):
        synth(stack)


def test_the_description_has_the_intent_and_no_secret(either_stack):
    mode = TerraformVariable(either_stack, "mode", sensitive=True).string_value
    DataResource(either_stack, "ours_ready")
    options = {"adopt": True, "field_manager": "ci", "ignore_labels": "by"}
    settings = Manifest(
        either_stack, "settings", config_map(data={"a": "${x}", "b": mode}), **options
    )
    settings.add_override("manifest.data.c", "${var.mode}")
    Manifest(either_stack, "login", secret(stringData={"a": "hunter2"}, data={"b": "aHVudGVy"}))
    Warnings.of(either_stack).lower("printed-secret")
    content = objects_file(synth(either_stack))
    unknown = "${TfToken[known.after.apply]}"
    first, second = content["objects"]
    assert (content["version"], content["contexts"]) == (2, {"default": "shop"})
    assert first["body"]["data"] == {"a": "${x}", "b": unknown, "c": unknown}
    assert (first["adopted"], first["field_manager"]) == (True, "ci")
    assert first["ignored"] == [["metadata", "labels", "by"]]
    assert second["body"]["data"] == {"a": unknown, "b": unknown}
    assert "stringData" not in second["body"] and "hunter" not in json.dumps(content)
    assert content["other_resources"] == ["terraform_data.ours_ready"]


@pytest.mark.parametrize(
    ("patch", "spec"),
    [
        (lambda _: {"spec": {"size": 9}}, {"size": 9, "ref": {"apiVersion": "v1"}}),
        (lambda d: d["spec"].pop("ref"), {"size": 1}),
        (lambda d: d["spec"].setdefault("more", {"spec": 1}), None),
        (lambda d: {**d, "spec": {"size": 2}}, {"size": 2}),
    ],
)
def test_a_patch_function_makes_its_edit_whatever_it_returns(either_stack, patch, spec):
    declared = {"size": 1, "ref": {"apiVersion": "v1"}}
    bundle = Bundle(either_stack, "all", widget(declared), patches={"Widget": patch})
    assert bundle.manifests[0].body["spec"] == (spec or {**declared, "more": {"spec": 1}})


def test_a_patch_function_that_returns_no_part_of_an_object_is_told_how(either_stack):
    with pytest.raises(ConfigError, match=r"patches: for Widget one, .* Edit its argument"):
        Bundle(either_stack, "all", widget({"size": 1}), patches={"Widget": lambda _: {"size": 9}})


@pytest.mark.parametrize("block", [{"rollout": True}, {"fields": {"status.phase": "Up"}}])
def test_a_wait_is_made_of_a_block_and_gives_it_back(block):
    assert Wait(block).block == Wait(block=block).block == block
    assert Wait({"condition": [{"type": "Ready", "status": "True"}]}) == Wait.for_condition("Ready")


@pytest.mark.usefixtures("on_both")
def test_count_and_depends_on_reach_what_comes_with_an_object(sandbox):
    sandbox.apply(config_map("theirs"))
    stack = sandbox.stack()
    never = Wait.for_condition("Never")
    Manifest(stack, "off", config_map("theirs"), wait=never).count = 0
    Manifest(stack, "on", config_map("on"), wait=Wait.for_fields({"data.a": "1"})).count = 1
    if sandbox.provider is not KubernetesProvider:
        maker = DataResource(stack, "maker")
        command = f"kubectl --kubeconfig={sandbox.kubeconfig} create configmap made"
        maker.add_override("provisioner", [{"local-exec": {"command": f"sleep 1; {command}"}}])
        Manifest(stack, "made", config_map("made"), adopt=True).depends_on = [maker.fqn]
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert sandbox.exists("cm", "on")
