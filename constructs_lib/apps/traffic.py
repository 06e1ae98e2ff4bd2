"""The specs of the objects that let requests reach a service. No construct is made here."""

from collections.abc import Sequence
from dataclasses import dataclass

from constructs_lib.apps.pods import Pods
from constructs_lib.objects.values import JsonObject

# OpenYurt gives each pod this label. Istio heeds the priority only beside outlier detection.
WITHIN_THE_POOL = {
    "loadBalancer": {"localityLbSetting": {"failoverPriority": ["apps.openyurt.io/pool-name"]}},
    "outlierDetection": {"consecutive5xxErrors": 5},
}


@dataclass(frozen=True, kw_only=True)
class Caller:
    """An app, or every pod of a namespace."""

    namespace: str
    app: Pods | None = None


def network_policy(pods: Pods, port: float, callers: Sequence[Caller]) -> JsonObject:
    """It lets these callers reach the port, and nobody else anything."""
    peers = [
        {
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": each.namespace}},
            "podSelector": each.app and {"matchLabels": each.app.selector},
        }
        for each in callers
    ]
    return {
        "podSelector": {"matchLabels": pods.selector},
        "policyTypes": ["Ingress"],
        "ingress": [{"from": peers, "ports": [{"port": port, "protocol": "TCP"}]}],
    }


def authorization_policy(pods: Pods, callers: Sequence[Caller]) -> JsonObject:
    """The same by the callers' identities, in whichever trust domain."""
    sources = [
        {"principals": [f"*/ns/{each.namespace}/sa/{each.app.name}"]}
        if each.app
        else {"namespaces": [each.namespace]}
        for each in callers
    ]
    return {
        "selector": {"matchLabels": pods.selector},
        "action": "ALLOW",
        "rules": [{"from": [{"source": each} for each in sources]}],
    }


def ingress(
    service: str, host: str, path: str, tls_secret: str | None, ingress_class: str | None
) -> JsonObject:
    """For one host and path."""
    backend = {"service": {"name": service, "port": {"name": "http"}}}
    paths = [{"path": path, "pathType": "Prefix", "backend": backend}]
    return {
        "ingressClassName": ingress_class,
        "tls": [{"hosts": [host], "secretName": tls_secret}] if tls_secret else None,
        "rules": [{"host": host, "http": {"paths": paths}}],
    }
