"""The stand-in's cloud: one JSON file for each resource, and a journal of what happened."""

import json
import secrets
from datetime import timedelta
from pathlib import Path
from typing import Any, Literal, get_args

from constructs_lib.errors import ConfigError
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.testing.stand_ins.alicloud.provider_facts import (
    ADDON,
    EDGE,
    GRANT,
    MANAGED,
    MESH,
    MESH_GRANT,
    POOL,
    READ,
    SENT_ON_UPDATE,
    VPC,
    VSWITCH,
)

_ID_PREFIXES = {VPC: "vpc-", VSWITCH: "vsw-", POOL: "np"}
_SERVES_THROUGH_CLUSTERS = ("extra_configuration", 0, "cr_aggregation_enabled")
_MESH_CONFIG = {
    "outbound_traffic_policy": "ALLOW_ANY",
    "tracing": True,
    "telemetry": True,
    "kiali": [{"enabled": False}],
}


MARK = "standin"
"""Is in every id that the stand-in makes."""
Action = Literal["create", "read", "update", "delete"]


class CloudError(Exception):
    """The cloud refuses."""


def merged(base: JsonObject, given: JsonObject) -> JsonObject:
    """`given` over `base`, also inside a single nested block."""
    result = dict(base)
    for name, value in given.items():
        if value and isinstance(value, list) and isinstance(value[0], dict):
            defaults = result.get(name) or [{}]
            value = [merged(defaults[0], item) for item in value]
        if value not in (None, []):
            result[name] = value
    return result


def in_full(type_name: str, version: str | None) -> str:
    if version and "aliyun" in version:
        return version
    if type_name == MESH:
        return f"v{(version or '1.24').removeprefix('v')}.6.64-g1a2b3c4d-aliyun"
    return f"{version or '1.32'}.1-aliyun.1"


class Cloud:
    """What the alicloud stand-in has made. A test can look at it, change it, and make it fail.

    A type is a Terraform resource type, such as `alicloud_cs_kubernetes_node_pool`.
    """

    def __init__(self, folder: Path, kubeconfig: Path, mesh_kubeconfig: Path) -> None:
        self.folder = folder
        self.kubeconfig = kubeconfig
        self.mesh_kubeconfig = mesh_kubeconfig
        folder.mkdir(exist_ok=True)

    def journal(self) -> list[str]:
        """Lines such as `create alicloud_vpc` or `detach c1`, oldest first."""
        path = self.folder / "journal"
        return path.read_text().splitlines() if path.exists() else []

    def records(self, *types: str) -> list[JsonObject]:
        """The resources of these types, or of all, with the provider's attributes."""
        records = filter(None, (self.get(path.stem) for path in sorted(self.folder.glob("*.json"))))
        return [record for record in records if not types or record["_type"] in types]

    def get(self, id: str) -> JsonObject | None:
        """One resource."""
        return self._read(f"{id}.json")

    def grants(self, uid: str) -> list[JsonObject]:
        """A RAM user's or role's permissions on clusters."""
        return list((self.get(f"grants-{uid}") or {}).get("permissions", ()))

    def create(self, type_name: str, arguments: JsonObject) -> JsonObject:
        """Make a resource, with what the cloud fills in. `arguments` may have its `id`."""
        if type_name == GRANT:
            return self._regrant(arguments["uid"], [], arguments["permissions"])
        id = arguments.get("id") or self._new_id(type_name, arguments)
        if type_name == MESH and not dig(arguments, *_SERVES_THROUGH_CLUSTERS):
            # It is sent only when it changes, and false is no change.
            arguments = {**arguments, "extra_configuration": None}
        # An add-on that is installed is taken over.
        known = self.get(id) if type_name == ADDON else None
        record = merged(known or self._defaults(type_name, id, arguments), arguments)
        if type_name in (EDGE, MANAGED, MESH):
            record["version"] = in_full(type_name, arguments.get("version"))
        if type_name == MANAGED:
            # The provider never sends false for it.
            record["connections"] |= self.endpoints(self.kubeconfig)
        return self._write("create", {**record, "id": id, "_type": type_name})

    def edit(self, id: str, **fields: Any) -> JsonObject:
        """Change a resource as someone would in the console."""
        return self._write("edit", {**self.required(id), **fields})

    def fail(self, action: Action, type_name: str, message: str = "it is made to fail") -> None:
        """Refuse every `create`, `read`, `update` or `delete` of a type, until `recover`."""
        self._set_trouble(action, type_name, {"message": message})

    def delay(self, action: Action, type_name: str, time: timedelta) -> None:
        """Let it take this long, until `recover`. Past the resource's timeout it fails, as done."""
        self._set_trouble(action, type_name, {"seconds": time.total_seconds()})

    def sell_out(self, *instance_types: str) -> None:
        """Take these out of the lookup's answers, until `recover`."""
        (self.folder / "trouble-stock").write_text(json.dumps({"types": instance_types}))

    def sold_out(self) -> list[str]:
        return list((self._read("trouble-stock") or {}).get("types", ()))

    def recover(self) -> None:
        """End every `fail`, `delay` and `sell_out`."""
        for path in self.folder.glob("trouble-*"):
            path.unlink()

    def trouble(self, action: Action, type_name: str) -> JsonObject:
        return self._read(f"trouble-{action}-{type_name}") or {}

    def note(self, action: str, subject: str) -> None:
        with (self.folder / "journal").open("a") as journal:
            journal.write(f"{action} {subject}\n")

    def required(self, id: str) -> JsonObject:
        if (record := self.get(id)) is None:
            raise CloudError(f"there is no {id}")
        return record

    def update(self, type_name: str, prior: JsonObject, changes: JsonObject) -> None:
        if type_name == GRANT:
            wanted = (prior | changes)["permissions"]
            self._regrant(prior["uid"], prior["permissions"], wanted)
            return
        record = self.required(prior["id"])
        sent = {k: v for k, v in changes.items() if k in SENT_ON_UPDATE.get(type_name, changes)}
        if not sent.get("system_disk_snapshot_policy_id"):
            sent.pop("system_disk_snapshot_policy_id", None)
        if sent.get("worker_number", 1e9) < record.get("worker_number", 0):
            raise CloudError("worker_number can only go up")
        if record.get("enable_rrsa") and not sent.get("enable_rrsa", True):
            raise CloudError("RRSA cannot be turned off")
        if "version" in sent and type_name != ADDON:
            self.note("upgrade", type_name)
            sent["version"] = in_full(type_name, sent["version"])
        if "cluster_ids" in sent:
            for member in record.get("cluster_ids") or ():
                self.note("detach", member)
        if type_name == ADDON and "config" in sent:
            old, new = (json.loads(each.get("config") or "{}") for each in (record, sent))
            sent["config"] = json.dumps(old | new)
        if sent.get("mesh_config"):
            settings = sent["mesh_config"][0]
            settings["kiali"] = settings["kiali"] or _MESH_CONFIG["kiali"]
        self._write("update", {**record, **sent})

    def delete(self, type_name: str, state: JsonObject) -> None:
        if type_name == GRANT:
            self._regrant(state["uid"], state["permissions"], [])
        elif type_name == MESH_GRANT:
            self._write("delete", {**self.required(state["id"]), "permissions": []})
        elif type_name != ADDON:
            # The provider reports success for an add-on, and uninstalls none.
            self._remove(self.required(state["id"]), state)

    def endpoints(self, kubeconfig: Path) -> dict[str, str]:
        url = json.loads(kubeconfig.read_text())["clusters"][0]["cluster"]["server"]
        private = url.replace("127.0.0.1", "localhost")
        return {"api_server_internet": url, "api_server_intranet": private}

    def client_key(self) -> str:
        return str(json.loads(self.kubeconfig.read_text())["users"][0]["user"]["client-key-data"])

    def _remove(self, record: JsonObject, state: JsonObject) -> None:
        id = record["id"]
        users = [r for r in self.records() if r["id"] != id and json.dumps(id) in json.dumps(r)]
        for other in (each for each in users if each["_type"] != ADDON):
            raise CloudError(f"{id} is still used by {other['id']}")
        if record.get("deletion_protection"):
            raise CloudError(f"{id} has deletion protection")
        if record.get("cluster_ids") and not state.get("force"):
            raise CloudError(f"the mesh {id} has clusters")
        if record.get("joined_nodes") or int(record.get("desired_size") or 0):
            if state["force_delete"] is False:
                raise CloudError(f"the pool {id} has nodes")
            self.note("force", POOL)
        self.note("delete", record["_type"])
        for each in (record, *users):
            (self.folder / f"{each['id']}.json").unlink()

    def _regrant(self, uid: str, old: list[JsonObject], new: list[JsonObject]) -> JsonObject:
        kept = [each for each in self.grants(uid) if each not in old and each not in new]
        record = {"id": f"grants-{uid}", "_type": GRANT, "uid": uid, "permissions": kept + new}
        return self._write("create" if new else "delete", record) | {"id": uid}

    def _set_trouble(self, action: Action, type_name: str, trouble: JsonObject) -> None:
        if action not in get_args(Action) or type_name not in READ:
            known = f"{', '.join(get_args(Action))} of {', '.join(READ)}"
            raise ConfigError(f"the stand-in has no {action} of {type_name}, only {known}.")
        (self.folder / f"trouble-{action}-{type_name}").write_text(json.dumps(trouble))

    def _new_id(self, type_name: str, arguments: JsonObject) -> str:
        id = _ID_PREFIXES.get(type_name, "c") + MARK + secrets.token_hex(6)
        if type_name in (POOL, ADDON):
            own = id if type_name == POOL else arguments["name"]
            return f"{self.required(arguments['cluster_id'])['id']}:{own}"
        return str(arguments["sub_account_user_id"]) if type_name == MESH_GRANT else id

    def _read(self, name: str) -> JsonObject | None:
        try:
            content: JsonObject = json.loads((self.folder / name).read_text())
        except FileNotFoundError:
            return None
        return content

    def _defaults(self, type_name: str, id: str, arguments: JsonObject) -> JsonObject:
        if type_name in (EDGE, MANAGED):
            return self._cluster_defaults(id, arguments)
        if type_name == POOL:
            common: JsonObject = {
                "node_pool_id": id.partition(":")[2],
                "runtime_name": "containerd",
            }
            scaling = {"scaling_config": [{"enable": False, "type": "cpu"}]}
            disks = {"system_disk_size": 40, "system_disk_category": "cloud_efficiency"}
            return common | scaling | ({} if arguments.get("type") == "edge" else disks)
        if type_name == MESH:
            is_on = arguments.get("cluster_spec") in ("enterprise", "ultimate")
            return {
                "kubeconfig": self.mesh_kubeconfig.read_text(),
                "mesh_config": [_MESH_CONFIG],
                "extra_configuration": [{"cr_aggregation_enabled": is_on}],
            }
        return {"version": "1.0.0"} if type_name == ADDON else {}

    def _cluster_defaults(self, id: str, arguments: JsonObject) -> JsonObject:
        vswitches = arguments.get("vswitch_ids") or arguments["worker_vswitch_ids"]
        is_public = arguments.get("slb_internet_enabled") is not False
        return {
            "name": f"{arguments.get('name_prefix')}-{id}",
            "profile": "Edge",
            "vswitch_ids": vswitches,
            "vpc_id": (self.get(vswitches[0]) or {}).get("vpc_id", "vpc-elsewhere"),
            "service_cidr": "172.19.0.0/20",
            "pod_cidr": "172.20.0.0/16",
            "node_cidr_mask": 24,
            "proxy_mode": "ipvs",
            "cluster_domain": "cluster.local",
            "timezone": "Asia/Shanghai",
            "slb_intranet": "10.4.0.2",
            "slb_internet": "192.0.2.2",
            "slb_id": "lb-1",
            "nat_gateway_id": "ngw-1",
            "security_group_id": "sg-made",
            "worker_ram_role_name": "KubernetesWorkerRole-1",
            "rrsa_metadata": [
                {
                    "rrsa_oidc_issuer_url": f"https://oidc.example.com/{id}",
                    "ram_oidc_provider_arn": f"acs:ram::1:oidc-provider/ack-rrsa-{id}",
                }
            ],
            "connections": self.endpoints(self.kubeconfig)
            | ({} if is_public else {"api_server_internet": ""}),
        }

    def _write(self, action: str, record: JsonObject) -> JsonObject:
        draft = self.folder / f"{record['id']}.draft"
        draft.write_text(json.dumps(record))
        draft.replace(draft.with_suffix(".json"))
        self.note(action, record["_type"])
        return record
