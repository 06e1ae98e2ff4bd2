"""ASM's own kinds: scopes, names, bounds, and what is kept of fields we do not know."""

from datetime import timedelta
from pathlib import Path

import pytest

from constructs_lib import ConfigError
from constructs_lib.codegen import derive_crd
from constructs_lib.errors import format_path
from constructs_lib.kinds import asm, parse
from constructs_lib.kinds.builtin.layers import defined_kind
from constructs_lib.kinds.istio.analysis import analyze
from constructs_lib.kinds.pipeline import prepare
from constructs_lib.kinds.registry import typed_kind
from constructs_lib.objects import read
from tests.support.istio import mesh_object

SELECTED = {"workloadSelector": {"labels": {"app": "cart"}}}
TARGETS = [{"name": "stock", "port": 80}]
FURTHER = read(Path(__file__).with_name("further_kinds.yaml"))

SAMPLES = Path(__file__).with_name("samples")


def config(**spec):
    return mesh_object("ASMMeshConfig", spec, "default")


def breaker(targets=TARGETS, **settings):
    configs = [{"target_services": targets, "breaker_config": settings}]
    return mesh_object("ASMCircuitBreaker", {**SELECTED, "configs": configs})


def limiter(**fields):
    return mesh_object("ASMLocalRateLimiter", {"configs": [fields]})


def compressor(**library):
    return mesh_object(
        "ASMCompressor", {**SELECTED, "portNumber": 80, "compressor_library": library}
    )


def egress(name="egress-by-out", namespace=None, hosts=("a.test",)):
    target = {"hosts": list(hosts), "port": {"number": 80}, "byEgressGateway": {"port": 8080}}
    rules = [{"from": [{"namespace": "shop"}], "to": [target]}]
    spec = {"byEgressGateway": {"name": "out"}, "egressRules": rules}
    return mesh_object("ASMEgressTrafficPolicy", spec, name, namespace)


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.yaml")), ids=lambda path: path.name)
def test_a_sample_dumps_back_equal_without_a_finding(path):
    (document,) = read(path)

    assert parse(document).to_manifest() == document
    assert parse(document).findings() == []


def test_the_samples_cover_every_kind_and_fit_together():
    documents = read(SAMPLES)

    assert {document["kind"] for document in documents + FURTHER} == set(asm.KIND_NAMES)
    assert analyze(documents, "1.28") == []


def test_scopes():
    assert len(asm.KIND_NAMES) == 22
    assert {name for name in asm.KIND_NAMES if not getattr(asm, name).traits.namespaced} == {
        "ASMExtensionProvider",
        "ASMSecurityPolicy",
        "ASMMeshConfig",
        "ASMReconcileNSLabels",
        "ASMSwimLane",
        "ASMSwimLaneGroup",
    }


def test_kinds_that_work_in_one_namespace_default_to_it():
    assert prepare(mesh_object("IstioGateway", {}), namespace="a").identity[2] == "istio-system"
    assert prepare(egress()).identity.namespace == "istio-egress"


REFUSED = [
    (mesh_object("ASMMeshConfig", {}, "mine"), "metadata.name"),
    (mesh_object("ASMReconcileNSLabels", {}, "mine"), "metadata.name"),
    (mesh_object("IstioGateway", {}, namespace="shop"), "metadata.namespace"),
    (egress(namespace="shop"), "metadata.namespace"),
    (egress(hosts=["a.test"] * 51), "spec.egressRules[0].to[0].hosts"),
    (config(connectTimeout="10"), "spec.connectTimeout"),
    (config(tcpKeepalive={"time": "1m", "interval": "60s"}), "spec.tcpKeepalive.interval"),
    (config(pathNormalization={"normalization": "ALL"}), "spec.pathNormalization.normalization"),
    (mesh_object("IstioGateway", {"gatewayType": "both"}), "spec.gatewayType"),
    (mesh_object("IstioGateway", {"rollingMaxSurge": 1}), "spec.rollingMaxSurge"),
    (
        mesh_object("IstioGateway", {"overrides": {"c1": {"replicas": 1}}}),
        "spec.overrides.c1.replicas",
    ),
    (breaker(window_size="13s"), "spec.configs[0].breaker_config.window_size"),
    (breaker(), "spec.configs[0].breaker_config"),
    (breaker(error_percent=60), "spec.configs[0].breaker_config.error_percent"),
    (breaker(custom_response={}), "spec.configs[0].breaker_config.custom_response"),
    (
        breaker(custom_response={"status_code": 199}),
        "spec.configs[0].breaker_config.custom_response.status_code",
    ),
    (breaker(targets=None, window_size="1s"), "spec.configs[0]"),
    (
        breaker([{"kind": "Service", "section_name": "a"}], window_size="1s"),
        "spec.configs[0].target_services[0].section_name",
    ),
    (limiter(limit={"fill_interval": "1s"}), "spec.configs[0].limit.fill_interval"),
    (
        limiter(limit={"fill_interval": {"seconds": 1, "nanos": -1}}),
        "spec.configs[0].limit.fill_interval.nanos",
    ),
    (
        limiter(limit_overrides=[{"request_match": {"query_match": [{"name": "a"}]}}]),
        "spec.configs[0].limit_overrides[0].request_match.query_match[0]",
    ),
    (compressor(gzip={"window_bits": 16}), "spec.compressor_library.gzip.window_bits"),
    (compressor(gzip={}, zstd={}), "spec.compressor_library.zstd"),
    (mesh_object("ASMHeaderPropagation", {}), "spec"),
    (
        mesh_object("ASMHeaderPropagation", {"headers": ["a"], "workloadSelector": {}}),
        "spec.workloadSelector",
    ),
    (mesh_object("TrafficLabel", {"workloadSelector": {"app": "a"}}), "spec.workloadSelector.app"),
    (
        mesh_object(
            "ASMSwimLaneGroup", {"permissiveModeConfiguration": {"routeHeader": "baggage"}}
        ),
        "spec.permissiveModeConfiguration.routeHeader",
    ),
]


@pytest.mark.parametrize(("document", "path"), REFUSED, ids=[path for _, path in REFUSED])
def test_a_broken_rule_is_refused_at_its_field(document, path):
    with pytest.raises(ConfigError) as raised:
        parse(document)

    assert [format_path(finding.path) for finding in raised.value.findings] == [path]


LABEL = {"name": "lane", "valueFrom": ["$getLabel(lane)"]}


def labels_v1(**label):
    document = mesh_object("TrafficLabel", {"rules": [{"labels": [{**LABEL, **label}]}]})
    return {**document, "apiVersion": "istio.alibabacloud.com/v1"}


WARNED = [
    (labels_v1(overwrite=True), "unknown-field"),
    (labels_v1(valueFrom=["$getHeader(a)"]), "unknown-value"),
    (mesh_object("ASMSwimLaneGroup", {"newSetting": 1}), "unknown-field"),
    (mesh_object("ASMCompressor", {"portNumber": 80}), "documented-as-required"),
    (mesh_object("ASMGlobalRateLimiter", {**SELECTED, "configs": []}), "documented-as-required"),
    (mesh_object("ASMCredential", {"type": "ssh"}), "unknown-value"),
    (config(cniConfiguration={"repair": {"enabled": True}}), "unknown-field"),
    (config(newSetting={"a": [1]}), "unknown-field"),
    (limiter(limit={"quota": 1, "distinct": True}), "unknown-field"),
    (mesh_object("ASMDecompressor", {"decompressor_library": {"gzip": {"a": 9}}}), "unknown-field"),
    (mesh_object("ASMLocalRateLimiter", {"applyToTraffic": "both"}), "unknown-value"),
    (limiter(match={"vhost": {"route": {"header_match": [{"name": "a"}]}}}), "deprecated-field"),
    (mesh_object("ASMCompressor", SELECTED), "documented-as-required"),
    (breaker(error_percent={"value": 101}), "invalid-percentage"),
    (config(protocolDetectionTimeout="1s"), "deprecated-field"),
    (egress(name="outbound"), "egress-policy-name"),
    (mesh_object("IstioGateway", {"minReplicas": 3, "maxReplicas": 2}), "replica-range"),
    (
        mesh_object(
            "ASMHashTagging",
            {
                "rules": [
                    {
                        "header": "a",
                        "tagHeader": "b",
                        "modulo": 2,
                        "partitions": [{"partitionSize": 3}],
                    }
                ]
            },
        ),
        "partitions-exceed-modulo",
    ),
]


@pytest.mark.parametrize(("document", "code"), WARNED, ids=[code for _, code in WARNED])
def test_what_may_work_is_kept_with_a_warning(document, code):
    assert parse(document).to_manifest() == document
    assert [finding.code for finding in parse(document).findings()] == [code]


@pytest.mark.parametrize(
    ("duration", "wire"),
    [
        (timedelta(minutes=1), {"seconds": 60}),
        (timedelta(seconds=-1.5), {"seconds": -1, "nanos": -500_000_000}),
    ],
)
def test_an_interval_takes_a_timedelta(duration, wire):
    manifest = parse(limiter(limit={"fill_interval": duration})).to_manifest()

    assert manifest == limiter(limit={"fill_interval": wire})


def test_a_sysctl_is_one_key_with_dots():
    kernel = {"parameters": {"net_core_somaxconn": "4096"}}

    spec = parse(mesh_object("IstioGateway", {"kernel": kernel})).to_manifest()["spec"]

    assert spec == {"kernel": {"parameters": {"net.core.somaxconn": "4096"}}}


def differences(theirs, ours, at=""):
    if "x-kubernetes-preserve-unknown-fields" in ours or "type" not in theirs:
        return
    if theirs["type"] != ours.get("type", theirs["type"]):
        yield f"{at}: {theirs['type']}"
    for name, field in theirs.get("properties", {}).items():
        if name in ours.get("properties", {}):
            yield from differences(field, ours["properties"][name], f"{at}.{name}")
        else:
            yield f"{at}.{name}: missing"
    for inner in ("items", "additionalProperties"):
        if inner in theirs and inner in ours:
            yield from differences(theirs[inner], ours[inner], at)


def test_the_types_have_every_field_of_alibabas_own_crds(upstream):
    crds = read(upstream / "asm")
    assert len(crds) == 15
    for crd in crds:
        own = derive_crd(typed_kind(*defined_kind(crd)))
        theirs, ours = (
            each["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
            for each in (crd, own)
        )
        assert list(differences(theirs, ours, crd["spec"]["names"]["kind"])) == []
