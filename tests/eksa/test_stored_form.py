"""The canonical form is what the webhooks and the controller would leave."""

from fractions import Fraction

import pytest

from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.stored.go_form import FREE_FORM, STRING_MAPS, go_duration
from constructs_lib.kinds.pipeline import prepare
from constructs_lib.objects import read
from constructs_lib.objects.durations import parse_duration
from tests.support.eksa import GROUP, GROUPS, PROVIDERS, pick, sample

TOKEN = "${TfToken[TOKEN.1]}"
KEY = pick(sample("w01"), "Machine")["spec"]["users"][0]["sshAuthorizedKeys"][0]


def stored(name, kind, changes=None):
    canonical = prepare(pick(sample(name, changes), kind))
    return canonical.manifest["spec"], list(canonical.traits.computed_paths(canonical.manifest))


@pytest.mark.parametrize("name", PROVIDERS)
def test_the_form_is_stable(name):
    for manifest in sample(name):
        once = prepare(manifest).manifest
        assert prepare(once).manifest == once


def test_a_cluster():
    spec, computed = stored("vsphere", "Cluster")
    first, burst = spec[GROUPS]
    assert (first["name"], first["count"]) == ("md-0", 1)
    assert first["machineHealthCheck"] == {"nodeStartupTimeout": "1m30s", "maxUnhealthy": "40%"}
    assert (burst["count"], burst["autoscalingConfiguration"]) == (0, {"maxCount": 4})
    assert not {"taints", "labels"} & burst.keys()
    assert "cni" not in spec["clusterNetwork"]
    assert spec["clusterNetwork"]["cniConfig"] == {"cilium": {}}
    assert spec["registryMirrorConfiguration"]["port"] == "443"
    assert [path[-1] for path in computed] == [
        GROUPS,
        "certSans",
        "skipLoadBalancerDeployment",
        "authenticate",
    ]


def test_groups_follow_a_declared_limit_on_unhealthy_machines():
    spec, _ = stored("w01", "Cluster", {"machineHealthCheck.maxUnhealthy": 2})
    assert not any("machineHealthCheck" in group for group in spec[GROUPS])


def test_vsphere():
    spec, _ = stored(
        "vsphere", "Datacenter", {"Datacenter:insecure": True, "Datacenter:thumbprint": "a"}
    )
    assert (spec["network"], spec["thumbprint"]) == ("/site-a/network/kubernetes", "")
    spec, _ = stored("vsphere", "Machine")
    sizes = (spec["memoryMiB"], spec["numCPUs"], spec["osFamily"], spec["folder"])
    assert sizes == (2048, 2, "bottlerocket", "")


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        (f"{KEY} me@laptop\n", KEY),
        (f'no-pty,command="true" {KEY}', KEY),
        (f"{KEY[:-8]} cut short", f"{KEY[:-8]} cut short"),
        ("not a key", "not a key"),
    ],
)
def test_the_first_key_on_bare_metal_is_trimmed_if_it_parses(declared, expected):
    keys = [declared, f"{KEY} second"]
    spec, _ = stored("metal", "Machine", {"Machine:users.0.sshAuthorizedKeys": keys})
    assert spec["users"][0]["sshAuthorizedKeys"] == [expected, keys[1]]


def test_cloudstack_zones_become_availability_zones():
    spec, _ = stored("cloudstack", "Datacenter")
    assert list(spec) == ["availabilityZones"]
    (zone,) = spec["availabilityZones"]
    assert (zone["name"], zone["credentialsRef"], zone["domain"]) == (
        "default-az-0",
        "global",
        "root",
    )


@pytest.mark.parametrize(
    ("name", "kind", "path"),
    [
        ("w01", "Datacenter", "network"),
        ("nutanix", "Machine", "memorySize"),
        ("w01", "Cluster", "machineHealthCheck.nodeStartupTimeout"),
    ],
)
def test_a_token_that_the_server_may_respell_is_computed(name, kind, path):
    _, computed = stored(name, kind, {f"{kind}:{path}": TOKEN})
    assert ("spec", *path.split(".")) in computed


def test_the_controllers_metadata_is_left_to_it():
    owner = {"apiVersion": f"{GROUP}/v1alpha1", "kind": "Cluster", "name": "a", "uid": "1"}
    changes = {
        "@eksa-cilium": "",
        "@skip-ip-check": "true",
        "/metadata.finalizers": [f"clusters.{GROUP}/finalizer", "example.com/backup"],
        "/metadata.ownerReferences": [owner],
    }
    assert prepare(sample("w01", changes)[0]).manifest["metadata"] == {
        "name": "w01",
        "namespace": "default",
        "annotations": {f"{GROUP}/skip-ip-check": "true"},
        "finalizers": ["example.com/backup"],
    }


@pytest.mark.parametrize(
    "text",
    ["0s", "1ns", "1.5\N{MICRO SIGN}s", "250ms", "3s", "1m0.5s", "10m0s", "26h0m0s", "-1m30s"],
)
def test_go_durations(text):
    assert go_duration(Fraction(parse_duration(text))) == text


def schemas(node, name=""):
    yield name, node
    for key, child in node["properties"].entries():
        yield from schemas(child, key)
    if node["items"].present:
        yield from schemas(node["items"])


def test_the_maps_and_free_forms_are_those_of_upstreams_crds(upstream):
    kinds = {each["kind"] for name in PROVIDERS for each in sample(name)}
    fields = [
        field
        for crd in map(Node, read(upstream / "crds/eksa"))
        if crd["spec"]["names"]["kind"].text in kinds
        for field in schemas(
            crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
        )
    ]
    assert {name for name, s in fields if s["additionalProperties"].present} == STRING_MAPS
    assert {
        name for name, s in fields if s["x-kubernetes-preserve-unknown-fields"].filled
    } == FREE_FORM
