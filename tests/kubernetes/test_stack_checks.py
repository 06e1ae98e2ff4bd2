"""Checks over a whole stack, ordering, and what a team can do about warnings."""

import json

import pytest
from cdktf import App, DataResource, TerraformLocal, TerraformStack, TerraformVariable, Testing
from constructs import Construct

from constructs_lib import ConfigError
from constructs_lib.kubernetes import Endpoint, Kubeconfig, KubernetesProvider, Manifest, Warnings
from constructs_lib.testing import synth
from tests.support.objects import config_map, secret, virtual_service, widget, widget_crd

ACCESS = Kubeconfig("~/.kube/config")


def test_two_constructs_for_one_object_are_refused_whatever_the_version(stack):
    Manifest(stack, "first", virtual_service())
    second = Manifest(stack, "second", virtual_service(version="v1beta1"))
    other = KubernetesProvider(stack, "other", access=Kubeconfig("~/other"), alias="other")
    Manifest(stack, "elsewhere", virtual_service(), provider=other)
    with pytest.raises(ConfigError) as refusal:
        synth(stack)
    assert str(refusal.value) == (
        "shop/second: VirtualService default/reviews: is also declared by shop/first. "
        "Keep one of the two."
    )
    second.release()
    assert synth(stack).resources["kubernetes_manifest.elsewhere"]["provider"] == "kubernetes.other"


def test_a_missing_or_foreign_provider_is_refused(app, stack):
    bare = TerraformStack(app, "bare")
    with pytest.raises(ConfigError, match="bare/x: provider: must be a kubernetes provider in the"):
        Manifest(bare, "x", config_map(), provider=stack.node.find_child("k8s"))
    Manifest(bare, "x", config_map())
    with pytest.raises(ConfigError, match=r"bare/x: the stack has no kubernetes provider\. Add K"):
        synth(bare)
    KubernetesProvider(bare, "aliased", access=ACCESS, alias="a")
    with pytest.raises(ConfigError, match="all have an alias"):
        synth(bare)
    KubernetesProvider(bare, "default", access=ACCESS)
    KubernetesProvider(bare, "again", access=ACCESS)
    with pytest.raises(ConfigError, match="bare/again: is the same provider as bare/default"):
        synth(bare)


def test_a_crd_and_its_object_cannot_share_a_stack(stack):
    Manifest(stack, "one", widget(), namespaced=True)
    Manifest(stack, "crd", widget_crd())
    with pytest.raises(ConfigError, match=r'(?s)shop/one: .* made by shop/crd .*part="crds"'):
        synth(stack)


def test_a_provider_that_comes_from_a_resource_of_the_same_stack_is_refused(app):
    stack = TerraformStack(app, "all")
    cluster = DataResource(stack, "cluster")
    context = TerraformLocal(stack, "context", cluster.id).as_string
    KubernetesProvider(stack, "k8s", access=Kubeconfig("~/.kube/config", context=context))
    Manifest(stack, "x", config_map())
    with pytest.raises(ConfigError, match="gets its settings from all/cluster"):
        synth(stack)


def test_depends_on_takes_resources_constructs_and_other_stacks(app, stack):
    base = TerraformStack(app, "base")
    KubernetesProvider(base, "k8s", access=ACCESS)
    earlier = Manifest(base, "earlier", config_map())
    group = Construct(stack, "group")
    plain = DataResource(stack, "plain")
    Manifest(stack, "last", config_map(), depends_on=[group, plain, earlier])
    member = Manifest(group, "added-later", config_map("member"))
    Manifest(group, "released", config_map("released")).release()
    expected = [member.address, "terraform_data.plain"]
    assert synth(stack).resources["kubernetes_manifest.last"]["depends_on"] == expected
    assert stack.depends_on(base)
    with pytest.raises(ConfigError, match="would wait for each other"):
        earlier.add_dependency(member)


def test_warnings_can_be_silenced_or_made_errors_and_the_nearest_choice_wins(app, stack):
    quiet = Manifest(stack, "quiet", secret("quiet", stringData={"a": "b"}))
    Manifest(stack, "loud", secret("loud", stringData={"a": "b"}))
    Warnings.of(quiet).silence("literal-secret")
    assert [warning.split(":")[0] for warning in synth(stack).warnings] == ["shop/loud"]
    Warnings.of(app).make_errors()
    with pytest.raises(ConfigError, match=r"^shop/loud: [^\n]*\[literal-secret\]$"):
        synth(stack)


def test_hcl_output_is_refused(tmp_path, stack):
    with pytest.raises(ConfigError, match="mesh: HCL output is refused"):
        hcl = TerraformStack(App(outdir=str(tmp_path / "hcl"), hcl_output=True), "mesh")
        KubernetesProvider(hcl, "k8s", access=ACCESS)
    with pytest.raises(RuntimeError, match="HCL output is refused"):
        Testing.synth_hcl(stack)


def test_a_relative_kubeconfig_is_taken_from_where_synth_runs(app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stack = TerraformStack(app, "mesh")
    KubernetesProvider(stack, "k8s", access=Kubeconfig("kube/${x}", context="a"))
    result = synth(stack)
    assert result.json["provider"]["kubernetes"][0]["config_path"] == f"{tmp_path}/kube/$${{x}}"
    assert str(tmp_path) not in json.dumps(result.snapshot)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda _: Endpoint.with_token("https://a", token="hunter2"), "token: a literal secret"),
        (lambda _: Endpoint.with_certificate("https://a", certificate="", key="hunter2"), "key: a"),
        (lambda token: Endpoint.with_token("a:6443", token=token), "host: must be a URL"),
        (lambda token: Endpoint.with_token("https://a", token=token, ca_certificate="LS0t"), "PEM"),
        (lambda _: Kubeconfig("users:\n- token: hunter2"), "not its content"),
    ],
)
def test_a_bad_access_is_refused_without_repeating_the_secret(stack, build, message):
    with pytest.raises(ConfigError, match=message) as refusal:
        build(TerraformVariable(stack, "token").string_value)
    assert "hunter2" not in str(refusal.value)
