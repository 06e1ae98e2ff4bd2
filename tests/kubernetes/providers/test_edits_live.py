"""The second deploy through KubectlProvider, against twins that kubectl writes."""

import random

import pytest

from constructs_lib.kubernetes import Bundle, Manifest
from constructs_lib.objects import NULL
from constructs_lib.testing import CommandFailed
from tests.kubernetes.providers import random_objects
from tests.support import edits as cases
from tests.support.objects import config_map, deployment, secret, virtual_service


def deploy_with_twins(sandbox, documents, declared=None):
    stack = sandbox.stack()
    Bundle(stack, "all", declared or documents)
    sandbox.deploy(stack)
    sandbox.apply(*map(cases.twin, documents))
    cases.assert_same_as_twins(sandbox, documents)
    return stack


@pytest.mark.usefixtures("every_engine")
def test_every_everyday_edit_keeps_the_uid_and_ends_as_kubectl_would(sandbox):
    cases.prepare_cluster(sandbox)
    before, after = ([cases.sample(n, stage) for n in cases.NAMES] for stage in ("before", "after"))
    assert len(before) == 12
    stack = deploy_with_twins(sandbox, before)
    uids = cases.uids(sandbox, before)
    cases.do_what_others_do(sandbox, cases.NAMES)
    sandbox.assert_plan_empty(stack)

    sandbox.assert_plan_empty(deploy_with_twins(sandbox, after))
    assert cases.uids(sandbox, after) == uids
    assert sandbox.get("release", "db", "cases")["spec"]["values"]["resources"] == {"limits": None}


@pytest.mark.parametrize("seed", [1, 2])
def test_random_edit_sequences_end_as_kubectl_would(sandbox, seed):
    cases.prepare_cluster(sandbox)
    chance, uids = random.Random(seed), None
    for _ in range(5):
        documents = random_objects.each_kind(chance, copies=3)
        stack = deploy_with_twins(sandbox, documents, random_objects.with_nulls(documents, NULL))
        sandbox.assert_plan_empty(stack)
        uids = uids or cases.uids(sandbox, documents)
        assert cases.uids(sandbox, documents) == uids


def test_an_outside_change_to_any_declared_value_is_planned_and_repaired(sandbox):
    workload = deployment()
    workload["spec"]["template"]["spec"]["hostNetwork"] = False
    policy = {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "NetworkPolicy",
        "metadata": {"name": "closed"},
        "spec": {"podSelector": {}, "ingress": [], "policyTypes": ["Ingress"]},
    }
    changes = [
        (config_map("label", labels={"team": "shop"}), {"metadata": {"labels": {"team": "x"}}}),
        (config_map("note", annotations={"a": "b"}), {"metadata": {"annotations": {"a": None}}}),
        (config_map("value"), {"data": {"a": "2"}}),
        (secret(stringData={"a": "b"}), {"data": {"a": "eA=="}}),
        (virtual_service(), [{"op": "add", "path": "/spec/hosts/-", "value": "more"}]),
        (workload, {"spec": {"template": {"spec": {"hostNetwork": True}}}}),
        (policy, {"spec": {"ingress": [{}]}}),
    ]
    stack = sandbox.stack()
    bundle = Bundle(stack, "all", [document for document, _ in changes])
    documents = [each.body for each in bundle.manifests]
    sandbox.deploy(stack)
    declared = cases.content(sandbox, documents)
    for document, patch in changes:
        sandbox.edit(document["kind"], document["metadata"]["name"], patch)

    assert sandbox.plan(stack).changes == {each.address: ["update"] for each in bundle.manifests}
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert cases.content(sandbox, documents) == declared


def test_without_force_a_conflict_fails_until_it_is_settled(sandbox):
    stack = sandbox.stack()
    Manifest(stack, "x", config_map(), force_conflicts=False, field_manager="platform")
    sandbox.deploy(stack)
    sandbox.edit("cm", "settings", {"data": {"a": "theirs"}})
    with pytest.raises(CommandFailed, match="conflict"):
        sandbox.deploy(stack)
    assert sandbox.plan(stack).changes
    assert sandbox.get("cm", "settings")["data"] == {"a": "theirs"}


def test_a_failed_update_is_planned_again_until_it_succeeds(sandbox):
    def build(value):
        stack = sandbox.stack()
        return stack, Manifest(stack, "x", config_map(data={"a": value}))

    sandbox.deploy(build("1")[0])
    sandbox.edit("cm", "settings", {"immutable": True})
    stack, manifest = build("2")
    with pytest.raises(CommandFailed, match="immutable"):
        sandbox.deploy(stack)
    assert sandbox.plan(stack).changes == {manifest.address: ["update"]}

    sandbox.kubectl("delete", "cm", "settings")
    sandbox.deploy(stack)
    sandbox.deploy(build("3")[0])
    sandbox.assert_plan_empty(build("3")[0])
    live = sandbox.get("cm", "settings")
    assert (live["data"], len(live["metadata"]["annotations"])) == ({"a": "3"}, 1)


def test_a_field_that_cannot_change_replaces_the_object(sandbox):
    def build(value):
        stack = sandbox.stack()
        Manifest(stack, "x", {**config_map(data={"a": value}), "immutable": True})
        Manifest(stack, "y", {**secret(stringData={"a": value}), "immutable": True})
        return stack

    sandbox.deploy(build("1"))
    sandbox.deploy(build("2"))
    sandbox.assert_plan_empty(build("2"))
    assert sandbox.get("cm", "settings")["data"] == {"a": "2"}
    assert sandbox.get("secret", "login")["data"] == {"a": "Mg=="}
