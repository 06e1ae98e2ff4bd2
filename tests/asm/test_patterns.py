"""Canary and Ingress, and the checks across a stack as a team sees them."""

import contextlib
import json
import re
from datetime import timedelta
from random import Random

import pytest
from cdktf import TerraformStack, TerraformVariable
from constructs import Construct

from constructs_lib import ConfigError
from constructs_lib.asm import Backend, Canary, Ingress, MeshConfig, declare_asm_version
from constructs_lib.kinds import parse
from constructs_lib.kinds.asm.models.istio_gateway import GatewaySettings
from constructs_lib.kinds.istio.models.virtual_service import StringMatch
from constructs_lib.kubernetes import (
    Kubeconfig,
    KubectlProvider,
    KubernetesProvider,
    Manifest,
    Warnings,
)
from constructs_lib.testing import synth
from tests.support.istio import SPECS, mesh_object
from tests.support.objects import deployment, namespace
from tests.support.stacks import refused

CART = "cart.shop.svc.cluster.local"


@pytest.fixture
def stack_options():
    return {"name": "mesh"}


def canary(stack, **options):
    defaults = {"host": "cart", "namespace": "shop", "weights": {"v1": 90, "v2": 10}}
    return Canary(stack, "cart", **{**defaults, **options})


def ingress(stack, **options):
    defaults = {"name": "front", "hosts": ["shop.example.com"], "clusters": ["c1"]}
    return Ingress(stack, "in", **{**defaults, "routes": {"/": Backend("web")}, **options})


def to(subset, **fields):
    return {"destination": {"host": CART, "subset": subset}, **fields}


def test_a_canary_routes_by_header_and_then_by_weight(stack):
    cart = canary(
        stack,
        weights={"1.4.0": 3, "1.5.0": 1, "next": 0},
        headers={"next": {"X-Canary": "true", "user": StringMatch(prefix="qa-")}},
        timeout=timedelta(seconds=2),
    )

    output = synth(stack)

    output.assert_no_warnings()
    assert output.find("DestinationRule", "cart", "shop")["spec"] == {
        "host": CART,
        "subsets": [
            {"name": "1-4-0", "labels": {"version": "1.4.0"}},
            {"name": "1-5-0", "labels": {"version": "1.5.0"}},
            {"name": "next", "labels": {"version": "next"}},
        ],
    }
    assert output.find("VirtualService", "cart", "shop")["spec"]["http"] == [
        {
            "name": "next-by-header",
            "match": [{"headers": {"x-canary": {"exact": "true"}, "user": {"prefix": "qa-"}}}],
            "route": [to("next")],
            "timeout": "2s",
        },
        {
            "name": "weighted",
            "route": [to("1-4-0", weight=3), to("1-5-0", weight=1)],
            "timeout": "2s",
        },
    ]
    assert output.resource("VirtualService", "cart")["depends_on"] == [
        cart.destination_rule.address
    ]


def test_an_ingress_puts_the_longest_path_first_and_repeats_a_canarys_routes(stack):
    cart = canary(stack, headers={"v2": {"x-canary": "true"}})
    routes = {"/": Backend("web", 80), "/api/": Backend("api"), "/api/cart": cart}
    front = ingress(
        stack, routes=routes, tls_secret="shop", settings=GatewaySettings(replica_count=3)
    )

    output = synth(stack)

    output.assert_no_warnings()
    http = output.find("VirtualService", "front")["spec"]["http"]
    assert [route["name"] for route in http] == ["api-cart-v2-by-header", "api-cart", "api", "root"]
    assert http[0]["match"][1] == {
        "headers": {"x-canary": {"exact": "true"}},
        "uri": {"prefix": "/api/cart/"},
    }
    assert http[1]["route"] == [to("v1", weight=90), to("v2", weight=10)]
    assert http[2]["match"] == [{"uri": {"exact": "/api"}}, {"uri": {"prefix": "/api/"}}]
    servers = output.find("Gateway", "front", "istio-system")["spec"]["servers"]
    assert [server["tls"] for server in servers] == [
        {"httpsRedirect": True},
        {"mode": "SIMPLE", "credentialName": "shop"},
    ]
    proxy = output.find("IstioGateway", "front", "istio-system")["spec"]
    assert (proxy["replicaCount"], [port["port"] for port in proxy["ports"]]) == (3, [80, 443])
    assert set(output.resource("VirtualService", "front")["depends_on"]) == {
        front.gateway.address,
        cart.destination_rule.address,
    }


@pytest.mark.parametrize(
    ("pattern", "options", "message"),
    [
        (canary, {"weights": {"v1": 0}}, "mesh/cart: weights: at least one version"),
        (canary, {"weights": {"v1": 0.5}}, "weights.v1: must be a whole number"),
        (canary, {"weights": {"v1": -1}}, "weights.v1: must be a whole number"),
        (canary, {"weights": ["v1"]}, "weights: must be a dict"),
        (canary, {"weights": {"v1.2": 1, "v1-2": 1}}, 'same subset name as "v1.2"'),
        (canary, {"weights": {"a b": 1}}, "a label value is"),
        (canary, {"headers": {"v3": {"a": "b"}}}, "headers.v3: is not a version in weights"),
        (canary, {"headers": {"v2": {}}}, "headers.v2: must be at least one header"),
        (canary, {"host": "${TfToken[TOKEN.1]}"}, "name: is required when host is a token"),
        (canary, {"timeout": "5"}, "VirtualService shop/cart: spec.http[0].timeout: must be a"),
        (ingress, {"hosts": "shop.example.com"}, "mesh/in: hosts: must be a list"),
        (ingress, {"clusters": []}, "clusters: needs at least one"),
        (ingress, {"clusters": "c1"}, "clusters: must be a list"),
        (ingress, {"routes": {"api": Backend("a")}}, "starts with /"),
        (ingress, {"routes": {"/a/*": Backend("a")}}, "Remove the *"),
        (ingress, {"routes": {"/a": Backend("a"), "/a/": Backend("b")}}, 'same path as "/a"'),
        (ingress, {"routes": {"/": "web"}}, "must be a Backend or a Canary"),
        (ingress, {"settings": {"replicas": 2}}, "GatewaySettings: replicas: unknown field"),
    ],
)
def test_bad_options_are_refused_and_leave_nothing_behind(stack, pattern, options, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        pattern(stack, **options)

    assert [child.node.id for child in stack.node.children if child.node.id in ("cart", "in")] == []


@pytest.mark.parametrize(
    ("pattern", "options", "code"),
    [
        (ingress, {"hosts": ["*.example.com", "shop.example.com"]}, "overlapping-hosts"),
        (ingress, {"hosts": ["shop"]}, "invalid-host"),
        (ingress, {"routes": {"/": Backend("10.0.0.1")}}, "invalid-host"),
        (canary, {"retries": {"attempts": 2, "retry_on": "5xx, reset"}}, "retries"),
    ],
)
def test_options_that_the_webhook_would_refuse_stop_synth(stack, pattern, options, code):
    pattern(stack, **options)
    with pytest.raises(ConfigError, match=re.escape(f"[{code}]")):
        synth(stack)


def test_mesh_config_names_itself_in_an_error(stack):
    with pytest.raises(ConfigError) as raised:
        MeshConfig(stack, "config", spec={"enableGatewayAPI": "yes"})

    assert str(raised.value).startswith(
        "mesh/config: ASMMeshConfig default: spec.enableGatewayAPI:"
    )


def test_mesh_config_cannot_be_created(stack):
    with pytest.raises(ConfigError, match="adopt=True"):
        Manifest(stack, "config", mesh_object("ASMMeshConfig", {}, "default"))


@pytest.fixture
def conflict(stack):
    canary(stack)
    return Manifest(
        stack, "old", mesh_object("VirtualService", SPECS["VirtualService"], "old", "shop")
    )


def test_a_finding_across_objects_is_a_warning_on_its_construct(stack, conflict):
    (warning,) = synth(stack).warnings

    assert warning.startswith(
        "mesh/old: VirtualService shop/old: spec.hosts[0]: VirtualService shop/"
    )
    assert warning.endswith("[host-conflict]")


def test_a_finding_can_be_made_an_error_or_silenced_for_one_object(stack, conflict):
    Warnings.of(stack).make_errors("host-conflict")
    with pytest.raises(ConfigError, match="host-conflict"):
        synth(stack)

    Warnings.of(conflict).silence("host-conflict")
    synth(stack).assert_no_warnings()


def test_the_declared_version_reaches_the_check(stack):
    declare_asm_version(stack, "1.24")
    Manifest(stack, "labels", mesh_object("ASMReconcileNSLabels", {}, "default"))

    synth(stack).assert_warning("kind: needs ASM 1.28, and this is 1.24")
    with pytest.raises(ConfigError, match="mesh: 'new' is not an ASM version"):
        declare_asm_version(stack, "new")


def test_a_version_is_added_to_the_subsets_before_the_routes(sandbox):
    def stack_with(*versions):
        stack = sandbox.stack()
        share = TerraformVariable(stack, "share", type="number", default=5).number_value
        cart = canary(stack, namespace=None, weights=dict.fromkeys(versions, share))
        ingress(stack, routes={"/cart": cart, "/": Backend("web")}, tls_secret="shop")
        return stack

    def revision(kind, name):
        return int(sandbox.get(kind, name)["metadata"]["resourceVersion"])

    sandbox.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "istio-system"}})
    sandbox.deploy(stack_with("v1"))
    both = stack_with("v1", "v2")
    sandbox.deploy(both)

    for name in ("cart", "front"):
        targets = sandbox.get("virtualservice", name)["spec"]["http"][0]["route"]
        assert [(t["destination"]["subset"], t["weight"]) for t in targets] == [
            ("v1", 5),
            ("v2", 5),
        ]
        assert revision("destinationrule", "cart") < revision("virtualservice", name)
    sandbox.assert_plan_empty(both)


def test_a_version_is_swapped_in_one_deploy_and_no_route_ever_lacks_its_subset(sandbox):
    sandbox.provider = KubectlProvider
    sandbox.apply(namespace("istio-system"))

    def stack_with(*versions):
        stack = sandbox.stack()
        headers = {versions[-1]: {"x-canary": "true"}}
        cart = canary(stack, namespace=None, weights=dict.fromkeys(versions, 1), headers=headers)
        ingress(stack, routes={"/cart": cart, "/": Backend("web")})
        return stack

    def history(resource, since):
        path = f"/apis/networking.istio.io/v1/{resource}?watch=1&timeoutSeconds=1&resourceVersion="
        lines = sandbox.kubectl("get", "--raw", path + since).splitlines()
        return [json.loads(line)["object"] for line in lines]

    sandbox.deploy(stack_with("v1", "v2"))
    live = json.loads(sandbox.kubectl("get", "destinationrules,virtualservices", "-ojson"))["items"]
    start = str(max(int(each["metadata"]["resourceVersion"]) for each in live))
    sandbox.deploy(stack_with("v3", "v4"))

    writes = history("destinationrules", start) + history("virtualservices", start)
    subsets = {}
    for each in live + sorted(writes, key=lambda each: int(each["metadata"]["resourceVersion"])):
        names = re.findall(r'"(?:subset|name)": "(v\d)"', json.dumps(each["spec"]))
        subsets[each["kind"], each["metadata"]["name"]] = set(names)
        assert set().union(*subsets.values()) == subsets["DestinationRule", "cart"]
    assert list(subsets.values()) == [{"v3", "v4"}] * 3
    sandbox.assert_plan_empty(stack_with("v3", "v4"))


def test_a_canary_is_compared_with_its_service_in_another_stack(app, stack):
    canary(stack, namespace=None, weights={"v1": 1, "v2": 1, "v3": 0}, port=81)
    synth(stack).assert_no_warnings()

    apps = TerraformStack(app, "apps")
    KubernetesProvider(apps, "k8s", access=Kubeconfig("~/other"))
    spec = {"selector": {"app": "api"}, "ports": [{"port": 80}]}
    Manifest(
        apps,
        "cart",
        {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "cart"}, "spec": spec},
    )
    pods = deployment()
    pods["spec"]["template"]["metadata"]["labels"]["version"] = "v1"
    Manifest(apps, "v1", pods)

    warnings = refused(stack, "unknown-port").warnings
    assert sorted(each.rpartition(" ")[2] for each in warnings) == [
        "[subset-without-workload]",
        "[unknown-port]",
        "[unknown-port]",
    ]
    assert any("app=api, version=v2" in each for each in warnings)


def test_whatever_the_patterns_accept_passes_the_webhook(stack):
    random = Random(1)
    hosts = [
        "a.test",
        "b.a.test",
        "*.a.test",
        "*",
        "shop",
        "10.0.0.1",
        "A.test",
        "a/b.test",
        "-a.b",
    ]

    def some(choices):
        return random.sample(choices, random.randint(1, 2))

    made = []
    for index in range(150):
        scope, cart = Construct(stack, str(index)), None
        versions = some(["v1", "1.4.0", "V_2", "a-", "x" * 63])
        with contextlib.suppress(ConfigError):
            cart = canary(
                scope,
                host=random.choice(["cart", "cart.shop", *hosts[:6]]),
                weights={version: random.choice([0, 1, 70]) for version in versions},
                headers={
                    versions[0]: {random.choice(["X-A", "x-b", "a b"]): random.choice(["", "1"])}
                },
                port=random.choice([None, 80, 80, 0]),
                timeout=random.choice([None, "2s", timedelta(seconds=0.5), "1500us"]),
            )
            made += [cart.destination_rule, cart.virtual_service]
        with contextlib.suppress(ConfigError):
            routes = {
                path: Backend(random.choice(hosts[:6])) for path in some(["/", "/a", "/a.b/"])
            }
            if cart:
                routes["/cart"] = cart
            name, secret = random.choice(["front", "front", "a.b"]), random.choice([None, "tls"])
            front = ingress(scope, name=name, hosts=some(hosts), routes=routes, tls_secret=secret)
            made += [front.gateway, front.virtual_service]

    with pytest.raises(ConfigError) as raised:
        synth(stack)
    refused = {each.origin.partition(":")[0] for each in raised.value.findings if each.lowerable}
    accepted = [each for each in made if each.node.path not in refused]
    assert len(accepted) >= 98
    assert [found for each in accepted for found in parse(each.body).findings()] == []
