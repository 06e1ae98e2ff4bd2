import ast
import json
import os
import re
import runpy
import subprocess
import sys

import pytest
from cdktf import App, TerraformStack

from constructs_lib.convert import syntax
from constructs_lib.eksa import ManagementCluster, WorkloadCluster
from constructs_lib.kubernetes import Bundle, Kubeconfig, KubernetesProvider
from constructs_lib.objects import read
from constructs_lib.testing import synth
from tests.support.bundles import AWKWARD, BANNERS
from tests.support.command import run
from tests.support.edits import SAMPLES
from tests.support.upstream import upstream_files

ROOT = BANNERS.parents[2]
CLUSTER = ROOT / "examples" / "clusters" / "w01.yaml"
ACCESS = Kubeconfig("/nowhere")
MESH = """\
apiVersion: networking.istio.io/v1beta1
kind: Gateway
metadata: {name: shop, annotations: {note: "say \\"${hi}\\" \\\\ 'there' \\t 上海"}}
spec:
  servers: [{hosts: ["*"], port: {number: 80, name: http, protocol: HTTP}}]
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata: {name: a.b}
spec: {hosts: [example.com], ports: [{number: 443, name: tls}], resolution: DNS}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: a-b, labels: {version: 1.30}}
spec:
  hosts: [shop]
  http:
    - route: [{destination: {host: shop, port: {number: 80}}}]
      mirrorPercentage: {value: 5}
      mirror: {host: shadow}
      timeout: 1.5s
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: a.b}
spec: {hosts: [other], tcp: [{route: [{destination: {host: other}}]}]}
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: shop}
spec: {rules: [{from: [{source: {namespaces: [shop]}}]}, {}]}
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata: {name: lua}
spec:
  configPatches:
    - applyTo: HTTP_FILTER
      patch:
        operation: INSERT_BEFORE
        value:
          "@type": type.googleapis.com/example
          inline_code: |
            function envoy_on_request(handle)
              handle:headers():add("x-it's", "a line that is long enough to be split")
            end
"""
MESH_CONFIG = """\
apiVersion: istio.alibabacloud.com/v1beta1
kind: ASMMeshConfig
metadata: {name: default, uid: "1", generation: 3}
spec: {sidecarInjectorWebhookConfiguration: {rewriteAppHTTPProbe: true, unpublished: 1}}
status: {ready: true}
"""


def convert(*arguments, input=""):
    """For the provider whose JSON has each object as it is."""
    result = run("convert", "--delivery=kubernetes", *arguments, input=input)
    assert result.code == 0, result.stderr
    return result.stdout


def stack_of(code, tmp_path):
    path = tmp_path / "program.py"
    path.write_text(code, "utf-8")
    app = App(outdir=str(tmp_path / "converted"), stack_traces=False)
    return runpy.run_path(str(path))["ConvertedStack"](app, "test", access=ACCESS)


def objects(stack):
    """Each object's resource, without what depends on addresses."""
    resources = [each for each in synth(stack).resources.values() if "manifest" in each]
    for each in resources:
        each.pop("depends_on", None)
        each.get("lifecycle", {}).pop("replace_triggered_by", None)
    texts = (json.dumps(each, sort_keys=True) for each in resources)
    return sorted(re.sub(r"data\.kubernetes_resources\.[\w-]+", "lookup", text) for text in texts)


def assert_same_as_bundle(source, tmp_path, app, adopt=False):
    flags = ["--adopt"] if adopt else []
    is_text = isinstance(source, str)
    code = convert(*flags, input=source) if is_text else convert(*flags, source)
    stack = TerraformStack(app, "test")
    KubernetesProvider(stack, "k8s", access=ACCESS)
    Bundle(stack, "b", source, adopt=adopt)
    expected = objects(stack)
    assert expected
    assert objects(stack_of(code, tmp_path)) == expected


@pytest.mark.parametrize(
    ("source", "adopt"),
    [(AWKWARD, False), (AWKWARD, True), (MESH, False), (MESH_CONFIG, True)],
    ids=["built-in", "adopted", "mesh", "mesh config"],
)
def test_the_program_synthesizes_what_a_bundle_does(source, adopt, tmp_path, app):
    assert_same_as_bundle(source, tmp_path, app, adopt)


@pytest.mark.parametrize(
    "path",
    [
        *upstream_files("bundles/*"),
        *upstream_files("istio/samples/*")[::2],
    ],
)
def test_upstreams_files_too(path, tmp_path, app):
    assert_same_as_bundle(path, tmp_path, app)


@pytest.mark.parametrize("adopt", [False, True])
def test_a_clusters_config_becomes_a_cluster(adopt, tmp_path, app):
    management = CLUSTER.with_name("mgmt.yaml")
    code = convert(CLUSTER, management, *(["--adopt"] if adopt else []))
    stack = TerraformStack(app, "test")
    KubernetesProvider(stack, "k8s", access=ACCESS)
    manager = ManagementCluster(stack, "mgmt", config=management)
    WorkloadCluster(stack, "w01", config=CLUSTER, management=manager, adopt=adopt)

    assert "Manifest(" not in code and "management=management_mgmt" in code
    assert synth(stack_of(code, tmp_path)).resources == synth(stack).resources


@pytest.mark.parametrize("path", upstream_files("eksa/valid/*")[::3])
def test_upstreams_clusters_too(path, tmp_path):
    kinds = {
        each["manifest"]["kind"]
        for each in map(json.loads, objects(stack_of(convert(path), tmp_path)))
    }
    assert kinds == {each["kind"] for each in read(path)} - {"Secret"}


def test_a_misspelled_reference_of_a_cluster_is_refused():
    text = CLUSTER.read_text().replace("name: w01-workers", "name: w01-wrokers", 1)
    result = run("convert", input=text)
    assert (result.code, result.stdout) == (2, "")
    assert "machineGroupRef.name" in result.stderr and 'Did you mean "w01-workers"' in result.stderr


@pytest.mark.slow
def test_programs_are_formatted_and_pass_mypy(tmp_path):
    programs = {
        "built_in": convert(AWKWARD, "--provider", "kubernetes.shop"),
        "cluster": convert(CLUSTER, "--kubeconfig", "mgmt.yaml", "--context", "mgmt"),
        "mesh": convert(input=f"{MESH}---\n{MESH_CONFIG}"),
        "two_stacks": convert(BANNERS),
    }
    for name, code in programs.items():
        (tmp_path / f"{name}.py").write_text(code, "utf-8")
    for tool in (
        ["ruff", "format", "--isolated", "--diff"],
        ["ruff", "check", "--isolated", "--select=F,I"],
        ["mypy", "--strict", "--follow-imports=silent", f"--cache-dir={ROOT / '.mypy_cache'}"],
    ):
        environment = {**os.environ, "MYPYPATH": str(ROOT)}
        command = [sys.executable, "-m", *tool, "."]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


def test_typed_kinds_are_written_as_classes():
    code = convert(input=MESH)
    assert "HttpRoute(" in code
    assert 'timeout="1.5s"' in code
    assert 'labels={"version": "1.30"}' in code
    assert code.count("api_version=") == 1


def test_through_kubectl_one_stack_holds_a_crd_and_nulls_survive(tmp_path):
    sources = [str(SAMPLES / name) for name in ("release.crd.yaml", "null-in-values.yaml")]
    program = tmp_path / "program.py"
    run("convert", *sources, "--delivery", "kubectl", "-o", str(program))
    converted = runpy.run_path(str(program))["ConvertedStack"]
    result = synth(converted(App(outdir=str(tmp_path / "out")), "converted", access=ACCESS))
    assert len(result.json["resource"]["kubectl_manifest"]) == 2
    assert result.find("Release", "db")["spec"]["values"]["resources"] == {"limits": None}


def test_a_crd_and_its_objects_become_two_stacks_that_run(tmp_path):
    convert("-f", BANNERS, "-o", tmp_path / "main.py", "--strip", "--stack", "shop")
    environment = {**os.environ, "KUBECONFIG": "/nowhere", "CDKTF_OUTDIR": "out"}
    subprocess.run([sys.executable, "main.py"], cwd=tmp_path, env=environment, check=True)
    stacks = json.loads((tmp_path / "out/manifest.json").read_text())["stacks"]
    assert {name: each["dependencies"] for name, each in stacks.items()} == {
        "shop-crds": [],
        "shop": ["shop-crds"],
    }


def test_the_default_is_one_stack_on_the_kubectl_provider(tmp_path):
    output = synth(stack_of(run("convert", BANNERS).stdout, tmp_path))
    assert {"kubectl_manifest", "terraform_data"} == output.json["resource"].keys()


def test_order_is_kept(tmp_path):
    result = synth(stack_of(convert(AWKWARD), tmp_path))
    assert (
        "kubernetes_manifest.config-map-scripts"
        in result.resource("Deployment", "wheel")["depends_on"]
    )
    assert (
        "kubernetes_manifest.deployment-wheel"
        in result.resource("ValidatingWebhookConfiguration", "pottery")["depends_on"]
    )


def test_secret_values_become_sensitive_variables(tmp_path):
    (secret,) = (each for each in read(AWKWARD) if each["metadata"]["name"] == "glaze")
    applied = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(secret)}
    secret["metadata"]["annotations"] = applied
    code = convert(input=json.dumps(secret))
    for value in ("tenmoku", "celadon", "Y2VsYWRvbi", "//79"):
        assert value not in code
    result = synth(stack_of(code, tmp_path))
    result.assert_no_warnings()
    assert all(variable["sensitive"] for variable in result.json["variable"].values())
    resource = result.find("Secret", "glaze")
    assert resource["binary_data"] == {"bytes": "${var.secret_glaze_bytes}"}
    assert resource["data"] == {
        "recipe": "${var.secret_glaze_recipe}",
        "token": "${var.secret_glaze_token}",
        "blank": "",
        "empty": "",
    }


@pytest.mark.parametrize(
    "text", ['"""', "'\"\\", "\\'", "a\rb\x00\u2028" * 20, '"); import os #\n' * 9, "é🙂\x7f"]
)
def test_text_stays_text(text):
    assert ast.literal_eval(syntax.text(text)) == text


def test_an_export_without_adopt_is_pointed_out():
    export = "{apiVersion: a.io/v1, kind: Issuer, metadata: {name: a, uid: x}}"
    result = run("convert", input=export)
    assert "pass --adopt" in result.stderr
    assert "namespaced=False" in result.stdout
    assert run("convert", "--adopt", input=export).stderr == ""


@pytest.mark.parametrize(
    ("arguments", "text", "expected"),
    [
        ((), "", "the input holds no objects"),
        (
            (),
            MESH.replace("timeout", "timout"),
            "<stdin>:21: VirtualService a-b: spec.http[0].timout",
        ),
        ((), f"{MESH}---\n{MESH}", "is also declared at <stdin>:1"),
        (("--stack", "a b"), MESH, "--stack: must be a letter"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, arguments, text, expected):
    result = run("convert", "-o", tmp_path / "out.py", *arguments, input=text)
    assert (result.code, list(tmp_path.iterdir())) == (2, [])
    assert expected in result.stderr


def test_an_edited_file_is_overwritten_only_by_force(tmp_path):
    path = tmp_path / "out.py"
    path.write_text("# mine")
    assert run("convert", BANNERS, "-o", path).code == 2
    assert path.read_text() == "# mine"
    convert(BANNERS, "-o", path, "--force")
    assert path.read_text() == convert(BANNERS)
