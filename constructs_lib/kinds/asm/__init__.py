"""ASM's kinds. Each is imported on first use. Its parts are in `models`."""

from typing import TYPE_CHECKING

from constructs_lib.objects.lazy import lazy_kinds

__all__ = [
    "ASMAdaptiveConcurrency",
    "ASMCircuitBreaker",
    "ASMCompressor",
    "ASMCredential",
    "ASMDecompressor",
    "ASMEgressTrafficPolicy",
    "ASMExtensionProvider",
    "ASMGlobalRateLimiter",
    "ASMGrpcJsonTranscoder",
    "ASMHashTagging",
    "ASMHeaderPropagation",
    "ASMLocalRateLimiter",
    "ASMMeshConfig",
    "ASMProxyConfig",
    "ASMReconcileNSLabels",
    "ASMSecurityPolicy",
    "ASMSwimLane",
    "ASMSwimLaneGroup",
    "EnvoyFilterTemplate",
    "EnvoyFilterTemplateBinding",
    "IstioGateway",
    "TrafficLabel",
]

_MODULES = {
    "ASMAdaptiveConcurrency": "adaptive_concurrency",
    "ASMCircuitBreaker": "circuit_breaker",
    "ASMCompressor": "compressor",
    "ASMCredential": "credential",
    "ASMDecompressor": "decompressor",
    "ASMEgressTrafficPolicy": "egress_traffic_policy",
    "ASMExtensionProvider": "extension_provider",
    "ASMGlobalRateLimiter": "global_rate_limiter",
    "ASMGrpcJsonTranscoder": "grpc_json_transcoder",
    "ASMHashTagging": "hash_tagging",
    "ASMHeaderPropagation": "header_propagation",
    "ASMLocalRateLimiter": "local_rate_limiter",
    "ASMMeshConfig": "mesh_config",
    "ASMProxyConfig": "proxy_config",
    "ASMReconcileNSLabels": "reconcile_ns_labels",
    "ASMSecurityPolicy": "security_policy",
    "ASMSwimLane": "swim_lane",
    "ASMSwimLaneGroup": "swim_lane_group",
    "EnvoyFilterTemplate": "envoy_filter_template",
    "EnvoyFilterTemplateBinding": "envoy_filter_template",
    "IstioGateway": "istio_gateway",
    "TrafficLabel": "traffic_label",
}
KIND_NAMES = tuple(_MODULES)

if TYPE_CHECKING:
    from constructs_lib.kinds.asm.models.adaptive_concurrency import ASMAdaptiveConcurrency
    from constructs_lib.kinds.asm.models.circuit_breaker import ASMCircuitBreaker
    from constructs_lib.kinds.asm.models.compressor import ASMCompressor
    from constructs_lib.kinds.asm.models.credential import ASMCredential
    from constructs_lib.kinds.asm.models.decompressor import ASMDecompressor
    from constructs_lib.kinds.asm.models.egress_traffic_policy import ASMEgressTrafficPolicy
    from constructs_lib.kinds.asm.models.envoy_filter_template import (
        EnvoyFilterTemplate,
        EnvoyFilterTemplateBinding,
    )
    from constructs_lib.kinds.asm.models.extension_provider import ASMExtensionProvider
    from constructs_lib.kinds.asm.models.global_rate_limiter import ASMGlobalRateLimiter
    from constructs_lib.kinds.asm.models.grpc_json_transcoder import ASMGrpcJsonTranscoder
    from constructs_lib.kinds.asm.models.hash_tagging import ASMHashTagging
    from constructs_lib.kinds.asm.models.header_propagation import ASMHeaderPropagation
    from constructs_lib.kinds.asm.models.istio_gateway import IstioGateway
    from constructs_lib.kinds.asm.models.local_rate_limiter import ASMLocalRateLimiter
    from constructs_lib.kinds.asm.models.mesh_config import ASMMeshConfig
    from constructs_lib.kinds.asm.models.proxy_config import ASMProxyConfig
    from constructs_lib.kinds.asm.models.reconcile_ns_labels import ASMReconcileNSLabels
    from constructs_lib.kinds.asm.models.security_policy import ASMSecurityPolicy
    from constructs_lib.kinds.asm.models.swim_lane import ASMSwimLane
    from constructs_lib.kinds.asm.models.swim_lane_group import ASMSwimLaneGroup
    from constructs_lib.kinds.asm.models.traffic_label import TrafficLabel
else:
    __getattr__, __dir__ = lazy_kinds(__name__, _MODULES)
