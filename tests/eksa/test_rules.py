"""Each rule, with a config that it accepts and one that it does not."""

import pytest
import yaml

from constructs_lib import ConfigError
from constructs_lib.kinds.eksa.config import check_config
from constructs_lib.kinds.pipeline import prepare
from constructs_lib.objects import read
from tests.eksa.rule_cases import ERRORS, WARNINGS, refused_by
from tests.support.eksa import GROUP, PROVIDERS, changed, group, sample, sibling
from tests.support.upstream import upstream_files

TOKEN = "${TfToken[TOKEN.1]}"


def findings(config):
    found = [finding for _, finding in check_config(config)]
    for manifest in config:
        try:
            found += prepare(manifest).warnings
        except ConfigError as error:
            found += error.findings
    return found


def codes(config):
    return {(f.severity, f.code.removeprefix("eksa-")) for f in findings(config)}


def cases(table):
    return [pytest.param(*case, id=f"{case[1]}-{next(iter(case[3]))}") for case in table]


@pytest.mark.parametrize("name", ["mgmt", "w01", *PROVIDERS])
def test_the_samples_have_no_findings(name):
    assert findings(sample(name)) == []


@pytest.mark.parametrize(("name", "code", "good", "bad"), cases(ERRORS))
def test_error(name, code, good, bad):
    assert [f for f in findings(sample(name, good)) if f.severity == "error"] == []
    assert {c for level, c in codes(sample(name, bad)) if level == "error"} == {code}


@pytest.mark.parametrize(("name", "code", "good", "bad"), cases(WARNINGS))
def test_warning(name, code, good, bad):
    assert findings(sample(name, good)) == []
    assert codes(sample(name, bad)) == {("warning", code)}


@pytest.mark.parametrize(
    ("code", "good", "bad"),
    [
        ("version", {"eksaVersion": "v0.25.0"}, {"eksaVersion": "v0.26.0"}),
        ("endpoint", {}, {"cp.endpoint.host": "192.0.2.10"}),
        ("license", {"licenseToken": "own"}, {"licenseToken": "shared"}),
    ],
)
def test_a_workload_cluster_against_its_management_cluster(code, good, bad):
    management = sample("mgmt", {"eksaVersion": "v0.25.1", "licenseToken": "shared"})
    assert findings(management + sample("w01", good)) == []
    ((index, finding),) = check_config(management + sample("w01", bad))
    assert (index, finding.severity, finding.code) == (len(management), "warning", f"eksa-{code}")


def test_a_manager_must_manage_itself():
    w02 = changed(sibling("w02", "192.0.2.12"), {"managementCluster.name": "w01"})
    assert codes(sample("w01") + w02) == {("warning", "management-cluster")}


def test_cluster_names_are_unique_across_namespaces():
    other = sample("docker")
    for manifest in other:
        manifest["metadata"]["namespace"] = "other"
    assert codes(sample("docker") + other) == {("warning", "cluster-name")}


@pytest.mark.parametrize(("address", "expected"), [("192.0.2.2", 0), ("192.0.2.9", 1)])
def test_bare_metal_clusters_share_one_tinkerbell(address, expected):
    changes = {
        "/metadata.name": "w01",
        "managementCluster.name": "metal",
        "cp.endpoint.host": "192.0.2.40",
        "datacenterRef.name": "w01",
        "Datacenter:/metadata.name": "w01",
        "Datacenter:tinkerbellIP": address,
    }
    found = findings(sample("metal") + sample("metal", changes))
    assert [f.code for f in found] == ["eksa-tinkerbell-ip"] * expected


def test_an_object_may_be_declared_twice_only_alike():
    config = sample("w01")
    assert findings(config + sibling("w02", "192.0.2.12")) == []
    assert codes([*config, sample("w01", {"Datacenter:server": "x"})[1]]) == {
        ("error", "duplicate")
    }


def test_two_files_may_be_for_two_sites(tmp_path):
    for name, server in (("a", "one"), ("b", "two")):
        config = sample("w01", {"Datacenter:server": server})
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump_all(config))
    assert codes(read(tmp_path)) == {("warning", "duplicate")}


def test_the_references_of_a_live_cluster_are_taken_to_exist():
    cluster = sample("w01")[0]
    assert codes([cluster]) == {("error", "missing-object")}
    cluster["metadata"]["uid"] = "1"
    assert findings([cluster]) == []


def test_all_findings_come_together():
    changes = {"cp.count": 2, "workers.1": group("md-0", "nowhere"), "Machine:osFamily": "arch"}
    expected = ("control-plane-count", "worker-name", "missing-object", "choice")
    assert codes(sample("w01", changes)) == {("error", code) for code in expected}


def places(value, at=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield value, key, (*at, key)
            yield from places(item, (*at, key))


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_token_anywhere_in_a_spec_is_never_judged(name):
    config = sample(name)
    for manifest in config:
        for owner, key, path in list(places(manifest["spec"])):
            value, owner[key] = owner[key], TOKEN
            assert [f for _, f in check_config(config)] + list(prepare(manifest).warnings) == [], (
                path
            )
            owner[key] = value


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_wrong_type_anywhere_does_not_crash_the_checks_across_objects(name):
    config = sample(name)
    for manifest in config:
        for owner, key, _ in list(places(manifest)):
            value = owner[key]
            for owner[key] in (None, 7, "text", [None], {"a": []}):
                assert all(0 <= index < len(config) for index, _ in check_config(config))
            owner[key] = value


def test_other_groups_are_passed_over():
    other = {"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster", "metadata": {"name": "a"}}
    alone = {**sample("docker")[0], "apiVersion": f"{GROUP}/v1alpha1"}
    assert [index for index, _ in check_config([other, alone])] == [1]


@pytest.mark.parametrize("path", upstream_files("eksa/valid/*.yaml"))
def test_upstreams_valid_files_have_no_error(path):
    assert [f for f in findings(read(path)) if f.severity == "error"] == []


@pytest.mark.parametrize("path", upstream_files("eksa/invalid/*.yaml"))
def test_upstreams_invalid_files_break_their_rule(path):
    errors = [str(each) for each in findings(read(path)) if each.severity == "error"]
    assert [each for each in errors if refused_by(path) in each], errors
