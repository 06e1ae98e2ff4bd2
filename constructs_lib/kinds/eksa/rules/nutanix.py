"""Nutanix."""

from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import WORKER_GROUPS, annotation, is_paused
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.references import ClusterView
from constructs_lib.kinds.eksa.rules.across import Located, check_image_version
from constructs_lib.kinds.eksa.rules.machines import (
    check_certificates,
    check_first_user,
)
from constructs_lib.kinds.eksa.rules.syntax import parse_bytes, parse_cidr, parse_ip


def check_datacenter(config: Node) -> Iterator[Finding]:
    """A NutanixDatacenterConfig. Its webhook checks nothing while it is paused."""
    if is_paused(config) or annotation(config, "paused").unknown:
        return
    spec = config["spec"]
    yield from spec.require("endpoint", "port")
    if spec["credentialRef"].present:
        yield from spec["credentialRef"].require("kind", "name")
    yield from spec["credentialRef"]["kind"].one_of("Secret", optional=True)
    yield from check_certificates(spec["additionalTrustBundle"], first_only=True)
    for domain in spec["failureDomains"]:
        for identifier in (domain["cluster"], *domain["subnets"]):
            yield from _identifier(identifier)
    if not 0 <= (spec["port"].number or 0) <= 65535:
        yield spec["port"].warning("must be from 1 to 65535.", "nutanix-port")
    for entry in spec["ccmExcludeNodeIPs"]:
        if entry.present and not _is_address_set(entry.text):
            message = "must be an IP address, a CIDR or an ascending range such as a-b."
            yield entry.warning(message, "nutanix-excluded-ips")


def _is_address_set(text: str) -> bool:
    first, dash, last = (part.strip() for part in text.partition("-"))
    start, end = parse_ip(first), parse_ip(last)
    if not dash:
        return bool(start or parse_cidr(first))
    return bool(start and end and start.version == end.version and int(start) <= int(end))


def check_machine(config: Node) -> Iterator[Finding]:
    """A NutanixMachineConfig."""
    spec = config["spec"]
    for field in ("image", "cluster", "subnet", "project"):
        yield from _identifier(spec[field])
    if spec["vcpuSockets"].number == 1:
        yield spec["vcpuSockets"].error("must be at least 2.", "machine-size")
    for field, gibibytes in (("memorySize", 4), ("systemDiskSize", 40)):
        size = parse_bytes(str(spec[field].value)) if spec[field].present else None
        if size is not None and size < gibibytes * 2**30:
            yield spec[field].error(f"must be at least {gibibytes}Gi.", "machine-size")
    yield from spec["osFamily"].one_of("ubuntu", "redhat")
    for category in spec["additionalCategories"]:
        yield from category.require("key", "value")
    yield from check_first_user(spec)
    for gpu in spec["gpus"]:
        if gpu["type"].text and gpu[gpu["type"].text].value in (None, ""):
            yield gpu[gpu["type"].text].warning("is needed for this type.", "nutanix-gpu")


def _identifier(identifier: Node) -> Iterator[Finding]:
    if identifier["type"].text in ("name", "uuid"):
        yield from identifier.require(identifier["type"].text, hint="The type asks for it.")


def check_together(view: ClusterView) -> Iterator[Located]:
    """What the Nutanix controller checks."""
    for group, machine in view.machines():
        image, gpus = machine["spec"]["image"], machine["spec"]["gpus"]
        if image["type"].text == "name":
            yield from ((machine, f) for f in check_image_version(image["name"], group, view.spec))
        if gpus.filled and WORKER_GROUPS not in group.path:
            yield machine, gpus.warning("only workers can have GPUs.", "nutanix-gpu")
    groups = {group["name"].text: group for group in view.spec[WORKER_GROUPS]}
    if view.spec[WORKER_GROUPS].unknown or "" in groups:
        return
    domains = view.datacenter["spec"]["failureDomains"]
    for domain in domains:
        for name in domain["workerMachineGroups"]:
            if name.text and name.text not in groups:
                message = "the cluster has no worker group of this name."
                yield view.datacenter, name.warning(message, "failure-domain")
            elif name.text and ((count := groups[name.text]["count"]).number or 0) > domains.size:
                message = "cannot exceed the number of failure domains."
                yield view.cluster, count.warning(message, "failure-domain")
