"""Options in the alicloud provider's own spelling."""

import json
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import partial
from typing import Any

from constructs_lib.ack.nodes import Nodes
from constructs_lib.ack.read_back import or_empty
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import JsonObject, exact_json
from constructs_lib.terraform.literals import Expression, hcl

_EDGE_WORKERS = {
    "count": "worker_number",
    "instance_types": "worker_instance_types",
    "charge_type": "worker_instance_charge_type",
    "data_disks": "worker_data_disks",
}
_EDGE_SYSTEM_DISK = {
    "category": "worker_disk_category",
    "size_gib": "worker_disk_size",
    "performance_level": "worker_disk_performance_level",
    "snapshot_policy_id": "worker_disk_snapshot_policy_id",
}
_POOL = {"name": "node_pool_name", "charge_type": "instance_charge_type"}
_POOL_SYSTEM_DISK = {
    "category": "system_disk_category",
    "size_gib": "system_disk_size",
    "performance_level": "system_disk_performance_level",
    "snapshot_policy_id": "system_disk_snapshot_policy_id",
}
_NOT_ARGUMENTS = ("adopt", "quota", "protect", "moved_from")
# As ACK's API documents them.
_DISK_DEFAULTS = {
    "category": "cloud_efficiency",
    "size_gib": 120,
    "encrypted": False,
    **dict.fromkeys(("snapshot_id", "snapshot_policy_id", "kms_key_id", "device"), ""),
}
_DATA_DISK = {"size_gib": "size", "snapshot_policy_id": "auto_snapshot_policy_id"}
DISK_DEFAULTS = {
    **{_DATA_DISK.get(name, name): str(value or "") for name, value in _DISK_DEFAULTS.items()},
    **dict.fromkeys(("auto_format", "bursting_enabled", "file_system", "mount_target"), ""),
    "provisioned_iops": "",
    "performance_level": "PL1",
}
"""Each setting that the provider reads back of a pool's data disk, with its default as text."""


def declared_nodes(nodes: Nodes) -> JsonObject:
    """The fields that are set, checked again because a model can be changed after it is built."""
    return type(nodes)(**nodes.to_input()).to_wire()


def cluster_arguments(options: JsonObject) -> JsonObject:
    """The arguments that both cluster resources share."""
    arguments = dict(options)
    keep = arguments.pop("admin_certificate_in_state", False)
    skip = Expression(f"!{hcl(keep)}") if is_token(keep) else not keep
    arguments["skip_set_certificate_authority"] = skip
    arguments["addons"] = _each(options.get("addons"), _addon)
    if "days" in (window := options.get("maintenance_window", {})):
        arguments["maintenance_window"] = {
            "enable": window["enabled"],
            "weekly_period": ",".join(window["days"]),
            "maintenance_time": window["start"].isoformat(timespec="milliseconds"),
            "duration": f"{window['duration'] // timedelta(hours=1)}h",
        }
    return arguments


def edge_worker_arguments(workers: JsonObject) -> JsonObject:
    """The worker arguments of `alicloud_cs_edge_kubernetes`."""
    fields = {name: value for name, value in workers.items() if name != "quota"}
    system_disk = _renamed(fields.pop("system_disk", {}), _EDGE_SYSTEM_DISK)
    fields["data_disks"] = _each(fields.get("data_disks"), lambda d: _data_disk(d, text_size=True))
    return {**_renamed(fields, _EDGE_WORKERS), **system_disk}


def pool_arguments(pool: JsonObject) -> JsonObject:
    """The arguments of `alicloud_cs_kubernetes_node_pool`, for a pool of cloud nodes."""
    fields = {name: value for name, value in pool.items() if name not in _NOT_ARGUMENTS}
    system_disk = _renamed(fields.pop("system_disk", {}), _POOL_SYSTEM_DISK)
    fields["data_disks"] = _each(fields.get("data_disks"), partial(_pool_disk, "adopt" in pool))
    fields["desired_size"] = _as_text(fields.pop("count", None))
    # Without the block, a pool that had autoscaling would keep it.
    scaling = fields.pop("autoscaling", None)
    fields.setdefault("scaling_config", {"enable": scaling is not None, **(scaling or {})})
    if script := fields.get("user_data"):
        # A pool stores base64, and plain text would differ from it in every plan.
        fields["user_data"] = Expression(f"base64encode({hcl(script)})")
    return or_empty(
        {**_renamed(fields, _POOL), **system_disk, **node_marks(pool)},
        adopted="adopt" in pool,
        data_disks=[],
        rds_instances=[],
        user_data="",
        install_cloud_monitor=True,
    )


def node_marks(pool: JsonObject) -> JsonObject:
    """The labels and taints of any pool."""
    marks: JsonObject = {"labels": None, "taints": None}
    if "labels" in pool:
        marks["labels"] = [{"key": key, "value": value} for key, value in pool["labels"].items()]
    if "taints" in pool:
        marks["taints"] = [{"value": "", **taint} for taint in pool["taints"]]
    return or_empty(marks, adopted="adopt" in pool, labels=[], taints=[])


def _pool_disk(is_adopted: bool, disk: JsonObject) -> JsonObject:
    """What is left out is ignored by its index, so it would pass to the next disk in that place."""
    level = (
        None if is_token(disk.get("category")) else "PL1" * (disk.get("category") == "cloud_essd")
    )
    defaults = {} if is_adopted else {**_DISK_DEFAULTS, "performance_level": level}
    return _data_disk(defaults | disk, text_size=False)


def _addon(addon: JsonObject) -> JsonObject:
    config = addon.get("config")
    if contains_token(config):
        return {**addon, "config": Expression(f"jsonencode({hcl(config)})")}
    text = None if config is None else json.dumps(exact_json(config)[0], separators=(",", ":"))
    return {**addon, "config": text}


def _data_disk(disk: JsonObject, *, text_size: bool) -> JsonObject:
    size = _as_text(disk.get("size_gib")) if text_size else disk.get("size_gib")
    spelled = {**disk, "size_gib": size, "encrypted": _as_text(disk.get("encrypted"))}
    return _renamed(spelled, _DATA_DISK)


def _as_text(value: Any) -> Any:
    return value if value is None or is_token(value) else json.dumps(value)


def _each(items: list[JsonObject] | None, spell: Callable[[JsonObject], JsonObject]) -> Any:
    return [spell(item) for item in items] if items else None


def _renamed(fields: JsonObject, names: Mapping[str, str]) -> JsonObject:
    return {names.get(name, name): value for name, value in fields.items()}
