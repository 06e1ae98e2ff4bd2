"""Sites, copies of shared machine configs, and what a config may leave out."""

import re

import pytest

from constructs_lib import ConfigError
from constructs_lib.eksa import (
    BareMetalSite,
    Servers,
    VirtualMachines,
    VSphereSite,
    WorkloadCluster,
)
from constructs_lib.kinds.eksa.updates import check_update
from constructs_lib.kinds.pipeline import prepare
from constructs_lib.objects.values import dig
from constructs_lib.testing import EksAnywhere, synth
from tests.support.eksa import CLUSTERS, GROUPS, pick, sample, sibling
from tests.support.stacks import cluster_wait

KEYS = pick(sample("w01"), "Machine")["spec"]["users"][0]["sshAuthorizedKeys"]
VSPHERE = VSphereSite(
    server="vcenter.example.com",
    datacenter="a",
    network="kubernetes",
    datastore="/a/datastore/main",
    resource_pool="/a/host/compute/Resources",
    images={"1.33": "/a/vm/os-1-33", "1.34": "/a/vm/os-1-34"},
    ssh_keys=KEYS,
)
METAL = BareMetalSite(
    tinkerbell_ip="192.0.2.2", images={"1.34": "https://example.com/os-1-34.gz"}, ssh_keys=KEYS
)
NEW_IMAGE = "/site-a/vm/templates/bottlerocket-kube-1-34"


@pytest.fixture
def stack_options():
    return {"name": "fleet"}


def workload(stack, config, **options):
    name = pick(config, "Cluster")["metadata"]["name"]
    return WorkloadCluster(stack, name, config=config, management="mgmt", **options)


def on_vsphere(**options):
    groups = {
        "control_plane": VirtualMachines(count=3),
        "workers": {"md-0": VirtualMachines(count=2)},
    }
    return VSPHERE.cluster(
        "v01", **{"version": "1.34", "endpoint": "192.0.2.11", **groups, **options}
    )


def test_both_sites_make_clusters_that_deploy_without_a_finding(sandbox):
    stack = sandbox.stack()
    older = VirtualMachines(count=1, cpus=8, version="1.33", labels={"a": "b"})
    workload(stack, on_vsphere(workers={"older": older}), wait=False)
    plane, nodes = (Servers(count=1, hardware={"type": name}) for name in ("plane", "worker"))
    metal = METAL.cluster(
        "m01", version="1.34", endpoint="192.0.2.12", control_plane=plane, workers={"md-0": nodes}
    )
    workload(stack, metal, wait=False)

    synth(stack).assert_no_warnings()
    sandbox.deploy(stack)
    EksAnywhere(sandbox).write_defaults()
    sandbox.assert_plan_empty(stack)
    machine = sandbox.get("VSphereMachineConfig", "v01-older")["spec"]
    assert (machine["template"], machine["numCPUs"]) == ("/a/vm/os-1-33", 8)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"version": "1.35"}, 'v01: control-plane: version: the site has no image for "1.35"'),
        ({"workers": {"a": Servers(count=1, hardware={})}}, "v01: a: must be VirtualMachines"),
        ({"workers": [VirtualMachines(count=1)]}, "workers: must be a dict by name"),
    ],
)
def test_a_sites_mistakes(options, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        on_vsphere(**options)


def test_a_fleet_that_shares_machine_configs_is_upgraded_one_cluster_at_a_time(sandbox):
    def deploy(*upgraded):
        stack = sandbox.stack()
        for name, host in (("w01", "192.0.2.11"), ("w02", "192.0.2.12")):
            cluster = workload(stack, sibling(name, host), wait=False)
            if name in upgraded:
                cluster.upgrade("1.34", image=NEW_IMAGE)
        sandbox.deploy(stack)
        objects = EksAnywhere(sandbox).objects()
        images = {}
        for name in ("w01", "w02"):
            machine = objects["Cluster", name]["spec"][GROUPS][0]["machineGroupRef"]["name"]
            images[machine] = objects["VSphereMachineConfig", machine]["spec"]["template"][-2:]
        return stack, images, len(objects)

    assert deploy()[1:] == ({"w01-workers": "33"}, 5)
    before = sandbox.get(CLUSTERS, "w01")
    stack, *result = deploy("w01")
    assert result == [{"w01-workers-w01": "34", "w01-workers": "33"}, 7]
    assert list(check_update(before, sandbox.get(CLUSTERS, "w01"))) == []
    sandbox.assert_plan_empty(stack)
    assert deploy("w01", "w02")[1:] == ({"w01-workers": "34"}, 5)


@pytest.mark.parametrize(
    ("name", "kind"), [("metal", "TinkerbellTemplateConfig"), ("snow", "SnowIPPool")]
)
def test_a_reference_without_its_kind_is_followed(stack, name, kind):
    config = sample(name)
    for spec in (each["spec"] for each in config if each["kind"].endswith("MachineConfig")):
        interfaces = dig(spec, "network", "directNetworkInterfaces") or ()
        for reference in filter(
            None, [spec.get("templateRef"), *(i.get("ipPoolRef") for i in interfaces)]
        ):
            del reference["kind"]
    workload(stack, config, name=name)

    output = synth(stack)
    target = pick(config, kind)["metadata"]["name"]
    assert output.find(kind, target)["kind"] == kind
    assert (kind, "default", target) in [each[1:] for each in cluster_wait(stack).configs]


ZONE = {
    "name": "az",
    "credentialsRef": "global",
    "domain": "d",
    "managementApiEndpoint": "https://a.test",
}
IDENTIFIER = {"type": "name", "name": "a"}


@pytest.mark.parametrize(
    ("name", "kind", "field", "item", "stored"),
    [
        (
            *("cloudstack", "Datacenter", "availabilityZones"),
            {**ZONE, "zone": {"id": "1", "name": "", "network": {"id": "2", "name": ""}}},
            {**ZONE, "zone": {"id": "1", "network": {"id": "2"}}},
        ),
        (
            *("nutanix", "Machine", "gpus"),
            {"type": "deviceID", "deviceID": 0, "name": ""},
            {"type": "deviceID", "deviceID": 0},
        ),
        (
            *("nutanix", "Datacenter", "failureDomains"),
            {"name": "a", "cluster": IDENTIFIER, "subnets": []},
            {"name": "a", "cluster": IDENTIFIER},
        ),
    ],
)
def test_zeros_that_the_controller_drops_from_a_list_are_not_sent(name, kind, field, item, stored):
    manifest = pick(sample(name, {f"{kind}:{field}": [item]}), kind)
    assert prepare(manifest).manifest["spec"][field] == [stored]


def test_only_a_new_nutanix_datacenter_needs_a_credential(stack):
    config = sample("nutanix", {"Datacenter:credentialRef": None})
    with pytest.raises(ConfigError, match=r"credentialRef: is required.*\[eksa-required\]"):
        workload(stack, config)
    assert workload(stack, config, adopt=True).manifest.adopted
