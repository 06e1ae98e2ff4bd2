"""The rules of Istio's validating webhook. The cases are model-labelled from its source."""

import json
from pathlib import Path
from random import Random

import pytest
from cdktf import App, TerraformStack

from constructs_lib import ConfigError
from constructs_lib.asm import declare_asm_version
from constructs_lib.codes import TABLES
from constructs_lib.kinds import parse
from constructs_lib.kinds.istio import VirtualService
from constructs_lib.kinds.istio.webhook import refusals
from constructs_lib.kubernetes import Bundle, Kubeconfig, KubernetesProvider, Manifest, Warnings
from constructs_lib.objects.values import copied, dig, leaves
from constructs_lib.testing import synth
from tests.support.command import run
from tests.support.istio import HTTP_PORT, TO_CART, mesh_object

CASES = json.loads(Path(__file__).with_name("webhook-cases.json").read_text())
TOKEN = "${TfToken[TOKEN.1]}"
HTTPS = {"name": "https", "number": 443, "protocol": "HTTPS"}


def codes(document, **options):
    try:
        parse(document, **options)
    except ConfigError as error:
        return {finding.code for finding in error.findings}
    return set()


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['rule']}-{case['expect']}")
def test_a_labelled_case_breaks_one_rule_or_none(case):
    assert len(codes(case["object"])) == (case["expect"] == "refuse")


def service(**spec):
    return mesh_object("VirtualService", {"hosts": ["cart"], "http": [{"route": TO_CART}], **spec})


def route(**fields):
    return service(http=[{"route": TO_CART, **fields}])


def match(**fields):
    return route(match=[fields])


def sni(*hosts):
    return service(
        hosts=["*.a.test"], tls=[{"match": [{"sniHosts": list(hosts)}], "route": TO_CART}]
    )


def servers(*entries):
    return mesh_object(
        "Gateway", {"servers": [{"hosts": ["*"], "port": HTTP_PORT, **e} for e in entries]}
    )


def policy(**fields):
    return mesh_object(
        "DestinationRule", {"host": "cart", "trafficPolicy": fields}, namespace="shop"
    )


def hashed(**fields):
    return policy(loadBalancer={"consistentHash": fields})


def locality(**fields):
    return policy(loadBalancer={"localityLbSetting": fields})


def sidecar(**spec):
    return mesh_object("Sidecar", spec)


def source(action="ALLOW", **lists):
    provider = {"provider": {"name": "a"}} if action == "CUSTOM" else {}
    return mesh_object(
        "AuthorizationPolicy",
        {"action": action, **provider, "rules": [{"from": [{"source": lists}]}]},
    )


def entry(**spec):
    return mesh_object("ServiceEntry", {"hosts": ["a.test"], "ports": [HTTP_PORT], **spec})


def patch(value=None, **match):
    change = {"operation": "MERGE", "value": value or {}}
    return mesh_object(
        "EnvoyFilter",
        {"configPatches": [{"applyTo": "HTTP_FILTER", "match": match, "patch": change}]},
    )


def logged(expression):
    return mesh_object("Telemetry", {"accessLogging": [{"filter": {"expression": expression}}]})


def annotated(key):
    return mesh_object("ProxyConfig", {}, annotations={key: "a"})


# The rules that no labelled case breaks: a code, a builder, a value that passes, one that fails.
MORE = [
    ("reserved-annotation", annotated, "a", "internal.istio.io/webhook-always-reject"),
    ("invalid-duration", lambda v: route(timeout=v), "1.5s", "1500us"),
    ("port-name", lambda v: servers({}, {"port": {**HTTP_PORT, "name": v}}), "b", "http"),
    (
        "invalid-protocol",
        lambda v: servers({"port": {**HTTP_PORT, "protocol": v}}),
        "grpc-web",
        "WS",
    ),
    ("invalid-bind", lambda v: servers({"bind": v}), "::1", "localhost"),
    (
        "server-tls",
        lambda v: servers({"port": HTTPS, "tls": {"mode": v, "credentialName": "a"}}),
        "MUTUAL",
        "ISTIO_MUTUAL",
    ),
    ("gateway-name", lambda v: service(gateways=[v]), "a.b.svc", "./edge"),
    ("gateway-name", lambda v: match(gateways=[v]), "a/b", "a/b.c"),
    (
        "route-action",
        lambda v: route(route=None, redirect={"uri": "/"}, rewrite=v),
        None,
        {"uri": "/"},
    ),
    ("invalid-regex", lambda v: match(uri={"regex": v}), r"\pL\Q(\E[[:alpha:]]\z", "(?=a)"),
    ("invalid-regex", lambda v: match(uri={"regex": v}), "a{1000}", "a{1001}"),
    ("invalid-regex", lambda v: match(uri={"regex": v}), r"\\C", r"\C"),
    ("invalid-regex", lambda v: match(withoutHeaders={"a": {"regex": v}}), "*", "a" * 1025),
    ("header-name", lambda v: match(headers={v: {"exact": "a"}}), ":path", "a b"),
    ("invalid-port", lambda v: match(port=v), 0, 70000),
    ("invalid-label", lambda v: match(sourceLabels={v: "a"}), "A.b/c", "a b"),
    (
        "invalid-address",
        lambda v: service(tcp=[{"match": [{"destinationSubnets": [v]}], "route": TO_CART}]),
        "10.0.0.1/8",
        "10.0.0.0/255.0.0.0",
    ),
    (
        "header-value",
        lambda v: route(headers={"request": {"set": {"a": v}}}),
        '5%% %A% %B(["c", "d"])%',
        "5%",
    ),
    ("header-value", lambda v: route(headers={"response": {"add": {"a": v}}}), "a\tb", "a\nb"),
    (
        "response-body",
        lambda v: route(route=None, directResponse={"status": 200, "body": {"string": "a" * v}}),
        2**20,
        2**20 + 1,
    ),
    ("retries", lambda v: route(retries={"attempts": 1, "retryOn": v}), "5xx,429", "499"),
    ("invalid-weight", lambda v: route(route=[{**TO_CART[0], "weight": v}]), 0, -1),
    (
        "invalid-percentage",
        lambda v: route(fault={"abort": {"httpStatus": 500, "percentage": {"value": v}}}),
        0.0001,
        0.00001,
    ),
    ("invalid-percentage", lambda v: route(mirrorPercent=v), 100, 101),
    ("sni-host", sni, "b.a.test", "b.test"),
    ("invalid-host", lambda v: mesh_object("DestinationRule", {"host": v}), "*", "10.0.0.1"),
    ("traffic-policy", lambda v: policy(portLevelSettings=[{"port": v, "tls": {}}]), {}, None),
    ("consistent-hash", lambda v: hashed(maglev={"tableSize": v}), 65537, 65536),
    (
        "cookie-attribute",
        lambda v: hashed(httpCookie={"name": "a", "attributes": [{"name": "a"}, {"name": v}]}),
        "b",
        "a",
    ),
    (
        "locality",
        lambda v: locality(distribute=[{"from": "a/*", "to": {"a/*": 60, "b": v}}]),
        40,
        30,
    ),
    (
        "locality",
        lambda v: locality(distribute=[{"from": f, "to": {"a": 100}} for f in ("a/b/*", v)]),
        "a/c",
        "a/b/c",
    ),
    ("locality", lambda v: locality(failover=[{"from": "a", "to": v}]), "b", "a"),
    (
        "configmap-credential",
        lambda v: policy(tls={"mode": "SIMPLE", "credentialName": f"configmap://{v}/a"}),
        "shop",
        "other",
    ),
    (
        "tunnel",
        lambda v: policy(tunnel={"targetHost": v, "targetPort": 80}),
        "10.0.0.1",
        "*.a.test",
    ),
    ("resolution", lambda v: entry(hosts=["*.a.test"], resolution=v), "NONE", "DNS"),
    ("empty-spec", lambda v: sidecar(outboundTrafficPolicy=v), {}, None),
    (
        "sidecar-listener",
        lambda v: sidecar(ingress=[{"port": HTTP_PORT, "defaultEndpoint": v}]),
        "[::]:80",
        "10.0.0.1:80",
    ),
    (
        "egress-proxy",
        lambda v: sidecar(
            outboundTrafficPolicy={"mode": v, "egressProxy": {"host": "a", "port": {"number": 1}}}
        ),
        "ALLOW_ANY",
        "REGISTRY_ONLY",
    ),
    ("policy-action", lambda v: source(v, namespaces=["a"]), "DENY", "CUSTOM"),
    ("invalid-address", lambda v: source(ipBlocks=[v]), "::/0", "10.0.0.*"),
    ("trust-domain", lambda v: source(trustDomains=[v]), "*.a", "a*b"),
    (
        "jwt-rule",
        lambda v: mesh_object("RequestAuthentication", {"jwtRules": [{"issuer": v}]}),
        "a",
        None,
    ),
    ("invalid-cel", logged, "a in ['(', r'\\',] && !has(b.c) // it's", "a = 1"),
    (
        "telemetry-tag",
        lambda v: mesh_object(
            "Telemetry", {"metrics": [{"overrides": [{"tagOverrides": {"a": {"value": v}}}]}]}
        ),
        "b",
        None,
    ),
    ("invalid-address", lambda v: mesh_object("WorkloadEntry", {"address": v}), "a.test", "a_b"),
    (
        "probe",
        lambda v: mesh_object("WorkloadGroup", {"template": {}, "probe": {v: {"port": 1}}}),
        "tcpSocket",
        "grpc",
    ),
    (
        "envoy-match",
        lambda v: patch(
            listener={"filterChain": {"filter": {"name": v, "subFilter": {"name": "a"}}}}
        ),
        "envoy.http_connection_manager",
        "a",
    ),
    (
        "envoy-patch",
        lambda v: patch({"typed_config": {"@type": f"type.googleapis.com/envoy.{v}.Lua"}}),
        "extensions.filters.http.lua.v3",
        "config.filter.http.lua.v2",
    ),
]


@pytest.mark.parametrize(("code", "build", "good", "bad"), MORE, ids=[row[0] for row in MORE])
def test_a_rule_at_its_edge(code, build, good, bad):
    assert (codes(build(good)), codes(build(bad)), codes(build(bad), lower=code)) == (
        set(),
        {code},
        set(),
    )


def test_every_code_of_the_webhook_has_a_case():
    seen = {code for case in CASES for code in codes(case["object"])} | {row[0] for row in MORE}
    assert set(TABLES["What Istio's webhook refuses"]) - seen == {"older-webhook"}


def test_no_value_crashes_a_rule_and_no_token_is_refused():
    random = Random(1)
    accepted = [case["object"] for case in CASES if case["expect"] == "accept"]
    accepted += [copied(build(good), keep_nulls=False) for _, build, good, _ in MORE]
    for document in accepted:
        for path, value in leaves(document["spec"], ("spec",)):
            with_token, broken = copied(document), copied(document)
            dig(with_token, *path[:-1])[path[-1]] = TOKEN if value else value
            assert list(refusals(document["kind"], with_token)) == [], path
            *parents, last = path[: random.randint(2, len(path))]
            dig(broken, *parents)[last] = random.choice(
                [7, "", [], [7], {}, {"a": []}, True, TOKEN]
            )
            assert all(each.lowerable for each in refusals(document["kind"], broken))


def new_stack(app, name="mesh"):
    stack = TerraformStack(app, name)
    KubernetesProvider(stack, "k8s", access=Kubeconfig("~/.kube/config", context=name))
    return stack


def test_a_lowered_code_is_a_warning_in_its_scope_and_an_error_elsewhere(app):
    stack, spec = new_stack(app), route(timeout="1500us")["spec"]
    Manifest(stack, "typed", VirtualService(metadata={"name": "a"}, spec=spec))
    Bundle(stack, "read", json.dumps(route(timeout="1500us"), indent=1))
    Warnings.of(stack).lower("invalid-duration")
    assert sum("[invalid-duration]" in each for each in synth(stack).warnings) == 2

    Manifest(new_stack(app, "strict"), "route", route(timeout="1500us"))
    with pytest.raises(ConfigError, match=r"^strict/route: .*\[invalid-duration\]$"):
        synth(stack)


def test_what_one_app_lowers_holds_in_it_alone(tmp_path):
    lenient, strict = (new_stack(App(outdir=str(tmp_path / name))) for name in "ab")
    Warnings.of(lenient).lower("invalid-duration")
    for stack in (strict, lenient):
        typed = VirtualService(metadata={"name": "a"}, spec=route(timeout="1500us")["spec"])
        Manifest(stack, "typed", typed)
    synth(lenient).assert_warning("invalid-duration")
    with pytest.raises(ConfigError, match="invalid-duration"):
        synth(strict)


def test_the_rules_follow_the_declared_version(app):
    spaced = match(headers={"a b": {"exact": "a"}})
    no_issuer = mesh_object("RequestAuthentication", {"jwtRules": [{"jwksUri": "https://a.test"}]})
    assert [codes(spaced, asm_version=v) for v in ("1.22", "1.23")] == [set(), {"header-name"}]
    assert [codes(no_issuer, asm_version=v) for v in ("1.26", "1.27")] == [{"older-webhook"}, set()]

    declare_asm_version(stack := new_stack(app), "1.22")
    Manifest(stack, "route", spaced)
    synth(stack).assert_no_warnings()
    Manifest(stack, "login", no_issuer)
    with pytest.raises(ConfigError, match="older-webhook"):
        synth(stack)


@pytest.mark.parametrize(
    ("options", "exit_code"), [([], 1), (["--lower=*"], 0), (["--asm-version=1.22"], 0)]
)
def test_validate_lowers_too(options, exit_code):
    document = json.dumps(match(headers={"a b": {"exact": "a"}}))
    assert run("validate", "-", *options, input=document).code == exit_code
