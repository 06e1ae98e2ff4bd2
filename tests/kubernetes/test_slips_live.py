"""Everyday slips with objects, with a plain deploy and no review."""

import base64
import json
import unicodedata

import pytest
from cdktf import Fn, LocalBackend, TerraformVariable, Testing

from constructs_lib.apps import Worker
from constructs_lib.eksa import WorkloadCluster
from constructs_lib.errors import ConfigError
from constructs_lib.kubernetes import (
    Bundle,
    HelmRelease,
    KubectlProvider,
    Manifest,
    Warnings,
    lift_protection,
)
from constructs_lib.terraform.state.guard import GUARD
from constructs_lib.testing import CommandFailed, synth
from constructs_lib.testing.tools import program
from tests.support.deploys import state_of
from tests.support.eksa import CLUSTERS, live_groups, sample
from tests.support.objects import config_map, secret, widget, widget_crd
from tests.support.releases import LEDGER
from tests.support.stacks import refused

DECOMPOSED = unicodedata.normalize("NFD", "café ${é}")


def claim(name):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return {**config_map(name), "kind": "PersistentVolumeClaim", "data": None, "spec": spec}


def test_a_renamed_claim(sandbox, on_both):
    def build(single="a", bundled="b", protect=None):
        stack = sandbox.stack()
        Manifest(stack, "single", claim(single), protect=protect)
        Bundle(stack, "bundle", [claim(bundled), config_map(data={"claims": single + bundled})])
        return stack

    sandbox.deploy(build())
    for stack, name in ((build(single="x"), "a"), (build(bundled="x"), "b")):
        with pytest.raises(CommandFailed, match=f"PersistentVolumeClaim {name} is protected. If"):
            sandbox.deploy(stack)
    assert sandbox.get("configmap", "settings")["data"] == {"claims": "ab"}

    sandbox.deploy(build(protect=False))
    sandbox.deploy(build(single="x", protect=False))
    assert sandbox.kubectl("get", "pvc", "-ojsonpath={..metadata.name}") == "b x"
    lift_protection(throwaway := build(single="x"))
    sandbox.deploy(throwaway)
    sandbox.destroy(throwaway)


def test_a_renamed_workload_cluster_or_group_and_an_upgrade_on_the_old_image(sandbox, on_both):
    def build(changes=None, **options):
        stack = sandbox.stack()
        config = sample("w01", changes)
        for each in (each for each in config if "template" in each["spec"]):
            each["spec"]["template"] = "/site-a/vm/golden"
        WorkloadCluster(stack, "w01", config=config, management="mgmt", wait=False, **options)
        return stack

    sandbox.deploy(build())
    uid, renamed = sandbox.get(CLUSTERS, "w01")["metadata"]["uid"], {"workers.0.name": "main"}
    for changes, words in (
        ({"/metadata.name": "w02"}, "Cluster w01 is protected"),
        (renamed, "worker group md-0 of Cluster w01 is protected"),
        ({"kubernetesVersion": "1.34"}, "md-0 on /site-a/vm/golden was deployed with Kubernetes"),
    ):
        with pytest.raises(CommandFailed, match=words):
            sandbox.deploy(build(changes))
    assert sandbox.get(CLUSTERS, "w01")["metadata"]["generation"] == 1

    sandbox.deploy(build(renamed, drop_worker_groups="md-0"))
    assert "md-0" not in live_groups(sandbox, "w01")
    assert sandbox.get(CLUSTERS, "w01")["metadata"]["uid"] == uid


@pytest.mark.parametrize(
    ("kind", "spec", "is_protected"),
    [
        ("PersistentVolume", {"capacity": {"storage": "1Gi"}}, True),
        ("StatefulSet", {"persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Delete"}}, True),
        ("StatefulSet", {"persistentVolumeClaimRetentionPolicy": {"whenScaled": "Delete"}}, False),
    ],
)
def test_what_else_holds_data(stack, kind, spec, is_protected):
    version = "apps/v1" if kind == "StatefulSet" else "v1"
    Warnings.of(stack).lower()
    Manifest(
        stack, "x", {"apiVersion": version, "kind": kind, "metadata": {"name": "x"}, "spec": spec}
    )
    assert (f"{kind} x is protected" in synth(stack).resources[GUARD]["for_each"]) is is_protected


def test_lifting_reaches_only_its_scope(new_stack):
    stacks = [new_stack(name, context=name) for name in ("shop", "shop-2")]
    for stack in stacks:
        Manifest(stack, "x", claim("x"), protect=True)
    lift_protection(stacks[0])
    assert [
        "prevent_destroy" in str(synth(s).resource("PersistentVolumeClaim", "x")) for s in stacks
    ] == [False, True]


def test_a_function_among_the_selectors_must_match(stack):
    source = [config_map("a"), config_map("b")]
    with pytest.raises(ConfigError, match="select: one of its functions matches no object"):
        Bundle(stack, "some", source, select=["ConfigMap/a", lambda _: False])
    Bundle(stack, "none", source, select=lambda _: False)
    refused(stack, "empty-bundle")


def test_a_state_where_cdktf_would_delete_it(new_stack):
    LocalBackend(outside := new_stack("outside"), path="../../../outside.tfstate")
    synth(outside).assert_no_warnings()
    LocalBackend(inside := new_stack("lyon"), path="states/lyon.tfstate")
    refused(inside, "state-in-output")


def test_no_literal_secret_is_in_a_snapshot(either_stack, monkeypatch):
    monkeypatch.setenv("PATH", str(program("helm").parent), prepend=":")
    stack, text = either_stack, "hunter2-literal"
    token = TerraformVariable(stack, "token", type="string").string_value
    encoded = base64.b64encode(text.encode()).decode()
    Manifest(stack, "plain", secret("plain", stringData={"a": text}, data={"b": encoded}))
    Manifest(stack, "mixed", secret("mixed", stringData={"a": text, "b": token}, immutable=True))
    Worker(stack, "worker", image="worker:1", secrets={"A": text, "B": token})
    Worker(stack, "other", image="worker:1", secrets={"A": text})
    HelmRelease(stack, "db", chart=LEDGER, values={"password": text})

    output = synth(stack)
    for shown in (json.dumps(output.json), Testing.synth(stack), json.dumps(output.snapshot)):
        assert text not in shown and encoded[:16] not in shown
    assert 'sensitive(\\"<digest>' in json.dumps(output.snapshot)


def test_literal_secrets_arrive_and_no_plan_shows_them(sandbox, on_both):
    def build(text):
        stack = sandbox.stack()
        token = TerraformVariable(stack, "token", type="string", default="t").string_value
        Manifest(stack, "plain", secret("plain", stringData={"a": text}))
        Manifest(stack, "mixed", secret("mixed", stringData={"a": text, "b": token}))
        return stack

    for text in ("hunter2", 'hunter3 "${x}"\n'):
        assert "hunter" not in sandbox.deploy(build(text))
        for name in ("plain", "mixed"):
            assert base64.b64decode(sandbox.get("secret", name)["data"]["a"]).decode() == text
    sandbox.assert_plan_empty(build(text))


def test_what_kubernetes_manifest_would_get_wrong_stops_the_deploy(sandbox):
    tuning = {
        "type": "object",
        "properties": {"a": {"type": "string"}, "b": {"type": "string", "default": "b"}},
    }
    parts = {
        "type": "array",
        "items": {"type": "object", "properties": {"name": {"type": "string"}}},
    }
    sandbox.install_crds([widget_crd(tuning=tuning, parts=parts)])

    def build(mark=str, **spec):
        stack = sandbox.stack()
        token = TerraformVariable(stack, "token", type="string", default="hunter2").string_value
        spec = {"tuning": {"a": "a"}, "parts": [{"name": mark(token)}], **spec}
        Manifest(stack, "g", widget(spec, "g", namespace="default"))
        return stack

    with pytest.raises(
        CommandFailed, match=r"Widget default/g: spec.parts\[0\].name: is sensitive"
    ) as error:
        sandbox.deploy(build(mark=Fn.sensitive))
    assert "hunter2" not in error.value.output
    sandbox.deploy(build())
    for stack, words in (
        (build(parts=[{"name": "a", "nme": "b"}]), r"spec.parts\[0\].nme: is not in the cluster's"),
        (build(tuning=None), "spec.tuning.b is a default in a block that the code no longer has"),
    ):
        with pytest.raises(CommandFailed, match=words):
            sandbox.deploy(stack)
    assert sandbox.get("widget", "g")["metadata"]["generation"] == 1
    sandbox.deploy(build(parts=[{"name": "a"}, {"name": "b"}], tuning={"a": "c"}))
    sandbox.deploy(build())


def test_an_adopted_list_loses_no_field_and_others_may_still_change_it(sandbox):
    name = {"type": "object", "properties": {"name": {"type": "string"}}}
    free_form = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    lists = {"parts": name, "extras": {"type": "object", "properties": {"any": free_form}}}
    sandbox.install_crds(
        [widget_crd(**{k: {"type": "array", "items": v} for k, v in lists.items()})]
    )

    def declared(**part):
        spec = {"parts": [part], "extras": [{"any": {"a": "b"}}]}
        return widget(spec, "g", namespace="default")

    def build(**part):
        Manifest(stack := sandbox.stack(), "g", declared(**part), adopt=True)
        return stack

    sandbox.apply(declared(name="a"))
    for _ in ("at the adoption", "at an edit"):
        with pytest.raises(CommandFailed, match=r"spec.parts\[0\].nme: is not in the cluster's"):
            sandbox.plan(build(name="b", nme="c"))
        sandbox.deploy(build(name="b"))
    assert sandbox.get("widget", "g")["spec"] == declared(name="b")["spec"]
    sandbox.edit("widget", "g", {"spec": {"parts": None, "extras": [{"any": {"c": "d"}}]}})
    sandbox.assert_plan_empty(build(name="b"))


def test_decomposed_text_arrives_as_it_is(sandbox):
    sandbox.provider = KubectlProvider
    stack = sandbox.stack()
    token = TerraformVariable(stack, "token", type="string", default="t").string_value
    Manifest(stack, "plain", config_map("plain", data={"a": DECOMPOSED}))
    Manifest(stack, "mixed", config_map("mixed", data={"a": DECOMPOSED, "b": token}))
    Manifest(
        stack,
        "left",
        config_map("left", data={"a": DECOMPOSED, "b": token}),
        computed_fields="data.a",
    )
    Manifest(stack, "login", secret(stringData={"a": DECOMPOSED, "b": token}))
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    for name in ("plain", "mixed", "left"):
        assert sandbox.get("configmap", name)["data"]["a"] == DECOMPOSED
    assert base64.b64decode(sandbox.get("secret", "login")["data"]["a"]).decode() == DECOMPOSED


def test_state_that_kubectl_provider_2_2_wrote_opens(sandbox):
    """Its schema has the same version, and one more attribute."""
    sandbox.provider = KubectlProvider
    Manifest(stack := sandbox.stack(), "x", config_map())
    sandbox.deploy(stack)
    state = state_of(sandbox)
    (resource,) = (each for each in state["resources"] if each["type"] == "kubectl_manifest")
    resource["instances"][0]["attributes"]["upgrade_api_version"] = False
    (sandbox.terraform.folder / "test.tfstate").write_text(json.dumps(state))
    sandbox.assert_plan_empty(stack)
    assert synth(stack).json["terraform"]["required_providers"]["kubectl"]["version"] == "2.1.3"
