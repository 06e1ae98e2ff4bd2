"""Alibaba Service Mesh: the mesh, its settings, and traffic patterns."""

from constructs_lib.asm.access import Mesh
from constructs_lib.asm.canary import Canary
from constructs_lib.asm.grants import MeshGrant, MeshRole
from constructs_lib.asm.ingress import Backend, Ingress
from constructs_lib.asm.mesh_config import MeshConfig
from constructs_lib.asm.service_mesh import Edition, ExistingMesh, OutboundTraffic, ServiceMesh
from constructs_lib.asm.version import declare_asm_version
from constructs_lib.kinds.asm.models.istio_gateway import GatewaySettings
from constructs_lib.kinds.asm.models.mesh_config import ASMMeshConfigSpec
from constructs_lib.kinds.istio.models.destination_rule import TrafficPolicy
from constructs_lib.kinds.istio.models.virtual_service import Retries, StringMatch

__all__ = [
    "ASMMeshConfigSpec",
    "Backend",
    "Canary",
    "Edition",
    "ExistingMesh",
    "GatewaySettings",
    "Ingress",
    "Mesh",
    "MeshConfig",
    "MeshGrant",
    "MeshRole",
    "OutboundTraffic",
    "Retries",
    "ServiceMesh",
    "StringMatch",
    "TrafficPolicy",
    "declare_asm_version",
]
