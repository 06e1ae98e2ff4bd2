"""The stand-in's cloud: one JSON file for each resource, and a journal of what happened."""

import json
import secrets

from tests.ack.stand_in.provider_facts import (
    ADDON,
    EDGE,
    GRANT,
    MANAGED,
    MESH,
    MESH_GRANT,
    POOL,
    SENT_ON_UPDATE,
    VPC,
    VSWITCH,
)

_ID_PREFIXES = {VPC: "vpc-", VSWITCH: "vsw-", POOL: "np"}
_MESH_CONFIG = {
    "outbound_traffic_policy": "ALLOW_ANY",
    "tracing": True,
    "telemetry": True,
    "kiali": [{"enabled": False}],
}


class CloudError(Exception):
    pass


def merged(base, given):
    """`given` over `base`, also inside a single nested block."""
    result = dict(base)
    for name, value in given.items():
        if value and isinstance(value, list) and isinstance(value[0], dict):
            defaults = result.get(name) or [{}]
            value = [merged(defaults[0], item) for item in value]
        if value not in (None, []):
            result[name] = value
    return result


def in_full(type_name, version):
    if "aliyun" in (version or ""):
        return version
    if type_name == MESH:
        return f"v{(version or '1.24').removeprefix('v')}.6.64-g1a2b3c4d-aliyun"
    return f"{version or '1.32'}.1-aliyun.1"


class Cloud:
    def __init__(self, folder, kubeconfig):
        self.folder = folder
        self.kubeconfig = kubeconfig
        folder.mkdir(exist_ok=True)

    def journal(self):
        """Lines such as `create alicloud_vpc` or `detach c1`, oldest first."""
        path = self.folder / "journal"
        return path.read_text().splitlines() if path.exists() else []

    def note(self, action, subject):
        with (self.folder / "journal").open("a") as journal:
            journal.write(f"{action} {subject}\n")

    def records(self, *types):
        records = [json.loads(path.read_text()) for path in sorted(self.folder.glob("*.json"))]
        return [record for record in records if not types or record["_type"] in types]

    def get(self, id):
        path = self.folder / f"{id}.json"
        return json.loads(path.read_text()) if path.exists() else None

    def cluster(self, id):
        if (record := self.get(id)) is None:
            raise CloudError(f"there is no cluster {id}")
        return record

    def create(self, type_name, arguments):
        """Make a resource, with what the cloud fills in. An installed add-on is taken over."""
        id = self._new_id(type_name, arguments)
        record = merged(self.get(id) or self._defaults(type_name, id, arguments), arguments)
        if type_name in (EDGE, MANAGED, MESH):
            record["version"] = in_full(type_name, arguments.get("version"))
        if type_name == MANAGED:
            # The provider never sends false for it.
            record["connections"] |= self.endpoints()
        return self._write("create", {**record, "id": id, "_type": type_name})

    def edit(self, id, **fields):
        """Change a resource as someone would in the console."""
        return self._write("edit", {**self.get(id), **fields})

    def update(self, type_name, id, changes):
        """Do what the provider does about the arguments that a plan changes."""
        record = self.get(id)
        sent = {k: v for k, v in changes.items() if k in SENT_ON_UPDATE.get(type_name, changes)}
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
            sent["mesh_config"][0]["kiali"] = (
                sent["mesh_config"][0]["kiali"] or _MESH_CONFIG["kiali"]
            )
        return self._write("update", {**record, **sent})

    def delete(self, state):
        record = self.get(id := state["id"])
        for other in self.records():
            if other["id"] != id and json.dumps(id) in json.dumps(other):
                raise CloudError(f"{id} is still used by {other['id']}")
        if record.get("deletion_protection"):
            raise CloudError(f"{id} has deletion protection")
        if record.get("joined_nodes") or int(record.get("desired_size") or 0):
            if state["force_delete"] is False:
                raise CloudError(f"the pool {id} has nodes")
            self.note("force", POOL)
        self.note("delete", record["_type"])
        (self.folder / f"{id}.json").unlink()

    def endpoints(self):
        url = json.loads(self.kubeconfig.read_text())["clusters"][0]["cluster"]["server"]
        private = url.replace("127.0.0.1", "localhost")
        return {"api_server_internet": url, "api_server_intranet": private}

    def client_key(self):
        return json.loads(self.kubeconfig.read_text())["users"][0]["user"]["client-key-data"]

    def _new_id(self, type_name, arguments):
        id = _ID_PREFIXES.get(type_name, "c") + secrets.token_hex(8)
        if type_name in (POOL, ADDON):
            own = id if type_name == POOL else arguments["name"]
            return f"{self.cluster(arguments['cluster_id'])['id']}:{own}"
        if type_name == MESH_GRANT:
            return arguments["sub_account_user_id"]
        return f"{arguments['uid']}-{id}" if type_name == GRANT else id

    def _defaults(self, type_name, id, arguments):
        if type_name in (EDGE, MANAGED):
            return self._cluster_defaults(id, arguments)
        if type_name == POOL:
            common = {"node_pool_id": id.partition(":")[2], "runtime_name": "containerd"}
            scaling = {"scaling_config": [{"enable": False, "type": "cpu"}]}
            disks = {"system_disk_size": 40, "system_disk_category": "cloud_efficiency"}
            return common | scaling | ({} if arguments.get("type") == "edge" else disks)
        if type_name == MESH:
            return {"kubeconfig": self.kubeconfig.read_text(), "mesh_config": [_MESH_CONFIG]}
        return {"version": "1.0.0"} if type_name == ADDON else {}

    def _cluster_defaults(self, id, arguments):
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
            "worker_nodes": [{"id": "i-1", "name": "node-1", "private_ip": "10.4.0.9"}],
            "connections": self.endpoints() | ({} if is_public else {"api_server_internet": ""}),
        }

    def _write(self, action, record):
        draft = self.folder / f"{record['id']}.draft"
        draft.write_text(json.dumps(record))
        draft.replace(draft.with_suffix(".json"))
        self.note(action, record["_type"])
        return record
