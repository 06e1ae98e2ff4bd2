"""Checks across objects: each finds its mistake, and leaves what works alone."""

from random import Random

import pytest

from constructs_lib import ConfigError
from constructs_lib.errors import format_path
from constructs_lib.kinds.istio.analysis import analyze
from tests.support.istio import HTTP_PORT, SPECS, TO_CART, mesh_object

TOKEN = "${TfToken[TOKEN.1]}"
LIST_TOKEN = ["#{TfToken[TOKEN.2]}"]
CART = "cart.default.svc.cluster.local"


def found(*objects, version=None):
    return [(i, format_path(f.path), f.code) for i, f in analyze(objects, version)]


def service(*routes, name="x", namespace=None, hosts=("cart",), **fields):
    spec = {"hosts": list(hosts), "http": [{"route": TO_CART, **r} for r in routes or [{}]]}
    return mesh_object("VirtualService", {**spec, **fields}, name, namespace)


def to(subset, host="cart"):
    return {"route": [{"destination": {"host": host, "subset": subset}}]}


def rule(*subsets, host="cart", namespace=None, **fields):
    spec = {"host": host, "subsets": [{"name": name} for name in subsets], **fields}
    return mesh_object("DestinationRule", spec, namespace=namespace)


def gateway(*hosts, name="gw", namespace=None):
    servers = [{"hosts": list(hosts), "port": HTTP_PORT}]
    return mesh_object("Gateway", {"servers": servers}, name, namespace)


def uri(**match):
    return {"match": [{"uri": match}]}


def limiter(route, host=CART, kind="ASMLocalRateLimiter", **fields):
    config = {"match": {"vhost": {"name": host, "route": {"name_match": route}}}}
    return mesh_object(kind, {"configs": [config], **fields})


def test_a_missing_subset_is_found_with_the_nearest_name():
    ((index, finding),) = analyze([rule("stable", host=CART), service(to("stabel"))])

    assert (index, finding.severity) == (1, "error") and finding.lowerable
    assert str(finding) == (
        f"VirtualService x: spec.http[0].route[0].destination.subset: the DestinationRule for "
        f'{CART} has no subset "stabel", so these requests would fail. Did you mean "stable"?'
        " [missing-subset]"
    )


def test_mirrors_and_tcp_routes_need_their_subsets_too():
    routes = service({"mirror": {"host": "cart", "subset": "v2"}}, tcp=[to("v3")])

    assert {path for _, path, _ in found(rule("v1"), routes)} == {
        "spec.http[0].mirror.subset",
        "spec.tcp[0].route[0].destination.subset",
    }


@pytest.mark.parametrize(
    "rules",
    [
        [],
        [rule("v2")],
        [rule("v1"), rule("v2")],
        [rule("v1", namespace="other")],
        [rule("v1", host=CART, namespace="other", exportTo=["."])],
        [rule(TOKEN)],
        [rule("v1"), rule("v2", host=TOKEN)],
    ],
)
def test_a_subset_that_may_exist_is_not_a_finding(rules):
    assert found(*rules, service(to("v2"))) == []


@pytest.mark.parametrize(
    ("served", "wanted", "is_served"),
    [
        ("a.example.com", "A.example.com", True),
        ("*", "a.example.com", True),
        ("*.example.com", "a.b.example.com", True),
        ("a.example.com", "*", True),
        ("a.example.com", "*.example.com", True),
        ("shop/a.example.com", "a.example.com", True),
        ("*/a.example.com", "a.example.com", True),
        (TOKEN, "a.example.com", True),
        ("a.example.com", TOKEN, True),
        ("b.example.com", "a.example.com", False),
        ("*.example.com", "example.com", False),
        ("./a.example.com", "a.example.com", False),
        ("other/*", "a.example.com", False),
    ],
)
def test_a_gateway_must_serve_the_host(served, wanted, is_served):
    routes = service(hosts=[wanted], namespace="shop", gateways=["edge/gw"])

    expected = [] if is_served else [(1, "spec.gateways[0]", "host-not-served")]
    assert found(gateway(served, namespace="edge"), routes) == expected


@pytest.mark.parametrize(
    ("gateways", "expected"),
    [
        (["gw"], [(2, "spec.hosts[1]", "host-not-served")]),
        (["gw.default.svc.cluster.local"], [(2, "spec.hosts[1]", "host-not-served")]),
        (["gw", "second"], []),
        (["gw", "mesh"], []),
        (["gw", "elsewhere"], []),
        (["gw", TOKEN], []),
        (LIST_TOKEN, []),
    ],
)
def test_each_host_needs_one_of_the_gateways(gateways, expected):
    routes = service(hosts=["a.test", "b.test"], gateways=gateways)

    assert found(gateway("a.test"), gateway("b.test", name="second"), routes) == expected


HEADER = {"headers": {"x-lane": {"exact": "a"}}}


@pytest.mark.parametrize(
    ("first", "second", "is_shadowed"),
    [
        ({}, uri(prefix="/api"), True),
        ({}, {}, True),
        ({}, {"match": LIST_TOKEN}, True),
        ({"match": [{"name": "all"}]}, {"match": [HEADER]}, True),
        (uri(prefix="/"), {"match": [HEADER]}, True),
        (uri(regex=".*"), {}, True),
        (uri(prefix="/api"), uri(exact="/api/v2"), True),
        ({"match": [HEADER]}, {"match": [{**HEADER, "uri": {"prefix": "/a"}}]}, True),
        ({"fault": {"abort": {"httpStatus": 500}}}, uri(prefix="/api"), True),
        ({"fault": {"abort": {"httpStatus": 500}}}, {}, False),
        (uri(prefix="/api/v2"), uri(prefix="/api"), False),
        (uri(exact="/"), {}, False),
        (uri(prefix=TOKEN), {}, False),
        ({"match": LIST_TOKEN}, {}, False),
        ({"match": [{**HEADER, "uri": {"prefix": "/"}}]}, {}, False),
        ({"match": [{"gateways": ["gw"]}]}, {}, False),
        ({"delegate": {"name": "team"}}, {}, False),
        (uri(prefix="/a"), {"match": [{"uri": {"prefix": "/a"}, "ignoreUriCase": True}]}, False),
    ],
)
def test_a_route_behind_a_broader_one_is_shadowed(first, second, is_shadowed):
    assert found(service(first, second)) == [(0, "spec.http[1]", "shadowed-route")] * is_shadowed


@pytest.mark.parametrize(
    ("first", "second", "conflicts"),
    [
        ({}, {}, True),
        ({}, {"namespace": "b", "hosts": [CART]}, True),
        ({}, {"gateways": ["gw", "mesh"]}, True),
        ({"exportTo": ["."]}, {}, True),
        ({}, {"exportTo": ["b"]}, True),
        ({}, {"namespace": "b"}, False),
        ({}, {"gateways": ["gw"]}, False),
        ({"gateways": ["gw"]}, {"gateways": ["gw"]}, False),
        ({"exportTo": ["."]}, {"namespace": "b", "hosts": [CART], "exportTo": ["."]}, False),
    ],
)
def test_sidecars_take_one_virtual_service_for_a_host(first, second, conflicts):
    objects = service(name="a", **first), service(name="b", **second)

    assert found(*objects) == [(1, "spec.hosts[0]", "host-conflict")] * conflicts


@pytest.mark.parametrize(
    "kind", ["ASMLocalRateLimiter", "ASMGlobalRateLimiter", "ASMCircuitBreaker"]
)
def test_a_policy_must_name_a_route_of_its_host(kind):
    routes = service({"name": "pay"})
    path = "spec.configs[0].match.vhost.route.name_match"

    assert found(routes, limiter("pya", kind=kind)) == [(1, path, "unknown-route")]
    assert found(routes, limiter("pay", kind=kind)) == []


@pytest.mark.parametrize(
    ("routes", "policy"),
    [
        (service({"name": "a"}), limiter("pay", host="elsewhere.test")),
        (service({"name": "a"}), limiter("pay", isGateway=True)),
        (service({"name": TOKEN}), limiter("pay")),
        (service({"name": "a", "match": [{"name": "b"}]}), limiter("a.b")),
        (service({"delegate": {"name": "team"}}), limiter("pay")),
    ],
)
def test_a_route_that_may_exist_is_not_a_finding(routes, policy):
    assert found(routes, policy) == []


def test_a_target_section_must_be_a_route():
    target = {"kind": "VirtualService", "name": "x", "section_name": "pay"}
    breaker = mesh_object("ASMCircuitBreaker", {"configs": [{"target_services": [target]}]})

    path = "spec.configs[0].target_services[0].section_name"
    assert found(service({"name": "a"}), breaker) == [(1, path, "unknown-route")]
    assert found(service({"name": "pay"}), breaker) == found(breaker) == []


def test_a_lane_must_name_a_group_which_may_be_elsewhere():
    assert found(mesh_object("ASMSwimLane", {})) == [(0, "metadata.labels", "lane-without-group")]
    assert found(mesh_object("ASMSwimLane", {}, labels={"swimlane-group": "shop"})) == []


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        (None, []),
        ("1.28", []),
        ("v1.25.6.74-g1a2b3c4d-aliyun", ["kind"]),
        ("1.22", ["kind", "spec.applyToTraffic"]),
        ("1.22.6.109", ["kind", "spec.applyToTraffic"]),
        ("1.22.6.108", ["", "kind", "spec.applyToTraffic"]),
        ("1.21", ["", "apiVersion", "kind", "spec.applyToTraffic"]),
    ],
)
def test_what_is_too_new_for_the_mesh(version, expected):
    objects = (
        service(),
        mesh_object("ASMReconcileNSLabels", {}, "default"),
        mesh_object("ASMLocalRateLimiter", {"applyToTraffic": "waypoint"}),
    )

    assert [path for _, path, _ in found(*objects, version=version)] == expected


@pytest.mark.parametrize("version", ["latest", "1", "", 1.24])
def test_a_version_must_be_one(version):
    with pytest.raises(ConfigError, match="is not an ASM version"):
        analyze([], version)


def test_another_groups_gateway_is_not_istios():
    foreign = {**gateway("b.test"), "apiVersion": "gateway.networking.k8s.io/v1"}

    assert found(foreign, service(hosts=["a.test"], gateways=["gw"])) == []


def test_ten_thousand_objects_for_one_host_give_a_finding_each_not_one_for_each_pair():
    objects = [service(to("v2"), name=f"s{n}") for n in range(5000)] + [rule("v2")] * 5000

    assert len(found(*objects)) == 4999


JUNK = [None, "", "a", TOKEN, LIST_TOKEN, 0, 1, True, [], {}, [None], [[1]] * 2, {"a": 1}]


def mutated(value, random):
    """`value` with some parts replaced by anything at all."""
    if random.random() < 0.08:
        return random.choice(JUNK)
    if isinstance(value, dict):
        return {key: mutated(item, random) for key, item in value.items()}
    return [mutated(item, random) for item in value] if isinstance(value, list) else value


MESH = [
    service({"name": "a", "fault": {}, **uri(prefix="/a")}, to("v1"), {}, gateways=["gw", "mesh"]),
    rule("v1", exportTo=["."]),
    gateway("*"),
    limiter("a"),
    mesh_object("ASMCircuitBreaker", {"configs": [{"target_services": [{"section_name": "a"}]}]}),
    mesh_object("Sidecar", SPECS["Sidecar"]),
]


def test_malformed_objects_give_only_findings_that_can_be_lowered():
    random = Random(1)
    findings = [
        finding
        for _ in range(1500)
        for _, finding in analyze([{**o, "spec": mutated(o["spec"], random)} for o in MESH], "1.20")
    ]

    assert findings and all(each.severity == "warning" or each.lowerable for each in findings)


def codes(*objects):
    return [(index, code) for index, _, code in found(*objects)]


def test_two_gateways_conflict_on_the_same_proxies_only():
    first, second = gateway("a.test"), gateway("a.test", "b.test", name="more", namespace="shop")
    assert codes(first, second) == [(1, "gateway-conflict")]
    second["spec"]["selector"] = {"istio": "other"}
    assert codes(first, second) == []


@pytest.mark.parametrize(
    ("kind", "field", "inner"),
    [("Sidecar", "workloadSelector", "labels"), ("Telemetry", "selector", "matchLabels")],
)
@pytest.mark.parametrize(
    ("first", "second", "conflicts"),
    [
        (None, None, True),
        ({"a": "1"}, {"a": "1", "b": "2"}, True),
        ({"a": "1", "b": "2"}, {"b": "2"}, True),
        ({"a": "1", "b": "1"}, {"a": "1", "b": "2"}, False),
        (None, {"a": "1"}, False),
        ({"a": TOKEN}, {"a": TOKEN}, False),
    ],
)
def test_one_pod_takes_one(kind, field, inner, first, second, conflicts):
    one, other = (
        mesh_object(kind, {field: {inner: labels}} if labels else {}, name)
        for name, labels in (("a", first), ("b", second))
    )
    assert codes(one, other) == [(1, "selector-conflict")] * conflicts
    other["metadata"]["namespace"] = "shop"
    assert codes(one, other) == []


@pytest.mark.parametrize(
    ("ports", "wanted", "code"),
    [
        ([80], None, None),
        ([80, 81], None, "ambiguous-port"),
        ([80], 81, "unknown-port"),
        ([80, 81], 81, None),
        ([TOKEN], 81, None),
    ],
)
def test_a_destinations_port_is_one_of_its_hosts(ports, wanted, code):
    routes = service({"route": [{"destination": {"host": "cart", "port": {"number": wanted}}}]})
    entry = mesh_object("ServiceEntry", {"hosts": [CART], "ports": [{"number": n} for n in ports]})
    own = {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": "cart"},
        "spec": {"ports": [{"port": n} for n in ports]},
    }
    assert codes(routes, entry) == codes(routes, own) == ([(0, code)] if code else [])


def test_one_match_of_a_route_can_be_shadowed():
    both = {"match": [{"uri": {"prefix": "/b"}}, {"uri": {"prefix": "/a/b"}}]}
    assert found(service(uri(prefix="/a"), both)) == [
        (0, "spec.http[1].match[1]", "shadowed-match")
    ]


@pytest.mark.parametrize(("public", "scoped"), [("*.a.test", "b.a.test"), ("b.a.test", "*.a.test")])
def test_a_scoped_host_conflicts_with_a_public_one_by_wildcard(public, scoped):
    everywhere = service(hosts=[public])
    assert codes(everywhere, service(name="y", hosts=[scoped], exportTo=["."])) == [
        (1, "host-conflict")
    ]
    assert codes(everywhere, service(name="y", hosts=[scoped])) == []


@pytest.mark.parametrize(
    ("operation", "target", "is_ignored"),
    [
        ("ADD", "HTTP_ROUTE", True),
        ("REMOVE", "ROUTE_CONFIGURATION", True),
        ("REPLACE", "CLUSTER", True),
        ("REPLACE", "HTTP_FILTER", False),
        ("ADD", "CLUSTER", False),
    ],
)
def test_an_operation_must_suit_its_target(operation, target, is_ignored):
    patches = [{"applyTo": target, "patch": {"operation": operation}}]
    assert (
        codes(mesh_object("EnvoyFilter", {"configPatches": patches}))
        == [(0, "ignored-operation")] * is_ignored
    )
