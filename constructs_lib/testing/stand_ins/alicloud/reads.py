"""What the provider makes of the cloud's records: a refreshed resource, and each lookup."""

import json
import re

from constructs_lib.objects.values import JsonObject
from constructs_lib.testing.stand_ins.alicloud.cloud import MARK, Cloud, CloudError
from constructs_lib.testing.stand_ins.alicloud.provider_facts import (
    ADDON,
    EDGE,
    GRANT,
    MANAGED,
    MESH,
    MESH_GRANT,
    READ,
)

_REGION = "cn-hangzhou"
_ZONES = ("cn-hangzhou-i", "cn-hangzhou-j", "cn-hangzhou-k")
_INSTANCE_TYPES = {"ecs.c7.xlarge": (4, 8), "ecs.c6.xlarge": (4, 8), "ecs.g7.xlarge": (4, 16)}


def refreshed(cloud: Cloud, type_name: str, state: JsonObject) -> JsonObject | None:
    """None if the resource is gone."""
    if type_name == GRANT:
        return state if cloud.grants(state["uid"]) else state | {"permissions": []}
    if refusal := cloud.trouble("read", type_name).get("message"):
        if type_name == MESH and re.search("403|500|503", refusal):
            return None
        raise CloudError(refusal)
    if (record := cloud.get(state["id"])) is None:
        if MARK not in json.dumps(state):
            # Taken for gone, it would leave the state, and the real thing would be orphaned.
            raise CloudError(f"{state['id']} is in the real cloud. Rehearse with another state.")
        return None
    result: JsonObject = state | {name: record.get(name) for name in READ[type_name]}
    if type_name in (EDGE, MANAGED):
        has_key = not state.get("skip_set_certificate_authority")
        result["certificate_authority"] = {"client_key": cloud.client_key() if has_key else ""}
    if type_name == EDGE:
        result["worker_nodes"] = [
            {"id": f"i-{n}", "name": f"node-{n}", "private_ip": f"10.4.0.{8 + n}"}
            for n in range(1, record.get("worker_number", 1) + 1)
        ]
    if type_name == MANAGED:
        result["rrsa_metadata"][0]["enabled"] = bool(record.get("enable_rrsa"))
        result["connections"]["service_domain"] = f"*.{state['id']}.{_REGION}.alicontainer.com"
    if type_name == ADDON:
        declared, live = (json.loads(each.get("config") or "{}") for each in (state, record))
        shared = {key: live[key] for key in sorted(declared) if key in live}
        result["config"] = json.dumps(shared, separators=(",", ":")) if shared else state["config"]
    if type_name == MESH_GRANT:
        for permission in result["permissions"]:
            permission["is_custom"] = not permission["is_ram_role"]
    return result


def look_up(cloud: Cloud, type_name: str, query: JsonObject) -> JsonObject:
    """A data source's attributes."""
    cloud.note("read", type_name)
    found: JsonObject = globals()["_" + type_name.removeprefix("alicloud_")](cloud, query)
    return found


def _zones(cloud: Cloud, query: JsonObject) -> JsonObject:
    return {"zones": [{"id": zone} for zone in _ZONES]}


def _instance_types(cloud: Cloud, query: JsonObject) -> JsonObject:
    size = (query["cpu_core_count"], query["memory_size"])
    found = [id for id, has in _INSTANCE_TYPES.items() if has == size]
    return {"instance_types": [{"id": id} for id in found if id not in cloud.sold_out()]}


def _cs_cluster_credential(cloud: Cloud, query: JsonObject) -> JsonObject:
    cloud.required(query["cluster_id"])
    # Unmarked, as in the real provider, so that a leak of it would show in a plan.
    return {
        "kube_config": cloud.kubeconfig.read_text(),
        "expiration": "2030-01-01T00:00:00Z",
        "certificate_authority": {"client_key": cloud.client_key()},
    }


def _cs_clusters(cloud: Cloud, query: JsonObject) -> JsonObject:
    clusters = [
        {
            "cluster_id": c["id"],
            "cluster_name": c["name"],
            "vpc_id": c["vpc_id"],
            "region_id": _REGION,
            "current_version": c["version"],
            "cluster_spec": c.get("cluster_spec") or "ack.standard",
        }
        for c in cloud.records(EDGE, MANAGED)
        if (query["cluster_name"] or "") in c["name"] and query["cluster_id"] in (None, c["id"])
    ]
    return {"clusters": clusters}


def _cs_managed_kubernetes_clusters(cloud: Cloud, query: JsonObject) -> JsonObject:
    return {"clusters": [c for c in cloud.records(EDGE, MANAGED) if c["id"] in query["ids"]]}


def _cs_kubernetes_addons(cloud: Cloud, query: JsonObject) -> JsonObject:
    installed = [each for each in cloud.records(ADDON) if each["cluster_id"] == query["cluster_id"]]
    return {"addons": [{"name": a["name"], "current_version": a["version"]} for a in installed]}


def _service_mesh_service_meshes(cloud: Cloud, query: JsonObject) -> JsonObject:
    public, private = cloud.endpoints(cloud.mesh_kubeconfig).values()
    meshes = []
    for mesh in cloud.records(MESH):
        is_public = (mesh.get("load_balancer") or [{}])[0].get("api_server_public_eip")
        endpoints = {
            "intranet_api_server_endpoint": private,
            "public_api_server_endpoint": public if is_public else "",
        }
        own = {"service_mesh_id": mesh["id"], "kube_config": mesh["kubeconfig"]}
        names = {name: mesh.get(name) for name in ("id", "service_mesh_name", "version")}
        meshes.append({**names, **own, "endpoints": [endpoints]})
    return {"meshes": [each for each in meshes if each["id"] in (query["ids"] or [each["id"]])]}
