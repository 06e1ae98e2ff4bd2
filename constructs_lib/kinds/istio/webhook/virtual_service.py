"""VirtualService: its hosts, its gateways, and its routes other than HTTP."""

import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.webhook import syntax
from constructs_lib.kinds.istio.webhook.common import (
    HOST,
    IP_BLOCK,
    LABELS,
    OPTIONAL_PORT,
    check_exports,
)
from constructs_lib.kinds.istio.webhook.http_routes import DESTINATIONS, HTTP_ROUTE, is_claim
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.rules import Rules, Table, distinct, needs, rule
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import select

_OUTBOUND = re.compile(r"outbound_\.[0-9]+_\.[^.]*_\..+")
_NEEDS_GATEWAYS = "needs gateways, without mesh among them."


def _may_be_for_gateways_only(spec: Cursor) -> bool:
    return spec["gateways"].is_set and all(each.text != "mesh" for each in spec["gateways"])


def _is_host(spec: Cursor, host: str) -> bool:
    if syntax.is_wildcard_host(host) or syntax.is_ip(host):
        return True
    return (
        bool(_OUTBOUND.fullmatch(host)) and _may_be_for_gateways_only(spec) and spec["tls"].is_set
    )


@rule
def _hosts(spec: Cursor) -> Iterator[Finding]:
    hosts = [each for each in spec["hosts"] if not each.unknown]
    wildcards = [each for each in hosts if each.text.startswith("*")]
    for host in hosts:
        over = (w for w in wildcards if w.text != host.text and syntax.covers(w.text, host.text))
        if not _is_host(spec, host.text):
            message = "must be an IP address or a DNS name, which may start with *, and has no "
            yield host.error(message + "scheme, port or path.", "invalid-host")
        elif host.text == "*" and not _may_be_for_gateways_only(spec):
            yield host.error(f"* {_NEEDS_GATEWAYS}", "invalid-host")
        elif wildcard := next(over, None):
            yield host.error(f"{wildcard.text} covers it. Remove one.", "overlapping-hosts")
    yield from distinct(hosts, "overlapping-hosts")
    for route in spec["tls"]:
        for name in (n for match in route["match"] for n in match["sniHosts"] if not n.unknown):
            is_served = any(syntax.covers(host.text, name.text) for host in hosts)
            if not _is_host(spec, name.text):
                yield name.error(HOST.message, HOST.code)
            elif not (is_served or syntax.is_ip(name.text) or contains_token(spec["hosts"].value)):
                yield name.error("must be one of spec.hosts, or lie under one.", "sni-host")


@rule
def _delegate(spec: Cursor) -> Iterator[Finding]:
    if spec["hosts"].empty:
        why = "without hosts this is a delegate, which cannot have it. Add hosts, or else:"
        yield from spec.forbid(("gateways", "tcp", "tls"), why, "delegate")
        for route in spec["http"]:
            yield from route.forbid(["delegate"], why, "delegate")


@rule
def _claims(spec: Cursor) -> Iterator[Finding]:
    for path, match in select(spec.value, "http.*.match.*", spec.path):
        for field in ("headers", "withoutHeaders"):
            for name, header in Cursor(match, path)[field].entries():
                if is_claim(name) and not _may_be_for_gateways_only(spec):
                    yield header.error(f"a match on a JWT claim {_NEEDS_GATEWAYS}", "claim-match")


@rule
def _gateways(holder: Cursor) -> Iterator[Finding]:
    for entry in holder["gateways"]:
        parts = entry.text.split("/", 1)
        is_valid = all(map(syntax.is_label, parts)) if parts[1:] else syntax.is_fqdn(entry.text)
        if not is_valid and not entry.unknown:
            yield entry.error("must be name or namespace/name.", "gateway-name")
        if not parts[1:]:
            # Istio stops here too.
            return


_OTHER_ROUTE = Table(
    {
        **DESTINATIONS,
        "match.*.destinationSubnets.*": [IP_BLOCK],
        "match.*.port": [OPTIONAL_PORT],
        "match.*.sourceLabels": LABELS,
    }
)

RULES: dict[str, Rules] = {
    "VirtualService": {
        "": [rule(check_exports)],
        "spec": [
            needs("http", "tcp", "tls", code="empty-spec"),
            _hosts,
            _delegate,
            _claims,
            _gateways,
        ],
        "spec.*.*.match.*": [_gateways],
        "spec.http.*": [Table(HTTP_ROUTE)],
        "spec.tcp.*": [needs("route", code="route-action"), _OTHER_ROUTE],
        "spec.tls.*": [
            needs("route", code="route-action"),
            needs("match", code="sni-host"),
            _OTHER_ROUTE,
        ],
        "spec.tls.*.match.*": [needs("sniHosts", code="sni-host")],
    }
}
