"""Rules across a cluster's options. A cluster takes 15 minutes, so they run at synth."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from ipaddress import IPv4Network

from constructs_lib.ack.network import Network, check_vswitch_ids
from constructs_lib.ack.ranges import check_ranges, parse_range
from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.metadata import check_labels
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, select
from constructs_lib.terraform.secrets import literal_secret

_DEFAULT_NODE_MASK = 24
_MOST_INSTANCE_TYPES = 10
_EXCLUSIVE = (("name", "name_prefix"), ("security_group_id", "is_enterprise_security_group"))
_EDGE_SYSTEM_DISKS = ("cloud_efficiency", "cloud_ssd", "cloud_essd")
_EDGE_DATA_DISKS = ("cloud", *_EDGE_SYSTEM_DISKS)
_UNDOCUMENTED_EDGE_DATA_DISKS = ("all", "ephemeral_ssd", "local_disk")
_LARGEST_POOL_DATA_DISK = 32767
_LARGEST_BASIC_DISK = 500
_SMALLEST_DISK_BY_LEVEL = {"PL2": 461, "PL3": 1261}
_PRIVATE_RANGES = tuple(map(IPv4Network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")))
_HOUR = timedelta(hours=1)


def check_cluster(options: JsonObject, network: Network, most_nodes: int) -> Iterator[Finding]:
    """Conflicts among the options, and the address plan."""
    for first, second in _EXCLUSIVE:
        if first in options and second in options:
            yield Finding((second,), f"conflicts with {first}. Give one of the two.")
    yield from check_ranges(
        {
            ("network", "cidr"): network.cidr,
            ("pod_cidr",): options.get("pod_cidr"),
            ("service_cidr",): options.get("service_cidr"),
        }
    )
    pods = parse_range(options.get("pod_cidr"))
    mask = options.get("node_cidr_mask", _DEFAULT_NODE_MASK)
    if pods and not is_token(mask):
        room = pods.num_addresses // 2 ** (32 - mask)
        if room < max(most_nodes, 1):
            message = (
                f"{pods} has room for {room} node(s) at a node_cidr_mask of {mask}, and the "
                f"cluster can have {most_nodes}. Widen the range, or raise the mask."
            )
            yield Finding(("pod_cidr",), message)
    seen: Counter[str] = Counter()
    for path, addon in select(options, "addons.*"):
        seen[addon["name"]] += 1
        if seen[addon["name"]] > 1:
            yield Finding(path, f'"{addon["name"]}" is listed twice. Keep one.')
        if addon["name"] == "flannel" and not addon.get("disabled") and "pod_cidr" not in options:
            yield Finding(("pod_cidr",), "the flannel add-on needs a pod range. Set it.")


def check_creation(options: JsonObject) -> Iterator[Finding]:
    """What ACK refuses in a new cluster. One that exists may have been made otherwise."""
    for option in ("name", "name_prefix"):
        for path, name in select(options, option):
            if not re.fullmatch(r"(?!-)[\w-]*", name):
                yield Finding(path, "may have letters, digits, '_' and '-', and no '-' first.")
    for option in ("pod_cidr", "service_cidr"):
        if not (given := parse_range(options.get(option))):
            continue
        if not any(map(given.subnet_of, _PRIVATE_RANGES)):
            ranges = ", ".join(map(str, _PRIVATE_RANGES))
            yield Finding((option,), f"must lie inside one of {ranges}.")
        if option == "service_cidr" and not 16 <= given.prefixlen <= 24:
            yield Finding((option,), "must be from /16 to /24 in size.")


def check_managed_options(options: JsonObject) -> Iterator[Finding]:
    """The options that only `alicloud_cs_managed_kubernetes` has, or treats in its own way."""
    for path, duration in select(options, "maintenance_window.duration"):
        if isinstance(duration, timedelta) and (
            duration % _HOUR or not 1 <= duration / _HOUR <= 24
        ):
            yield Finding(path, "must be whole hours, from 1 to 24.")
    for _, ids in select(options, "pod_vswitch_ids"):
        for finding in check_vswitch_ids(ids):
            yield Finding(("pod_vswitch_ids", *finding.path[1:]), finding.message)
    for name in ("new_nat_gateway", "is_enterprise_security_group"):
        if options.get(name) is False:
            message = "the provider never sends False, and by its API ACK then takes it as true."
            yield Finding.harm((name,), f"{message} Leave it out.", "ack-ignored")


def check_nodes(
    nodes: JsonObject, at: FieldPath, network: Network, *, adopted: bool
) -> Iterator[Finding]:
    """Rules that workers and node pools share."""
    ways = [name for name in ("key_name", "password") if name in nodes]
    if len(ways) > 1 or not (ways or adopted):
        yield Finding(at, "needs exactly one way to log in. Give key_name or password.")
    yield from literal_secret((*at, "password"), nodes.get("password"))
    for path, disk in (*select(nodes, "system_disk", at), *select(nodes, "data_disks.*", at)):
        category = disk.get("category")
        if "performance_level" in disk and category != "cloud_essd" and not is_token(category):
            message = 'only ESSD disks have one. Set category="cloud_essd", or remove it.'
            yield Finding((*path, "performance_level"), message)
    for path, size in select(nodes, "system_disk.size_gib", at):
        disk = nodes["system_disk"]
        if size < (least := _SMALLEST_DISK_BY_LEVEL.get(str(disk.get("performance_level")), 0)):
            yield Finding(path, f"must be at least {least} at this performance level.")
        if disk.get("category") == "cloud" and size > _LARGEST_BASIC_DISK:
            yield Finding(path, f"must be at most {_LARGEST_BASIC_DISK} in this category.")
    for path, types in select(nodes, "instance_types", at):
        if isinstance(types, list) and not 1 <= len(types) <= _MOST_INSTANCE_TYPES:
            yield Finding(path, f"must list from 1 to {_MOST_INSTANCE_TYPES} types.")
    if is_lookup(nodes) and not network.zone_ids:
        message = "a lookup needs a zone. Give the network zone_ids, or list the types."
        yield Finding((*at, "instance_types"), message)
    for path, count in select(nodes, "count", at):
        if not is_token(quota := nodes.get("quota", count)) and count > quota:
            message = (
                f"is above the limit of {quota}. If Alibaba Cloud has raised yours, set quota."
            )
            yield Finding(path, message)


def check_edge_workers(workers: JsonObject) -> Iterator[Finding]:
    """`alicloud_cs_edge_kubernetes` knows fewer kinds of disk than a node pool does."""
    at = ("workers",)
    for path, category in select(workers, "system_disk.category", at):
        if category not in _EDGE_SYSTEM_DISKS:
            yield Finding(path, f"on an EdgeCluster it is one of {', '.join(_EDGE_SYSTEM_DISKS)}.")
    for path, category in select(workers, "data_disks.*.category", at):
        message = f"on an EdgeCluster it is one of {', '.join(_EDGE_DATA_DISKS)}."
        if category in _UNDOCUMENTED_EDGE_DATA_DISKS:
            yield Finding.warning(path, f"by the documentation, {message}", "disk-category")
        elif category not in _EDGE_DATA_DISKS:
            yield Finding(path, message)


def check_pool(pool: JsonObject, at: FieldPath) -> Iterator[Finding]:
    """A node pool's size, labels and place."""
    if ("count" in pool) == ("autoscaling" in pool):
        yield Finding(at, "needs exactly one size. Give count or autoscaling.")
    yield from check_names_and_labels(pool, at)
    for path, bounds in select(pool, "autoscaling", at):
        least, most = bounds["min_size"], bounds["max_size"]
        if not is_token(least) and not is_token(most) and least > most:
            yield Finding((*path, "min_size"), f"must be at most max_size, {most}.")
    for path, size in select(pool, "data_disks.*.size_gib", at):
        if size > _LARGEST_POOL_DATA_DISK:
            yield Finding(path, f"must be at most {_LARGEST_POOL_DATA_DISK}.")
    for finding in check_vswitch_ids(pool["vswitch_ids"]) if "vswitch_ids" in pool else ():
        yield Finding((*at, *finding.path), finding.message)


def check_names_and_labels(pool: JsonObject, at: FieldPath) -> Iterator[Finding]:
    """What cloud pools and edge pools share."""
    for field in ("name", "moved_from", "protect"):
        if is_token(pool.get(field)):
            yield Finding(
                (*at, field), "must be literal, since Terraform's addresses depend on it."
            )
    yield from check_labels(pool.get("labels"), (*at, "labels"))
    for path, taint in select(pool, "taints.*", at):
        for finding in check_labels({taint["key"]: taint.get("value", "")}, path):
            yield Finding(path, finding.message.replace("a label", "a taint's"))


def most_nodes(nodes: JsonObject) -> int:
    """How many nodes there can be; 0 where only Terraform knows."""
    sizes = (*select(nodes, "count"), *select(nodes, "autoscaling.max_size"))
    return max((size for _, size in sizes), default=0)


def is_lookup(nodes: JsonObject) -> bool:
    """Whether the instance types are to be looked up."""
    return isinstance(nodes["instance_types"], dict) and not is_token(nodes["instance_types"])
