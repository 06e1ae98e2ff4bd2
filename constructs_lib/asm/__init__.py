"""Alibaba Service Mesh: the mesh, its settings, and traffic patterns."""

from constructs_lib.asm.access import Mesh
from constructs_lib.asm.canary import Canary
from constructs_lib.asm.grants import MeshGrant
from constructs_lib.asm.ingress import Backend, Ingress
from constructs_lib.asm.mesh_config import MeshConfig
from constructs_lib.asm.service_mesh import ExistingMesh, ServiceMesh
from constructs_lib.asm.version import declare_asm_version

__all__ = [
    "Backend",
    "Canary",
    "ExistingMesh",
    "Ingress",
    "Mesh",
    "MeshConfig",
    "MeshGrant",
    "ServiceMesh",
    "declare_asm_version",
]
