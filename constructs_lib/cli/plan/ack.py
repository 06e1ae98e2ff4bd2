"""Changes to an ACK edge cluster that plan in place, and that the provider ignores or fails on."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from constructs_lib.cli.plan.changes import Change
from constructs_lib.errors import Finding
from constructs_lib.objects.values import dig

_EDGE = "alicloud_cs_edge_kubernetes"
_CLUSTERS = (_EDGE, "alicloud_cs_managed_kubernetes")
_FOR_NEW_NODES = (
    "worker_instance_types",
    "worker_vswitch_ids",
    "worker_disk_category",
    "worker_disk_size",
    "worker_disk_performance_level",
    "worker_disk_snapshot_policy_id",
    "worker_data_disks",
    "worker_instance_charge_type",
    "key_name",
    "password",
    "user_data",
    "install_cloud_monitor",
)
_ON_CREATE_ONLY = (
    "pod_cidr",
    "service_cidr",
    "node_cidr_mask",
    "proxy_mode",
    "addons",
    "availability_zone",
    "cluster_spec",
    "is_enterprise_security_group",
    "security_group_id",
    "load_balancer_spec",
    "log_config",
    "new_nat_gateway",
    "rds_instances",
    "resource_group_id",
    "runtime",
    "slb_internet_enabled",
)


def check_ack(changes: Sequence[Change]) -> Iterator[tuple[Change, Finding]]:
    """A finding for each argument whose change would not do what the plan shows."""
    for change in changes:
        if change.actions == ("update",) and change.type in _CLUSTERS:
            found = [*_downgrade(change), *(_edge_update(change) if change.type == _EDGE else ())]
            yield from ((change, finding) for finding in found)


def _downgrade(change: Change) -> Iterator[Finding]:
    old, new = (_release(side.get("version")) for side in (change.before, change.after))
    shared = min(len(old), len(new))
    if new[:shared] < old[:shared]:
        yield Finding(("version",), "a cluster cannot be downgraded.", code="ack-refused")


def _release(version: Any) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]{1,9}", str(version or "").partition("-")[0])))


def _edge_update(change: Change) -> Iterator[Finding]:
    old, new = (side.get("worker_number") for side in (change.before, change.after))
    growth = new - old if isinstance(old, int) and isinstance(new, int) else 0
    if growth < 0:
        message = "the provider can only add workers, and fails on this at apply."
        yield Finding(("worker_number",), message, code="ack-refused")
    for name in _changed(change, _ON_CREATE_ONLY):
        message = "the provider ignores this once the cluster exists. Restore it."
        yield Finding((name,), message, code="ack-ignored")
    for name in _changed(change, _FOR_NEW_NODES):
        message = "reaches only the nodes that are added from now on. The others stay as they are."
        yield Finding((name,), message, "warning" if growth > 0 else "error", "ack-ignored")


def _changed(change: Change, names: Sequence[str]) -> Iterator[str]:
    for name in names:
        old, new = _without_blanks(change.before.get(name)), _without_blanks(change.after.get(name))
        # An import cannot read every argument back, so a blank then says nothing about the cluster.
        unread = change.imports and old is None
        if old != new and not unread and not _has_unknown(dig(change.raw, "after_unknown", name)):
            yield name


def _without_blanks(value: Any) -> Any:
    """The provider's SDK does not tell null from empty."""
    if isinstance(value, list):
        value = [_without_blanks(item) for item in value]
    elif isinstance(value, dict):
        value = {key: kept for key, item in value.items() if (kept := _without_blanks(item))}
    return None if value in ("", [], {}) else value


def _has_unknown(marks: Any) -> bool:
    if isinstance(marks, list | dict):
        return any(map(_has_unknown, marks.values() if isinstance(marks, dict) else marks))
    return marks is True
