"""The rules of ASM's kinds, beyond field types.

Alibaba publishes no CRDs for most of them. A stated bound is an error; where its documentation
and its Go types disagree, or a list of values may be incomplete, the finding is a warning.
"""

import re
from collections.abc import Iterator
from fractions import Fraction

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.istio.rules import BASE64
from constructs_lib.kinds.istio.webhook.syntax import is_header_name
from constructs_lib.objects.constraints import listed
from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.rules import ByKind, Must, ObjectRule, Rule, Rules, Table
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, select

_MAX_WINDOW_SECONDS = 12


def _seconds(text: object) -> Fraction | None:
    return parse_duration(text) if isinstance(text, str) else None


def _number(value: object) -> int | None:
    return value if isinstance(value, int) else None


def _known(*values: str) -> Must:
    message = f"is not a value that ASM is known to take: {listed(values, 'or')}."
    return Must(str, values.__contains__, message, "unknown-value")


def _documented_as_required(name: str, otherwise: str) -> ObjectRule:
    def check(fields: JsonObject, at: FieldPath) -> Iterator[Finding]:
        if name not in fields:
            message = f"ASM documents this field as required. {otherwise}"
            yield Finding.warning((*at, name), message, "documented-as-required")

    return check


def _documented(*names: str) -> list[Rule]:
    return [_documented_as_required(name, "Set it.") for name in names]


def _names_its_traffic(config: JsonObject, at: FieldPath) -> Iterator[Finding]:
    if "target_services" not in config:
        yield from _documented_as_required("match", "Set it, or target_services.")(config, at)


def _v1_label(manifest: JsonObject, at: FieldPath) -> Iterator[Finding]:
    if manifest["apiVersion"].endswith("/v1"):
        yield from _V1_TRAFFIC_LABEL(manifest, at)


def _keepalive_probes_sooner(keepalive: JsonObject, at: FieldPath) -> Iterator[Finding]:
    interval, time = _seconds(keepalive.get("interval")), _seconds(keepalive.get("time"))
    if interval and time and interval >= time:
        yield Finding((*at, "interval"), "must be shorter than time.")


def _signs_agree(interval: JsonObject, at: FieldPath) -> Iterator[Finding]:
    if (_number(interval.get("seconds")) or 0) * (_number(interval.get("nanos")) or 0) < 0:
        yield Finding((*at, "nanos"), "must have the same sign as seconds.")


def _section_is_a_route(target: JsonObject, at: FieldPath) -> Iterator[Finding]:
    kind = target.get("kind")
    if target.get("section_name") and kind != "VirtualService" and not is_token(kind):
        yield Finding((*at, "section_name"), "names a route, so kind must be VirtualService.")


def _replica_range(gateway: JsonObject, at: FieldPath) -> Iterator[Finding]:
    least, most = _number(gateway.get("minReplicas")), _number(gateway.get("maxReplicas"))
    if least and most and least > most:
        message = "is below minReplicas, which no autoscaler accepts."
        yield Finding.warning((*at, "maxReplicas"), message, "replica-range")


def _partitions_fit(rule: JsonObject, at: FieldPath) -> Iterator[Finding]:
    sizes = [_number(size) or 0 for _, size in select(rule, "partitions.*.partitionSize")]
    modulo = _number(rule.get("modulo"))
    if modulo is not None and sum(sizes) > modulo:
        message = "the sizes add up to more than modulo, so the last cannot be filled."
        yield Finding.warning((*at, "partitions"), message, "partitions-exceed-modulo")


_DURATION = Must(
    str,
    lambda text: parse_duration(text) is not None,
    'must be a duration, such as "250ms", "30s" or a timedelta.',
)
_NOT_EMPTY = Must(dict, bool, "needs at least one field.")
_PERCENT = Must(
    int, range(101).__contains__, "is not a percentage from 0 to 100.", "invalid-percentage"
)
_ALL_LISTENERS = _documented_as_required("portNumber", "Without it, every port may be affected.")
_QUERY_MATCH = Must(
    dict,
    lambda match: any(key.endswith("_match") for key in match),
    "needs one of exact_match, prefix_match, suffix_match, regex_match, contains_match and "
    "present_match.",
)
_TARGETING: Rules = {
    "applyToTraffic": [_known("sidecar_inbound", "sidecar_outbound", "waypoint")],
    "configs.*.target_services.*": [_section_is_a_route],
}
_RATE_LIMITS: Rules = {
    **_TARGETING,
    "configs.*.limit_overrides.*.request_match.query_match.*": [_QUERY_MATCH],
    "configs.*.match.vhost.route.header_match": [
        Must(
            list,
            lambda matches: not matches,
            "is deprecated from ASM 1.19. Use limit_overrides.",
            "deprecated-field",
        )
    ],
}
_BREAKER: Rules = {
    "": [_NOT_EMPTY],
    "window_size": [
        _DURATION,
        Must(
            str,
            lambda text: (parse_duration(text) or 0) <= _MAX_WINDOW_SECONDS,
            f"must be at most {_MAX_WINDOW_SECONDS}s.",
        ),
    ],
    "break_duration": [_DURATION],
    "slow_request_rt": [_DURATION],
    "average_request_rt": [_DURATION],
    "error_percent.value": [_PERCENT],
    "gateway_error_percent.value": [_PERCENT],
    "custom_response": [_NOT_EMPTY],
}
_ONLY_V1BETA1 = Must(object, lambda _: False, "ASM documents it for v1beta1 only.", "unknown-field")
_V1_TRAFFIC_LABEL = Table(
    {
        "spec": _documented("rules"),
        "spec.hosts": [_ONLY_V1BETA1],
        "spec.rules.*": _documented("labels"),
        **{f"spec.rules.*.{name}": [_ONLY_V1BETA1] for name in ("attachTo", "protocols", "http")},
        "spec.rules.*.labels.*": _documented("name", "valueFrom"),
        "spec.rules.*.labels.*.name": [
            Must(str, is_header_name, "is no header's name.", "unknown-value")
        ],
        "spec.rules.*.labels.*.overwrite": [_ONLY_V1BETA1],
        "spec.rules.*.labels.*.valueFrom.*": [
            Must(
                str,
                re.compile(
                    r"[^$].*|\$get(?:(?:Inbound|LocalOutbound)RequestHeader|Label)\([^,]+\)"
                    r"|\$getExternalInboundRequestHeader\([^,]+,[^,]+\)"
                ).fullmatch,
                "is not one of the four functions that ASM documents, with its arguments.",
                "unknown-value",
            )
        ],
    }
)

OBJECT_RULES = ByKind({"TrafficLabel": {"": [_v1_label]}})
"""By kind, for rules that need more than the spec."""

SPEC_RULES = ByKind(
    {
        "ASMAdaptiveConcurrency": {
            "sample_aggregate_percentile.value": [_PERCENT],
            "concurrency_limit_params.concurrency_update_interval": [_DURATION],
            "min_rtt_calc_params.jitter.value": [_PERCENT],
        },
        "ASMCircuitBreaker": {
            **_TARGETING,
            "": [_documented_as_required("workloadSelector", "Select the calling workloads.")],
            "configs.*.breaker_config": [Table(_BREAKER)],
        },
        "ASMCredential": {"type": [_known("tls", "mtls")]},
        "ASMCompressor": {
            "": [_ALL_LISTENERS, *_documented("workloadSelector")],
            "compressor_library.gzip.compression_level": [_known("DEFAULT", "BEST", "SPEED")],
            "compressor_library.gzip.compression_strategy": [
                _known(
                    *("DEFAULT_STRATEGY", "DEFAULT", "FILTERED"),
                    *("HUFFMAN_ONLY", "HUFFMAN", "RLE", "FIXED"),
                )
            ],
            "compressor_library.brotli.encoder_mode": [
                _known("DEFAULT", "GENERIC", "TEXT", "FONT")
            ],
            "compressor_library.zstd.strategy": [
                _known(
                    *("DEFAULT", "FAST", "DFAST", "GREEDY", "LAZY", "LAZY2"),
                    *("BTLAZY2", "BTOPT", "BTULTRA", "BTULTRA2"),
                )
            ],
        },
        "ASMGlobalRateLimiter": {
            **_RATE_LIMITS,
            "": _documented("workloadSelector", "rateLimitService", "configs"),
            "rateLimitService": _documented("host", "port"),
            "rateLimitService.timeout": [_signs_agree],
            "configs.*": [*_documented("name", "limit"), _names_its_traffic],
            "configs.*.limit": _documented("quota", "unit"),
            "configs.*.limit.unit": [_known("SECOND", "MINUTE")],
            "configs.*.limit_overrides.*.limit.unit": [_known("SECOND", "MINUTE")],
        },
        "ASMGrpcJsonTranscoder": {
            "": [_ALL_LISTENERS, *_documented("workloadSelector", "services")],
            "protoDescriptorBin": [BASE64],
        },
        "ASMHashTagging": {"rules.*": [_partitions_fit]},
        "ASMHeaderPropagation": {
            "workloadSelector": [
                Must(
                    dict,
                    lambda selector: selector.get("labels"),
                    "needs at least one label. Leave it out for the whole namespace.",
                )
            ]
        },
        "ASMLocalRateLimiter": {
            **_RATE_LIMITS,
            "configs.*.limit.fill_interval": [_signs_agree],
            "configs.*.limit_overrides.*.limit.fill_interval": [_signs_agree],
        },
        "ASMMeshConfig": {
            "connectTimeout": [_DURATION],
            "protocolDetectionTimeout": [
                _DURATION,
                Must(str, lambda _: False, "cannot be set after ASM 1.19.", "deprecated-field"),
            ],
            "defaultHttpRetryPolicy.perTryTimeout": [_DURATION],
            "tcpKeepalive": [_keepalive_probes_sooner],
            "tcpKeepalive.interval": [_DURATION],
            "tcpKeepalive.time": [_DURATION],
        },
        "ASMSwimLaneGroup": {
            "permissiveModeConfiguration.routeHeader": [
                Must(
                    str,
                    lambda header: header.lower() != "baggage",
                    "must be an ordinary header. baggage can only be the traceHeader.",
                )
            ]
        },
        "EnvoyFilterTemplate": {
            "": _documented("templates"),
            "templates.*": _documented("istioVersion", "value"),
        },
        "EnvoyFilterTemplateBinding": {
            "": _documented("templateRef", "workloads"),
            "templateRef": _documented("name", "istioVersion"),
            "workloads.*": _documented("namespace", "name", "kind"),
        },
        "IstioGateway": {"": [_replica_range], "overrides.*": [_replica_range]},
    }
)
"""By kind, and by path under `spec`."""
