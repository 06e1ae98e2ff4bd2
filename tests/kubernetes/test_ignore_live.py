"""A controller writes an ignored annotation and label, on every form of resource."""

import pytest
from cdktf_cdktf_provider_kubernetes.cron_job_v1 import CronJobV1
from cdktf_cdktf_provider_kubernetes.deployment_v1 import DeploymentV1

from constructs_lib.kubernetes import Manifest, ignore_annotations, ignore_labels
from constructs_lib.objects.values import dig
from tests.support.objects import DOPPLER, cron_job, deployment, secret

TEMPLATES = {
    "deployment": ("spec", "template"),
    "cronjob": ("spec", "jobTemplate", "spec", "template"),
}
OBJECTS = [(kind, name) for kind in TEMPLATES for name in ("typed", "manifest")]


def build(sandbox, image, sibling):
    stack = sandbox.stack()
    notes = {"sibling": sibling}
    metadata = {"name": "typed", "annotations": notes}

    def template(**spec):
        return {
            "metadata": {"labels": {"app": "api"}, "annotations": notes},
            "spec": {"container": [{"name": "app", "image": image}], **spec},
        }

    job = {"metadata": {}, "spec": {"template": template(restart_policy="Never")}}
    for resource in (
        DeploymentV1(
            stack,
            "typed-deployment",
            metadata=metadata,
            spec={"selector": {"match_labels": {"app": "api"}}, "template": template()},
            wait_for_rollout=False,
        ),
        CronJobV1(
            stack,
            "typed-cron",
            metadata=metadata,
            spec={"schedule": "0 * * * *", "job_template": job},
        ),
        Manifest(stack, "cron", cron_job("manifest", image, notes)),
    ):
        ignore_annotations(resource, DOPPLER)
        ignore_labels(resource, "shard")
    declared = deployment("manifest", image, notes)
    Manifest(stack, "deployment", declared, ignore_annotations=[DOPPLER], ignore_labels=["shard"])
    return stack


def controller_writes(sandbox, value):
    written = {"metadata": {"annotations": {DOPPLER: value}, "labels": {"shard": value}}}
    for kind, name in OBJECTS:
        patch = written
        for step in reversed(TEMPLATES[kind]):
            patch = {step: patch}
        sandbox.edit(kind, name, written | patch)


def assert_live(sandbox, image, sibling, value):
    for kind, name in OBJECTS:
        live = sandbox.get(kind, name)
        template = dig(live, *TEMPLATES[kind])
        assert template["spec"]["containers"][0]["image"] == image, (kind, name)
        for metadata in (live["metadata"], template["metadata"]):
            assert metadata["annotations"] == {"sibling": sibling, DOPPLER: value}, (kind, name)
            assert metadata["labels"]["shard"] == value, (kind, name)


@pytest.mark.usefixtures("every_engine")
def test_the_controllers_value_survives_edits_and_the_edits_arrive(sandbox):
    sandbox.deploy(build(sandbox, "app:1", "one"))
    for image, sibling, value in [("app:2", "one", "added"), ("app:2", "two", "rewritten")]:
        controller_writes(sandbox, value)
        stack = build(sandbox, image, sibling)
        sandbox.deploy(stack)
        assert_live(sandbox, image, sibling, value)
    controller_writes(sandbox, "again")
    sandbox.assert_plan_empty(stack)


def test_it_also_holds_for_an_adopted_object_and_a_secret(sandbox):
    def stack_with(value):
        stack = sandbox.stack()
        adopted = deployment(annotations={"mine": value})
        Manifest(stack, "api", adopted, adopt=True, ignore_annotations=DOPPLER)
        Manifest(stack, "login", secret(stringData={"a": value}), ignore_annotations=DOPPLER)
        return stack

    sandbox.apply(deployment(annotations={DOPPLER: "old", "theirs": "kept"}))
    sandbox.deploy(stack_with("1"))
    for kind, name in (("deployment", "api"), ("secret", "login")):
        sandbox.edit(kind, name, {"metadata": {"annotations": {DOPPLER: "new"}}})
    sandbox.deploy(stack_with("2"))
    sandbox.assert_plan_empty(stack_with("2"))
    assert sandbox.get("secret", "login")["metadata"]["annotations"] == {DOPPLER: "new"}
    live = sandbox.get("deployment", "api")["metadata"]["annotations"]
    assert live == {DOPPLER: "new", "theirs": "kept", "mine": "2"}
