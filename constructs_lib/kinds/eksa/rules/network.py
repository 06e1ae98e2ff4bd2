"""A Cluster's endpoint, address ranges, CNI, proxy and registry mirror."""

import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import provider_of
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.rules.syntax import (
    is_port,
    parse_cidr,
    parse_ip,
    parse_request_url,
    split_host_port,
)

_CURATED_PACKAGES_REGISTRY = re.compile(r"783794618700\.dkr\.ecr\..*\.amazonaws\.com")
_RESOLVABLE = re.compile(r"(?=.*[^0-9.])(?:(?!-)[\w-]{1,63}(?<!-)(?:\.|$))+", re.ASCII)


def check_network(spec: Node) -> Iterator[Finding]:
    """How the cluster is reached, and how it reaches out."""
    yield from _endpoint(spec)
    yield from _ranges(spec["clusterNetwork"])
    yield from _cni(spec["clusterNetwork"], provider_of(spec))
    yield from _proxy(spec["proxyConfiguration"])
    yield from _mirror(spec["registryMirrorConfiguration"])


def _endpoint(spec: Node) -> Iterator[Finding]:
    endpoint, provider = spec["controlPlaneConfiguration"]["endpoint"], provider_of(spec)
    if provider not in ("Docker", None):
        yield from endpoint.require("host")
    host = endpoint["host"]
    address = parse_ip(host.text)
    if host.text and not address:
        if provider == "Snow":
            yield host.error("must be an IP address on Snow.", "endpoint")
        elif provider in ("VSphere", "Nutanix"):
            yield host.warning("the controller needs an IP address here.", "endpoint")
    elif address and provider == "Snow":
        for name in ("pods", "services"):
            network = parse_cidr(spec["clusterNetwork"][name]["cidrBlocks"][0].text)
            if network and address in network:
                yield host.error(f"must lie outside the range of the {name}.", "endpoint")


def _ranges(network: Node) -> Iterator[Finding]:
    pods, services = (network[name]["cidrBlocks"] for name in ("pods", "services"))
    for blocks in (pods, services):
        if not blocks.unknown and blocks.size != 1:
            yield blocks.error("must hold exactly one range.", "cidr")
        for block in blocks:
            if block.present and not parse_cidr(block.text):
                yield block.error('must be a range such as "10.96.0.0/12".', "cidr")
    pod_range, service_range = parse_cidr(pods[0].text), parse_cidr(services[0].text)
    size = network["nodes"]["cidrMaskSize"]
    mask = 24 if size.absent else size.number
    if pod_range and mask is not None and not 1 <= mask - pod_range.prefixlen <= 16:
        message = (
            f"each node gets a /{mask} (nodes.cidrMaskSize), "
            f"so this range must be from /{max(mask - 16, 0)} to /{mask - 1}."
        )
        yield pods[0].error(message, "node-mask")
    if pod_range and service_range and pod_range.overlaps(service_range):  # type: ignore[arg-type,unused-ignore]
        yield services[0].warning("overlaps the range of the pods.", "cidr-overlap")


def _cni(network: Node, provider: str | None) -> Iterator[Finding]:
    legacy, config = network["cni"], network["cniConfig"]
    if legacy.filled and config.present:
        yield legacy.error("cniConfig replaces this field. Remove it.", "cni")
    elif legacy.filled:
        # The defaults have turned every value that they know into a cniConfig.
        yield from legacy.one_of("cilium", "cilium-enterprise", "kindnetd")
    elif not legacy.unknown:
        yield from config.exactly_one("cilium", "kindnetd", "cni")
    if config["kindnetd"].present and provider not in ("Docker", None):
        yield config["kindnetd"].error("works on Docker only. Use cilium.", "cni")
    cilium = config["cilium"]
    policy = cilium["policyEnforcementMode"]
    yield from policy.one_of("default", "always", "never", optional=True)
    if policy.filled and cilium["skipUpgrade"].filled:
        yield policy.error("does not go with skipUpgrade. Remove one.", "cni")
    if cilium["routingMode"].text == "direct":
        yield from cilium.require("ipv4NativeRoutingCIDR", hint="Direct routing needs it.")


def _proxy(proxy: Node) -> Iterator[Finding]:
    if not proxy.present:
        return
    yield from proxy.require("httpProxy", "httpsProxy")
    for address in (proxy["httpProxy"], proxy["httpsProxy"]):
        if address.text and not _is_proxy(address.text):
            message = "must be host:port or http://host:port, with a port from 1 to 65535."
            yield address.error(message, "proxy")


def _is_proxy(text: str) -> bool:
    if text.startswith("http"):
        url = parse_request_url(text)
        text = url.netloc.rpartition("@")[2] if url else ""
    host, port = split_host_port(text) or ("", "")
    return is_port(port) and bool(parse_ip(host) or _RESOLVABLE.fullmatch(host))


def _mirror(mirror: Node) -> Iterator[Finding]:
    if not mirror.present:
        return
    yield from mirror.require("endpoint")
    if mirror["port"].text and not is_port(mirror["port"].text):
        yield mirror["port"].error("must be from 1 to 65535.", "registry-mirror")
    curated = []
    for entry in mirror["ociNamespaces"]:
        yield from entry.require("registry")
        if _CURATED_PACKAGES_REGISTRY.search(entry["registry"].text):
            curated.append(entry["registry"])
    for registry in curated[1:]:
        message = "only one entry can name the registry of the curated packages."
        yield registry.error(message, "registry-mirror")
