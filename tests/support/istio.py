"""A valid spec for each of Istio's kinds, and a short way to make objects of them."""

from constructs_lib.kinds import asm, istio

LABELS = {"matchLabels": {"app": "cart"}}
TO_CART = [{"destination": {"host": "cart"}}]
HTTP_PORT = {"name": "http", "number": 80, "protocol": "HTTP"}
WORKLOAD = {"address": "10.0.0.7", "ports": {"http": 8080}}

SPECS = {
    "AuthorizationPolicy": {
        "selector": LABELS,
        "rules": [{"from": [{"source": {"serviceAccounts": ["shop/cart"]}}]}],
    },
    "DestinationRule": {
        "host": "cart",
        "trafficPolicy": {"loadBalancer": {"consistentHash": {"useSourceIp": True}}},
        "subsets": [{"name": "v1", "labels": {"version": "v1"}}],
    },
    "EnvoyFilter": {
        "workloadSelector": {"labels": {"app": "cart"}},
        "configPatches": [
            {
                "applyTo": "HTTP_ROUTE",
                "match": {"context": "WAYPOINT", "waypoint": {"portNumber": 80}},
                "patch": {"operation": "MERGE", "value": {"route": {"timeout": "3s"}}},
            }
        ],
    },
    "Gateway": {
        "selector": {"istio": "shop"},
        "servers": [
            {
                "hosts": ["shop.example.com"],
                "port": {"name": "https", "number": 443, "protocol": "HTTPS"},
                "tls": {"mode": "SIMPLE", "credentialNames": ["shop"]},
            }
        ],
    },
    "PeerAuthentication": {"selector": LABELS, "portLevelMtls": {"8080": {"mode": "DISABLE"}}},
    "ProxyConfig": {"selector": LABELS, "concurrency": 2},
    "RequestAuthentication": {
        "selector": LABELS,
        "jwtRules": [{"issuer": "shop", "jwksUri": "https://login.example.com/keys"}],
    },
    "ServiceEntry": {
        "hosts": ["rates.example.net"],
        "addresses": ["192.0.2.0/24"],
        "ports": [HTTP_PORT, {"name": "admin", "number": 81}],
        "resolution": "STATIC",
        "endpoints": [WORKLOAD, {"address": "unix:///run/rates.sock"}],
    },
    "Sidecar": {
        "egress": [{"hosts": ["./*"]}],
        "ingress": [{"port": HTTP_PORT, "tls": {"mode": "SIMPLE", "credentialNames": ["cart"]}}],
    },
    "Telemetry": {
        "selector": LABELS,
        "metrics": [
            {"overrides": [{"tagOverrides": {"lane": {"operation": "UPSERT", "value": "'a'"}}}]}
        ],
    },
    "TrafficExtension": {
        "selector": LABELS,
        "wasm": {"url": "oci://example.com/a", "vmConfig": {"env": [{"name": "A", "value": "1"}]}},
    },
    "VirtualService": {"hosts": ["cart"], "http": [{"route": TO_CART, "timeout": "5s"}]},
    "WasmPlugin": {
        "selector": LABELS,
        "url": "example.com/filters/audit:1",
        "vmConfig": {"env": [{"name": "LEVEL", "value": "1"}]},
    },
    "WorkloadEntry": WORKLOAD,
    "WorkloadGroup": {"template": WORKLOAD, "probe": {"httpGet": {"port": 8080}}},
}


def mesh_object(kind, spec, name="x", namespace=None, **metadata):
    traits = getattr(istio if kind in istio.KIND_NAMES else asm, kind).traits
    if namespace:
        metadata["namespace"] = namespace
    return {
        "apiVersion": f"{traits.group}/{traits.versions[0]}",
        "kind": kind,
        "metadata": {"name": name, **metadata},
        "spec": spec,
    }
