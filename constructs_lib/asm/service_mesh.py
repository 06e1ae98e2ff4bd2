"""An ASM instance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, get_args

from pydantic import Field

from constructs_lib.ack import AckCluster, EdgeNetwork, ExistingNetwork
from constructs_lib.ack.cluster import CreatedCluster
from constructs_lib.ack.fixed import MESH
from constructs_lib.ack.network import house
from constructs_lib.ack.read_back import or_empty
from constructs_lib.ack.resource import LIVE, AlibabaResource
from constructs_lib.asm.access import Mesh, MeshAccess
from constructs_lib.asm.checks import MESH_CHECKS, MeshFacts
from constructs_lib.asm.clusters import cluster_ids
from constructs_lib.asm.grants import MeshGrant, MeshRole
from constructs_lib.errors import ConfigError, Finding, raise_errors
from constructs_lib.kinds.istio.analysis.versions import parse_version
from constructs_lib.kubernetes import ClusterAccess
from constructs_lib.objects.fields import Bool, Choice
from constructs_lib.objects.model import Model
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import block_at
from constructs_lib.terraform.dependencies import Dependencies, as_list
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.model import StackModel, errors_at
from constructs_lib.terraform.resources import Resource
from constructs_lib.terraform.state.moves import declare_move, parse_origin
from constructs_lib.terraform.timeouts import Timeouts

Edition = Literal["standard", "enterprise", "ultimate"]
OutboundTraffic = Literal["ALLOW_ANY", "REGISTRY_ONLY"]

# Terraform's error quotes it.
_IF_LOST = (
    "If a plan fails on this, it would make a second mesh. The provider takes an error 403, 500 or "
    "503 for a deleted one, so plan again. If the mesh is really gone, deploy protect=False"
)


@dataclass(frozen=True)
class ExistingMesh:
    """An ASM instance that is managed elsewhere. Terraform never changes or deletes it.

    Args:
        version: Its ASM version. Default: nothing is checked for being too new.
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

    def grant(
        self,
        scope: Construct,
        *,
        role: MeshRole,
        ram_user: str | None = None,
        ram_role: str | None = None,
        also: Mapping[Mesh, MeshRole] | None = None,
        id: str | None = None,
        provider: framework.TerraformProvider | None = None,
        exclusive: bool = False,
    ) -> MeshGrant:
        """As `ServiceMesh.grant`. The resource goes under `scope`."""
        roles: dict[Mesh, MeshRole] = {self: role, **(also or {})}
        return MeshGrant(scope, id, ram_user, ram_role, roles, exclusive, provider=provider)


class _MeshOptions(Model):
    name: Annotated[str, Field(min_length=1)]
    edition: Choice[Edition] | None = None
    public_endpoint: Bool | None = None
    reattach: bool
    serve_through_clusters: Bool | None = None
    outbound_traffic: Choice[OutboundTraffic] | None = None
    tags: dict[str, str] | None = None
    adopt: Annotated[str | None, Field(min_length=1)] = None


class ServiceMesh(AlibabaResource):
    """An ASM instance and the clusters in it. For one managed elsewhere, use `existing`.

    It is itself the `alicloud_service_mesh_service_mesh` resource, so `add_override` reaches the
    arguments that have no option here. Under `KubernetesProvider`, its objects go in another stack.

    Args:
        name: The mesh's name.
        network: The clusters' VPC, or one connected to it. The mesh uses its first vSwitch, and
            another VPC or vSwitch replaces the mesh.
        clusters: The ACK clusters to attach at creation, or their ids. From then on the plan fails
            unless the list is the mesh's. Default: none, or whichever the mesh has.
        reattach: Let the provider carry out a change to `clusters`. It first detaches every
            cluster. Default: attach or detach one in the console, then change the list.
        edition: Rate limits, circuit breakers and lanes need `enterprise` or `ultimate`. Default:
            `standard`, or what an adopted mesh has.
        version: To upgrade, write it in full, as the console shows it. Default: the latest, and
            later upgrades made elsewhere are not drift.
        public_endpoint: Give the mesh's API server a public address. Changing it replaces the
            mesh. Default: the server is reached only from inside the VPC, or as adopted.
        serve_through_clusters: Let each cluster's own API server take mesh objects. It needs
            `enterprise` or `ultimate`. Default: ASM's default.
        outbound_traffic: `REGISTRY_ONLY` blocks hosts that have no ServiceEntry. Default: ASM's
            default.
        tags: Default: none.
        adopt: The id of a mesh to take over. The first plan names the command that imports it.
            Default: one is created.
        protect: Whether `destroy`, replacement and deletion from the code fail. Default: they
            do. To lift protection, deploy `protect=False`.
        timeouts: Default: the provider's.
        provider: Default: the stack's default alicloud provider.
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
        clusters: Sequence[AckCluster | str] | None = None,
        reattach: bool = False,
        edition: Choice[Edition] | None = None,
        version: str | None = None,
        public_endpoint: Bool | None = None,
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
            if adopt is None:
                edition, public_endpoint = edition or "standard", public_endpoint or False
            given = {
                "name": name,
                "reattach": reattach,
                "edition": edition,
                "public_endpoint": public_endpoint,
                "serve_through_clusters": serve_through_clusters,
                "outbound_traffic": outbound_traffic,
                "tags": tags,
                "adopt": adopt,
            }
            options = _MeshOptions.from_wire(given)
            raise_errors([*_check(options, network), *_check_version(version)])
            ids = None if clusters is None else cluster_ids(clusters)
            # A cluster is of no use to the mesh before it has nodes.
            members = [each for each in clusters or () if isinstance(each, CreatedCluster)]
            dependencies = [*as_list(depends_on), *members]
        arguments = {
            "service_mesh_name": name,
            "cluster_spec": edition,
            "edition": edition and _older_edition(edition),
            "version": version,
            "cluster_ids": ids,
            "network": {"vpc_id": network.vpc_id, "vswitche_list": _first(network.vswitch_ids)},
            "load_balancer.api_server_public_eip": public_endpoint,
            "extra_configuration.cr_aggregation_enabled": serve_through_clusters,
            "mesh_config.outbound_traffic_policy": outbound_traffic,
            "tags": options.tags,
            "timeouts": timeouts and timeouts.block(),
        }
        super().__init__(
            scope,
            id,
            MESH,
            or_empty(arguments, adopted=adopt is not None, tags={}),
            import_id=adopt,
            protect=protect,
            provider=provider,
            depends_on=dependencies,
        )
        declare_move(self, origin)
        self._version = version
        house(self, network)
        # The provider detaches no cluster first. Others' clusters are a reason not to force it.
        self._to_force_deletion = {"force": True} if ids else {}
        StackModel.of(self).add(MeshFacts(self, clusters, edition, serve_through_clusters))
        StackModel.of(self).app.extensions[MESH_CHECKS] = None
        _Existence(self)
        # A new `edition` would replace the mesh, where `cluster_spec` alone changes it in place.
        self._ignore("edition")
        if edition in (editions := get_args(Edition)):
            higher = editions[1 : editions.index(edition) + 1]
            self._parts = [f"{name} edition, which ASM cannot lower," for name in higher]
        if checks := self._follow_version(version, f"for version in {LIVE}.meshes[*].version"):
            self._expect_of_lookup("alicloud_service_mesh_service_meshes", "ids", checks)
        if adopt is None and serve_through_clusters is False and edition != "standard":
            self._why_not_created = (
                "the provider does not send serve_through_clusters=False at creation. Deploy "
                "without it, and then add it."
            )
        if adopt is not None:
            self._import_by_hand("kubeconfig")
            # It may have more vSwitches than the one that a new mesh gets.
            self._ignore("network[0].vswitche_list")
        if ids is not None and not reattach:
            self._ignore("cluster_ids")
            self._expect(
                f'toset(concat([""], coalesce(self.cluster_ids, []))) == toset({hcl(["", *ids])})',
                "its clusters are not the ones in clusters=. The provider would detach them all to "
                "change that. Attach or detach the one in the console, or pass reattach=True.",
            )

    def grant(
        self,
        *,
        role: MeshRole,
        ram_user: str | None = None,
        ram_role: str | None = None,
        also: Mapping[Mesh, MeshRole] | None = None,
        id: str | None = None,
        exclusive: bool = False,
    ) -> MeshGrant:
        """Give a RAM user or role a role on this mesh, in place of all its grants on any mesh.

        So an app can have one such call for each user. Deleting it revokes them all.

        Args:
            ram_user: The user's id. Give exactly one of this and `ram_role`.
            ram_role: The role's id. It is sent without the `IsCustom` that ASM's API asks for,
                since every plan would differ otherwise. Whether ASM takes that is untried.
            also: The same user's roles on other meshes.
            id: Names the resource. Default: the user's id, which must then be literal.
            exclusive: It must be True, to say that these are all of the user's grants.
        """
        roles: dict[Mesh, MeshRole] = {self: role, **(also or {})}
        return MeshGrant(self, id, ram_user, ram_role, roles, exclusive, provider=self._alicloud)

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
            is_new=self._import_id is None,
        )


class _Existence(Resource):
    """Stops a plan that would make a second mesh, because the provider has lost the first."""

    def __init__(self, mesh: ServiceMesh) -> None:
        arguments = {
            "for_each": Expression(f"toset({hcl([_IF_LOST])})"),
            "triggers_replace": mesh.get_string_attribute("id"),
        }
        super().__init__(mesh, "exists", "terraform_data", arguments)
        self._mesh = mesh

    def own_blocks(self) -> list[JsonObject]:
        lifecycle = {"prevent_destroy": self._mesh.protection == "protected"}
        return [block_at(self.address, {"lifecycle": lifecycle})]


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
