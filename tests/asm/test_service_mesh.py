"""ServiceMesh, at synth and through real Terraform against the stand-in alicloud provider."""

import re

import pytest
from cdktf import TerraformOutput, TerraformStack

from constructs_lib import ConfigError
from constructs_lib.ack import AlicloudProvider, EdgeNetwork, ManagedEdgeCluster
from constructs_lib.asm import Canary, ServiceMesh
from constructs_lib.kubernetes import KubernetesProvider
from constructs_lib.terraform.literals import escape
from constructs_lib.testing import CommandFailed, synth
from tests.support.ack import workers

TYPE = "alicloud_service_mesh_service_mesh"
NETWORK = EdgeNetwork.existing(vswitch_ids=["vsw-a", "vsw-b"], vpc_id="vpc-a")


def cloud_stack(app, name):
    stack = TerraformStack(app, name)
    AlicloudProvider(stack, "alicloud", region="cn-hangzhou")
    return stack


def service_mesh(stack, **options):
    return ServiceMesh(stack, "mesh", **{"name": "shop", "network": NETWORK, **options})


def routes_on(stack, access):
    provider = KubernetesProvider(stack, "k8s", access=access)
    Canary(stack, "cart", host="cart", weights={"v1": 1})
    return provider


def test_a_mesh_is_created_and_takes_objects_from_another_stack(sandbox):
    cloud = sandbox.start_alicloud()
    app = sandbox.app()
    base, routes = cloud_stack(app, "base"), cloud_stack(app, "routes")
    mesh = service_mesh(
        base,
        network=EdgeNetwork(base, "network", cidr="10.4.0.0/16", zones=2),
        clusters=["c1"],
        edition="enterprise",
        version="v1.24.6.64-g1a2b3c4d-aliyun",
        public_endpoint=True,
        serve_through_clusters=True,
        outbound_traffic="REGISTRY_ONLY",
        tags={"team": "${shop}"},
    )
    provider = routes_on(routes, mesh.access())
    inside = KubernetesProvider(routes, "inside", alias="inside", access=mesh.access(private=True))
    for name, each in (("public", provider), ("private", inside)):
        host = escape(each.cluster_connection.host)
        TerraformOutput(routes, f"{name}-host", value=host, sensitive=True)

    sandbox.deploy(base)
    sandbox.deploy(routes)

    (record,) = cloud.records(TYPE)
    assert (record["edition"], record["cluster_spec"]) == ("Pro", "enterprise")
    assert (record["cluster_ids"], record["tags"]) == (["c1"], {"team": "${shop}"})
    assert cloud.get(*record["network"][0]["vswitche_list"])["cidr_block"] == "10.4.0.0/24"
    assert record["mesh_config"][0]["outbound_traffic_policy"] == "REGISTRY_ONLY"
    assert sandbox.exists("virtualservice", "cart")
    assert sandbox.outputs(routes) == {
        "public-host": sandbox.server.url,
        "private-host": sandbox.server.url.replace("127.0.0.1", "localhost"),
    }
    assert list(sandbox.outputs(base).values()) == [record["id"]]
    sandbox.assert_plan_empty(base)
    sandbox.assert_plan_empty(routes)


def test_an_existing_mesh_that_is_not_there_fails_the_plan_by_name(sandbox):
    sandbox.start_alicloud()
    stack = cloud_stack(sandbox.app(), "routes")
    routes_on(stack, ServiceMesh.existing("c404").access())

    with pytest.raises(CommandFailed, match="routes/k8s: no service mesh has this id"):
        sandbox.plan(stack)


def test_what_is_left_out_is_not_drift_and_an_edition_does_not_replace_the_mesh(app):
    stack = cloud_stack(app, "base")
    service_mesh(stack)

    resource = synth(stack).resources[f"{TYPE}.mesh"]
    assert len(resource["lifecycle"].pop("postcondition")) == 3
    assert resource == {
        "service_mesh_name": "shop",
        "cluster_spec": "standard",
        "edition": "Default",
        "network": {"vpc_id": "vpc-a", "vswitche_list": ["vsw-a"]},
        "load_balancer": {"api_server_public_eip": False},
        "tags": {},
        "provider": "alicloud.meshes",
        "lifecycle": {
            "ignore_changes": [
                "cluster_ids",
                "edition",
                "load_balancer[0].api_server_public_eip",
                "load_balancer[0].pilot_public_eip_id",
                "network[0].vpc_id",
                "network[0].vswitche_list",
                "version",
            ],
            "prevent_destroy": True,
        },
    }


def test_an_adopted_mesh_is_protected_and_comes_before_its_objects(app):
    base, routes = cloud_stack(app, "base"), cloud_stack(app, "routes")
    routes_on(routes, service_mesh(base, adopt="c77").access())

    output = synth(base)

    assert "import" not in output.json
    assert f"terraform import {TYPE}.mesh c77" in str(output.resources[f"{TYPE}.mesh"])
    assert output.resources[f"{TYPE}.mesh"]["lifecycle"]["prevent_destroy"]
    assert routes.depends_on(base)


def test_a_mesh_and_its_objects_cannot_share_a_stack(app):
    stack = cloud_stack(app, "all")
    routes_on(stack, service_mesh(stack).access())

    with pytest.raises(ConfigError, match="Move the manifests and their provider to a second"):
        synth(stack)


def test_a_meshs_version_is_declared_for_the_stack_that_reaches_it(app):
    stack = cloud_stack(app, "routes")
    routes_on(stack, ServiceMesh.existing("c77", version="1.21.6.54").access())

    synth(stack).assert_warning("Terraform needs ASM 1.22.6.109")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"edition": "Pro"}, "base/mesh: edition: must be 'standard', 'enterprise' or 'ultimate'"),
        ({"version": "latest"}, "version: 'latest' is not an ASM version"),
        ({"network": EdgeNetwork.existing(vswitch_ids=["vsw-a"])}, "Give the network its vpc_id"),
        ({"network": "vpc-a"}, "network: must be an EdgeNetwork"),
        ({"clusters": ["c1", "c1"]}, "clusters[1]: is listed twice"),
        ({"clusters": [7]}, "clusters[0]: must be an ACK cluster or its id"),
        ({"serve_through_clusters": True}, 'needs edition "enterprise" or "ultimate"'),
    ],
)
def test_bad_options_are_refused(app, options, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        service_mesh(cloud_stack(app, "base"), **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"host": "10.0.0.1"}, "https://"), ({"host": "https://a", "private": True}, "conflicts")],
)
def test_bad_access_options_are_refused(app, options, message):
    with pytest.raises(ConfigError, match=f"routes/k8s: host: .*{message}"):
        routes_on(cloud_stack(app, "routes"), ServiceMesh.existing("c77").access(**options))


def test_a_mesh_waits_for_its_new_clusters_nodes(app):
    stack = cloud_stack(app, "base")
    cluster = ManagedEdgeCluster(stack, "cluster", network=NETWORK, workers=workers())
    service_mesh(stack, clusters=[cluster])

    pool = cluster.node_pools["default-nodepool"].address
    assert pool in synth(stack).resources[f"{TYPE}.mesh"]["depends_on"]


def test_a_namespace_that_nothing_creates_on_a_new_mesh_is_a_warning(app):
    routes = cloud_stack(app, "routes")
    KubernetesProvider(routes, "k8s", access=service_mesh(cloud_stack(app, "base")).access())
    Canary(routes, "cart", host="cart", namespace="shop", weights={"v1": 1})

    synth(routes).assert_warning("missing-namespace")


def test_a_users_second_mesh_grant_is_refused_in_any_stack(app):
    service_mesh(cloud_stack(app, "base")).grant(ram_user="7", role="istio-ops", exclusive=True)

    with pytest.raises(ConfigError, match="each would revoke what the other grants"):
        ServiceMesh.existing("c77").grant(
            cloud_stack(app, "more"), ram_user="7", role="istio-admin"
        )
