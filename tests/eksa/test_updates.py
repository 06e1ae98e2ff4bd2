"""Each update rule, with a change that it accepts and one that it refuses."""

import pytest

from constructs_lib.kinds.eksa.updates import check_update
from tests.eksa.rule_cases import BUNDLES, ETCD, NO_SCHEDULE, PROXY
from tests.support.eksa import PROVIDERS, changed, group, sample

UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"
PINNED = {"workers.0.kubernetesVersion": "1.32"}
OWN = "workers.0.kubernetesVersion"
UP = {"kubernetesVersion": "1.34"}
V25 = {"eksaVersion": "v0.25.3"}
FLUX = {"kind": "FluxConfig", "name": "flux"}
POOLS = [{"ipStart": f"10.0.0.{n}", "ipEnd": "10.0.0.9"} for n in (1, 2)]
CORE = {"Machine:@control-plane": "true"}
ZONES = "Datacenter:availabilityZones"


def zone(name, place="east"):
    return {
        "name": name,
        "credentialsRef": "global",
        "domain": "root",
        "account": "ops",
        "managementApiEndpoint": "https://cloud.example.com/client/api",
        "zone": {"name": place, "network": {"name": "kubernetes"}},
    }


def codes(name, start, change):
    old = sample(name, start)
    pairs = zip(old, changed(old, change), strict=True)
    return {finding.code.removeprefix("eksa-") for a, b in pairs for finding in check_update(a, b)}


# The sample, changes that make the stored object, a change that passes, and one that is refused.
LIFTED_BY_PAUSE = [
    ("w01", {}, {}, {"managementCluster.name": "other"}),
    ("mgmt", {}, {"managementCluster": None}, {"managementCluster.name": "other"}),
    ("w01", {}, {"cp.machineGroupRef.name": "other"}, {"datacenterRef.name": "other"}),
    ("w01", {}, {"cp.count": 5}, {"cp.endpoint.host": "192.0.2.11:6443"}),
    (
        "cloudstack",
        {},
        {"cp.endpoint.host": "192.0.2.25:6443"},
        {"cp.endpoint.host": "192.0.2.25:1"},
    ),
    ("w01", {}, {"net.dns": {}}, {"net.dns.resolvConf.path": "/etc/resolv.conf"}),
    ("w01", {}, {"net.cniConfig.cilium.skipUpgrade": True}, {"net.nodes.cidrMaskSize": 24}),
    ("w01", {}, {}, {"net.pods.cidrBlocks.0": "10.0.0.0/16"}),
    ("w01", {}, {}, {"net.services.cidrBlocks.0": "10.0.0.0/16"}),
    ("w01", {}, {"registryMirrorConfiguration.endpoint": "a"}, {"proxyConfiguration": PROXY}),
    (
        "w01",
        {"proxyConfiguration": {**PROXY, "noProxy": ["a", "b"]}},
        {"proxyConfiguration.noProxy": ["b", "a"]},
        {"proxyConfiguration.noProxy": ["a", "c"]},
    ),
    ("vsphere", {}, {"externalEtcdConfiguration.count": 5}, {"externalEtcdConfiguration": None}),
    ("w01", {}, {}, {"externalEtcdConfiguration": ETCD}),
    ("w01", {}, {}, {"gitOpsRef": FLUX}),
    ("vsphere", {}, {"gitOpsRef": None}, {"identityProviderRefs.1.name": "other"}),
    ("vsphere", {}, {"identityProviderRefs": None}, {"identityProviderRefs.1.name": "other"}),
    ("metal", {}, {"workers.1": group("new", labels={"a": ""})}, {"workers.0.labels": {"a": ""}}),
    ("metal", {}, {"cp.taints": []}, {"cp.taints": NO_SCHEDULE}),
    (
        "vsphere",
        {},
        {"Datacenter:network": "/site-a/network/kubernetes"},
        {"Datacenter:network": "b"},
    ),
    ("w01", {}, {"Datacenter:thumbprint": "a"}, {"Datacenter:server": "other"}),
    (
        "w01",
        {},
        {"Machine:osFamily": None, "Machine:template": None},
        {"Machine:osFamily": "ubuntu"},
    ),
    ("w01", {}, {"Machine:numCPUs": 8}, {"Machine:storagePolicyName": "fast"}),
    ("nutanix", {}, {"Datacenter:port": 1}, {"Datacenter:endpoint": "other"}),
    ("nutanix", {}, {"Datacenter:credentialRef.name": "a"}, {"Datacenter:credentialRef": None}),
    ("nutanix", {}, {"Machine:memorySize": "8Gi"}, {"Machine:bootType": "legacy"}),
    ("nutanix", CORE, {"Machine:memorySize": "4Gi"}, {"Machine:memorySize": "8Gi"}),
    ("cloudstack", {}, {ZONES: [zone("default-az-0"), zone("b")]}, {ZONES: [zone("b")]}),
    ("cloudstack", {}, {ZONES: [zone(UUID)]}, {ZONES: [zone("default-az-0", "west")]}),
    ("cloudstack", {}, {"Machine:affinityGroupIds": None}, {"Machine:affinity": "pro"}),
]
ALWAYS = [
    (
        "immutable",
        "metal",
        {},
        {"Datacenter:isoBoot": True},
        {"Datacenter:tinkerbellIP": "10.0.0.1"},
    ),
    (
        "immutable",
        "metal",
        {},
        {"Datacenter:hookImagesURLPath": "/a", "Datacenter:@managed-by-cli": "true"},
        {"Datacenter:hookImagesURLPath": "/a"},
    ),
    (
        "immutable",
        "metal",
        {},
        {"Machine:hardwareSelector": {"a": "b"}},
        {"Machine:osFamily": "redhat"},
    ),
    ("immutable", "metal", {}, {}, {"Machine:users.0.sshAuthorizedKeys.0": "other"}),
    ("immutable", "metal", {}, {}, {"Machine:users.0.sshAuthorizedKeys.1": "other"}),
    ("immutable", "metal", {}, {}, {"Machine:users.0.name": "other"}),
    (
        "immutable",
        "snow",
        {"Pool:pools": POOLS},
        {"Pool:pools": POOLS[::-1]},
        {"Pool:pools.1": None},
    ),
    ("immutable", "vsphere", {}, {"Flux:branch": "main"}, {"Flux:branch": "next"}),
    ("immutable", "vsphere", {}, {}, {"OIDC:clientId": "other"}),
    ("immutable", "vsphere", {}, {"Iam:mapRoles": None}, {"Iam:partition": "aws-cn"}),
    (
        "immutable",
        "vsphere",
        {},
        {"Iam:backendMode": ["EKSConfigMap", "CRD"]},
        {"Iam:backendMode.1": None},
    ),
    ("immutable", "w01", V25, {"eksaVersion": "v0.25.1"}, {"eksaVersion": None}),
    (
        "immutable",
        "w01",
        {"bundlesRef": BUNDLES},
        {"bundlesRef": None, **V25},
        {"bundlesRef": None},
    ),
    ("scale-and-upgrade", "metal", {}, UP, {**UP, "cp.count": 5}),
    ("scale-and-upgrade", "metal", {}, {"workers.0.name": "b"}, {**UP, "workers.0.name": "b"}),
    ("version-skew", "w01", {}, {**UP, "workers.0.count": 9}, {"kubernetesVersion": "1.35"}),
    ("version-skew", "w01", {}, {}, {"kubernetesVersion": "1.32"}),
    ("version-skew", "w01", PINNED, {OWN: "1.33"}, {OWN: "1.31"}),
    ("version-skew", "w01", {}, {**UP, OWN: "1.33"}, PINNED),
    ("version-skew", "w01", PINNED, {OWN: None}, {OWN: None, **UP}),
    ("version-skew", "w01", {OWN: "1.31"}, {OWN: "1.32"}, {OWN: None}),
    ("worker-skew", "w01", {OWN: "1.31"}, {}, UP),
    ("version-skew", "w01", V25, {"eksaVersion": "v0.26.0"}, {"eksaVersion": "v0.27.0"}),
    ("version-skew", "w01", V25, {"eksaVersion": "v0.19.0-dev"}, {"eksaVersion": "v0.24.0"}),
    (
        "version-skew",
        "w01",
        V25,
        {"eksaVersion": "v1.25.0", "@skip-eksa-version-skew-check": "true"},
        {"eksaVersion": "v1.25.0"},
    ),
    (
        "version-skew",
        "w01",
        {**V25, "/status.failureReason": "EksaVersionInvalid"},
        {"eksaVersion": "v0.23.0"},
        {"eksaVersion": "v0.27.0"},
    ),
]


def paused(change):
    return {f"{key.rpartition(':')[0]}:@paused": "true" for key in change}


@pytest.mark.parametrize(("name", "start", "good", "bad"), LIFTED_BY_PAUSE)
def test_immutable_unless_already_paused(name, start, good, bad):
    assert codes(name, start, good) == set()
    assert codes(name, start, bad) == {"immutable"}
    assert codes(name, start, {**bad, **paused(bad)}) == {"immutable"}
    assert codes(name, {**start, **paused(bad)}, bad) == set()


@pytest.mark.parametrize(("code", "name", "start", "good", "bad"), ALWAYS)
def test_refused_even_when_paused(code, name, start, good, bad):
    assert codes(name, start, good) == set()
    assert codes(name, {**start, **paused(bad)}, bad) == {code}


@pytest.mark.parametrize(
    ("name", "start", "change"),
    [
        ("vsphere", {"OIDC:@managed-by": "mgmt"}, {"OIDC:clientId": "other"}),
        ("nutanix", {**CORE, "Machine:@managed-by": "mgmt"}, {"Machine:memorySize": "8Gi"}),
    ],
)
def test_a_workload_clusters_config_is_freer(name, start, change):
    assert codes(name, start, change) == set()


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_token_is_not_a_change(name):
    for old in sample(name):
        for field in old["spec"]:
            new = {**old, "spec": {**old["spec"], field: "${TfToken[TOKEN.1]}"}}
            assert check_update(old, new) == [], field


def test_a_finding_names_the_object_the_field_and_the_way_forward():
    (finding,) = check_update(sample("w01")[0], sample("w01", {"kubernetesVersion": "1.35"})[0])
    assert str(finding) == (
        "Cluster w01: spec.kubernetesVersion: from 1.33 the version can stay, or go to 1.34. "
        "[eksa-version-skew]"
    )
