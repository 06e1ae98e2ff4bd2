"""State that format version 1 made, under today's library and through either provider."""

import json

import pytest
from cdktf import TerraformStack

from constructs_lib.cli.plan import review_plan
from constructs_lib.kubernetes import KubectlProvider
from constructs_lib.objects import read
from constructs_lib.testing import CommandFailed, Synthesized
from tests.upgrade.program import KUBECONFIG, RECORDED, THEIRS, declare

KINDS = "ns,cm,secret,svc,pvc,deploy,ds,job,hpa,vs,dr,se,clusters,dockerdatacenterconfigs"


@pytest.fixture
def released(sandbox, tmp_path):
    """Deploys the recorded output, and returns what no upgrade may change."""
    sandbox.terraform.variables["password"] = "hunter2"
    for document in read(THEIRS):
        sandbox.kubectl("apply", "-f-", input=json.dumps(document))
    recorded = json.loads(RECORDED.read_text().replace(KUBECONFIG, str(sandbox.kubeconfig)))
    output = Synthesized("test", tmp_path, recorded, [])
    sandbox.terraform.run(output, "apply", "-auto-approve")
    return essence(sandbox)


def essence(sandbox):
    """Each object's uid, spec and data. A pod restarts only if its template, in a spec, changes."""
    items = json.loads(sandbox.kubectl("get", KINDS, "-A", "-ojson"))["items"]
    return {
        (each["kind"], each["metadata"].get("namespace"), each["metadata"]["name"]): (
            each["metadata"]["uid"],
            each.get("spec"),
            each.get("data"),
        )
        for each in items
    }


def on_kubectl(sandbox, keys=("a", "b"), **options):
    stack = TerraformStack(sandbox.app(), "test")
    KubectlProvider(stack, "k8s", access=sandbox.access, **options)
    return declare(stack, keys)


def test_an_upgrade_destroys_nothing_and_restarts_no_pod(sandbox, released):
    stack = declare(sandbox.stack())
    assert not [a for a, actions in sandbox.plan(stack).changes.items() if "delete" in actions]
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert essence(sandbox) == released


@pytest.mark.usefixtures("every_engine")
def test_one_deploy_migrates_and_the_option_can_then_go(sandbox, released):
    plan = sandbox.plan(on_kubectl(sandbox, migrate=True))
    assert review_plan(json.dumps(plan.json)) == []
    assert "hunter2" not in sandbox.deploy(on_kubectl(sandbox, migrate=True))
    sandbox.assert_plan_empty(on_kubectl(sandbox))
    assert essence(sandbox) == released

    sandbox.deploy(on_kubectl(sandbox, keys="a"))
    for kind, name in (("cm", "settings"), ("secret", "login")):
        assert list(sandbox.get(kind, name)["data"]) == ["a"]
    with pytest.raises(CommandFailed, match=r"(?i)instance cannot be destroyed"):
        sandbox.plan(on_kubectl(sandbox), "-destroy")
    # Going back, as a revert of the commit would.
    with pytest.raises(CommandFailed, match="Provider configuration not present"):
        sandbox.deploy(declare(sandbox.stack()))
