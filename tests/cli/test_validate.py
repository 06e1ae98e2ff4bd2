import json
import random

import pytest
import yaml

from constructs_lib.errors import format_path
from constructs_lib.objects import read
from constructs_lib.objects.values import copied, dig
from tests.support.bundles import AWKWARD, BANNERS
from tests.support.command import run

CLUSTER = BANNERS.parents[1] / "clusters" / "w01.yaml"
ROUTE = """\
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: reviews}
spec:
  hosts: [reviews]
  http:
    - route:
        - destination: {host: reviews, subset: v2}
"""
RULE = """\
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: reviews}
spec: {host: reviews, subsets: [{name: v1, labels: {version: v1}}]}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "route.yaml").write_text(ROUTE)
    (tmp_path / "rule.yaml").write_text(RULE)
    return tmp_path


def test_good_files_pass_quietly():
    result = run("validate", "--strict", BANNERS.parent)
    assert (result.code, result.stdout, result.stderr) == (
        0,
        "",
        "7 objects, 0 errors, 0 warnings\n",
    )


def test_a_check_across_files_is_an_error_that_can_be_lowered(folder):
    assert run("validate", ".").code == 1
    lowered = ("validate", "--lower", "missing-subset")
    result = run(*lowered, ".", "route.yaml")
    (line,) = result.stdout.splitlines()
    assert line.startswith("route.yaml:8: warning: VirtualService default/reviews: spec.http[0]")
    assert result.code == 0
    assert run(*lowered, "--strict", ".").code == 1
    code = line.rpartition("[")[2].rstrip("]")
    assert run(*lowered, "--strict", "--ignore", code, ".").code == 0


def test_all_findings_come_at_once_in_order(folder):
    typo = ROUTE.replace("hosts", "hostz").replace("name: reviews", "name: other")
    (folder / "bad.yaml").write_text(f"a: [\n---\n{typo}---\n{RULE}---\n{RULE}")
    result = run("validate", "--format", "json", "--lower", "missing-subset", ".")
    report = json.loads(result.stdout)
    assert (result.code, report["objects"], report["errors"]) == (1, 5, 3)
    errors = [each for each in report["findings"] if each["severity"] == "error"]
    assert [(each["file"], each["line"]) for each in errors] == [
        ("bad.yaml", n) for n in (2, 7, 17)
    ]
    assert errors[1] == {
        "file": "bad.yaml",
        "line": 7,
        "severity": "error",
        "code": None,
        "object": "VirtualService other",
        "path": "spec.hostz",
        "message": 'unknown field. Did you mean "hosts"?',
    }
    assert ("rule.yaml", "duplicate") in [
        (each["file"], each["code"]) for each in report["findings"]
    ]


def test_a_dangling_reference_in_a_cluster_config():
    documents = read(CLUSTER)
    assert run("validate", CLUSTER).code == 0
    kept = [each for each in documents if not each["kind"].endswith("DatacenterConfig")]
    result = run("validate", "-", input=yaml.safe_dump_all(kept))
    assert result.code == 1
    assert "spec.datacenterRef.name: the config has no " in result.stdout


def test_standard_input_from_powershell():
    result = run("validate", "-", input=ROUTE.replace("hosts", "hostz").encode("utf-16"))
    assert result.stdout.startswith("<stdin>:5: error: ")


def test_the_asm_version():
    assert "<stdin>:1: warning" in run("validate", "--asm-version", "1.18", "-", input=ROUTE).stdout
    assert run("validate", "--asm-version", "new", "-", input=ROUTE).code == 2


def test_upstreams_files_have_no_errors(upstream):
    result = run(
        "validate", *(upstream / each for each in ("bundles", "istio/samples", "eksa/valid"))
    )
    assert (result.code, " error: " in result.stdout) == (0, False)


def paths_in(value, at=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*at, key)
            yield from paths_in(value[key], (*at, key))


@pytest.mark.parametrize("command", ["validate", "convert"])
@pytest.mark.slow
def test_no_value_of_the_wrong_type_ends_in_a_traceback(command):
    rng = random.Random(7)
    documents = [*read(AWKWARD), *read(CLUSTER), *read(ROUTE), *read(BANNERS)]
    places = [(document, path) for document in documents for path in paths_in(document)]
    for document, path in rng.sample(places, 400):
        broken = copied(document)
        dig(broken, *path[:-1])[path[-1]] = rng.choice(
            [None, "", "x", 0, 1.5, True, [], [[]], {"a": {}}]
        )
        if rng.random() < 0.3 and isinstance(broken["metadata"], dict):
            broken["metadata"]["uid"] = "exported"
        assert run(command, "-", input=json.dumps(broken)).code in (0, 1, 2), format_path(path)


def test_the_default_namespace_also_holds_for_the_references_of_a_cluster(folder):
    cluster, *configs = copied(read(CLUSTER))
    for config in configs:
        config["metadata"]["namespace"] = "fleet"
    cluster["metadata"].pop("namespace", None)
    (folder / "w01.yaml").write_text(yaml.safe_dump_all([cluster, *configs]))
    assert "eksa-missing-object" in run("validate", "w01.yaml").stdout
    assert run("validate", "-n", "fleet", "w01.yaml").code == 0
