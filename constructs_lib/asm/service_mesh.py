"""An ASM instance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.ack import AckCluster, EdgeNetwork, ExistingNetwork
from constructs_lib.asm.access import MeshAccess
from constructs_lib.asm.clusters import cluster_ids
from constructs_lib.errors import ConfigError, Finding, raise_errors
from constructs_lib.kinds.istio.analysis.versions import parse_version
from constructs_lib.kubernetes import ClusterAccess
from constructs_lib.objects.fields import Bool, Choice
from constructs_lib.objects.model import Model
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.adoption import AdoptableResource
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.moves import declare_move, parse_origin
from constructs_lib.terraform.stack_parts import errors_at
from constructs_lib.terraform.timeouts import Timeouts

Edition = Literal["standard", "enterprise", "ultimate"]
OutboundTraffic = Literal["ALLOW_ANY", "REGISTRY_ONLY"]


@dataclass(frozen=True)
class ExistingMesh:
    """An ASM instance that is managed elsewhere. Terraform never changes or deletes it.

    Args:
        version: Its ASM version. Left out, nothing is checked for being too new.
    """

    mesh_id: str
    version: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.mesh_id, str) or not self.mesh_id:
            raise ConfigError("ExistingMesh: mesh_id: must be a string that is not empty.")
        raise_errors(found.about("ExistingMesh") for found in _check_version(self.version))

    def access(
        self,
        *,
        private: bool = False,
        host: str | None = None,
        provider: framework.TerraformProvider | None = None,
    ) -> ClusterAccess:
        """Access to the mesh's own API server. See `Mesh.access`."""
        return MeshAccess(
            mesh_id=self.mesh_id,
            version=self.version,
            private=private,
            host=host,
            provider=provider,
        )


class _MeshOptions(Model):
    name: Annotated[str, Field(min_length=1)]
    edition: Choice[Edition]
    public_endpoint: Bool
    serve_through_clusters: Bool | None = None
    outbound_traffic: Choice[OutboundTraffic] | None = None
    tags: dict[str, str] | None = None
    adopt: Annotated[str | None, Field(min_length=1)] = None


class ServiceMesh(AdoptableResource):
    """An ASM instance and the clusters in it. For one managed elsewhere, use `existing`.

    It is itself the `alicloud_service_mesh_service_mesh` resource, so `add_override` reaches the
    arguments that have no option here. Under `KubernetesProvider`, its objects go in another stack.

    Args:
        name: The mesh's name.
        network: The clusters' VPC, or one connected to it. The mesh uses its first vSwitch, and
            another VPC or vSwitch replaces the mesh.
        clusters: The ACK clusters to attach, or their ids. Left out, none.
        edition: Rate limits, circuit breakers and lanes need `enterprise` or `ultimate`. Left out,
            `standard`.
        version: In full, as the console shows it. Left out, the latest, and later upgrades made
            elsewhere are not drift.
        public_endpoint: Give the mesh's API server a public address. Changing it replaces the
            mesh. Left out, the server is reached only from inside the VPC.
        serve_through_clusters: Let each cluster's own API server take mesh objects. It needs
            `enterprise` or `ultimate`. Left out, ASM's default.
        outbound_traffic: `REGISTRY_ONLY` blocks hosts that have no ServiceEntry. Left out, ASM's
            default.
        tags: Left out, none.
        adopt: The id of a mesh to take over. Left out, one is created.
        protect: Whether `destroy`, replacement and deletion from the code fail. Left out, only an
            adopted mesh is protected.
        timeouts: Left out, the provider's.
        provider: Left out, the stack's default alicloud provider.
        depends_on: Resources, constructs or stacks to deploy first.
        moved_from: The former id, or the whole former path, such as `"stack/id"`. From another
            stack, it needs `adopt` too.
    """

    existing = ExistingMesh

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        name: str,
        network: EdgeNetwork | ExistingNetwork,
        clusters: Sequence[AckCluster | str] = (),
        edition: Choice[Edition] = "standard",
        version: str | None = None,
        public_endpoint: Bool = False,
        serve_through_clusters: Bool | None = None,
        outbound_traffic: Choice[OutboundTraffic] | None = None,
        tags: Mapping[str, str] | None = None,
        adopt: str | None = None,
        protect: bool | None = None,
        timeouts: Timeouts | None = None,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
        moved_from: str | None = None,
    ) -> None:
        with errors_at(scope, id):
            origin = parse_origin(scope, moved_from)
            given = {
                "name": name,
                "edition": edition,
                "public_endpoint": public_endpoint,
                "serve_through_clusters": serve_through_clusters,
                "outbound_traffic": outbound_traffic,
                "tags": tags,
                "adopt": adopt,
            }
            options = _MeshOptions.from_wire(given)
            raise_errors([*_check(options, network), *_check_version(version)])
            ids = cluster_ids(clusters)
        arguments = {
            "service_mesh_name": name,
            "cluster_spec": edition,
            "edition": _older_edition(edition),
            "version": version,
            "cluster_ids": ids or None,
            "network": {"vpc_id": network.vpc_id, "vswitche_list": _first(network.vswitch_ids)},
            "load_balancer.api_server_public_eip": public_endpoint,
            "extra_configuration.cr_aggregation_enabled": serve_through_clusters,
            "mesh_config.outbound_traffic_policy": outbound_traffic,
            "tags": options.tags,
            "timeouts": timeouts and timeouts.block(),
            # A new `edition` would replace the mesh, where `cluster_spec` alone changes it in
            # place. `version` is not computed, so leaving it out would differ from the live one.
            "lifecycle.ignore_changes": ["edition"] if version else ["edition", "version"],
        }
        super().__init__(
            scope,
            id,
            "alicloud_service_mesh_service_mesh",
            arguments,
            import_id=adopt,
            protect=protect,
            provider=provider,
            depends_on=depends_on,
        )
        declare_move(self, origin)
        self._version = version

    @property
    def mesh_id(self) -> str:
        """The mesh's id. An adopted mesh's stays usable after `release()`."""
        return self._import_id or framework.Token.as_string(self._attribute("id"))

    def access(
        self,
        *,
        private: bool = False,
        host: str | None = None,
        provider: framework.TerraformProvider | None = None,
    ) -> ClusterAccess:
        """Access to the mesh's own API server. See `Mesh.access`."""
        return MeshAccess(
            mesh_id=self.mesh_id,
            version=self._version,
            private=private,
            host=host,
            provider=provider,
            created_by=self,
        )


def _older_edition(edition: object) -> str | Expression:
    """The provider also wants the edition under the names that ASM used to have."""
    if is_token(edition):
        return Expression(f'{hcl(edition)} == "standard" ? "Default" : "Pro"')
    return "Default" if edition == "standard" else "Pro"


def _first(ids: Sequence[str]) -> list[str] | Expression:
    """Only one, so that a zone added to the network does not replace the mesh."""
    return Expression(f"slice({hcl(ids)}, 0, 1)") if is_token(ids) else [ids[0]]


def _check(options: _MeshOptions, network: object) -> Iterator[Finding]:
    if not isinstance(network, EdgeNetwork | ExistingNetwork):
        yield Finding(("network",), "must be an EdgeNetwork, or EdgeNetwork.existing(...).")
    elif not network.vpc_id:
        yield Finding(("network",), "a mesh needs the VPC's id. Give the network its vpc_id.")
    if options.serve_through_clusters is True and options.edition == "standard":
        yield Finding(("serve_through_clusters",), 'needs edition "enterprise" or "ultimate".')


def _check_version(version: str | None) -> Iterator[Finding]:
    if version is not None and not is_token(version):
        try:
            parse_version(version)
        except ConfigError as error:
            yield Finding(("version",), str(error))
