"""No secret shows unannounced, and no gate against that is off by mistake."""

import json
import re
import subprocess
import sys

import pytest
from cdktf import Fn, TerraformLocal, TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.eksa import WorkloadCluster
from constructs_lib.kubernetes import Bundle, KubernetesProvider, Manifest, Warnings
from constructs_lib.objects import Kind, Traits
from constructs_lib.testing import synth
from tests.support.eksa import sample
from tests.support.objects import config_map, secret
from tests.support.stacks import refused


def variable(stack, name="password", sensitive=True):
    return TerraformVariable(stack, name, type="string", sensitive=sensitive).string_value


def test_a_sensitive_variable_that_a_plan_would_print_is_refused(either_stack, provider):
    stack, password = either_stack, variable(either_stack)
    behind = TerraformLocal(stack, "url", f"postgres://app:{Fn.urlencode(password)}@db").as_string
    data = {"direct": password, "behind": behind, "open": variable(stack, "host", False)}
    Manifest(stack, "settings", config_map(data=data))
    Manifest(stack, "login", secret(stringData=data))
    WorkloadCluster(
        stack, "dev", config=sample("docker"), management="mgmt", license_token=password
    )
    output = synth(stack) if provider.is_kubectl else refused(stack, "printed-secret")
    printed = [each for each in output.warnings if each.endswith("[printed-secret]")]
    fields = [each.split(": ")[2] for each in printed]
    expected = ["data.behind", "data.direct", "spec.licenseToken"]
    assert sorted(fields) == (expected if provider is KubernetesProvider else [])
    assert all("KubectlProvider" in each for each in printed)


def test_update_leaves_what_a_new_manifest_would(new_stack, provider):
    first = secret(type="example.com/a", immutable=True, stringData={"old": "hunter2"})
    results = []
    for name in ("updated", "new"):
        stack = new_stack(name, provider, context=name)
        final = secret(data={"new": variable(stack)})
        Manifest(stack, "login", first if name == "updated" else final).update(final)
        results.append(synth(stack))
    assert "hunter2" not in json.dumps(results[0].json)
    updated, new = (json.dumps(each.resources, sort_keys=True) for each in results)
    assert re.sub(r"\bupdated\b", "new", updated) == new
    results[0].assert_no_warnings()


@pytest.mark.parametrize("values", ["{password=hunter2}", "{password: my,hunter2!}"])
def test_a_value_that_yaml_takes_for_a_key_is_not_quoted(stack, values):
    text = f"{{apiVersion: v1, kind: Secret, metadata: {{name: login}}, stringData: {values}}}"
    with pytest.raises(ConfigError, match="stringData: one of the keys is wrong") as raised:
        Bundle(stack, "all", text)
    assert "hunter2" not in str(raised.value)


def test_the_rest_of_a_value_that_passes_as_a_key_is_announced_without_it(stack):
    Bundle(
        stack,
        "all",
        "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {b: c,hunter2}}",
    )
    result = synth(stack)
    result.assert_warning("[secret-key-without-value]")
    assert "hunter2" not in "".join(result.warnings)


@pytest.mark.parametrize("choice", ["silence", "make_errors"])
def test_a_code_must_be_the_librarys_or_declared_by_an_objects_traits(stack, choice):
    class OwnTraits(Traits):
        codes = ("too-large",)

    class Gizmo(Kind):
        traits = OwnTraits(group="codes.example.com", kind="Gizmo", namespaced=False)

    getattr(Warnings.of(stack), choice)("too-large")
    with pytest.raises(ConfigError, match=f'^shop: {choice}: there is no code "too-large"'):
        synth(stack)
    gizmo = Gizmo(api_version="codes.example.com/v1", kind="Gizmo", metadata={"name": "a"})
    Manifest(stack, "gizmo", gizmo)
    synth(stack)
    getattr(Warnings.of(stack), choice)("literal-secrets")
    with pytest.raises(ConfigError, match=r'"literal-secrets". Did you mean "literal-secret"'):
        synth(stack)


def test_a_plain_run_prints_each_warning_once(tmp_path):
    program = f"""
from cdktf import App, TerraformStack
from constructs_lib.kubernetes import Kubeconfig, KubernetesProvider, Manifest
app = App()
stack = TerraformStack(app, "shop")
KubernetesProvider(stack, "k8s", access=Kubeconfig("config"))
Manifest(stack, "login", {secret(stringData={"password": "hunter2"})})
app.synth()
app.synth()
"""
    command = [sys.executable, "-c", program]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert printed.stderr.count("warning: shop/login: ") == 1
    assert "[literal-secret]" in printed.stderr
    assert "hunter2" not in printed.stderr


def test_the_cdktf_command_is_left_to_print_the_warnings(stack, monkeypatch, capsys):
    Manifest(stack, "login", secret(stringData={"password": "hunter2"}))
    monkeypatch.setenv("CDKTF_OUTDIR", "cdktf.out")
    synth(stack).assert_warning("[literal-secret]")
    assert capsys.readouterr().err == ""
