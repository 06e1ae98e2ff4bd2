"""Under KubectlProvider, what belongs to others is neither taken, written back nor deleted."""

import json

import pytest

from constructs_lib.kubernetes import Bundle, Manifest
from constructs_lib.testing import CommandFailed, synth
from tests.support.deploys import owner_of
from tests.support.objects import (
    autoscaler,
    config_map,
    deployment,
    secret,
    virtual_service,
    webhooks,
)


def scaled(image, replicas=2):
    declared = deployment(image=image)
    declared["spec"]["replicas"] = replicas
    return declared


def test_an_object_that_exists_is_neither_changed_nor_ever_deleted(sandbox):
    sandbox.apply(config_map(data={"a": "theirs"}), scaled("theirs:1"))
    before = [sandbox.get("cm", "settings"), sandbox.get("deployment", "api")]
    stack = sandbox.stack()
    Manifest(stack, "settings", config_map())
    Manifest(stack, "api", scaled("app:1"), computed_fields="spec.replicas")
    for _ in range(2):
        with pytest.raises(CommandFailed, match=r"default/settings: exists already.*adopt=True"):
            sandbox.deploy(stack)
    sandbox.destroy(stack)
    sandbox.deploy(sandbox.stack())
    assert [sandbox.get("cm", "settings"), sandbox.get("deployment", "api")] == before


@pytest.mark.usefixtures("every_engine")
def test_adoption_keeps_what_kubectl_apply_wrote_and_protects_until_released(sandbox):
    def apply_as_their_owner(key):
        for theirs in (config_map(data={key: "1"}), secret(stringData={key: "hunter2"})):
            sandbox.kubectl("apply", "-f-", input=json.dumps(theirs))

    def build(value="1", id="all"):
        stack = sandbox.stack()
        declared = [config_map(data={"mine": value}), secret(stringData={"mine": value})]
        return stack, Bundle(stack, id, declared, adopt=True)

    with pytest.raises(CommandFailed, match="settings: is to be adopted, but does not exist"):
        sandbox.deploy(build()[0])
    assert not sandbox.exists("cm", "settings")

    apply_as_their_owner("first")
    output = sandbox.deploy(build()[0])
    apply_as_their_owner("second")
    sandbox.assert_plan_empty(build(id="renamed")[0])
    output += sandbox.deploy(build("2")[0])
    assert "hunter2" not in output and "aHVudGVyMg" not in output
    for command, stack in ((sandbox.destroy, build()[0]), (sandbox.deploy, sandbox.stack())):
        with pytest.raises(CommandFailed, match=r"(?i)instance cannot be destroyed"):
            command(stack)

    stack, bundle = build()
    bundle.release()
    with pytest.raises(CommandFailed, match="Deploy the release, then destroy"):
        sandbox.destroy(stack)
    sandbox.deploy(stack)
    sandbox.destroy(stack)
    assert sandbox.get("cm", "settings")["data"] == {"first": "1", "second": "1", "mine": "2"}
    assert sandbox.get("secret", "login")["data"].keys() == {"first", "second", "mine"}
    assert owner_of(sandbox.get("cm", "settings")) is None


def test_what_a_controller_writes_is_given_once_and_never_written_back(sandbox):
    def build(version, bundle="b25l"):
        stack = sandbox.stack()
        Manifest(stack, "api", scaled(f"app:{version}"), ignore_annotations="example.com/stamp")
        Manifest(stack, "scaler", autoscaler())
        hooks = webhooks(*("injected", "own", "dropped")[: 4 - version], ca_bundle=bundle)
        Manifest(stack, "hooks", hooks)
        placeholder = secret(type="kubernetes.io/tls", data={"tls.crt": "", "tls.key": ""})
        placeholder["metadata"]["labels"] = {"version": str(version)}
        Manifest(stack, "certificate", placeholder)
        return stack

    def bundles():
        hooks = sandbox.get("validatingwebhookconfiguration", "checks")["webhooks"]
        return [hook["clientConfig"]["caBundle"] for hook in hooks]

    sandbox.deploy(build(1))
    assert sandbox.get("deployment", "api")["spec"]["replicas"] == 2
    assert bundles() == ["b25l"] * 3
    sandbox.edit("deployment", "api", {"metadata": {"annotations": {"example.com/stamp": "x"}}})
    injection = [{"op": "replace", "path": "/webhooks/0/clientConfig/caBundle", "value": "Q0E="}]
    sandbox.edit("validatingwebhookconfiguration", "checks", injection)
    sandbox.edit("secret", "login", {"data": {"tls.crt": "eA=="}})
    sandbox.assert_plan_empty(build(1))

    # The autoscaler acts between the plan and its apply.
    stack = build(2, "dHdv")
    sandbox.plan(stack)
    sandbox.kubectl("scale", "deployment", "api", "--replicas=7")
    assert "keeps the value that controller gave it" in sandbox.terraform.run(
        synth(stack), "apply", "plan"
    )
    sandbox.assert_plan_empty(stack)
    live = sandbox.get("deployment", "api")
    assert live["spec"]["template"]["spec"]["containers"][0]["image"] == "app:2"
    assert (live["spec"]["replicas"], live["metadata"]["annotations"]["example.com/stamp"]) == (
        7,
        "x",
    )
    assert bundles() == ["Q0E=", "dHdv"]
    assert sandbox.get("secret", "login")["data"] == {"tls.crt": "eA==", "tls.key": ""}


def test_a_field_is_handed_over_and_taken_back_without_losing_its_value(sandbox):
    image = "spec.template.spec.containers[0].image"

    def deploy(replicas, **options):
        stack = sandbox.stack()
        Manifest(stack, "api", scaled("app:1", replicas), **options)
        sandbox.deploy(stack)
        sandbox.assert_plan_empty(stack)
        spec = sandbox.get("deployment", "api")["spec"]
        return spec["replicas"], spec["template"]["spec"]["containers"][0]["image"]

    assert deploy(5) == (5, "app:1")
    assert deploy(5, computed_fields=["spec.replicas", image]) == (5, "app:1")
    assert deploy(6, computed_fields=["spec.replicas", image]) == (6, "app:1")
    sandbox.kubectl("set", "image", "deployment/api", "app=app:9")
    assert deploy(3, computed_fields=[image]) == (3, "app:9")


def test_renames_moves_and_a_new_api_version_need_no_option(sandbox):
    maps = [config_map(f"map-{number}") for number in range(6)]
    first = sandbox.stack()
    Bundle(first, "old", [*maps[:4], deployment()])
    Bundle(first, "other", maps[4:])
    Manifest(first, "route", virtual_service(version="v1beta1"), protect=True)
    sandbox.deploy(first)
    listing = ("get", "cm,deployment,virtualservice", "-ojsonpath={..metadata.uid}")
    uids = sandbox.kubectl(*listing)

    second = sandbox.stack()
    Bundle(second, "new", maps[:2])
    Bundle(second, "other", [*maps[3:], deployment()])
    Manifest(second, "alone", maps[2]).override_logical_id("anything")
    route = Manifest(second, "renamed", virtual_service(), protect=True)
    changes = sandbox.plan(second).changes
    assert {a: c for a, c in changes.items() if "kubectl_" in a} == {route.address: ["update"]}
    sandbox.deploy(second)
    sandbox.assert_plan_empty(second)
    assert sandbox.kubectl(*listing) == uids
