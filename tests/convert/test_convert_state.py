import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from constructs_lib.kubernetes import Kubeconfig
from constructs_lib.testing import commands, synth
from constructs_lib.testing.tools import program
from tests.support.command import run
from tests.support.objects import config_map, deployment, widget_crd
from tests.support.releases import LEDGER, helm, history, what_must_stay

KINDS = "namespaces,deployments,virtualservices,configmaps,secrets,widgets"


def converted(folder, *options, state):
    result = run(
        "convert", "--from-state", "-", "-o", folder / "main.py", "--force", *options, input=state
    )
    assert result.code == 0, result.stderr
    return (folder / "main.py").read_text(), result.stderr


def stack_of(folder, app, **accesses):
    return runpy.run_path(str(folder / "main.py"))["ConvertedStack"](app, "converted", **accesses)


KUBERNETES = ("--delivery=kubernetes", "--lower=printed-secret")


@pytest.mark.parametrize("options", [(), KUBERNETES], ids=["kubectl", "kubernetes"])
def test_an_hcl_project_is_taken_over_and_nothing_is_deleted(sandbox, tmp_path, options):
    project = shutil.copytree(Path(__file__).with_name("hcl_project"), tmp_path / "hcl")
    sandbox.install_crds([widget_crd()])
    sandbox.serve("VirtualService networking.istio.io")
    sandbox.terraform.variables |= {"kubeconfig": str(sandbox.kubeconfig), "word": "hunter-one"}

    def terraform(*arguments):
        environment = sandbox.terraform.environment()
        return commands.run(
            [program("terraform"), *arguments], environment=environment, folder=project
        )

    def live():
        items = json.loads(sandbox.kubectl("get", KINDS, "-A", "-ojson"))["items"]
        return {i["metadata"]["uid"]: (i.get("spec"), i.get("data")) for i in items}

    terraform("init")
    terraform("apply", "-auto-approve")
    before = live()
    state = terraform("state", "pull") if options else terraform("show", "-json")
    code, warnings = converted(tmp_path, *options, state=state)
    assert "hunter" not in code + warnings
    assert "aHVudGVy" not in code
    assert "kubernetes_namespace_v1.shop: is no manifest" in warnings
    assert code.count("adopt=True") == (2 if options else 10)
    formatter = [
        sys.executable,
        "-m",
        "ruff",
        "format",
        "--isolated",
        "--diff",
        tmp_path / "main.py",
    ]
    subprocess.run(formatter, check=True)
    subprocess.run(
        [*formatter[:3], "check", "--isolated", "--select=F,I", "main.py"], cwd=tmp_path, check=True
    )

    shutil.copy(project / "terraform.tfstate", sandbox.terraform.folder / "converted.tfstate")
    for name in re.findall(r"(\w+) = TerraformVariable", code):
        sandbox.terraform.variables[name] = "db://hunter-one" if "dsn" in name else "hunter-one"
    stack = stack_of(tmp_path, sandbox.app(), access=sandbox.access)
    assert [a for a, actions in sandbox.plan(stack).changes.items() if "delete" in actions] == []
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert live() == before

    # A field that the HCL project wrote is the stack's to remove, and the moves can go.
    edited = re.sub(r"\w+\.move_from_id\(\s*(['\"]).*\1,?\s*\)", "", code.replace(', "c": "d"', ""))
    assert "move_from_id" not in edited
    (tmp_path / "main.py").write_text(edited)
    sandbox.deploy(stack_of(tmp_path, sandbox.app(), access=sandbox.access))
    assert sandbox.get("cm", "three", "shop")["data"] == {"a": "b"}
    assert sandbox.get("cm", "four")["data"] == {"a": "b"}
    assert live().keys() == before.keys()


def resource(
    manifest, name="a", provider='provider["registry.terraform.io/hashicorp/kubernetes"]', **more
):
    attributes = {"manifest": {"value": manifest, "type": ["object", {}]}, **more}
    return {
        "mode": "managed",
        "type": "kubernetes_manifest",
        "name": name,
        "provider": provider,
        "instances": [{"attributes": attributes}],
    }


def state_of(*resources):
    return json.dumps({"version": 4, "resources": resources})


def test_each_provider_gets_an_access_and_the_options_carry_over(tmp_path, app):
    staging = 'provider["registry.terraform.io/hashicorp/kubernetes"].staging'
    api = deployment() | {"metadata": {"name": "api", "namespace": "default"}}
    options = {"wait": [{"rollout": True}], "timeouts": [{"create": "90s", "update": None}]}
    state = state_of(
        resource(api, **options), resource(api, "b", staging, computed_fields=["spec.a"])
    )
    code, warnings = converted(tmp_path, "--delivery=kubernetes", state=state)

    assert 'context="staging"' in code
    assert "Check each Kubeconfig's context" in warnings
    assert "wait=Wait.for_rollout()" in code
    assert "timeouts=Timeouts(create=timedelta(seconds=90))" in code
    assert 'computed_fields=["spec.a"]' in code
    accesses = {"access": Kubeconfig("/a"), "staging_access": Kubeconfig("/b")}
    result = synth(stack_of(tmp_path, app, **accesses))
    moves = {m["from"]: m["to"] for m in result.json["moved"] if m["from"].startswith("kube")}
    assert result.resources[moves["kubernetes_manifest.b"]]["provider"] == "kubernetes.staging"


def test_a_tainted_object_is_adopted_and_a_foreign_resource_is_forgotten(tmp_path, app):
    tainted = resource(config_map(namespace="default"))
    tainted["instances"][0]["status"] = "tainted"
    chart = resource(None, provider='provider["registry.terraform.io/hashicorp/helm"]')
    chart |= {"type": "helm_release", "module": 'module.dns["a"]'}
    _, warnings = converted(tmp_path, "--delivery=kubernetes", state=state_of(tainted, chart))
    assert "first run `terraform state rm` on it" in warnings
    result = synth(stack_of(tmp_path, app, access=Kubeconfig("/a"))).json
    assert [each["from"] for each in result["removed"]] == [
        "kubernetes_manifest.a",
        "module.dns.helm_release.a",
    ]
    assert len(result["import"]) == 1


def test_an_object_that_a_webhook_would_refuse_needs_lower(tmp_path, app):
    routes = {
        "apiVersion": "networking.istio.io/v1",
        "kind": "VirtualService",
        "metadata": {"name": "a", "namespace": "default"},
        "spec": {"hosts": ["a"]},
    }
    refused = run("convert", "--from-state", "-", input=state_of(resource(routes)))
    assert (refused.code, refused.stdout) == (2, "")
    assert refused.stderr.startswith("error: kubernetes_manifest.a")
    converted(tmp_path, "--lower", "*", state=state_of(resource(routes)))
    assert synth(stack_of(tmp_path, app, access=Kubeconfig("/a"))).find("VirtualService", "a")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the input is empty"),
        ('{"version": 4, "resources": [{"password": "hunter', "the input is not JSON"),
        ("[]", "not a state"),
        ('{"version": 3, "modules": []}', "not a state of Terraform 0.13 or later"),
        ('{"version": 4, "resources": [{"mode": "managed"}]}', "not a state"),
        ('{"format_version": "1.2", "planned_values": {}}', "not a state"),
        ('{"encrypted_data": "hunter"}', "tofu state pull"),
        (state_of(), "has no kubernetes_manifest"),
    ],
)
def test_what_is_no_such_state(text, message):
    result = run("convert", "--from-state", "-", "--format", "json", input=text)
    assert (result.code, result.stdout) == (2, "")
    assert message in result.stderr
    assert "hunter" not in result.stderr


RELEASE = """
variable "kubeconfig" {}
variable "chart" {}
variable "word" { sensitive = true }
provider "helm" { kubernetes = { config_path = var.kubeconfig } }
resource "helm_release" "db" {
  name = "db"
  namespace = "shop"
  create_namespace = true
  chart = var.chart
  wait = false
  values = ["debug: true", yamlencode({ more = { word = var.word } })]
  set = [{ name = "image", value = "ledger:2" }]
  set_sensitive = [{ name = "greeting", value = var.word }]
}
"""


def test_a_helm_release_is_adopted_with_its_values_and_history(sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(program("helm").parent), prepend=os.pathsep)
    (tmp_path / "main.tf").write_text(RELEASE)
    variables = sandbox.terraform.variables
    variables |= {"kubeconfig": str(sandbox.kubeconfig), "chart": str(LEDGER), "word": "hunter"}
    for arguments in (["init"], ["apply", "-auto-approve"]):
        environment = sandbox.terraform.environment()
        commands.run([program("terraform"), *arguments], environment=environment, folder=tmp_path)
    kept, values = what_must_stay(sandbox), helm(sandbox, "get", "values", "db")

    state = (tmp_path / "terraform.tfstate").read_text()
    code, warnings = converted(tmp_path, state=state)
    (sandbox.terraform.folder / "converted.tfstate").write_text(state)
    variables["helm_release_shop_db_greeting"] = "hunter"
    variables["helm_release_shop_db_values_1"] = "more: {word: hunter}"
    stack = stack_of(tmp_path, sandbox.app(), access=sandbox.access)
    assert "hunter" not in code + warnings + sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert (what_must_stay(sandbox), helm(sandbox, "get", "values", "db")) == (kept, values)
    assert history(sandbox) == ["superseded", "deployed"]
