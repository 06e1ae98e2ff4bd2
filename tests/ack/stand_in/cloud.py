"""The stand-in's cloud: one JSON file for each resource, and a journal of what happened."""

import json
import secrets

_ID_PREFIXES = {
    "alicloud_vpc": "vpc-",
    "alicloud_vswitch": "vsw-",
    "alicloud_cs_kubernetes_node_pool": "np",
}
_CLUSTER_TYPES = ("alicloud_cs_edge_kubernetes", "alicloud_cs_managed_kubernetes")
_ZONES = ("cn-hangzhou-i", "cn-hangzhou-j", "cn-hangzhou-k")
_INSTANCE_TYPES = {"ecs.c7.xlarge": (4, 8), "ecs.c6.xlarge": (4, 8), "ecs.g7.xlarge": (4, 16)}


class CloudError(Exception):
    pass


class Cloud:
    def __init__(self, folder, kubeconfig):
        self.folder = folder
        self._kubeconfig = kubeconfig
        folder.mkdir(exist_ok=True)

    def journal(self):
        """Lines such as `create alicloud_vpc`, oldest first."""
        path = self.folder / "journal"
        return path.read_text().splitlines() if path.exists() else []

    def records(self, *types):
        records = [json.loads(path.read_text()) for path in sorted(self.folder.glob("*.json"))]
        return [record for record in records if not types or record["_type"] in types]

    def get(self, id):
        return next((record for record in self.records() if record["id"] == id), None)

    def create(self, type_name, arguments):
        id = _ID_PREFIXES.get(type_name, "c") + secrets.token_hex(8)
        if type_name == "alicloud_cs_kubernetes_node_pool":
            id = f"{self._cluster(arguments['cluster_id'])['id']}:{id}"
        defaults = {"id": id}
        if type_name in _CLUSTER_TYPES:
            vswitches = arguments.get("vswitch_ids") or arguments["worker_vswitch_ids"]
            defaults |= {
                "name": f"{arguments.get('name_prefix')}-{id}",
                "vpc_id": (self.get(vswitches[0]) or {}).get("vpc_id", "vpc-elsewhere"),
                "worker_nodes": [{"id": "i-1", "name": "node-1", "private_ip": "10.4.0.9"}],
                "connections": self._connections(),
            }
        if type_name == "alicloud_service_mesh_service_mesh":
            defaults["kubeconfig"] = self._kubeconfig.read_text()
        given = {name: value for name, value in arguments.items() if value is not None}
        return self._write("create", {**defaults, **given, "_type": type_name})

    def update(self, state):
        record = self.get(state["id"])
        if (wanted := state.get("worker_number")) and wanted < record.get("worker_number", 0):
            raise CloudError("worker_number can only go up")
        return self._write("update", {**record, **state})

    def delete(self, id):
        for other in self.records():
            if other["id"] != id and json.dumps(id) in json.dumps(other):
                raise CloudError(f"{id} is still used by {other['id']}")
        self._note("delete", self.get(id)["_type"])
        (self.folder / f"{id}.json").unlink()

    def look_up(self, type_name, query):
        self._note("read", type_name)
        return getattr(self, "_read_" + type_name.removeprefix("alicloud_"))(query)

    def _read_zones(self, query):
        return {"zones": [{"id": zone} for zone in _ZONES]}

    def _read_instance_types(self, query):
        size = (query["cpu_core_count"], query["memory_size"])
        return {
            "instance_types": [{"id": id} for id, has in _INSTANCE_TYPES.items() if has == size]
        }

    def _read_cs_cluster_credential(self, query):
        self._cluster(query["cluster_id"])
        text = self._kubeconfig.read_text()
        user = json.loads(text)["users"][0]["user"]
        # Unmarked, as in the real provider, so that a leak of it would show in a plan.
        return {
            "kube_config": text,
            "certificate_authority": {"client_key": user["client-key-data"]},
        }

    def _read_cs_clusters(self, query):
        clusters = [
            {"cluster_id": each["id"], "cluster_name": each["name"], "vpc_id": each["vpc_id"]}
            for each in self.records(*_CLUSTER_TYPES)
            if (query["cluster_name"] or "") in each["name"]
            and query["cluster_id"] in (None, each["id"])
        ]
        return {"clusters": clusters}

    def _read_cs_managed_kubernetes_clusters(self, query):
        return {
            "clusters": [
                each for each in self.records(*_CLUSTER_TYPES) if each["id"] in query["ids"]
            ]
        }

    def _read_service_mesh_service_meshes(self, query):
        meshes = self.records("alicloud_service_mesh_service_mesh")
        return {
            "meshes": [
                {
                    "id": each["id"],
                    "service_mesh_id": each["id"],
                    "service_mesh_name": each.get("service_mesh_name"),
                    "kube_config": each["kubeconfig"],
                    "endpoints": [self._mesh_endpoints(each)],
                }
                for each in meshes
                if each["id"] in (query["ids"] or [each["id"]])
            ]
        }

    def _mesh_endpoints(self, mesh):
        public, private, _ = self._connections().values()
        has_address = (mesh.get("load_balancer") or [{}])[0].get("api_server_public_eip")
        return {
            "intranet_api_server_endpoint": private,
            "public_api_server_endpoint": public if has_address else "",
        }

    def _cluster(self, id):
        if (record := self.get(id)) is None:
            raise CloudError(f"there is no cluster {id}")
        return record

    def _connections(self):
        url = json.loads(self._kubeconfig.read_text())["clusters"][0]["cluster"]["server"]
        private = url.replace("127.0.0.1", "localhost")
        return {"api_server_internet": url, "api_server_intranet": private, "service_domain": "a"}

    def _write(self, action, record):
        draft = self.folder / f"{record['id']}.draft"
        draft.write_text(json.dumps(record))
        draft.replace(draft.with_suffix(".json"))
        self._note(action, record["_type"])
        return record

    def _note(self, action, type_name):
        with (self.folder / "journal").open("a") as journal:
            journal.write(f"{action} {type_name}\n")
