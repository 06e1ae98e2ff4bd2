"""What every ACK cluster offers, and the part that the two created kinds share."""

from typing import Any, Protocol

from constructs_lib.ack.additions import ClusterAdditions
from constructs_lib.ack.checks import is_lookup
from constructs_lib.ack.network import Network
from constructs_lib.ack.read_back import or_empty
from constructs_lib.ack.resource import AlibabaResource
from constructs_lib.errors import Finding
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.resources import DataSource, precondition
from constructs_lib.terraform.timeouts import Timeouts
from constructs_lib.terraform.warnings import report

_DEFAULT_SYSTEM_DISK = "cloud_efficiency"


class AckCluster(Protocol):
    """An ACK cluster, created or existing. Its values can be used in any stack of the app."""

    @property
    def cluster_id(self) -> str:
        """The cluster's id."""

    @property
    def cluster_name(self) -> str:
        """The cluster's name."""

    @property
    def vpc_id(self) -> str:
        """The id of the cluster's VPC."""

    @property
    def private_endpoint(self) -> str:
        """The API server's URL inside the VPC."""


class CreatedCluster(AlibabaResource, ClusterAdditions):
    """A cluster that this stack manages. It is itself the Terraform resource.

    Attributes:
        has_public_endpoint: False when it is known at synth that there is none.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        resource_type: str,
        arguments: JsonObject,
        *,
        network: Network,
        adopt: str | None,
        protect: bool | None,
        timeouts: Timeouts | None,
        provider: framework.TerraformProvider | None,
        depends_on: Dependencies,
    ) -> None:
        super().__init__(
            scope,
            id,
            resource_type,
            {
                **or_empty(arguments, adopted=adopt is not None, tags={}),
                "timeouts": timeouts and timeouts.block(),
            },
            import_id=adopt,
            protect=protect,
            provider=provider,
            depends_on=depends_on,
        )
        self.network = network
        self.has_public_endpoint = arguments.get("slb_internet_enabled") is not False
        self._alicloud = provider
        self._is_new, self._given_id = adopt is None, adopt
        protect = self.is_protected or protect
        self._protects_pools = _protects_pools(protect, arguments)
        self._follow_short_version(arguments.get("version"))
        if not self.has_public_endpoint:
            self._expect(
                'try(self.connections.api_server_internet, "") == ""',
                "the API server has a public endpoint, and the provider cannot take it away. "
                "Unbind its address in the console, or drop slb_internet_enabled=False.",
            )
        if adopt is not None and arguments["skip_set_certificate_authority"] is not False:
            message = (
                "the plan that imports a cluster prints its long-lived administrator key. To avoid "
                "that, run `terraform import` with its address and id first. Then silence this."
            )
            report(self, [Finding.warning(("adopt",), message, "printed-key")])

    @property
    def cluster_id(self) -> str:
        """The cluster's id. An adopted cluster's stays usable after `release()`."""
        return self._import_id or self._string("id")

    @property
    def cluster_name(self) -> str:
        """The cluster's name, also where it was made from a prefix."""
        return self._string("name")

    @property
    def version(self) -> str:
        """The Kubernetes version."""
        return self._string("version")

    @property
    def vpc_id(self) -> str:
        """The id of the cluster's VPC."""
        return self._string("vpc_id")

    @property
    def security_group_id(self) -> str:
        """The id of the nodes' security group."""
        return self._string("security_group_id")

    @property
    def nat_gateway_id(self) -> str:
        """The id of the NAT gateway."""
        return self._string("nat_gateway_id")

    @property
    def worker_ram_role_name(self) -> str:
        """The RAM role of the workers."""
        return self._string("worker_ram_role_name")

    @property
    def slb_internet(self) -> str:
        """The public address of the API server's load balancer."""
        return self._string("slb_internet")

    @property
    def slb_intranet(self) -> str:
        """The private address of the API server's load balancer."""
        return self._string("slb_intranet")

    @property
    def public_endpoint(self) -> str:
        """The API server's URL on the internet."""
        return self._string("connections.api_server_internet")

    @property
    def private_endpoint(self) -> str:
        """The API server's URL inside the VPC."""
        return self._string("connections.api_server_intranet")

    def _string(self, path: str) -> str:
        return framework.Token.as_string(self._attribute(path))

    def _instance_types(self, scope: Construct, nodes: JsonObject) -> Any:
        """The types of `nodes`, with a lookup under `scope` where they are asked for by size."""
        wanted = nodes["instance_types"]
        if not is_lookup(nodes):
            return wanted
        found = precondition(
            "length(self.instance_types) > 0",
            f"{scope.node.path}: no instance type in the zone has that CPU count and memory, and "
            "takes the system disk's category.",
        )
        arguments = {
            "availability_zone": self.network.zone_ids[0],
            "cpu_core_count": wanted["cpu"],
            "memory_size": wanted["memory_gib"],
            "kubernetes_node_role": wanted["role"],
            "instance_type_family": wanted.get("family"),
            "system_disk_category": dig(nodes, "system_disk", "category") or _DEFAULT_SYSTEM_DISK,
            "lifecycle.postcondition": [found],
        }
        lookup = DataSource(
            scope, "instance-types", "alicloud_instance_types", arguments, provider=self._alicloud
        )
        if wanted["limit"] == 1:
            return [lookup.get_string_attribute("instance_types[0].id")]
        ids = hcl(lookup.interpolation_for_attribute("instance_types[*].id"))
        return Expression(f"chunklist({ids}, {hcl(wanted['limit'])})[0]")


def is_same_cluster(one: object, other: object) -> bool | None:
    """For two clusters, each a construct or an id. None where synth cannot tell."""
    if one is other:
        return True
    if isinstance(one, CreatedCluster) and isinstance(other, CreatedCluster) and one._is_new:
        return False
    ids = [_literal_id(each) for each in (one, other)]
    return ids[0] == ids[1] if all(ids) else None


def _literal_id(cluster: object) -> str | None:
    """Without reading a property, which may add a lookup."""
    id = cluster if isinstance(cluster, str) else getattr(cluster, "_given_id", None)
    return None if is_token(id) else id


def _protects_pools(protect: bool | None, arguments: JsonObject) -> bool | None:
    """Terraform deletes pools first, so the cluster's own protection would come too late."""
    in_the_cloud = arguments.get("deletion_protection")
    if in_the_cloud is True:
        return True
    return False if protect is None and in_the_cloud is False else protect
