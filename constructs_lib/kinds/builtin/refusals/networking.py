"""Service, Ingress and NetworkPolicy."""

import re
from collections.abc import Iterator
from ipaddress import ip_network

from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.refusals.common import (
    DNS_LABEL,
    OBJECT_NAME,
    OPTIONAL_LABEL,
    OPTIONAL_PORT,
    PORT,
    PORT_NAME,
    labels,
)
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.metadata import is_dns_subdomain
from constructs_lib.objects.rules import LACKING, Must, Rules, at_most_one, distinct, needs, rule


@rule
def _service(spec: Cursor) -> Iterator[Finding]:
    kind, ports = spec["type"], spec["ports"]
    if kind.text == "ExternalName" and spec["externalName"].empty:
        yield spec["externalName"].error("is required for this type.", LACKING)
    yield from distinct(port["name"] for port in ports)
    for port in ports:
        if ports.size > 1 and port["name"].empty:
            yield port["name"].error("is required where there are several ports.", LACKING)
        if port["nodePort"].filled and kind.text == "ClusterIP":
            yield port["nodePort"].error("needs the type NodePort or LoadBalancer.")
    if spec["clusterIP"].text == "None" and kind.text in ("NodePort", "LoadBalancer"):
        yield spec["clusterIP"].error(f"a {kind.text} cannot be headless.")


@rule
def _service_has_ports(spec: Cursor) -> Iterator[Finding]:
    may_lack = spec["type"].text == "ExternalName" or spec["type"].unknown
    if (
        spec["ports"].empty
        and not may_lack
        and spec["clusterIP"].empty
        and spec["clusterIPs"].empty
    ):
        message = "is missing, so the server will refuse to create the object."
        yield Finding.warning(spec["ports"].path, message, "missing-field")


@rule
def _path(path: Cursor) -> Iterator[Finding]:
    text, is_typed = path["path"], path["pathType"].text in ("Exact", "Prefix")
    if not text.unknown and (is_typed or text.text) and not text.text.startswith("/"):
        yield text.error("must start with /.")


@rule
def _port_range(port: Cursor) -> Iterator[Finding]:
    first, last = port["port"], port["endPort"]
    if last.present and not first.unknown and not 0 < (first.number or 0) <= (last.number or 0):
        yield last.error("needs a numbered port beside it that is not above it.")


def _is_block(text: str) -> bool:
    try:
        # Older servers take leading zeros.
        ip_network(re.sub(r"(?<![\w:])0+(?=[0-9])", "", text), strict=False)
    except ValueError:
        return False
    return "/" in text


def _is_host(text: str) -> bool:
    is_address = re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,3}){3}", text)
    return not text or (is_dns_subdomain(text.removeprefix("*.")) and not is_address)


_HOST = Must(
    str, _is_host, "must be a lower-case DNS name, which may start with *., and has no port."
)
_BLOCK = Must(str, _is_block, "must be a CIDR block, such as 10.0.0.0/8.")

RULES: dict[str, Rules] = {
    "core.v1.ServiceSpec": {"": [_service, _service_has_ports], "selector": [labels]},
    "core.v1.ServicePort": {
        "name": [OPTIONAL_LABEL],
        "port": [PORT],
        "targetPort": [OPTIONAL_PORT, PORT_NAME],
        "nodePort": [OPTIONAL_PORT],
    },
    "networking.v1.IngressSpec": {
        "ingressClassName": [OBJECT_NAME],
        "tls.*.secretName": [OBJECT_NAME],
        "rules.*.host": [_HOST],
    },
    "networking.v1.HTTPIngressPath": {"": [_path]},
    "networking.v1.IngressBackend": {"": [needs("service", "resource"), at_most_one()]},
    "networking.v1.IngressServiceBackend": {"": [needs("port")], "name": [DNS_LABEL]},
    "networking.v1.ServiceBackendPort": {
        "": [needs("name", "number"), at_most_one()],
        "name": [PORT_NAME],
        "number": [OPTIONAL_PORT],
    },
    "networking.v1.NetworkPolicyPort": {
        "": [_port_range],
        "port": [PORT, PORT_NAME],
        "endPort": [PORT],
    },
    "networking.v1.NetworkPolicyPeer": {
        "": [
            needs("podSelector", "namespaceSelector", "ipBlock"),
            at_most_one("ipBlock", "podSelector"),
            at_most_one("ipBlock", "namespaceSelector"),
        ]
    },
    "networking.v1.IPBlock": {"cidr": [_BLOCK], "except.*": [_BLOCK]},
}
