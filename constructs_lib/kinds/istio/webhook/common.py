"""The webhook's rules that several kinds share."""

from collections.abc import Iterator
from functools import lru_cache

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.rules import is_port
from constructs_lib.kinds.istio.webhook import syntax
from constructs_lib.objects.constraints import listed
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.rules import (
    Keys,
    Must,
    Rule,
    Rules,
    Table,
    between,
    distinct,
    needs,
    rule,
)

_BOOLEANS = ("1", "t", "T", "true", "TRUE", "True", "0", "f", "F", "false", "FALSE", "False")
_TARGETS = (
    *(("", "Service"), ("core", "Service"), ("networking.istio.io", "ServiceEntry")),
    *(("gateway.networking.k8s.io", kind) for kind in ("Gateway", "GatewayClass")),
)


@lru_cache
def _is_whole_milliseconds(text: str) -> bool:
    seconds = parse_duration(text)
    return seconds is not None and seconds >= 0 and (seconds * 1000).denominator == 1


def check_exports(manifest: Cursor) -> Iterator[Finding]:
    """`exportTo`, in which `.` stands for the object's own namespace."""
    if not (entries := manifest["spec"]["exportTo"]).filled:
        return
    own = manifest["metadata"]["namespace"]
    alone = ("*", "~") if manifest["kind"].text == "ServiceEntry" else ("*",)
    is_selective = manifest["kind"].text == "DestinationRule" and (
        manifest["spec"]["workloadSelector"].present
    )
    for entry in (each for each in entries if not each.unknown):
        if entry.text not in (".", *alone) and not syntax.is_label(entry.text):
            yield entry.error(f"must be a namespace, {listed(('.', *alone), 'or')}.", "export-to")
        elif entry.text in alone and entries.size > 1:
            yield entry.error("must be the only entry.", "export-to")
        elif (
            is_selective
            and entry.text != "."
            and (entry.text == "*" or own.text not in ("", entry.text))
        ):
            message = "with a workloadSelector, only the object's own namespace can be listed."
            yield entry.error(message, "export-to")
    yield from distinct(entries, "export-to", lambda e: "." if e.text == own.text else e.text)


def _check_annotations(manifest: Cursor) -> Iterator[Finding]:
    annotations = manifest["metadata"]["annotations"]
    if not annotations.filled:
        return
    if (dry_run := annotations["istio.io/dry-run"]).present:
        action = manifest["spec"]["action"].text
        if manifest["kind"].text != "AuthorizationPolicy" or action in ("AUDIT", "CUSTOM"):
            yield dry_run.error(
                "is only for an AuthorizationPolicy that allows or denies.", "dry-run"
            )
        elif dry_run.text not in _BOOLEANS:
            yield dry_run.error('must be "true" or "false".', "dry-run")
    for name, code in (
        ("parents", "parent-annotation"),
        ("parent-namespace", "parent-annotation"),
        ("webhook-always-reject", "reserved-annotation"),
    ):
        if (reserved := annotations[f"internal.istio.io/{name}"]).present:
            yield reserved.error("is for Istio's own objects. Remove it.", code)


@rule
def _check_target(target: Cursor) -> Iterator[Finding]:
    group, kind = target["group"], target["kind"]
    if not (group.unknown or kind.unknown or (group.text, kind.text) in _TARGETS):
        message = (
            "must be a Service, a ServiceEntry of networking.istio.io, or a Gateway or "
            "GatewayClass of gateway.networking.k8s.io."
        )
        yield target.error(message, "policy-target")


DURATION = Must(
    str,
    _is_whole_milliseconds,
    'must be a duration in whole milliseconds, such as "30s" or a timedelta.',
    "invalid-duration",
)
PORT = Must(int, is_port, "must be a port number from 1 to 65535.", "invalid-port")
OPTIONAL_PORT = between(0, 65535, "invalid-port")
PERCENT = between(0, 100, "invalid-percentage")
HOST = Must(
    str,
    syntax.is_wildcard_host,
    "must be a DNS name, which may start with *. It has no scheme, port or path, and is no IP "
    "address: declare one in a ServiceEntry.",
    "invalid-host",
)
IP_BLOCK = Must(
    str, syntax.is_ip_block, "must be an IP address or a CIDR block.", "invalid-address"
)
PROTOCOL = Must(
    str,
    lambda text: text.upper() in ("", *syntax.PROTOCOLS),
    f"must be {listed(syntax.PROTOCOLS, 'or')}.",
    "invalid-protocol",
)
_LABEL = "at most 63 letters, digits and inner '-'"
PORT_NAME = Must(str, syntax.is_label, f"a port's name is {_LABEL}.", "port-name")
SUBSET = Must(str, syntax.is_label, f"a subset's name is {_LABEL}.", "invalid-subset")
LABELS: list[Rule] = [
    Keys(Must(str, syntax.is_label_key, "is not the key of a label.", "invalid-label")),
    Table(
        {"*": [Must(str, syntax.is_label_value, "is not the value of a label.", "invalid-label")]}
    ),
]
TARGETS: Rules = {"spec.targetRef": [_check_target], "spec.targetRefs.*": [_check_target]}
CONNECTION_POOL = Table(
    {
        "": [needs("http", "tcp", code="traffic-policy")],
        "http": [
            rule(
                lambda http: http.forbid(
                    ["useClientProtocol"] if http["h2UpgradePolicy"].text == "UPGRADE" else [],
                    "cannot be true where h2UpgradePolicy is UPGRADE.",
                    "connection-pool",
                )
            )
        ],
        "*.*": [Must(int, (0).__le__, "cannot be negative.", "connection-pool")],
        "*.idleTimeout": [DURATION],
        "tcp.connectTimeout": [DURATION],
        "tcp.maxConnectionDuration": [DURATION],
        "tcp.tcpKeepalive.interval": [DURATION],
        "tcp.tcpKeepalive.time": [DURATION],
    }
)
_SELECTOR_KEY = Must(
    str, lambda key: key and "*" not in key, "a key is not empty, and has no *.", "invalid-label"
)
ANY_KIND: Rules = {
    "": [rule(_check_annotations)],
    "spec.workloadSelector.labels": [Keys(_SELECTOR_KEY)],
}
