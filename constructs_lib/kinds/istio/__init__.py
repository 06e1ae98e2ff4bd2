# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""Istio's kinds. Each is imported on first use. Its parts are in `models`."""

from typing import TYPE_CHECKING

from constructs_lib.objects.lazy import lazy_kinds

__all__ = [
    "AuthorizationPolicy",
    "DestinationRule",
    "EnvoyFilter",
    "Gateway",
    "PeerAuthentication",
    "ProxyConfig",
    "RequestAuthentication",
    "ServiceEntry",
    "Sidecar",
    "Telemetry",
    "TrafficExtension",
    "VirtualService",
    "WasmPlugin",
    "WorkloadEntry",
    "WorkloadGroup",
]

_MODULES = {
    "AuthorizationPolicy": "authorization_policy",
    "DestinationRule": "destination_rule",
    "EnvoyFilter": "envoy_filter",
    "Gateway": "gateway",
    "PeerAuthentication": "peer_authentication",
    "ProxyConfig": "proxy_config",
    "RequestAuthentication": "request_authentication",
    "ServiceEntry": "service_entry",
    "Sidecar": "sidecar",
    "Telemetry": "telemetry",
    "TrafficExtension": "traffic_extension",
    "VirtualService": "virtual_service",
    "WasmPlugin": "wasm_plugin",
    "WorkloadEntry": "workload_entry",
    "WorkloadGroup": "workload_group",
}
KIND_NAMES = tuple(_MODULES)

if TYPE_CHECKING:
    from constructs_lib.kinds.istio.models.authorization_policy import AuthorizationPolicy
    from constructs_lib.kinds.istio.models.destination_rule import DestinationRule
    from constructs_lib.kinds.istio.models.envoy_filter import EnvoyFilter
    from constructs_lib.kinds.istio.models.gateway import Gateway
    from constructs_lib.kinds.istio.models.peer_authentication import PeerAuthentication
    from constructs_lib.kinds.istio.models.proxy_config import ProxyConfig
    from constructs_lib.kinds.istio.models.request_authentication import RequestAuthentication
    from constructs_lib.kinds.istio.models.service_entry import ServiceEntry
    from constructs_lib.kinds.istio.models.sidecar import Sidecar
    from constructs_lib.kinds.istio.models.telemetry import Telemetry
    from constructs_lib.kinds.istio.models.traffic_extension import TrafficExtension
    from constructs_lib.kinds.istio.models.virtual_service import VirtualService
    from constructs_lib.kinds.istio.models.wasm_plugin import WasmPlugin
    from constructs_lib.kinds.istio.models.workload_entry import WorkloadEntry
    from constructs_lib.kinds.istio.models.workload_group import WorkloadGroup
else:
    __getattr__, __dir__ = lazy_kinds(__name__, _MODULES)
