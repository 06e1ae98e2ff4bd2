import json
import os
import re

import pytest
from cdktf import HttpBackend, TerraformStack, TerraformVariable

from constructs_lib.kubernetes import Bundle, Kubeconfig, KubectlProvider, Manifest, Warnings
from constructs_lib.testing import synth
from constructs_lib.testing.tools import program
from tests.support.bundles import AWKWARD, comparable
from tests.support.command import run
from tests.support.objects import (
    autoscaler,
    config_map,
    deployment,
    route,
    secret,
    virtual_service,
)

KINDS = "deploy,virtualservices,authorizationpolicies,peerauthentications,cm"

CONTAINER = "spec.template.spec.containers[name=app]"
IN_CONTAINER = "/spec/template/spec/containers/0"


@pytest.fixture
def drift(sandbox, monkeypatch):
    monkeypatch.setenv("PATH", str(program("kubernetes").parent), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(sandbox.terraform.folder))

    def drift(*options, folder=None):
        folder = folder or sandbox.terraform.folder / "stacks/test"
        return run("drift", folder, "--kubeconfig", sandbox.kubeconfig, *options)

    return drift


def fields(result):
    return {
        (each["object"], field["path"]): (field["declared"], field["live"], field["manager"])
        for each in json.loads(result.stdout)["drift"]
        for field in each["fields"]
    }


def security(kind, spec):
    return {
        "apiVersion": "security.istio.io/v1",
        "kind": kind,
        "metadata": {"name": "all"},
        "spec": spec,
    }


def test_what_people_change_add_and_remove_is_listed_and_reverted(sandbox, on_both, drift):
    def build(image="app:1"):
        stack = sandbox.stack()
        api = deployment(image=image)
        api["spec"]["replicas"] = 2
        api["spec"]["template"]["spec"]["containers"][0]["env"] = [
            {"name": name, "value": "${literal}"} for name in "ABC"
        ]
        Manifest(stack, "api", api)
        Manifest(stack, "routes", virtual_service(route("a"), route("b", timeout="1s")))
        Manifest(stack, "access", security("AuthorizationPolicy", {"rules": [{}]}))
        Manifest(stack, "mtls", security("PeerAuthentication", {"mtls": {"mode": "STRICT"}}))
        Manifest(stack, "settings", config_map(data={"a": "1", "b": "2"}))
        return stack

    def live():
        return comparable(sandbox.kubectl("get", KINDS, "-ojson"))

    sandbox.deploy(build())
    before = live()
    assert (drift().code, drift().stdout) == (0, "")

    sandbox.kubectl("set", "env", "deployment/api", "DEBUG=1", "B-")
    sandbox.kubectl("set", "image", "deployment/api", "app=app:2")
    sandbox.kubectl("scale", "deployment/api", "--replicas=5")
    sandbox.kubectl("label", "configmap/settings", "owner=me")
    privileged = {
        "op": "add",
        "path": f"{IN_CONTAINER}/securityContext",
        "value": {"privileged": True},
    }
    for kind, name, patch in (
        ("deployment", "api", [privileged]),
        ("deployment", "api", {"spec": {"revisionHistoryLimit": 1}}),
        (
            "virtualservice",
            "reviews",
            [{"op": "replace", "path": "/spec/http/1/timeout", "value": "9s"}],
        ),
        ("authorizationpolicy", "all", {"spec": {"action": "AUDIT"}}),
        ("peerauthentication", "all", {"spec": {"selector": {"matchLabels": {"app": "x"}}}}),
        ("configmap", "settings", {"data": {"a": None, "c": "3"}}),
    ):
        sandbox.edit(kind, name, patch, manager="kubectl-edit")

    result = drift("--format", "json")
    api, edit = "Deployment default/api", "kubectl-edit"
    assert result.code == 1
    assert fields(result) == {
        (api, f"{CONTAINER}.env[name=DEBUG].value"): (None, "1", "kubectl-set"),
        (api, f"{CONTAINER}.env[name=B].value"): ("${literal}", None, None),
        (api, f"{CONTAINER}.image"): ("app:1", "app:2", "kubectl-set"),
        (api, f"{CONTAINER}.securityContext.privileged"): (None, True, edit),
        (api, "spec.replicas"): (2, 5, "kubectl"),
        (api, "spec.revisionHistoryLimit"): (10, 1, edit),
        ("VirtualService default/reviews", "spec.http[name=b].timeout"): ("1s", "9s", edit),
        ("AuthorizationPolicy default/all", "spec.action"): (None, "AUDIT", edit),
        ("PeerAuthentication default/all", "spec.selector.matchLabels.app"): (None, "x", edit),
        ("ConfigMap default/settings", "data.a"): ("1", None, None),
        ("ConfigMap default/settings", "data.c"): (None, "3", edit),
        ("ConfigMap default/settings", "metadata.labels.owner"): (None, "me", "kubectl-label"),
    }
    assert fields(drift("--format=json", folder=synth(build()).folder)) == fields(result)

    reverted = drift("--revert", "--yes")
    assert '+ spec.action: "AUDIT"  (by kubectl-edit at 20' in reverted.stdout
    assert (reverted.code, live()) == (0, before), reverted.stderr
    sandbox.assert_plan_empty(build())
    # The reverted field is the stack's again, so this meets no conflict.
    sandbox.deploy(build("app:3"))
    assert drift().code == 0


def test_defaults_controllers_and_ignored_paths_are_not_drift(sandbox, on_both, drift):
    sandbox.start_controllers()
    stack = sandbox.stack()
    Bundle(stack, "all", AWKWARD)
    api = deployment(annotations={"mine": "1"})
    api["spec"] |= {"replicas": 1, "minReadySeconds": 1}
    Manifest(stack, "api", api, ignore_annotations="theirs", computed_fields="spec.minReadySeconds")
    Manifest(stack, "autoscaler", autoscaler(least=3))
    sandbox.deploy(stack)
    sandbox.kubectl("wait", "deployment/api", "--for=jsonpath={.spec.replicas}=3", "--timeout=90s")
    sandbox.kubectl("rollout", "restart", "deployment/api")
    sandbox.kubectl("annotate", "deployment/api", "theirs=1")
    sandbox.edit("deployment", "api", {"spec": {"minReadySeconds": 5}}, manager="kubectl-edit")
    sandbox.edit("deployment", "api", {"metadata": {"labels": {"a": "b"}}}, manager="doppler")
    # An export that is applied again makes its applier an owner of every default.
    exported = sandbox.get("deployment", "api")
    del exported["metadata"]["resourceVersion"], exported["metadata"]["labels"]
    sandbox.apply(exported)

    for folder in (None, synth(stack).folder):
        result = drift("--controller", "dopp*", folder=folder)
        assert (result.code, result.stdout) == (0, "")
        assert "skipped" not in result.stderr
    sandbox.kubectl("annotate", "--overwrite", "deployment/api", "mine=2")
    assert fields(drift("--format=json", folder=synth(stack).folder)) == {
        ("Deployment default/api", "metadata.labels.a"): (None, "b", "doppler"),
        ("Deployment default/api", "metadata.annotations.mine"): ("1", "2", "kubectl-annotate"),
    }


def test_no_secret_is_printed_and_the_state_gives_tokens_their_values(sandbox, on_both, drift):
    Warnings.of(stack := sandbox.stack()).lower("printed-secret")
    word = TerraformVariable(stack, "word", sensitive=True).string_value
    tag = TerraformVariable(stack, "tag", default="one").string_value
    Manifest(stack, "login", secret(stringData={"word": word}))
    Manifest(stack, "settings", config_map(data={"dsn": f"db://{word}", "tag": tag}))
    Manifest(stack, "named", config_map(f"for-{tag}"))
    sandbox.terraform.variables["word"] = "hunter-one"
    sandbox.deploy(stack)
    before = comparable(sandbox.kubectl("get", "secret,cm", "-ojson"))
    changed = {"word": "hunter-two", "more": "hunter-three"}
    sandbox.edit("secret", "login", {"stringData": changed}, manager="me")
    sandbox.edit("cm", "settings", {"data": {"dsn": "hunter-four", "tag": "two"}}, manager="me")

    stateless = drift("--revert", "--yes", folder=synth(stack).folder)
    assert stateless.code == 1
    assert "stays: its value is a token" in stateless.stdout
    assert "its name is a token" in stateless.stderr
    assert list(sandbox.get("secret", "login")["data"]) == ["more", "word"]

    result = drift("--revert", "--yes", "--format=json")
    hidden = ("(sensitive)", "(sensitive)", "me")
    assert fields(result) == {
        ("Secret default/login", "data.more"): (None, "(sensitive)", "me"),
        ("Secret default/login", "data.word"): hidden,
        ("ConfigMap default/settings", "data.dsn"): hidden,
        ("ConfigMap default/settings", "data.tag"): ("one", "two", "me"),
    }
    assert (result.code, comparable(sandbox.kubectl("get", "secret,cm", "-ojson"))) == (0, before)
    sandbox.assert_plan_empty(stack)
    printed = stateless.stdout + stateless.stderr + result.stdout + result.stderr
    assert "hunter" not in printed
    assert "aHVudGVy" not in printed


def test_a_revert_spares_what_was_adopted_and_deploys_no_edit(sandbox, on_both, drift):
    def build(**more):
        stack = sandbox.stack()
        Manifest(stack, "theirs", config_map("theirs", {"a": "2"}), adopt=True)
        Manifest(stack, "edited", config_map("edited", {"a": "1", **more}))
        Manifest(stack, "gone", config_map("gone"))
        return stack

    theirs = config_map("theirs", {"a": "1", "old": "1"})
    sandbox.apply(theirs)
    sandbox.deploy(build())
    assert drift().code == 0
    sandbox.kubectl("delete", "configmap", "gone")
    sandbox.plan(build(later="1"))
    sandbox.edit("cm", "theirs", {"data": {"added": "1"}}, manager="kubectl-edit")
    sandbox.apply(config_map("theirs", {"old": "2"}))

    result = drift("--revert", "--yes")
    assert result.code == 1
    assert "ConfigMap default/gone is not in the cluster" in result.stdout
    assert "stays: it may be from before the adoption" in result.stdout
    assert sandbox.get("cm", "theirs")["data"] == {"a": "2", "old": "2"}
    assert sandbox.get("cm", "edited")["data"] == {"a": "1"}


def test_a_cluster_that_refuses_is_bad_input_and_not_drift(sandbox, drift, tmp_path):
    stack = sandbox.stack()
    Manifest(stack, "settings", config_map())
    config = json.loads(sandbox.kubeconfig.read_text())
    config["users"][0]["user"] = {"token": "wrong"}
    (tmp_path / "config").write_text(json.dumps(config))
    result = run("drift", synth(stack).folder, "--kubeconfig", tmp_path / "config")
    assert (result.code, result.stdout) == (2, "")
    assert "the cluster cannot be read" in result.stderr


def test_a_kubeconfig_without_the_providers_context_is_not_guessed_at(sandbox, drift, tmp_path):
    stack = sandbox.stack()
    Manifest(stack, "settings", config_map())
    config = json.loads(sandbox.kubeconfig.read_text())
    (context,) = config["contexts"]

    def drift_with(names, *options):
        contexts = [{**context, "name": name} for name in names]
        changed = {**config, "contexts": contexts, "current-context": names[0]}
        (tmp_path / "config").write_text(json.dumps(changed))
        return run("drift", synth(stack).folder, "--kubeconfig", tmp_path / "config", *options)

    refused = drift_with(["a", "b"], "--revert", "--yes")
    assert (refused.code, refused.stdout) == (2, "")
    assert 'has no context "sandbox"' in refused.stderr and "--context: a, b." in refused.stderr
    alone = drift_with(["b"])
    assert (alone.code, 'has no context "sandbox"' in alone.stderr) == (2, True)
    result = drift_with(["a", "b"], "--context", "b")
    assert result.code == 1
    assert f'Asking {sandbox.server.url} (context "b")' in result.stderr


def test_a_stack_with_two_clusters_needs_a_choice(app):
    stack = TerraformStack(app, "two")
    for alias in (None, "staging"):
        provider = KubectlProvider(stack, f"on-{alias}", access=Kubeconfig("/none"), alias=alias)
        Manifest(stack, f"to-{alias}", config_map(str(alias).lower()), provider=provider)
    command = ("drift", synth(stack).folder, "--kubeconfig", "/none")
    assert "Pick one with --provider: default, staging." in run(*command).stderr
    assert 'Did you mean "staging"?' in run(*command, "--provider", "stagin").stderr
    assert "/none: is not a file" in run(*command, "--provider", "staging").stderr


def test_only_the_stacks_own_objects_are_reverted_and_only_when_asked(sandbox, on_both, drift):
    stack = sandbox.stack()
    HttpBackend(stack, address="https://127.0.0.1:1/state")
    Manifest(stack, "settings", config_map())
    sandbox.apply(config_map(data={"a": "theirs"}), manager="ada")
    folder = synth(stack).folder

    unasked = drift("--revert", folder=folder)
    assert (unasked.code, "Pass --yes" in unasked.stderr) == (2, True)
    without_state = drift("--revert", "--yes", folder=folder)
    assert without_state.code == 1
    assert re.search("no state owns it|without the state", without_state.stdout)
    assert sandbox.get("cm", "settings")["data"] == {"a": "theirs"}

    sandbox.kubectl("delete", "cm", "settings")
    sandbox.deploy(stack)
    mark = {"metadata": {"annotations": {f"constructs-lib/{'f' * 16}": "other-1/a"}}}
    sandbox.kubectl("replace", "-f-", input=json.dumps(config_map(data={"a": "theirs"})))
    sandbox.edit("cm", "settings", mark)
    taken = drift("--revert", "--yes")
    assert (taken.code, "the state other-1 owns it" in taken.stdout) == (1, True)
    assert sandbox.get("cm", "settings")["data"] == {"a": "theirs"}
