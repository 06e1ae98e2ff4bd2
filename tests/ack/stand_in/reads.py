"""What the provider makes of the cloud's records: a refreshed resource, and each lookup."""

import json

from tests.ack.stand_in.provider_facts import ADDON, EDGE, MANAGED, MESH, MESH_GRANT, READ

_REGION = "cn-hangzhou"
_ZONES = ("cn-hangzhou-i", "cn-hangzhou-j", "cn-hangzhou-k")
_INSTANCE_TYPES = {"ecs.c7.xlarge": (4, 8), "ecs.c6.xlarge": (4, 8), "ecs.g7.xlarge": (4, 16)}


def refreshed(cloud, type_name, state):
    """None if the resource is gone."""
    if (record := cloud.get(state["id"])) is None:
        return None
    result = state | {name: record.get(name) for name in READ[type_name]}
    if type_name in (EDGE, MANAGED):
        has_key = not state.get("skip_set_certificate_authority")
        result["certificate_authority"] = {"client_key": cloud.client_key() if has_key else ""}
    if type_name == MANAGED:
        result["connections"]["service_domain"] = f"*.{state['id']}.{_REGION}.alicontainer.com"
    if type_name == ADDON:
        declared, live = (json.loads(each.get("config") or "{}") for each in (state, record))
        shared = {key: live[key] for key in sorted(declared) if key in live}
        result["config"] = json.dumps(shared, separators=(",", ":")) if shared else state["config"]
    if type_name == MESH_GRANT:
        for permission in result["permissions"]:
            permission["is_custom"] = not permission["is_ram_role"]
    return result


def look_up(cloud, type_name, query):
    cloud.note("read", type_name)
    return globals()["_" + type_name.removeprefix("alicloud_")](cloud, query)


def _zones(cloud, query):
    return {"zones": [{"id": zone} for zone in _ZONES]}


def _instance_types(cloud, query):
    size = (query["cpu_core_count"], query["memory_size"])
    return {"instance_types": [{"id": id} for id, has in _INSTANCE_TYPES.items() if has == size]}


def _cs_cluster_credential(cloud, query):
    cloud.cluster(query["cluster_id"])
    # Unmarked, as in the real provider, so that a leak of it would show in a plan.
    return {
        "kube_config": cloud.kubeconfig.read_text(),
        "expiration": "2030-01-01T00:00:00Z",
        "certificate_authority": {"client_key": cloud.client_key()},
    }


def _cs_clusters(cloud, query):
    clusters = [
        {
            "cluster_id": c["id"],
            "cluster_name": c["name"],
            "vpc_id": c["vpc_id"],
            "region_id": _REGION,
        }
        for c in cloud.records(EDGE, MANAGED)
        if (query["cluster_name"] or "") in c["name"] and query["cluster_id"] in (None, c["id"])
    ]
    return {"clusters": clusters}


def _cs_managed_kubernetes_clusters(cloud, query):
    return {"clusters": [c for c in cloud.records(EDGE, MANAGED) if c["id"] in query["ids"]]}


def _cs_kubernetes_addons(cloud, query):
    installed = [each for each in cloud.records(ADDON) if each["cluster_id"] == query["cluster_id"]]
    return {"addons": [{"name": a["name"], "current_version": a["version"]} for a in installed]}


def _service_mesh_service_meshes(cloud, query):
    public, private = cloud.endpoints().values()
    meshes = []
    for mesh in cloud.records(MESH):
        is_public = (mesh.get("load_balancer") or [{}])[0].get("api_server_public_eip")
        endpoints = {
            "intranet_api_server_endpoint": private,
            "public_api_server_endpoint": public if is_public else "",
        }
        own = {"service_mesh_id": mesh["id"], "kube_config": mesh["kubeconfig"]}
        names = {name: mesh.get(name) for name in ("id", "service_mesh_name")}
        meshes.append({**names, **own, "endpoints": [endpoints]})
    return {"meshes": [each for each in meshes if each["id"] in (query["ids"] or [each["id"]])]}
