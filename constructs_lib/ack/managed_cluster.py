"""`alicloud_cs_managed_kubernetes` with the Edge profile, and its node pools."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Unpack

from constructs_lib.ack.arguments import cluster_arguments, declared_nodes, pool_arguments
from constructs_lib.ack.checks import (
    check_cluster,
    check_creation,
    check_managed_options,
    check_nodes,
    check_pool,
    most_nodes,
)
from constructs_lib.ack.cluster import CreatedCluster
from constructs_lib.ack.fixed import MANAGED
from constructs_lib.ack.network import Network
from constructs_lib.ack.nodes import NodePool, Workers
from constructs_lib.ack.options import ManagedEdgeClusterOptions, checked_options
from constructs_lib.ack.pools import Pool
from constructs_lib.ack.shapes import check_blocks, check_types
from constructs_lib.errors import FieldPath, Finding, raise_errors
from constructs_lib.objects.lowering import raise_unless_lowerable
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.engine import Construct, IConstruct, framework
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.model import errors_at
from constructs_lib.terraform.state.adoption import AdoptableResource
from constructs_lib.terraform.state.moves import declare_move, parse_origin
from constructs_lib.terraform.timeouts import Timeouts
from constructs_lib.terraform.warnings import report

_WORKERS_POOL = "default-nodepool"
_MOST_VSWITCHES = 5


class ManagedEdgeCluster(CreatedCluster):
    """An ACK Edge cluster as `alicloud_cs_managed_kubernetes`, with its workers in node pools.

    It takes the arguments of `EdgeCluster`, and these.

    Args:
        workers: Short for one fixed pool named `default-nodepool`.
        node_pools: Pools of cloud nodes. ACK Edge needs one such node for its own components.
        options: Those of `ClusterOptions` and `ManagedEdgeClusterOptions`. `runtime` and
            `rds_instances` go to every pool.

    Attributes:
        node_pools: Each pool's resource, by name.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        network: Network,
        workers: Workers | None = None,
        node_pools: Sequence[NodePool] = (),
        adopt: str | None = None,
        protect: bool | None = None,
        timeouts: Timeouts | None = None,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
        moved_from: str | None = None,
        **options: Unpack[ManagedEdgeClusterOptions],
    ) -> None:
        with errors_at(scope, id):
            origin = parse_origin(scope, moved_from)
            check_types(network=network, adopt=adopt, timeouts=timeouts)
            settings = checked_options(ManagedEdgeClusterOptions, options)
            pools = _declared_pools(workers, node_pools)
            raise_errors(check_blocks(settings))
            found = _check(settings, pools, network, adopted=adopt is not None)
            warnings = raise_unless_lowerable(found)
            for_pools = {
                "rds_instances": settings.pop("rds_instances", None),
                "runtime_name": dig(settings, "runtime", "name"),
                "runtime_version": dig(settings.pop("runtime", None), "version"),
            }
            arguments = cluster_arguments(settings)
        super().__init__(
            scope,
            id,
            MANAGED,
            {**arguments, "profile": "Edge", "vswitch_ids": list(network.vswitch_ids)},
            network=network,
            adopt=adopt,
            protect=protect,
            timeouts=timeouts,
            provider=provider,
            depends_on=depends_on,
        )
        declare_move(self, origin)
        self.node_pools: dict[str, AdoptableResource] = {
            pool["name"]: self._add_pool({**for_pools, **pool}, timeouts) for pool in pools.values()
        }
        report(self, warnings)

    @property
    def service_domain(self) -> str:
        """The domain under which services are reached."""
        return self._string("connections.service_domain")

    @property
    def slb_id(self) -> str:
        """The id of the API server's load balancer."""
        return self._string("slb_id")

    @property
    def rrsa_issuer_url(self) -> str:
        """With `enable_rrsa`, the issuer that a RAM role's trust policy names."""
        return self._string("rrsa_metadata[0].rrsa_oidc_issuer_url")

    @property
    def rrsa_provider_arn(self) -> str:
        """With `enable_rrsa`, the OIDC provider that a RAM role trusts."""
        return self._string("rrsa_metadata[0].ram_oidc_provider_arn")

    def completion(self) -> Iterable[IConstruct]:
        """What depends on the cluster waits for its nodes too."""
        return [self, *self.node_pools.values()]

    def _add_pool(self, pool: JsonObject, timeouts: Timeouts | None) -> AdoptableResource:
        protect = pool.get("protect", self._protects_pools or "adopt" in pool)
        resource = Pool(
            self,
            pool,
            {"timeouts": timeouts and timeouts.block()},
            cluster_id=self.get_string_attribute("id"),
            known_cluster_id=self.cluster_id,
            protect=protect,
            provider=self._alicloud,
        )
        pool["instance_types"] = self._instance_types(resource, pool)
        # Unforced, ACK refuses to delete a pool with nodes, and so a whole cluster's destroy.
        # The live protection counts, which stays on when the option is left out.
        live = hcl(self.interpolation_for_attribute("deletion_protection"))
        resource._to_force_deletion = {
            "force_delete": "protect" in pool or Expression(f"{live} != true")
        }
        arguments = pool_arguments({"vswitch_ids": list(self.network.vswitch_ids), **pool})
        resource.set_arguments(arguments)
        if "adopt" in pool and pool.get("data_disks"):
            for index, disk in enumerate(arguments["data_disks"]):
                resource.expect_whole_disk(index, disk)
        return resource


def _declared_pools(
    workers: Workers | None, node_pools: Sequence[NodePool]
) -> dict[FieldPath, JsonObject]:
    pools: dict[FieldPath, JsonObject] = {}
    if workers is not None:
        check_types(workers=workers)
        pools["workers",] = {**declared_nodes(workers), "name": _WORKERS_POOL}
    for index, pool in enumerate(node_pools):
        check_types(node_pools=pool)
        pools["node_pools", index] = declared_nodes(pool)
    raise_errors(finding for at, pool in pools.items() for finding in check_blocks(pool, at))
    return pools


def _check(
    settings: JsonObject, pools: dict[FieldPath, JsonObject], network: Network, *, adopted: bool
) -> Iterator[Finding]:
    yield from check_cluster(settings, network, sum(map(most_nodes, pools.values())))
    yield from check_managed_options(settings)
    if not adopted:
        yield from check_creation(settings)
    if not adopted and all(
        0 in (p.get("count"), dig(p, "autoscaling", "min_size")) for p in pools.values()
    ):
        message = (
            "no pool is sure to have a node, and ACK Edge runs its own components on one. "
            "Pass workers=, or a pool with at least one node."
        )
        yield Finding.warning(("workers",), message, "no-cloud-nodes")
    if len(network.vswitch_ids) > _MOST_VSWITCHES:
        yield Finding(("network",), f"a cluster takes at most {_MOST_VSWITCHES} vSwitches.")
    names = set()
    for at, pool in pools.items():
        yield from check_nodes(pool, at, network, adopted="adopt" in pool)
        yield from check_pool(pool, at)
        if pool["name"] in names:
            yield Finding((*at, "name"), f'another pool is named "{pool["name"]}". Rename one.')
        names.add(pool["name"])
        if "adopt" in pool and not adopted:
            yield Finding((*at, "adopt"), "a new cluster has no pools. Adopt the cluster too.")
        if at == ("workers",) and adopted:
            message = (
                f"would add a second {_WORKERS_POOL} to the adopted cluster. Declare the existing "
                f'one as NodePool(name="{_WORKERS_POOL}", adopt="<its id>", ...).'
            )
            yield Finding(at, message)
