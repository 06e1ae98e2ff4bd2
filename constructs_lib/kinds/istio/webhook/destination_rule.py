"""DestinationRule and its traffic policies."""

import math
import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.webhook import syntax
from constructs_lib.kinds.istio.webhook.common import (
    CONNECTION_POOL,
    DURATION,
    HOST,
    LABELS,
    PERCENT,
    PORT,
    SUBSET,
    check_exports,
)
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.rules import (
    Keys,
    Must,
    Rules,
    Table,
    between,
    distinct,
    excludes,
    needs,
    rule,
)
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import select

_PORT_SETTINGS = ("connectionPool", "loadBalancer", "outlierDetection", "tls")
_SETTINGS = (*_PORT_SETTINGS, "portLevelSettings", "tunnel", "proxyProtocol", "retryBudget")
_TOPOLOGY = (
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
    "topology.istio.io/subzone",
)
_CERTIFICATE_FILES = ("clientCertificate", "privateKey")
_MAGLEV_LIMIT = 5_000_011


def _is_table_size(size: int) -> bool:
    return 0 < size < _MAGLEV_LIMIT and all(size % n for n in range(2, math.isqrt(size) + 1))


def _is_locality(text: str) -> bool:
    return all(text.split("/", 2)) and "*" not in text[:-1]


@rule
def _distribution(setting: Cursor) -> Iterator[Finding]:
    if setting["distribute"].filled:
        yield from setting.forbid(["failover"], "cannot be set beside distribute.", "locality")
    earlier: list[list[str]] = []
    for entry in setting["distribute"]:
        weights = [weight.number for _, weight in entry["to"].entries()]
        if not contains_token(entry["to"].value) and sum(filter(None, weights)) != 100:
            yield entry["to"].error("the weights must add up to 100.", "locality")
        source = entry["from"]
        parts = (
            source.text.removesuffix("*").rstrip("/").split("/", 2) if source.text != "*" else []
        )
        if source.unknown:
            continue
        if not _is_locality(source.text):
            yield source.error(_LOCALITY.message, "locality")
        elif any(
            all(a == b for a, b in zip(parts, each, strict=False)) and (len(each) <= len(parts))
            for each in earlier
        ):
            yield source.error("an earlier entry covers it. Remove one.", "locality")
        earlier.append(parts)


@rule
def _failover(setting: Cursor) -> Iterator[Finding]:
    for entry in setting["failover"]:
        if entry["from"].value == entry["to"].value and not entry.unknown:
            yield entry.error("needs two different regions.", "locality")
    for label in setting["failoverPriority"] if setting["failover"].filled else ():
        if label.text in _TOPOLOGY:
            yield label.error("cannot be a locality's label beside failover.", "locality")


@rule
def _client_tls(tls: Cursor) -> Iterator[Finding]:
    mode = tls["mode"].text
    if mode not in ("SIMPLE", "MUTUAL"):
        return
    if tls["insecureSkipVerify"].value is True:
        checks = ["caCertificates", "subjectAltNames", *(["credentialName"] * (mode == "SIMPLE"))]
        yield from tls.forbid(checks, "cannot be set beside insecureSkipVerify.", "client-tls")
    if tls["credentialName"].is_set:
        files = (*_CERTIFICATE_FILES, "caCertificates", "caCrl")
        yield from tls.forbid(files, "cannot be set beside credentialName.", "client-tls")
    elif mode == "MUTUAL":
        for field in (tls[name] for name in _CERTIFICATE_FILES if tls[name].empty):
            yield field.error("MUTUAL needs it, or a credentialName.", "client-tls")


@rule
def _configmap_credentials(manifest: Cursor) -> Iterator[Finding]:
    own = manifest["metadata"]["namespace"].text
    for policy in ("spec.trafficPolicy", "spec.subsets.*.trafficPolicy"):
        for pattern in (policy, f"{policy}.portLevelSettings.*"):
            for at, name in select(manifest.value, f"{pattern}.tls.credentialName"):
                if not str(name).startswith("configmap://"):
                    continue
                match = re.fullmatch(r"configmap://([^/]+)/[^/]+.*", name)
                if not match or own not in ("", match[1]):
                    message = "must be configmap://<the object's own namespace>/<name>."
                    yield Finding(at, message, code="configmap-credential")


@rule
def _local_failures(detection: Cursor) -> Iterator[Finding]:
    if detection["splitExternalLocalOriginErrors"].empty:
        why = "needs splitExternalLocalOriginErrors: true. Set that, or else:"
        yield from detection.forbid(["consecutiveLocalOriginFailures"], why, "outlier-detection")


_LOCALITY = Must(str, _is_locality, "must be region/zone/subzone, which may end in *.", "locality")
_REGION = Must(str, lambda text: not {"/", "*"} & set(text), "must be one region.", "locality")
_HASH: Rules = {
    "": [excludes("minimumRingSize", "ringHash", "maglev", code="consistent-hash")],
    "httpCookie": [
        needs("name", code="consistent-hash"),
        rule(
            lambda cookie: distinct((a["name"] for a in cookie["attributes"]), "cookie-attribute")
        ),
    ],
    "httpCookie.attributes.*": [needs("name", code="cookie-attribute")],
    "httpCookie.ttl": [
        Must(str, lambda t: parse_duration(t) is not None, DURATION.message, DURATION.code)
    ],
    "maglev": [needs("tableSize", code="consistent-hash")],
    "maglev.tableSize": [
        Must(
            int,
            lambda n: not n or _is_table_size(n),
            "must be a prime below 5,000,011.",
            "consistent-hash",
        )
    ],
}
_BALANCER: Rules = {
    "consistentHash": [Table(_HASH)],
    "localityLbSetting": [_distribution, _failover],
    "localityLbSetting.distribute.*.to": [Keys(_LOCALITY)],
    "localityLbSetting.distribute.*.to.*": [between(1, 100, "locality")],
    "localityLbSetting.failover.*.*": [_REGION],
    "warmup.duration": [DURATION],
}
_DETECTION: Rules = {
    "": [_local_failures],
    "baseEjectionTime": [DURATION],
    "interval": [DURATION],
    "maxEjectionPercent": [PERCENT],
    "minHealthPercent": [PERCENT],
}
_PORT_POLICY: Rules = {
    "connectionPool": [CONNECTION_POOL],
    "loadBalancer": [Table(_BALANCER)],
    "outlierDetection": [Table(_DETECTION)],
    "tls": [_client_tls],
}
_TUNNEL: Rules = {
    "protocol": [
        Must(str, ("", "CONNECT", "POST").__contains__, "must be CONNECT or POST.", "tunnel")
    ],
    "targetHost": [
        Must(
            str,
            lambda h: syntax.is_fqdn(h) or syntax.is_ip(h),
            "must be a DNS name or an IP address.",
            "tunnel",
        )
    ],
    "targetPort": [PORT],
}
_POLICY = Table(
    {
        "": [
            needs(*_SETTINGS, code="traffic-policy"),
            excludes("tunnel", "proxyProtocol", code="tunnel"),
        ],
        **_PORT_POLICY,
        "portLevelSettings.*": [
            needs("port", code="traffic-policy"),
            needs(*_PORT_SETTINGS, code="traffic-policy"),
            Table(_PORT_POLICY),
        ],
        "tunnel": [Table(_TUNNEL)],
    }
)

RULES: dict[str, Rules] = {
    "DestinationRule": {
        "": [rule(check_exports), _configmap_credentials],
        "spec": [rule(lambda spec: distinct((s["name"] for s in spec["subsets"]), SUBSET.code))],
        "spec.host": [HOST],
        "spec.trafficPolicy": [_POLICY],
        "spec.subsets.*": [Table({"name": [SUBSET], "labels": LABELS, "trafficPolicy": [_POLICY]})],
    }
}
