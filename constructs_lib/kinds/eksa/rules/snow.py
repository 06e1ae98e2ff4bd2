"""AWS Snow devices."""

import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.rules.machines import FILLED_BY_CLI, check_host_os
from constructs_lib.kinds.eksa.rules.syntax import parse_cidr, parse_ip


def check_datacenter(config: Node) -> Iterator[Finding]:
    """A SnowDatacenterConfig."""
    identity = config["spec"]["identityRef"]
    yield from identity.require("kind", "name", hint=FILLED_BY_CLI)
    yield from identity["kind"].one_of("Secret", optional=True)


def check_machine(config: Node) -> Iterator[Finding]:
    """A SnowMachineConfig."""
    spec = config["spec"]
    yield from spec.require("sshKeyName", "devices")
    yield from spec["osFamily"].one_of("ubuntu", "bottlerocket")
    yield from spec["physicalNetworkConnector"].one_of("SFP_PLUS", "QSFP", "RJ45")
    instance = spec["instanceType"]
    if instance.text and not re.fullmatch(r"sbe-[cg]\.[0-9]*x?large", instance.text):
        yield instance.error("must be like sbe-c.large or sbe-g.2xlarge.", "snow-instance")
    yield from _interfaces(spec["network"]["directNetworkInterfaces"])
    yield from _volumes(spec)
    yield from check_host_os(spec)


def _interfaces(interfaces: Node) -> Iterator[Finding]:
    primary = [interface["primary"] for interface in interfaces]
    if interfaces.unknown:
        return
    if all(flag.empty for flag in primary) or sum(flag.filled for flag in primary) > 1:
        yield interfaces.error("exactly one must have primary: true.", "snow-network")


def _volumes(spec: Node) -> Iterator[Finding]:
    size = spec["containersVolume"]["size"]
    if spec["osFamily"].text == "bottlerocket" and size.number is not None and size.number < 25:
        yield size.error("Bottlerocket needs a containers volume of at least 25.", "snow-volume")
    for volume in spec["nonRootVolumes"]:
        yield from volume.require("deviceName")
        if volume["deviceName"].text.startswith("/dev/sda"):
            yield volume["deviceName"].error("/dev/sda is the root volume.", "snow-volume")


def check_ip_pool(config: Node) -> Iterator[Finding]:
    """A SnowIPPool."""
    for pool in config["spec"]["pools"]:
        subnet = parse_cidr(pool["subnet"].text)
        if not subnet and not pool["subnet"].unknown:
            yield pool["subnet"].error('must be a range such as "10.1.0.0/24".', "ip-pool")
        for field in ("ipStart", "ipEnd", "gateway"):
            address = parse_ip(pool[field].text)
            if not address and not pool[field].unknown:
                yield pool[field].error("must be an IP address.", "ip-pool")
            elif address and subnet and field != "gateway" and address not in subnet:
                yield pool[field].error("must lie in the subnet.", "ip-pool")
        start, end = parse_ip(pool["ipStart"].text), parse_ip(pool["ipEnd"].text)
        if start and end and int(start) >= int(end):
            yield pool["ipEnd"].error("must be above ipStart.", "ip-pool")
