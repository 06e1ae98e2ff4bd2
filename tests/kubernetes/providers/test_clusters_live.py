"""Which cluster KubectlProvider reaches, and the products' constructs on it."""

import json
from datetime import timedelta

import pytest
from cdktf import TerraformOutput, TerraformStack, TerraformVariable

from constructs_lib.ack import ClusterCredentials
from constructs_lib.asm import Backend, Canary, Ingress, MeshConfig
from constructs_lib.eksa import ManagementCluster, Readiness, WorkloadCluster
from constructs_lib.kubernetes import (
    Bundle,
    Endpoint,
    KubectlProvider,
    KubernetesProvider,
    Manifest,
    lift_protection,
)
from constructs_lib.objects import read
from constructs_lib.review.plan import review_plan
from constructs_lib.testing import CommandFailed, EksAnywhere
from tests.support.ack import alicloud_stack, edge_cluster, workers
from tests.support.bundles import AWKWARD, live_objects, stored_by_kubectl
from tests.support.eksa import CLUSTERS, MANAGEMENT, PROVIDERS, live_groups, sample
from tests.support.objects import config_map, namespace, secret, widget, widget_crd


def test_a_cluster_a_crd_and_its_objects_deploy_in_one_apply_and_the_cluster_can_change(sandbox):
    cloud = sandbox.start_alicloud()

    def build(count=2, size=1):
        lift_protection(stack := alicloud_stack(sandbox.app()))
        cluster = edge_cluster(stack, workers=workers(count=count))
        KubectlProvider(stack, "k8s", access=ClusterCredentials(stack, "login", cluster=cluster))
        one = Manifest(stack, "one", widget({"size": size}, namespace="shop"))
        Manifest(stack, "crd", widget_crd())
        Manifest(stack, "shop", namespace())
        TerraformOutput(stack, "generation", value=one.live_number("spec.size"))
        return stack

    assert "PRIVATE KEY" not in sandbox.deploy(build())
    sandbox.assert_plan_empty(build())
    uid = sandbox.get("widget", "one", "shop")["metadata"]["uid"]

    sandbox.deploy(build(count=3, size=2))
    live = sandbox.get("widget", "one", "shop")
    assert (live["metadata"]["uid"], live["spec"]) == (uid, {"size": 2})
    sandbox.destroy(build(count=3, size=2))
    assert not sandbox.exists("crd", "widgets.example.com")
    assert [line.split()[0] for line in cloud.journal() if "edge_kub" in line][-1] == "delete"


def test_neither_the_environment_nor_a_home_kubeconfig_picks_the_cluster(sandbox, bare_sandbox):
    server, other = sandbox.server, bare_sandbox.server
    (sandbox.terraform.folder / ".kube").mkdir()
    (sandbox.terraform.folder / ".kube/config").write_text(other.kubeconfig.read_text())
    paths = ("KUBECONFIG", "KUBE_CONFIG", "KUBE_CONFIG_PATH", "KUBE_CONFIG_PATHS")
    sandbox.terraform.extra_environment |= {
        **dict.fromkeys(paths, str(other.kubeconfig)),
        **dict.fromkeys(("KUBE_CTX", "KUBE_CTX_CLUSTER", "KUBE_CTX_AUTH_INFO"), "elsewhere"),
        "KUBE_HOST": other.url,
        "KUBE_TOKEN": other.token,
        "KUBE_CLUSTER_CA_CERT_DATA": other.certificates.authority.certificate,
        "KUBE_INSECURE": "true",
        "KUBE_LOAD_CONFIG_FILE": "true",
        "KUBE_PROXY_URL": other.url,
    }
    sandbox.terraform.variables |= {"token": server.token, "key": server.certificates.admin.key}
    stack = TerraformStack(sandbox.app(), "test")
    token, key = (
        TerraformVariable(stack, n, sensitive=True).string_value for n in ("token", "key")
    )
    credential = {"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential"}
    reply = json.dumps({**credential, "status": {"token": "%s"}})
    trust = {"ca_certificate": server.certificates.authority.certificate}
    certificate = server.certificates.admin.certificate
    accesses = {
        "file": sandbox.access,
        "token": Endpoint.with_token(server.url, token=token, **trust),
        "key": Endpoint.with_certificate(server.url, certificate=certificate, key=key, **trust),
        "exec": Endpoint.with_exec(
            server.url,
            command="sh",
            args=["-c", 'printf "$0" $T', reply],
            env={"T": token},
            **trust,
        ),
    }
    for name, access in accesses.items():
        provider = KubectlProvider(stack, f"by-{name}", access=access, alias=name)
        Manifest(stack, f"map-{name}", config_map(name), provider=provider)
    bare_sandbox.apply(*(config_map(name, {"a": "theirs"}) for name in accesses))

    assert server.token not in sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert all(sandbox.exists("cm", name) for name in accesses)
    sandbox.destroy(stack)
    assert all(bare_sandbox.get("cm", name)["data"] == {"a": "theirs"} for name in accesses)


def test_swapping_the_provider_without_migrate_deletes_nothing(sandbox):
    def build(provider, **options):
        stack = TerraformStack(sandbox.app(), "test")
        if provider is KubectlProvider:
            # As a stack with typed resources would keep it. It could delete the old addresses.
            KubernetesProvider(stack, "typed", access=sandbox.access)
        provider(stack, "k8s", access=sandbox.access, **options)
        Bundle(stack, "all", [config_map(), secret()])
        return stack

    listing = ("get", "cm/settings", "secret/login", "-ojsonpath={..uid}")
    sandbox.deploy(build(KubernetesProvider))
    uids = sandbox.kubectl(*listing)
    with pytest.raises(CommandFailed, match="pass migrate=True to KubectlProvider"):
        sandbox.deploy(build(KubectlProvider))
    assert sandbox.kubectl(*listing) == uids
    sandbox.deploy(build(KubectlProvider, migrate=True))
    sandbox.assert_plan_empty(build(KubectlProvider))
    assert sandbox.kubectl(*listing) == uids


def test_the_mesh_constructs(sandbox):
    sandbox.kubectl("create", "namespace", "istio-system")
    theirs = {"connectTimeout": "8s", "enableGatewayAPI": True}
    head = {"apiVersion": "istio.alibabacloud.com/v1beta1", "kind": "ASMMeshConfig"}
    sandbox.apply({**head, "metadata": {"name": "default"}, "spec": theirs}, manager="asm")

    for weights in ({"v1": 100}, {"v2": 10, "v1": 90}):
        stack = sandbox.stack()
        MeshConfig(stack, "config", spec={"connectTimeout": "5s"})
        routes = {"/": Backend("web"), "/cart": Canary(stack, "cart", host="cart", weights=weights)}
        Ingress(stack, "door", name="door", hosts=["*"], routes=routes, clusters=["c1"])
        sandbox.deploy(stack)
        sandbox.assert_plan_empty(stack)
    assert sandbox.get("asmmeshconfig", "default")["spec"] == theirs | {"connectTimeout": "5s"}
    shares = sandbox.get("virtualservice", "door")["spec"]["http"][0]["route"]
    assert [(s["destination"]["subset"], s["weight"]) for s in shares] == [("v2", 10), ("v1", 90)]


def test_eks_anywhere_clusters_and_what_check_plan_says_about_them(sandbox):
    controller = EksAnywhere(sandbox)
    sandbox.apply(*read(MANAGEMENT))
    controller.write_defaults()
    controller.write_status("mgmt")
    brief = Readiness(timeout=timedelta(seconds=1), stable_for=timedelta(0))
    token = "license-hunter"
    sandbox.terraform.variables["license"] = token

    def build(count=None, **changes):
        stack = sandbox.stack()
        license = TerraformVariable(stack, "license", type="string", sensitive=True).string_value
        management = ManagementCluster(stack, "mgmt", config=MANAGEMENT, wait=brief)
        for name in (each for each in PROVIDERS if changes.get(each, {}) is not None):
            cluster = WorkloadCluster(
                stack,
                name,
                config=sample(name, changes.get(name)),
                management=management,
                license_token=license,
                wait=False,
                protect=False,
            )
            if count:
                cluster.scale("md-0", count)
        return stack

    def findings(stack):
        found = review_plan(json.dumps(sandbox.plan(stack).json))
        return sorted((each.finding.subject, each.finding.code) for each in found)

    assert findings(build()) == []
    for stack in (build(), build(count=5)):
        assert token not in sandbox.deploy(stack)
        controller.write_defaults()
        sandbox.assert_plan_empty(stack)
    assert live_groups(sandbox, "snow")["md-0"]["count"] == 5

    harmful = build(5, vsphere={"workers.1": None}, snow={"kubernetesVersion": "1.35"}, docker=None)
    assert findings(harmful) == [
        ("Cluster default/docker", "delete"),
        ("Cluster default/snow", "eksa-version-skew"),
        ("Cluster default/vsphere", "drop-worker-group"),
    ]
    sandbox.deploy(build(5, docker=None))
    assert not sandbox.exists(CLUSTERS, "docker")


def test_awkward_built_in_objects_end_as_kubectl_leaves_them(bare_sandbox):
    expected = stored_by_kubectl(bare_sandbox, AWKWARD)
    # A controller's bookkeeping, which is left to it.
    del expected["Deployment default/wheel"]["metadata"]["annotations"]
    bare_sandbox.provider = KubectlProvider
    stack = bare_sandbox.stack()
    Bundle(stack, "all", AWKWARD)
    bare_sandbox.deploy(stack)
    bare_sandbox.assert_plan_empty(stack)
    assert live_objects(bare_sandbox, AWKWARD) == expected
