"""Reach a mesh's own API server."""

from dataclasses import dataclass, replace
from typing import Protocol

from constructs_lib.asm.version import declare_asm_version
from constructs_lib.errors import Finding
from constructs_lib.kubernetes import ClusterAccess, Connection
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import Construct, IConstruct, framework
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.model import in_same_stack
from constructs_lib.terraform.references import without_waiting
from constructs_lib.terraform.resources import DataSource, precondition

_NAMESPACES_OF_A_NEW_MESH = frozenset({"default", "istio-system", "kube-system"})


class Mesh(Protocol):
    """An ASM instance, created or existing."""

    @property
    def mesh_id(self) -> str:
        """The mesh's id."""

    def access(
        self,
        *,
        private: bool = False,
        host: str | None = None,
        provider: framework.TerraformProvider | None = None,
    ) -> ClusterAccess:
        """Access to the mesh's own API server, for a provider in any stack.

        The credentials are looked up in the provider's stack, so only the mesh's id crosses stacks.

        Args:
            private: Connect inside the VPC. Default: to the public endpoint if there is one.
            host: Connect to this URL instead, such as a proxy in front of the API server.
            provider: The alicloud provider for the lookup. Default: that stack's default one.
        """


@dataclass(frozen=True, kw_only=True)
class MeshAccess:
    """What `Mesh.access` returns."""

    mesh_id: str
    version: str | None
    private: bool
    host: str | None
    provider: framework.TerraformProvider | None
    created_by: IConstruct | None = None
    is_new: bool = False

    def connect(self, scope: Construct) -> Connection:
        if self.private and self.host:
            raise Finding(("host",), "conflicts with private. Give one of the two.").as_error()
        if self.host and not is_token(self.host) and not self.host.startswith("https://"):
            raise Finding(("host",), "must be a URL that starts with https://.").as_error()
        if self.version and not is_token(self.version):
            declare_asm_version(scope, self.version)
        found = precondition(
            "length(self.meshes) == 1",
            f"{scope.node.path}: no service mesh has this id. Check it and the region.",
        )
        is_here = self.created_by and in_same_stack(self.created_by, scope)
        mesh_id = without_waiting(scope, "mesh-id", self.mesh_id) if is_here else self.mesh_id
        # With a condition, Terraform puts a lookup off whenever the mesh or the guard changes.
        conditions = None if is_here else [found]
        lookup = DataSource(
            scope,
            "mesh",
            "alicloud_service_mesh_service_meshes",
            {"ids": [mesh_id], "enable_details": True, "lifecycle.postcondition": conditions},
            provider=self.provider,
        )
        connection = Connection.from_kubeconfig_text(
            lookup.get_string_attribute("meshes[0].kube_config")
        )
        # The kubeconfig names one endpoint, which need not be the one that is wanted.
        endpoints = ", ".join(
            f"{address_of(lookup)}.meshes[0].endpoints[0].{side}_api_server_endpoint"
            for side in (["intranet"] if self.private else ["public", "intranet"])
        )
        best = Expression(f"try(coalesce({endpoints}), {hcl(connection.host)})")
        connection = replace(
            connection,
            host=self.host or best,
            cluster=self.created_by or self.mesh_id,
            namespaces=_NAMESPACES_OF_A_NEW_MESH if self.is_new else frozenset(),
        )
        # An adopted mesh's id is plain text, which would not order the two stacks.
        if self.created_by and not is_here:
            return replace(connection, depends_on=[self.created_by])
        return connection
