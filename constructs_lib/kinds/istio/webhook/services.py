"""ServiceEntry, WorkloadEntry and WorkloadGroup."""

from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.webhook import syntax
from constructs_lib.kinds.istio.webhook.common import (
    HOST,
    IP_BLOCK,
    LABELS,
    PORT_NAME,
    PROTOCOL,
    check_exports,
)
from constructs_lib.objects.constraints import listed
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.rules import Must, Rules, needs, rule
from constructs_lib.objects.tokens import contains_token

_DNS = ("DNS", "DNS_ROUND_ROBIN")
_DYNAMIC_PROTOCOLS = ("HTTP", "HTTP2", "GRPC", "TLS")


def _ports_speak(spec: Cursor, protocols: tuple[str, ...], why: str) -> Iterator[Finding]:
    for field in (port["protocol"] for port in spec["ports"]):
        if not field.unknown and field.text.upper() not in protocols:
            yield field.error(f"must be {listed(protocols, 'or')} {why}.", "resolution")


@rule
def _resolution(manifest: Cursor) -> Iterator[Finding]:
    spec = manifest["spec"]
    resolution, hosts = spec["resolution"].text, [each for each in spec["hosts"] if each.text]
    if resolution not in ("", "NONE") and spec["hosts"].size > 1:
        yield from _ports_speak(spec, (*syntax.HTTP_LIKE, *syntax.TLS_LIKE), "with several hosts")
    if resolution in _DNS and spec["endpoints"].empty:
        for host in (each for each in hosts if not syntax.is_fqdn(each.text)):
            yield host.error("cannot be looked up. Name one host, or add endpoints.", "resolution")
    if resolution == "DYNAMIC_DNS":
        for host in (each for each in hosts if not each.text.startswith("*")):
            yield host.error("must be a wildcard under DYNAMIC_DNS.", "resolution")
        yield from spec.forbid(("addresses", "endpoints"), "DYNAMIC_DNS takes none.", "resolution")
        yield from _ports_speak(spec, _DYNAMIC_PROTOCOLS, "under DYNAMIC_DNS")
        waypoint = manifest["metadata"]["labels"]["istio.io/use-waypoint"]
        if spec["location"].text == "MESH_INTERNAL" and waypoint.text not in ("", "none"):
            yield waypoint.error("cannot be set for DYNAMIC_DNS in MESH_INTERNAL.", "resolution")


@rule
def _endpoints(spec: Cursor) -> Iterator[Finding]:
    resolution, ports = spec["resolution"].text, spec["ports"]
    names = [port["name"].value for port in ports]
    for endpoint in spec["endpoints"]:
        address = endpoint["address"]
        is_known = address.unknown or syntax.is_ip(address.text)
        if resolution in _DNS and not (is_known or syntax.is_fqdn(address.text)):
            yield address.error("must be an IP address or a DNS name.", "invalid-address")
        elif resolution == "STATIC" and syntax.is_socket(address.text):
            if ports.size != 1 and not ports.unknown:
                yield address.error("a socket needs exactly one of spec.ports.", "endpoint-port")
        elif resolution == "STATIC" and not is_known and address.text:
            message = "must be an IP address or a socket. For a DNS name, set resolution to DNS."
            yield address.error(message, "invalid-address")
        for name, number in endpoint["ports"].entries():
            if name not in names and not contains_token([ports.value if ports.unknown else names]):
                yield number.error("none of spec.ports has this name.", "endpoint-port")


_ADDRESS = Must(
    str,
    lambda text: not text or syntax.is_ip(text) or syntax.is_fqdn(text) or syntax.is_socket(text),
    "must be an IP address, a DNS name or a socket.",
    "invalid-address",
)

RULES: dict[str, Rules] = {
    "ServiceEntry": {
        "": [rule(check_exports), _resolution],
        "spec": [needs("hosts", code="empty-spec"), _endpoints],
        "spec.hosts.*": [HOST],
        "spec.addresses.*": [IP_BLOCK],
        "spec.ports.*.name": [PORT_NAME],
        "spec.ports.*.protocol": [PROTOCOL],
        "spec.endpoints.*.labels": LABELS,
    },
    "WorkloadEntry": {"spec.address": [_ADDRESS], "spec.labels": LABELS},
    "WorkloadGroup": {
        "spec.metadata.labels": LABELS,
        "spec.probe": [needs("httpGet", "tcpSocket", "exec", code="probe")],
    },
}
