"""Istio's rules, without a server: upstream's cases, and a case of our own for each rule."""

from datetime import timedelta

import pytest

from constructs_lib import ConfigError
from constructs_lib.errors import format_path
from constructs_lib.kinds import istio, parse
from constructs_lib.kinds.istio import VirtualService
from constructs_lib.kinds.istio.analysis import analyze
from constructs_lib.objects import read
from tests.support.istio import HTTP_PORT, LABELS, SPECS, TO_CART, mesh_object
from tests.support.upstream import upstream_files

TOKEN = "${TfToken[TOKEN.1]}"
TARGET = {"kind": "Gateway", "name": "shop"}


def changed(kind, **fields):
    return mesh_object(kind, {**SPECS[kind], **fields})


def route(**fields):
    return changed("VirtualService", http=[{"route": TO_CART, **fields}])


def refused_paths(document):
    with pytest.raises(ConfigError) as raised:
        parse(document)
    return [format_path(finding.path) for finding in raised.value.findings]


def tls_server(**tls):
    return [{"hosts": ["*"], "port": HTTP_PORT, "tls": tls}]


def tag(**override):
    return changed("Telemetry", metrics=[{"overrides": [{"tagOverrides": {"a": override}}]}])


@pytest.mark.parametrize(
    "path", [*upstream_files("istio/samples/*.yaml"), *upstream_files("istio/cases/*-valid.yaml")]
)
def test_upstreams_valid_documents_dump_back_equal_without_a_finding(path):
    documents = read(path)

    assert [parse(document).to_manifest() for document in documents] == documents
    assert [found for document in documents for found in parse(document).findings()] == []
    assert analyze(documents, "1.28") == []


@pytest.mark.parametrize("path", upstream_files("istio/cases/*-invalid.yaml"))
def test_upstreams_invalid_documents_are_refused_at_their_field(path):
    for document in read(path):
        expected = document.pop("_err").split()[0].rstrip(":")
        prefix = expected if expected.startswith("spec") else "spec"

        assert any(found.startswith(prefix) for found in refused_paths(document))


@pytest.mark.parametrize("kind", istio.KIND_NAMES)
def test_each_served_version_is_kept(kind):
    traits = getattr(istio, kind).traits
    for version in traits.versions:
        document = {**mesh_object(kind, SPECS[kind]), "apiVersion": f"{traits.group}/{version}"}

        assert parse(document, lower="*").to_manifest() == document


REFUSED = [
    (route(timeout="5"), "spec.http[0].timeout"),
    (route(timeout="999us"), "spec.http[0].timeout"),
    (route(timeout=timedelta(0)), "spec.http[0].timeout"),
    (route(retries={"backoff": "1d"}), "spec.http[0].retries.backoff"),
    (route(match=[{"uri": {"exact": "/", "prefix": "/"}}]), "spec.http[0].match[0].uri.prefix"),
    (
        route(directResponse={"status": 200, "body": {"bytes": "YQ"}}),
        "spec.http[0].directResponse.body.bytes",
    ),
    ({**route(), "apiVersion": "networking.istio.io/v2"}, "apiVersion"),
    (changed("AuthorizationPolicy", targetRefs=[TARGET]), "spec.targetRefs"),
    (
        changed("AuthorizationPolicy", selector=None, targetRef={**TARGET, "namespace": "a"}),
        "spec.targetRef.namespace",
    ),
    (changed("ProxyConfig", selector={"matchLabels": {"a": "b*"}}), "spec.selector.matchLabels.a"),
    (changed("ProxyConfig", selector={"matchLabels": {"": "b"}}), 'spec.selector.matchLabels[""]'),
    (changed("PeerAuthentication", selector={}), "spec.portLevelMtls"),
    (changed("PeerAuthentication", portLevelMtls={"http": {}}), "spec.portLevelMtls.http"),
    (changed("PeerAuthentication", portLevelMtls={0: {}}), 'spec.portLevelMtls["0"]'),
    (
        changed("RequestAuthentication", jwtRules=[{"jwksUri": "login.example.com"}]),
        "spec.jwtRules[0].jwksUri",
    ),
    (
        changed("RequestAuthentication", jwtRules=[{"jwks_uri": "http://a", "jwks": "{}"}]),
        "spec.jwtRules[0].jwks",
    ),
    (
        changed("Gateway", servers=tls_server(credentialName="a", credentialNames=["b"])),
        "spec.servers[0].tls.credentialNames",
    ),
    (changed("ServiceEntry", hosts=["*"]), "spec.hosts[0]"),
    (changed("ServiceEntry", resolution="DNS"), "spec.addresses[0]"),
    (changed("ServiceEntry", resolution=None), "spec.endpoints"),
    (
        changed("ServiceEntry", ports=[HTTP_PORT, {**HTTP_PORT, "name": "b"}]),
        "spec.ports[1].number",
    ),
    (changed("ServiceEntry", ports=[HTTP_PORT, {**HTTP_PORT, "number": 1}]), "spec.ports[1].name"),
    (changed("WorkloadEntry", address=None), "spec"),
    (changed("WorkloadEntry", address="unix:///a"), "spec.ports"),
    (changed("WorkloadEntry", address="unix://a", ports=None), "spec.address"),
    (changed("WorkloadEntry", ports={"a_b": 80}), "spec.ports.a_b"),
    (changed("WorkloadGroup", probe={"grpc": {"port": 0}}), "spec.probe.grpc.port"),
    (changed("WasmPlugin", url="registry:5000/audit"), "spec.url"),
    (changed("TrafficExtension", wasm=None), "spec"),
    (changed("TrafficExtension", lua={"inlineCode": "x"}), "spec.lua"),
    (tag(operation="UPSERT"), "spec.metrics[0].overrides[0].tagOverrides.a.value"),
    (tag(operation="REMOVE", value="x"), "spec.metrics[0].overrides[0].tagOverrides.a.value"),
]


@pytest.mark.parametrize(("document", "path"), REFUSED, ids=[path for _, path in REFUSED])
def test_a_broken_rule_is_refused_at_its_field(document, path):
    assert refused_paths(document) == [path]


LOWERABLE = [
    (route(redirect={"uri": "/"}), "spec.http[0].redirect", "route-action"),
    (route(route=None), "spec.http[0]", "route-action"),
    (changed("VirtualService", hosts=["https://cart"]), "spec.hosts[0]", "invalid-host"),
    (
        changed("Sidecar", ingress=None, egress=[{"hosts": ["./a b"]}]),
        "spec.egress[0].hosts[0]",
        "invalid-host",
    ),
    (
        route(route=[{"destination": {"host": "a", "port": {"number": 70000}}}]),
        "spec.http[0].route[0].destination.port.number",
        "invalid-port",
    ),
    (
        route(route=[{**TO_CART[0], "weight": -1}]),
        "spec.http[0].route[0].weight",
        "invalid-weight",
    ),
    (
        route(mirrorPercentage={"value": 100.5}),
        "spec.http[0].mirrorPercentage.value",
        "invalid-percentage",
    ),
    (
        changed("DestinationRule", subsets=[{"name": "v1.2"}]),
        "spec.subsets[0].name",
        "invalid-subset",
    ),
    (
        changed("DestinationRule", subsets=[{"name": "a"}] * 2),
        "spec.subsets[1].name",
        "invalid-subset",
    ),
    (
        changed("DestinationRule", trafficPolicy={"connectionPool": {"tcp": {"idleTimeout": "1"}}}),
        "spec.trafficPolicy.connectionPool.tcp.idleTimeout",
        "invalid-duration",
    ),
]


@pytest.mark.parametrize(("document", "path", "code"), LOWERABLE, ids=[row[1] for row in LOWERABLE])
def test_what_only_the_webhook_refuses_can_be_lowered(document, path, code):
    assert refused_paths(document) == [path]
    assert [f.code for f in parse(document, lower=code).findings()] == [code]


@pytest.mark.parametrize(
    "document",
    [
        route(timeout=TOKEN),
        changed("ServiceEntry", resolution=TOKEN),
        changed("PeerAuthentication", portLevelMtls={TOKEN: {}}),
        changed("PeerAuthentication", selector={"matchLabels": {"&{TfToken[TOKEN.2]}": "x"}}),
        changed("WasmPlugin", url=TOKEN, sha256=TOKEN),
        changed("EnvoyFilter", configPatches=[{"match": {"context": TOKEN, "waypoint": {}}}]),
        changed("ProxyConfig", selector=LABELS, extra_fields={"selector": 7}),
    ],
)
def test_what_cannot_be_known_is_not_judged(document):
    assert parse(document).findings() == []


def test_a_timedelta_becomes_a_duration():
    manifest = parse(route(timeout=timedelta(minutes=1, milliseconds=500))).to_manifest()

    assert manifest["spec"]["http"][0]["timeout"] == "60.5s"


def test_fields_that_differ_only_in_spelling_stay_apart():
    document = route(mirror_percent=1, mirrorPercent=2, mirrorPercentage={"value": 3})

    assert parse(document).to_manifest() == document


def test_asms_own_fields_are_typed():
    fallback = {"target": {"host": "cart", "subset": "v1"}}
    service = route(
        route=[{**TO_CART[0], "fallback": fallback}],
        headerToDynamicSubsetKey=[{"header": "x-lane", "key": "lane", "defaultValue": "main"}],
    )
    policy = {"loadBalancer": {"dynamicSubset": {"defaultSubset": {"lane": "main"}}}}
    policy["portLevelSettings"] = [{**policy, "port": {"number": 80}}]
    rule = changed(
        "DestinationRule", trafficPolicy=policy, subsets=[{"name": "a", "trafficPolicy": policy}]
    )

    assert [parse(each).to_manifest() for each in (service, rule)] == [service, rule]


def test_the_constructor_gives_the_error_of_the_design():
    with pytest.raises(ConfigError) as raised:
        VirtualService(
            metadata={"name": "reviews", "namespace": "istio-system"},
            spec={"http": [{"timout": "5s"}]},
        )

    assert str(raised.value) == (
        "VirtualService istio-system/reviews: spec.http[0].timout: unknown field. "
        'Did you mean "timeout"?'
    )
