"""Changes that the alicloud provider ignores, or carries out destructively."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from constructs_lib.errors import Finding
from constructs_lib.objects.values import JsonObject, dig, leaves, select
from constructs_lib.review.plan.changes import Change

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
_FOR_A_POOLS_NEW_NODES = (
    "data_disks",
    "image_id",
    "image_type",
    "instance_types",
    "key_name",
    "password",
    "system_disk_category",
    "system_disk_performance_level",
    "system_disk_size",
    "user_data",
    "vswitch_ids",
)
_NEW_NODES_ONLY = "reaches only the nodes that are added from now on. The others stay as they are."


def check_ack(changes: Sequence[Change]) -> Iterator[tuple[Change, Finding]]:
    """A finding for each change that would not do what the plan shows, or would do more."""
    for change in changes:
        found = [*_arrivals(change), *_departures(change), *_revocations(change)]
        if change.actions == ("update",) and (check := _UPDATES.get(change.type)):
            found += check(change)
        yield from ((change, finding) for finding in found)


def _arrivals(change: Change) -> Iterator[Finding]:
    if not change.type.startswith("alicloud_"):
        return
    if change.imports and (key := _printed_key(change)):
        message = (
            "the plan's text and file hold a long-lived administrator key. Discard them, run "
            "`terraform import` for this address, and plan again."
        )
        yield Finding((key,), message, code="printed-key")
    if change.vanished and change.type == "alicloud_service_mesh_service_mesh":
        message = (
            "the provider also takes an error 403, 500 or 503 for a deleted mesh, and this plan "
            "would make a second. Look for it in the console, and plan again."
        )
        yield Finding((), message, code="ack-vanished")
    is_off = dig(change.after, "extra_configuration", 0, "cr_aggregation_enabled") is False
    if "create" in change.actions and is_off and change.after.get("cluster_spec") != "standard":
        message = "false is not sent at creation, so this is on until a second deploy."
        yield Finding.warning(("extra_configuration",), message, "ack-ignored")


def _departures(change: Change) -> Iterator[Finding]:
    if change.deletes and (key := _printed_key(change)):
        message = f"Terraform's own plan prints the {key} in clear. Publish only `diff`."
        yield Finding.warning((key,), message, "printed-key")
    if change.actions == ("delete",) and change.type == "alicloud_cs_kubernetes_addon":
        message = (
            "the provider reports success, and it stays installed. Uninstall it in the console."
        )
        yield Finding.warning((), message, "ack-ignored")


def _printed_key(change: Change) -> str | None:
    """The attribute that has a key, which the provider does not mark as sensitive."""
    if not change.type.startswith("alicloud_"):
        return None
    if dig(change.before, "certificate_authority", "client_key"):
        return "certificate_authority"
    return "kubeconfig" if change.before.get("kubeconfig") else None


def _revocations(change: Change) -> Iterator[Finding]:
    if change.type == "alicloud_service_mesh_user_permission" and change.touches:
        verb = "replaces" if change.after else "revokes"
        message = f"{verb} all of this user's grants, on every mesh of the account."
        yield Finding.warning((), message, "ack-revokes")
    if change.type == "alicloud_cs_kubernetes_permissions" and change.touches:
        old, new = (_grants(side) for side in (change.before, change.after))
        if lost := sorted(old if change.deletes else old - new):
            message = f"revokes {', '.join(lost)}, even if the user had that before the stack did."
            yield Finding.warning(("permissions",), message, "ack-revokes")


def _grants(attributes: JsonObject) -> set[str]:
    return {
        f"{each.get('role_name')} on {each.get('cluster')}/{each.get('namespace') or ''}".rstrip(
            "/"
        )
        for _, each in select(attributes, "permissions.*")
    }


def _edge_update(change: Change) -> Iterator[Finding]:
    old, new = (side.get("worker_number") for side in (change.before, change.after))
    growth = new - old if isinstance(old, int) and isinstance(new, int) else 0
    for name in _changed(change, _FOR_NEW_NODES):
        yield Finding((name,), _NEW_NODES_ONLY, "warning" if growth > 0 else "error", "ack-ignored")


def _pool_update(change: Change) -> Iterator[Finding]:
    marks = () if change.after.get("update_nodes") else ("labels", "taints")
    for name in _changed(change, (*_FOR_A_POOLS_NEW_NODES, *marks)):
        hint = " The argument update_nodes carries it to them." if name in marks else ""
        yield Finding.warning((name,), _NEW_NODES_ONLY + hint, "ack-ignored")


def _mesh_update(change: Change) -> Iterator[Finding]:
    unknown = _has_unknown(dig(change.raw, "after_unknown", "cluster_ids"))
    if change.before.get("cluster_ids") and (unknown or any(_changed(change, ["cluster_ids"]))):
        message = (
            "the provider detaches every cluster before it attaches the new list. Attach or "
            "detach the one in the console instead."
        )
        yield Finding(("cluster_ids",), message, code="ack-detach")


def _addon_update(change: Change) -> Iterator[Finding]:
    try:
        old, new = (json.loads(side.get("config") or "") for side in (change.before, change.after))
    except (ValueError, TypeError):
        return
    if any(dig(new, *path) is None for path, _ in leaves(old) if all(map(_is_key, path))):
        message = "a setting that is dropped keeps its value. Declare the one that it is to have."
        yield Finding(("config",), message, code="ack-ignored")


def _is_key(step: str | int) -> bool:
    return isinstance(step, str)


_UPDATES: dict[str, Callable[[Change], Iterator[Finding]]] = {
    "alicloud_cs_edge_kubernetes": _edge_update,
    "alicloud_cs_kubernetes_node_pool": _pool_update,
    "alicloud_cs_kubernetes_addon": _addon_update,
    "alicloud_service_mesh_service_mesh": _mesh_update,
}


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
