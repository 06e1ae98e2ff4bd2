"""State that each format version made, under today's library."""

import json
import os
from unittest import mock

import pytest
from cdktf import TerraformStack

from constructs_lib.kubernetes import KubectlProvider
from constructs_lib.objects import read
from constructs_lib.review.plan import review_plan
from constructs_lib.testing import CommandFailed, Synthesized
from tests.cli.command import run
from tests.upgrade import format_1, format_2
from tests.upgrade.format_1 import KUBECONFIG, THEIRS, declare

KINDS = (
    "ns,cm,secret,svc,pvc,deploy,ds,job,hpa,virtualservices,destinationrules,serviceentries,"
    "clusters,dockerdatacenterconfigs"
)


def recorded(sandbox, folder, program):
    """A release's output, and the objects that it adopts."""
    sandbox.terraform.variables["password"] = "hunter2"
    for document in read(THEIRS):
        sandbox.kubectl("apply", "-f-", input=json.dumps(document))
    text = program.RECORDED.read_text().replace(KUBECONFIG, str(sandbox.kubeconfig))
    return Synthesized("test", folder, json.loads(text), [])


@pytest.fixture
def format_1_objects(sandbox, tmp_path):
    """Deploys the recorded output, and returns what no upgrade may change."""
    sandbox.terraform.run(recorded(sandbox, tmp_path, format_1), "apply", "-auto-approve")
    return essence(sandbox)


def essence(sandbox, kinds=KINDS):
    """Each object's uid, spec and data. A pod restarts only if its template, in a spec, changes."""
    items = json.loads(sandbox.kubectl("get", kinds, "-A", "-ojson"))["items"]
    return {
        (each["kind"], each["metadata"].get("namespace"), each["metadata"]["name"]): (
            each["metadata"]["uid"],
            each.get("spec"),
            each.get("data"),
        )
        for each in items
    }


def assert_review_passes(sandbox, plan):
    assert review_plan(json.dumps(plan.json)) == []
    with mock.patch.dict(os.environ, PATH=sandbox.terraform.environment()["PATH"]):
        options = ("--kubeconfig", sandbox.kubeconfig, "--provider=default", "--strict")
        result = run("check-plan", "-", *options, input=json.dumps(plan.json))
    assert result.code == 0, result.stdout + result.stderr


def on_kubectl(sandbox, keys=("a", "b"), **options):
    stack = TerraformStack(sandbox.app(), "test")
    KubectlProvider(stack, "k8s", access=sandbox.access, **options)
    return declare(stack, keys)


def test_format_1_upgrades_with_nothing_destroyed_and_no_pod_restarted(sandbox, format_1_objects):
    stack = declare(sandbox.stack())
    assert not [a for a, actions in sandbox.plan(stack).changes.items() if "delete" in actions]
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert essence(sandbox) == format_1_objects


@pytest.mark.usefixtures("every_engine")
def test_format_1_migrates_in_one_deploy_and_the_option_can_then_go(sandbox, format_1_objects):
    assert_review_passes(sandbox, sandbox.plan(on_kubectl(sandbox, migrate=True)))
    assert "hunter2" not in sandbox.deploy(on_kubectl(sandbox, migrate=True))
    sandbox.assert_plan_empty(on_kubectl(sandbox))
    assert essence(sandbox) == format_1_objects

    sandbox.deploy(on_kubectl(sandbox, keys="a"))
    for kind, name in (("cm", "settings"), ("secret", "login")):
        assert list(sandbox.get(kind, name)["data"]) == ["a"]
    with pytest.raises(CommandFailed, match=r"(?i)instance cannot be destroyed"):
        sandbox.plan(on_kubectl(sandbox), "-destroy")
    # Going back, as a revert of the commit would.
    with pytest.raises(CommandFailed, match="Provider configuration not present"):
        sandbox.deploy(declare(sandbox.stack()))


@pytest.mark.usefixtures("every_engine")
def test_format_2_works_with_the_command_and_upgrades_in_one_deploy(sandbox, tmp_path, monkeypatch):
    def build(keys=("a", "b")):
        return format_2.declare(TerraformStack(sandbox.app(), "test"), sandbox.access, keys)

    output = recorded(sandbox, tmp_path, format_2)
    plan = json.dumps(sandbox.terraform.plan(output).json)
    shown = json.loads(run("diff", "--format", "json", "-", input=plan).stdout)
    assert [c["address"] for c in shown["changes"] if c["address"].startswith("terraform_")] == [
        "terraform_data.later"
    ]
    sandbox.terraform.run(output, "apply", "plan")
    sandbox.edit("cm", "own-manager", {"data": {"a": "edited"}}, manager="kubectl-edit")
    sandbox.edit("cm", "shared", {"data": {"a": "theirs"}}, manager="kubectl-edit")
    folder = sandbox.terraform.folder / "stacks/test"
    options = ("--kubeconfig", sandbox.kubeconfig, "--provider", "default", "--revert")
    monkeypatch.setenv("PATH", sandbox.terraform.environment()["PATH"])
    drift = run("drift", folder, *options)
    assert drift.stdout.splitlines()[::2] == ["ConfigMap default/own-manager"], drift.stderr
    before = essence(sandbox, f"{KINDS},gadgets")

    plan = sandbox.plan(build())
    assert_review_passes(sandbox, plan)
    assert [a for a, actions in plan.changes.items() if "delete" in actions] == []
    sandbox.deploy(build())
    sandbox.assert_plan_empty(build())
    assert essence(sandbox, f"{KINDS},gadgets") == before

    sandbox.deploy(build("a"))
    for name in ("settings", "of-till", "later", "own-manager", "aliased"):
        assert sandbox.get("cm", name)["data"] == {"a": "1"}
