"""HelmRelease on a real server, beside the helm command."""

import json
import os
from datetime import timedelta

import pytest
from cdktf import TerraformVariable

from constructs_lib.ack import ClusterCredentials
from constructs_lib.kubernetes import (
    HelmChart,
    KubectlProvider,
    KubernetesProvider,
    Manifest,
    Warnings,
    lift_protection,
)
from constructs_lib.testing import CommandFailed
from constructs_lib.testing.tools import program
from tests.support.ack import alicloud_stack, edge_cluster
from tests.support.command import run
from tests.support.objects import config_map
from tests.support.releases import (
    CRD,
    LEDGER,
    copy_of_ledger,
    edit,
    helm,
    history,
    ledger,
    password,
    settings,
    what_must_stay,
)

ODD = "a,b.c\\d ${x} %{y} {z} '\"\n\u0085\u2028 é 🙂: #"
KEY = ODD.replace("\u0085", "")
SECRET = "s3cr3t,\\x.${y}\u0085"


@pytest.fixture
def sandbox(sandbox, monkeypatch):
    monkeypatch.setenv("PATH", str(program("kubernetes").parent), prepend=os.pathsep)
    sandbox.provider = KubectlProvider
    return sandbox


def stack_with(sandbox, name="test", **options):
    ledger(stack := sandbox.stack(name), **options)
    return stack


def refusal(action, stack):
    with pytest.raises(CommandFailed) as failure:
        action(stack)
    return " ".join(failure.value.output.split())


def review(sandbox, command, plan, *, asks=False):
    options = ["--kubeconfig", sandbox.kubeconfig] if asks else []
    return run(command, "-", *options, input=json.dumps(plan.json))


def contents(sandbox, namespace):
    found = json.loads(sandbox.kubectl("get", "cm,pvc,deploy,pdb", "-n", namespace, "-ojson"))
    return {(e["kind"], e["metadata"]["name"]): e.get("data") or e["spec"] for e in found["items"]}


def test_from_install_to_uninstall_like_a_twin_of_the_helm_command(sandbox, on_both, tmp_path):
    chart = copy_of_ledger(tmp_path / "a")
    sandbox.deploy(stack_with(sandbox, chart=chart, values={"greeting": "hi"}))
    helm(
        sandbox, "install", "db", chart, "--set=greeting=hi", "--create-namespace", namespace="twin"
    )
    kept = what_must_stay(sandbox)
    assert contents(sandbox, "shop") == contents(sandbox, "twin")
    renamed = {"id": "ledger", "chart": copy_of_ledger(tmp_path / "b")}
    sandbox.assert_plan_empty(stack_with(sandbox, values={"greeting": "hi"}, **renamed))

    edit(chart / "templates/objects.yaml", "maxUnavailable: 1", "maxUnavailable: 2")
    edit(chart / "crds/entries.yaml", "amount:", "note: {type: string}, amount:")
    sandbox.deploy(stack := stack_with(sandbox, chart=chart, values={}))
    helm(sandbox, "upgrade", "db", chart, "--reset-values", namespace="twin")
    assert contents(sandbox, "shop") == contents(sandbox, "twin")
    assert ("ConfigMap", "db-migrated") in contents(sandbox, "shop")
    assert "note" in json.dumps(sandbox.get("crd", CRD)["spec"])
    sandbox.assert_plan_empty(stack)

    assert "prevent_destroy" in refusal(sandbox.destroy, stack)
    needs_call = sandbox.provider is KubernetesProvider
    cause = "call_uninstall_on_the_last_release" if needs_call else "protected_until_released"
    assert cause in refusal(sandbox.deploy, sandbox.stack())
    ledger(stack := sandbox.stack(), chart=chart).uninstall()
    assert "protected_until_released" in refusal(sandbox.deploy, stack)
    assert what_must_stay(sandbox) == kept

    sandbox.deploy(stack_with(sandbox, chart=chart, protect=False))
    assert history(sandbox) == ["superseded", "deployed"]
    sandbox.deploy(stack)
    assert not sandbox.exists("deploy", "db", "shop")
    assert sandbox.exists("crd", CRD)
    sandbox.deploy(sandbox.stack())


def test_a_release_has_one_owner_and_changes_it_only_when_told(sandbox):
    helm(sandbox, "install", "db", LEDGER, "--create-namespace", "--set=greeting=old")
    kept = what_must_stay(sandbox)
    plan = sandbox.plan(stack := stack_with(sandbox))
    assert "no state owns it" in review(sandbox, "check-plan", plan, asks=True).stdout
    assert "HelmRelease shop/db: exists already, and no state" in refusal(sandbox.deploy, stack)
    assert history(sandbox) == ["deployed"]

    hello = {"values": {"greeting": "hello"}}
    plan = sandbox.plan(stack := stack_with(sandbox, adopt=True, **hello))
    assert review(sandbox, "check-plan", plan, asks=True).code == 0
    shown = review(sandbox, "diff", plan, asks=True).stdout
    assert 'data.greeting: "old" -> "hello"' in shown and "Secret" not in shown
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack_with(sandbox, protect=True, **hello))
    assert "constructs-lib/chart" in sandbox.get("crd", CRD)["metadata"]["annotations"]
    assert "the state test-" in refusal(sandbox.deploy, stack_with(sandbox, "other", **hello))

    def moved():
        former = sandbox.stack()
        ledger(later := sandbox.stack("other", former.node.root), moved_from="test/db", **hello)
        return former, later

    for stack in reversed(moved()):
        sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack_with(sandbox, "other", **hello))
    sandbox.deploy(stack_with(sandbox, "other", protect=False, **hello))
    sandbox.deploy(stack_with(sandbox, adopt=True, **hello))
    output = refusal(sandbox.destroy, stack_with(sandbox, "other", protect=False, **hello))
    assert "HelmRelease shop/db: is no longer this state's" in output

    ledger(stack := sandbox.stack(), **hello).release()
    sandbox.deploy(stack)
    sandbox.destroy(sandbox.stack())
    assert history(sandbox) == [*["superseded"] * 3, "deployed"]
    assert what_must_stay(sandbox) == kept


def test_each_failure_goes_on_with_the_next_deploy(sandbox, tmp_path):
    slow = (
        "{{ if .Values.slow }}\napiVersion: v1\nkind: Pod\nmetadata: {name: slow}\n"
        "spec: {containers: [{name: a, image: a}]}\n{{ end }}\n"
    )
    chart = copy_of_ledger(tmp_path, slow=slow)
    # Helm does not wait for a paused Deployment, which needs no controller then.
    edit(chart / "templates/objects.yaml", "replicas: 0", "paused: true")
    sandbox.kubectl("create", "namespace", "shop")
    sandbox.kubectl("create", "serviceaccount", "default", "-nshop")
    late = {"chart": chart, "wait": True, "timeout": timedelta(seconds=1)}
    assert "deadline" in refusal(sandbox.deploy, stack_with(sandbox, **late))
    kept = what_must_stay(sandbox)
    assert "no state owns it" in refusal(sandbox.deploy, stack_with(sandbox, "other", chart=chart))
    bound = {"status": {"phase": "Bound"}}
    sandbox.edit("pvc", "db", bound, namespace="shop", subresource="status")
    late["timeout"] = timedelta(seconds=3)
    sandbox.deploy(stack_with(sandbox, **late))

    refusal(sandbox.deploy, stack_with(sandbox, values={"slow": True}, **late))
    sandbox.deploy(stack := stack_with(sandbox, **late))
    sandbox.assert_plan_empty(stack)
    assert history(sandbox) == ["superseded", "failed", "deployed"]
    assert what_must_stay(sandbox) == kept


def test_values_stay_text_and_secrets_stay_hidden_also_in_reviews(sandbox, tmp_path):
    chart = copy_of_ledger(tmp_path, all=settings(all="{{ .Values.all | toJson | quote }}"))
    (chart / "templates/NOTES.txt").write_text("Log in with {{ .Values.password }}")

    def build(image="ledger:1", size="1Gi"):
        stack = sandbox.stack()
        text = TerraformVariable(stack, "password", type="string", sensitive=True).string_value
        count = TerraformVariable(stack, "number", type="number", default=3).number_value
        source = Manifest(stack, "source", config_map("source"))
        everything = {KEY: ODD, "e\u0301": "e\u0301", "list": [count, f"{ODD}{count}", {"a": None}]}
        values = {"password": text, "image": image, "all": everything}
        values["greeting"] = source.live_string("metadata.uid")
        ledger(stack, chart=chart, values=values, protect=False)
        return stack

    sandbox.terraform.variables["password"] = SECRET
    printed = sandbox.deploy(stack := build())
    assert password(sandbox) == SECRET
    assert json.loads(sandbox.get("cm", "settings", "shop")["data"]["all"]) == {
        KEY: ODD,
        "e\u0301": "e\u0301",
        "list": [3, f"{ODD}3", {"a": None}],
    }
    sandbox.assert_plan_empty(stack)

    def drift(*options):
        folder = sandbox.terraform.folder / "stacks/test"
        return run("drift", folder, "--kubeconfig", sandbox.kubeconfig, *options)

    assert drift().code == 0
    sandbox.kubectl("set", "image", "deploy/db", "ledger=other:1", "-nshop")
    sandbox.kubectl("patch", "secret", "db", "-nshop", '-p={"stringData": {"password": "s3cr3t2"}}')
    sandbox.kubectl("delete", "pdb", "db", "-nshop")
    printed += (found := drift("--revert", "--yes").stdout)
    assert 'image: "ledger:1" -> "other:1"  (by kubectl-set' in found
    assert "PodDisruptionBudget shop/db is not in the cluster" in found
    assert password(sandbox) == SECRET

    sandbox.terraform.variables["password"] = "s3cr3t-new"
    plan = sandbox.plan(stack := build(image="ledger:2"))
    for asks in (False, True):
        printed += (shown := review(sandbox, "diff", plan, asks=asks).stdout)
        assert 'containers[name=ledger].image: "ledger:1" -> "ledger:2"' in shown
        assert "update Secret shop/db" in shown and "its pods restart" in shown
        assert "PersistentVolumeClaim" not in shown and "terraform_data" not in shown
    printed += plan.text + sandbox.deploy(stack)
    assert drift().code == 0

    edit(
        chart / "templates/objects.yaml",
        "kind: PersistentVolumeClaim\nmetadata: {name: ",
        "kind: PersistentVolumeClaim\nmetadata: {name: x",
    )
    edit(
        chart / "templates/objects.yaml",
        "replicas: 0\n  selector: {matchLabels: {",
        "replicas: 0\n  selector: {matchLabels: {a: b, ",
    )
    edit(chart / "templates/objects.yaml", "labels: {app", "labels: {a: b, app")
    plan = sandbox.plan(stack := build(image="ledger:2"))
    found = review(sandbox, "check-plan", plan).stdout
    assert "the plan deletes the claim" in found and "[immutable-field]" in found
    assert "s3cr3t" not in printed + found + sandbox.destroy(stack)


def test_crds_are_shared_and_others_are_left_alone(sandbox, tmp_path):
    newer = copy_of_ledger(tmp_path)
    edit(newer / "Chart.yaml", "1.0.0", "1.10.0")
    edit(newer / "crds/entries.yaml", "amount:", "note: {type: string}, amount:")
    stack = sandbox.stack()
    entry = {"apiVersion": "ledger.example.com/v1", "kind": "Entry", "spec": {"note": "x"}}
    ledger(stack, "new", release="new", chart=newer)
    Manifest(stack, "entry", {**entry, "spec": {}, "metadata": {"name": "a", "namespace": "shop"}})
    ledger(stack, "old", release="old")
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert "note" in json.dumps(sandbox.get("crd", CRD)["spec"])

    edit(newer / "crds/entries.yaml", "note:", "other:")
    output = sandbox.deploy(stack_with(sandbox, "other", chart=newer))
    assert f"{CRD}: is left alone, because the state test-" in output
    assert "note" in json.dumps(sandbox.get("crd", CRD)["spec"])


def test_from_a_helm_chart_with_every_object_kept(sandbox, on_both):
    options = {"chart": LEDGER, "release": "db", "namespace": "shop", "create_namespace": True}
    HelmChart(stack := sandbox.stack(), "chart", **options)
    Warnings.of(stack).lower("unstable-chart")
    sandbox.deploy(stack)
    kept = what_must_stay(sandbox)

    HelmChart(stack := sandbox.stack(), "chart", **options).release()
    Warnings.of(stack).lower("unstable-chart")
    ledger(stack, take_ownership=True)
    sandbox.deploy(stack)
    changes = sandbox.plan(stack_with(sandbox, take_ownership=True)).changes
    assert all(address.startswith("terraform_data.") for address in changes)
    assert what_must_stay(sandbox) == kept
    assert "constructs-lib/chart" in sandbox.get("crd", CRD)["metadata"]["annotations"]


def test_objects_can_pass_from_a_release_that_the_same_deploy_uninstalls(sandbox):
    sandbox.deploy(stack_with(sandbox, protect=False))
    ledger(stack := sandbox.stack(), protect=False).uninstall()
    Manifest(stack, "settings", config_map("db", {"by": "stack"}, namespace="shop"))
    assert "HelmRelease shop/db: gone" in sandbox.deploy(stack)
    assert sandbox.get("cm", "db", "shop")["data"] == {"by": "stack"}
    sandbox.assert_plan_empty(stack)


def test_no_variable_redirects_it_and_a_chart_may_need_its_cluster(sandbox, tmp_path):
    own = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {a: b}}\n"
    found = settings(uid='{{ (lookup "v1" "Namespace" "" "default").metadata.uid }}')
    chart = copy_of_ledger(tmp_path, found=found)
    (chart / "templates/own.yaml").write_text(own.replace("shop", "more"))
    empty = tmp_path / "empty"
    empty.write_text("{}")
    variables = ("KUBE_CONFIG_PATH", "KUBE_CTX", "KUBE_TOKEN", "HELM_KUBECONTEXT", "HELM_NAMESPACE")
    environment = sandbox.terraform.extra_environment
    environment |= dict.fromkeys(variables, str(empty)) | {"HELM_DRIVER": "configmap"}
    stack = sandbox.stack()
    debug = TerraformVariable(stack, "debug", type="bool", default=True).boolean_value
    ledger(stack, chart=chart, values={"debug": debug})
    with_own = copy_of_ledger(tmp_path / "own", own=own.replace("shop", "own"))
    ledger(stack, "own", chart=with_own, namespace="own")
    sandbox.deploy(stack)

    uid = sandbox.get("namespace", "default")["metadata"]["uid"]
    assert sandbox.get("cm", "settings", "shop")["data"] == {"uid": uid}
    assert sandbox.get("cm", "db", "shop")["data"]["level"] == "debug"
    assert sandbox.get("namespace", "own")["metadata"]["labels"]["a"] == "b"
    assert history(sandbox) == ["deployed"]
    environment["KUBE_CONFIG_PATHS"] = str(empty)
    assert "Unset KUBE_CONFIG_PATHS" in refusal(sandbox.plan, stack)


def test_in_the_stack_that_makes_its_cluster(sandbox):
    sandbox.start_alicloud()
    stack = alicloud_stack(sandbox.app())
    access = ClusterCredentials(stack, "login", cluster=edge_cluster(stack))
    KubectlProvider(stack, "k8s", access=access)
    ledger(stack)
    lift_protection(stack)
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert history(sandbox) == ["deployed"]
    sandbox.destroy(stack)
    assert not sandbox.exists("deploy", "db", "shop")


HOOK = """
apiVersion: v1
kind: ConfigMap
immutable: true
metadata:
  name: hook
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
  labels: {a: {{ .Values.word | replace "+" "" | upper | quote }} }
data: {a: {{ .Values.word | quote }} }
{{ if hasPrefix "no" .Values.word }}{{ fail (upper .Values.word) }}{{ end }}
"""


def test_an_error_that_would_quote_a_secret_comes_without_it(sandbox, tmp_path):
    label = '{{ .Values.word | replace "!" "" | replace "+" " " | trimSuffix " " | quote }}'
    labelled = settings(a="b").replace("}", f", labels: {{a: {label} }} }}")
    chart = copy_of_ledger(tmp_path, labelled=labelled, hook=HOOK)
    schema = {"properties": {"word": {"pattern": "^[^0-9]"}}}
    (chart / "values.schema.json").write_text(json.dumps(schema))
    stack = sandbox.stack()
    text = TerraformVariable(stack, "word", type="string", sensitive=True).string_value
    ledger(stack, chart=chart, values={"word": text})
    for word, cause in (
        ("1 hunter", "does not match pattern"),
        ("a+hunter", "metadata.labels: Invalid value: (sensitive)"),
        ("a!hunter", "metadata.labels: Invalid value: (sensitive)"),  # Only in the hook.
        ("no-hunter", "templates/hook.yaml"),  # Its decoy passes.
    ):
        sandbox.terraform.variables["word"] = word
        output = refusal(sandbox.deploy, stack)
        assert cause in output and "(sensitive)" in output and "hunter" not in output.lower()
    # The hook that exists is immutable, and is no reason to refuse its successor.
    for word in ("hunter1", "hunter2"):
        sandbox.terraform.variables["word"] = word
        sandbox.deploy(stack)
    assert history(sandbox) == ["superseded", "deployed"]
