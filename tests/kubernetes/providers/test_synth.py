"""What KubectlProvider emits, and what it refuses at synth."""

import json
from datetime import timedelta

import pytest
from cdktf import DataResource, TerraformStack, TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.kubernetes import (
    Bundle,
    Kubeconfig,
    KubectlProvider,
    KubernetesProvider,
    Manifest,
    Timeouts,
    Wait,
)
from constructs_lib.objects import read
from constructs_lib.testing import synth
from tests.support.objects import config_map, route, virtual_service, widget, widget_crd

ACCESS = Kubeconfig("~/.kube/config")


def test_addresses_come_from_the_object_alone(app, stack):
    other = KubectlProvider(stack, "other", access=Kubeconfig("~/other"), alias="other")
    manifests = [
        Manifest(stack, "01-配置", config_map("pg-1.10")),
        Manifest(stack, "b", config_map("pg-1-10")),
        Manifest(stack, "c", config_map("pg-1.10"), provider=other),
        Bundle(stack, "d", virtual_service(), namespace="shop").manifests[0],
    ]
    assert [each.address for each in manifests] == [
        "kubectl_manifest.configmap_pg-1-10_979e390a",
        "kubectl_manifest.configmap_pg-1-10_1a26c05d",
        "kubectl_manifest.other_configmap_pg-1-10_03d73209",
        "kubectl_manifest.virtualservice_shop_reviews_896625d2",
    ]


def test_a_resource_of_cdktfs_own_waits_until_the_object_is_ready(stack):
    manifest = Manifest(stack, "x", config_map(), wait=Wait.for_condition("Ready"))
    DataResource(stack, "after", depends_on=[manifest])
    waiter = f"ephemeral.local_command.{manifest.friendly_unique_id}_wait"
    assert waiter in synth(stack).resources["terraform_data.after"]["depends_on"]


def test_the_kubernetes_provider_comes_only_with_a_lookup(stack):
    manifest = Manifest(stack, "x", config_map(), adopt=True)
    manifest.live_string("metadata.uid")
    assert list(synth(stack).json["terraform"]["required_providers"]) == [
        "helm",
        "kubectl",
        "local",
    ]
    manifest.live_string("data.theirs")
    assert list(synth(stack).json["terraform"]["required_providers"]) == [
        "helm",
        "kubectl",
        "kubernetes",
        "local",
    ]


@pytest.mark.parametrize(
    ("version", "cuts", "lazy"),
    [
        ("2.1.3", "", None),
        (">= 2.1.3, < 2.5", "", None),
        ("~> 2.3.0", "", None),
        ("~> 2.4", "", True),
        ("< 3, >= 2.3", ", >= 2.4.0", True),
        ("> 2.3.1", ", >= 2.4.0, < 3.0.0", True),
        (">= 2.1.3", ", < 3.0.0", None),
    ],
)
def test_each_version_that_can_be_installed_has_the_arguments(app, version, cuts, lazy):
    stack = TerraformStack(app, "shop")
    KubectlProvider(stack, "k8s", access=ACCESS, version=version).add_override("proxy_url", "x")
    written = synth(stack).json
    assert written["terraform"]["required_providers"]["kubectl"]["version"] == version + cuts
    blocks = written["provider"]["kubectl"]
    assert [(each.get("lazy_load"), each["proxy_url"]) for each in blocks] == [(lazy, "x")] * 2


@pytest.mark.parametrize("version", ["~> 3.0", "3.0.0-beta2", "< 2.1", "latest"])
def test_other_versions_are_refused(app, version):
    with pytest.raises(ConfigError, match=r"shop/k8s: version: (admits no|must be a constraint)"):
        KubectlProvider(TerraformStack(app, "shop"), "k8s", access=ACCESS, version=version)


def test_it_is_the_default_beside_a_kubernetes_provider_and_must_come_first(app, stack):
    typed = KubernetesProvider(stack, "typed", access=Kubeconfig("~/.kube/config", context="shop"))
    assert Manifest(stack, "new", config_map()).terraform_resource_type == "kubectl_manifest"
    Manifest(stack, "old", config_map(), provider=typed)
    with pytest.raises(ConfigError, match=r"shop/old: .* is also declared by shop/new"):
        synth(stack)
    late = TerraformStack(app, "late")
    Manifest(late, "x", config_map())
    with pytest.raises(ConfigError, match="late/k8s: late/x was declared earlier"):
        KubectlProvider(late, "k8s", access=ACCESS)


def test_find_and_snapshots_show_the_object_and_overrides_edit_it(stack):
    mode = TerraformVariable(stack, "mode").string_value
    Manifest(stack, "plain", config_map("plain"))
    Manifest(stack, "token", config_map("token", {"a": mode}))
    edited = Manifest(stack, "edited", config_map("edited"))
    edited.add_override("manifest.data.b", "${var.mode}")
    edited.add_override("wait", False)
    result = synth(stack)
    assert result.find("ConfigMap", "plain") == config_map("plain", namespace="default")
    assert result.find("ConfigMap", "token")["data"] == {"a": "${var.mode}"}
    assert result.find("ConfigMap", "edited")["data"] == {"a": "1", "b": "${var.mode}"}
    assert result.resource("ConfigMap", "edited")["wait"] is False
    bodies = [r["yaml_body"] for r in result.snapshot["resource"]["kubectl_manifest"].values()]
    assert config_map("plain", namespace="default") in bodies


def test_a_yaml_null_is_sent_only_where_the_server_may_keep_it(stack):
    crd = widget_crd()
    schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    schema["properties"]["spec"]["properties"] = {"typed": {"type": "string"}}
    Manifest(stack, "crd", crd)
    declared = widget({"typed": None, "free": None}, labels=None)
    Manifest(stack, "yaml", read(json.dumps(declared))[0])
    Manifest(stack, "python", widget({"free": None, "size": 1}, name="two"))
    result = synth(stack)
    assert result.find("Widget", "one") == widget({"free": None}, namespace="default")
    assert result.find("Widget", "two")["spec"] == {"size": 1}


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ({"text": "a\x85b"}, {}, "spec.text: kubectl_manifest cannot carry"),
        ({"<<": {"a": 1}}, {}, r'spec\["<<"\]: kubectl_manifest takes this key for a YAML merge'),
        (None, {"wait": Wait.for_fields({"status.a": r"\pL"})}, "uses what Python's re lacks"),
        (None, {"wait": Wait.for_fields({"status.a": "(a"})}, "is no regular expression"),
        (None, {"wait": Wait.for_rollout()}, "only a Deployment, DaemonSet or StatefulSet"),
    ],
)
def test_what_the_provider_would_corrupt_is_refused(stack, spec, options, message):
    with pytest.raises(ConfigError, match=message):
        Manifest(stack, "x", widget(spec), namespaced=True, **options)


def test_what_it_cannot_do_is_announced(stack):
    Manifest(
        stack,
        "x",
        virtual_service(route("all", timeout="5s")),
        computed_fields=["spec.http[0].timeout", "metadata.labels", "spec.undeclared"],
        timeouts=Timeouts(delete=timedelta(hours=1)),
    )
    result = synth(stack)
    assert [each.rpartition(" ")[2] for each in result.warnings] == [
        "[written-back]",
        "[ignored-timeout]",
    ]
    assert result.resource("VirtualService", "reviews")["ignore_fields"] == ["spec.http.0.timeout"]
