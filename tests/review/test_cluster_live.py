"""`check-plan --kubeconfig` and `diff --kubeconfig` against a real API server."""

import json
import os
import re
import shutil
import subprocess
import sys
import time

import pytest
from cdktf import DataResource, TerraformStack, TerraformVariable

from constructs_lib.kubernetes import Kubeconfig, KubectlProvider, Manifest
from constructs_lib.testing import CommandFailed
from constructs_lib.testing.api_server import ApiServer
from tests.support.command import run
from tests.support.objects import config_map, deployment, namespace, secret, widget, widget_crd
from tests.support.plans import saved


@pytest.fixture
def ask(sandbox, monkeypatch):
    monkeypatch.setenv("PATH", sandbox.terraform.environment()["PATH"])

    def ask(command, plan, *options, kubeconfig=sandbox.kubeconfig):
        access = ("--kubeconfig", kubeconfig) if kubeconfig else ()
        return run(command, "-", *access, *options, input=json.dumps(plan.json))

    return ask


def verdicts(result):
    report = json.loads(result.stdout)
    found = {(each["object"], each["code"], each["path"]) for each in report["findings"]}
    return found, {each["object"]: each["reason"] for each in report.get("not_checked", ())}


def stack_of(sandbox, *objects, name="test"):
    stack = sandbox.stack(name)
    for each in objects:
        Manifest(stack, f"{each['kind']}-{each['metadata']['name']}", each)
    return stack


def service(**spec):
    body = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "api"}}
    return body | {"spec": {"ports": [{"port": 80}], **spec}}


def selecting(app):
    body = deployment()
    body["spec"]["selector"]["matchLabels"] = {"app": app}
    body["spec"]["template"]["metadata"]["labels"] = {"app": app}
    return body


def forbid_marked(sandbox):
    """A policy that quotes what it refuses."""
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps", "secrets"]}
    validation = {
        "expression": "!has(object.data) || !('marked' in object.data)",
        "messageExpression": "'not allowed: ' + string(object.data['marked'])",
    }
    head = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": "marked"}}
    rules = {"resourceRules": [rule | {"operations": ["CREATE", "UPDATE"]}]}
    policy = {"matchConstraints": rules, "validations": [validation]}
    binding = {"policyName": "marked", "validationActions": ["Deny"]}
    sandbox.apply(
        head | {"kind": "ValidatingAdmissionPolicy", "spec": policy},
        head | {"kind": "ValidatingAdmissionPolicyBinding", "spec": binding},
    )
    probe = json.dumps(config_map("probe", {"marked": "1"}))
    with pytest.raises(CommandFailed, match="not allowed"):
        for _ in range(100):
            sandbox.kubectl("create", "--dry-run=server", "-f-", input=probe)
            time.sleep(0.1)


def as_user(sandbox, folder, name, *rules):
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole"}
    sandbox.apply(role | {"metadata": {"name": name}, "rules": list(rules)})
    sandbox.kubectl("create", "clusterrolebinding", name, f"--clusterrole={name}", f"--user={name}")
    content = json.loads(sandbox.kubeconfig.read_text())
    content["users"][0]["user"]["as"] = name
    (folder / name).write_text(json.dumps(content))
    return folder / name


def test_what_only_the_server_knows_is_reported_and_nothing_is_written(sandbox, ask, tmp_path):
    sandbox.provider = KubectlProvider
    forbid_marked(sandbox)
    sandbox.apply(namespace("full"), config_map("theirs"))
    sandbox.kubectl("create", "quota", "none", "-nfull", "--hard=configmaps=0")
    spent = {"hard": {"configmaps": "0"}, "used": {"configmaps": "0"}}
    sandbox.edit("quota", "none", {"status": spent}, namespace="full", subresource="status")
    stack = stack_of(
        sandbox,
        service(clusterIP="192.0.2.1"),
        config_map("one-more", namespace="full"),
        config_map("theirs"),
        config_map("fine"),
        secret(stringData={"marked": "hunter-one"}),
        namespace("new"),
        config_map("inside", namespace="new"),
        widget_crd(),
        widget(namespace="default"),
    )
    word = TerraformVariable(stack, "word", sensitive=True, default="hunter-two").string_value
    Manifest(stack, "marked", config_map("marked", {"marked": f"a-{word}"}))
    Manifest(stack, "later", config_map("later", {"id": DataResource(stack, "made").id}))
    Manifest(stack, "missing", config_map("missing"), adopt=True)
    plan, revision = sandbox.plan(stack), sandbox.get("cm", "theirs")

    result = ask("check-plan", plan, "--format=json")

    found, skipped = verdicts(result)
    assert (result.code, found) == (
        1,
        {
            ("Service default/api", "refused", "spec.clusterIPs"),
            ("ConfigMap full/one-more", "refused", None),
            ("ConfigMap default/marked", "refused", None),
            ("Secret default/login", "refused", None),
            ("ConfigMap default/theirs", "not-owned", None),
            ("ConfigMap default/missing", "not-owned", None),
        },
    )
    assert skipped.pop("ConfigMap default/missing") == "it is not there to be adopted yet."
    assert skipped == {
        "ConfigMap new/inside": "its Namespace comes in the same plan.",
        "Widget default/one": "its CRD comes or changes in the same plan.",
        "ConfigMap default/later": "it has a value that is known only after the apply.",
    }
    assert "exceeded quota" in result.stdout and "not allowed: (sensitive)" in result.stdout
    assert "hunter" not in result.stdout and "aHVudGVy" not in result.stdout
    assert f'Asking {sandbox.server.url} (context "sandbox")' in result.stderr
    assert sandbox.get("cm", "theirs") == revision
    assert not sandbox.exists("cm", "fine") and not sandbox.exists("namespace", "new")


def test_rights(sandbox, on_both, ask, tmp_path):
    plan = sandbox.plan(stack_of(sandbox, config_map(), deployment()))
    reads = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}
    writes = {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["*"]}

    reader = ask("check-plan", plan, kubeconfig=as_user(sandbox, tmp_path, "reader", reads))
    (line,) = reader.stdout.splitlines()
    assert (reader.code, line.startswith("not checked: 2 objects: this user may only")) == (0, True)
    limited = as_user(sandbox, tmp_path, "limited", reads, writes)
    result = ask("check-plan", plan, "--format=json", kubeconfig=limited)
    assert verdicts(result) == ({("Deployment default/api", "refused", None)}, {})


def test_after_a_refused_update_the_live_object_decides(sandbox, ask):
    sandbox.provider = KubectlProvider
    good, bad = (stack_of(sandbox, selecting(app)) for app in ("api", "other"))
    sandbox.deploy(good)
    with pytest.raises(CommandFailed, match="immutable"):
        sandbox.deploy(bad)
    again, undo = sandbox.plan(bad), sandbox.plan(good)

    assert verdicts(ask("check-plan", again, "--format=json"))[0] == {
        ("Deployment default/api", "refused", "spec.selector")
    }
    assert '~ spec.selector.matchLabels.app: "api" -> "other"' in ask("diff", again).stdout
    assert (ask("check-plan", undo).code, "other" in ask("diff", undo).stdout) == (0, False)
    for plan in (again, undo):
        alone = ask("check-plan", plan, kubeconfig=None)
        assert (alone.code, "[cannot-tell]" in alone.stdout) == (0, True)
        assert "cannot tell" in ask("diff", plan, kubeconfig=None).stdout


def test_a_repair_shows_the_live_value_and_its_writer(sandbox, on_both, ask):
    stack = stack_of(sandbox, deployment(), secret(stringData={"a": "hunter-one"}))
    sandbox.deploy(stack)
    sandbox.kubectl("set", "image", "deployment/api", "app=app:hotfix")
    sandbox.edit("secret", "login", {"stringData": {"a": "hunter-two"}}, manager="kubectl-edit")
    sandbox.edit("deployment", "api", {"spec": {"minReadySeconds": 5}})

    shown = ask("diff", sandbox.plan(stack)).stdout

    assert '[name=app].image: "app:hotfix" -> "app:1"  (by kubectl-set at 20' in shown
    assert "~ data.a: (sensitive)" in shown and "(by kubectl-edit at 20" in shown
    assert "hunter" not in shown and "aHVudGVy" not in shown and "minReady" not in shown


def test_a_deletion_of_what_someone_else_made_anew_fails(sandbox, ask):
    sandbox.provider = KubectlProvider
    sandbox.deploy(stack_of(sandbox, config_map("taken"), config_map("ours")))
    sandbox.kubectl("delete", "cm", "taken")
    sandbox.deploy(stack_of(sandbox, config_map("taken"), name="other"))

    result = ask("check-plan", sandbox.plan(stack_of(sandbox)), "--format=json")

    assert verdicts(result) == ({("ConfigMap default/taken", "not-owned", None)}, {})


def test_a_new_name_that_is_taken_fails(sandbox, on_both, ask):
    def named(name):
        Manifest(stack := sandbox.stack(), "settings", config_map(name))
        return stack

    sandbox.apply(config_map("theirs"))
    sandbox.deploy(named("ours"))

    assert ask("check-plan", sandbox.plan(named("free"))).code == 0
    taken = ask("check-plan", sandbox.plan(named("theirs")))
    assert (taken.code, "[not-owned]" in taken.stdout) == (1, True)


def test_what_the_code_takes_over_passes_and_a_missing_initial_value_is_announced(sandbox, ask):
    sandbox.provider = KubectlProvider
    sandbox.apply(config_map("theirs"))
    sandbox.deploy(stack_of(sandbox, config_map("moved"), name="old"))
    app = sandbox.app()
    old, new = (sandbox.stack(name, app) for name in ("old", "new"))
    Manifest(new, "moved", config_map("moved"), moved_from="old/ConfigMap-moved")
    Manifest(new, "theirs", config_map("theirs"), adopt=True)
    shared = Manifest(
        new, "shared", config_map("shared", {"a": "1", "b": "1"}), computed_fields="data.b"
    )
    for stack in (new, old):
        folder = saved(sandbox, plan := sandbox.plan(stack), stack.node.id)
        result = run("check-plan", folder, "--kubeconfig", sandbox.kubeconfig, "--format=json")
        assert verdicts(result) == (set(), {})
        if stack is new:
            assert "put its constructs-lib.json beside the plan" in ask("check-plan", plan).stdout
        sandbox.deploy(stack)

    replacing = sandbox.plan(new, "-replace", shared.address)
    found, _ = verdicts(ask("check-plan", replacing, "--format=json"))
    assert found == {("ConfigMap default/shared", "comes-back-incomplete", None)}


def test_a_terminal_shows_progress(sandbox):
    plan = json.dumps(sandbox.plan(stack_of(sandbox, config_map())).json)
    command = [sys.executable, "-m", "constructs_lib.cli", "check-plan", "-"]
    screen, terminal = os.openpty()
    subprocess.run(
        [*command, f"--kubeconfig={sandbox.kubeconfig}"],
        input=plan.encode(),
        env=sandbox.terraform.environment(),
        stderr=terminal,
        check=True,
    )
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert re.search(rb"Trying +\[#+\] +100%", shown.read(2**16))


def test_a_cluster_that_cannot_be_asked_is_never_a_pass(sandbox, ask, tmp_path):
    plan = sandbox.plan(stack_of(sandbox, config_map()))
    with ApiServer() as server:
        stopped = shutil.copy(server.kubeconfig, tmp_path)
    for command in ("diff", "check-plan"):
        gone = ask(command, plan, kubeconfig=stopped)
        assert (gone.code, gone.stdout, "refused" in gone.stderr) == (2, "", True)
        missing = ask(command, plan, "--context=other")
        assert (missing.code, 'has no context "other"' in missing.stderr) == (2, True)

    stack = TerraformStack(sandbox.app(), "gone")
    KubectlProvider(stack, "k8s", access=Kubeconfig(stopped, context="sandbox"))
    Manifest(stack, "settings", config_map())
    with pytest.raises(CommandFailed, match=r"cluster cannot be read: .*refused"):
        sandbox.deploy(stack)
