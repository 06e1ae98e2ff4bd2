"""Rules that several providers' machine configs share."""

from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.rules.node_groups import check_duration
from constructs_lib.kinds.eksa.rules.syntax import (
    is_certificate,
    parse_ip,
    parse_request_url,
    pem_blocks,
)

FILLED_BY_CLI = "If eksctl filled it in, copy it from the live object."


def check_first_user(spec: Node, *, needs_name: bool = True) -> Iterator[Finding]:
    """The user and key that the nodes are reached with."""
    if spec["users"].empty:
        yield from spec.require("users", hint=FILLED_BY_CLI)
        return
    user = spec["users"][0]
    if needs_name:
        yield from user.require("name")
    if (key := user["sshAuthorizedKeys"][0]).empty:
        yield key.error(f"needs an SSH public key. {FILLED_BY_CLI}", "required")


def check_host_os(spec: Node) -> Iterator[Finding]:
    """NTP servers, certificate bundles and Bottlerocket's settings."""
    host, family = spec["hostOSConfiguration"], spec["osFamily"]
    if host["ntpConfiguration"].present:
        yield from host["ntpConfiguration"].require("servers")
    for server in host["ntpConfiguration"]["servers"]:
        url = parse_request_url(server.text if "://" in server.text else f"udp://{server.text}")
        if server.present and not (url and url.netloc):
            yield server.error("must be a host name, an IP address or a URL.", "host-os")
    bundles, settings = host["certBundles"], host["bottlerocketConfiguration"]
    if not family.unknown and family.text != "bottlerocket":
        for field, used in ((bundles, bundles.filled), (settings, settings.present)):
            if used:
                yield field.error("needs osFamily: bottlerocket.", "host-os")
    for bundle in bundles:
        yield from bundle.require("name", "data")
        yield from check_certificates(bundle["data"])
    yield from _bottlerocket(settings)


def check_certificates(pem: Node, *, first_only: bool = False) -> Iterator[Finding]:
    """An error unless the text is PEM blocks that hold X.509 certificates."""
    blocks = pem_blocks(pem.text)[: 1 if first_only else None]
    if pem.text and not (blocks and all(map(is_certificate, blocks))):
        yield pem.error("must be X.509 certificates in PEM form.", "certificate")


def _bottlerocket(settings: Node) -> Iterator[Finding]:
    for names in (settings["kernel"]["sysctlSettings"], settings["boot"]["bootKernelParameters"]):
        if names[""].present:
            yield names.error("a name cannot be empty.", "host-os")
    kubernetes = settings["kubernetes"]
    for name in kubernetes["allowedUnsafeSysctls"]:
        if name.empty:
            yield name.error("a name cannot be empty.", "host-os")
    for address in kubernetes["clusterDNSIPs"]:
        if address.present and not parse_ip(address.text):
            yield address.error("must be an IP address.", "host-os")
    if (kubernetes["maxPods"].number or 0) < 0:
        yield kubernetes["maxPods"].error("cannot be negative.", "host-os")
    for field in ("cpuManagerReconcilePeriod", "shutdownGracePeriod"):
        yield from check_duration(kubernetes[field])
    yield from check_duration(kubernetes["shutdownGracePeriodCriticalPods"])
