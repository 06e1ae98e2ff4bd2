"""`alicloud_cs_managed_kubernetes` with the Edge profile, and its node pools."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Unpack

from constructs_lib.ack.arguments import cluster_arguments, declared_nodes, pool_arguments
from constructs_lib.ack.checks import check_cluster, check_nodes, check_pool, most_nodes
from constructs_lib.ack.cluster import CreatedCluster
from constructs_lib.ack.network import Network
from constructs_lib.ack.nodes import NodePool, Workers
from constructs_lib.ack.options import ManagedEdgeClusterOptions, checked_options
from constructs_lib.ack.shapes import check_blocks, check_types
from constructs_lib.errors import FieldPath, Finding, raise_errors
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.adoption import AdoptableResource
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.engine import Construct, IConstruct, framework
from constructs_lib.terraform.moves import declare_move, parse_origin
from constructs_lib.terraform.stack_parts import errors_at
from constructs_lib.terraform.timeouts import Timeouts

_WORKERS_POOL = "default-nodepool"
_MOST_VSWITCHES = 5


class ManagedEdgeCluster(CreatedCluster):
    """An ACK Edge cluster as `alicloud_cs_managed_kubernetes`, with its workers in node pools.

    It takes the arguments of `EdgeCluster`, and these.

    Args:
        workers: Short for one fixed pool named `default-nodepool`.
        node_pools: Any number of pools. With no pool and no workers, there are no cloud nodes.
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
            raise_errors(_check(settings, pools, network, adopted=adopt is not None))
            for_pools = {
                "rds_instances": settings.pop("rds_instances", None),
                "runtime_name": dig(settings, "runtime", "name"),
                "runtime_version": dig(settings.pop("runtime", None), "version"),
            }
            arguments = cluster_arguments(settings)
        super().__init__(
            scope,
            id,
            "alicloud_cs_managed_kubernetes",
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
            pool["name"]: self._add_pool({**for_pools, **pool}, protect, timeouts)
            for pool in pools.values()
        }

    def release(self) -> None:
        """Stop managing the cluster and its pools, without deleting any of them."""
        super().release()
        for pool in self.node_pools.values():
            pool.release()

    def completion(self) -> Iterable[IConstruct]:
        """What depends on the cluster waits for its nodes too."""
        return [self, *self.node_pools.values()]

    def _add_pool(
        self, pool: JsonObject, protect: bool | None, timeouts: Timeouts | None
    ) -> AdoptableResource:
        adopted = pool.get("adopt")
        resource = AdoptableResource(
            self,
            f"pool-{pool['name']}",
            "alicloud_cs_kubernetes_node_pool",
            {
                "cluster_id": self.get_string_attribute("id"),
                "timeouts": timeouts and timeouts.block(),
            },
            import_id=adopted and f"{self._import_id}:{adopted}",
            protect=protect if adopted else None,
            provider=self._alicloud,
        )
        pool["instance_types"] = self._instance_types(resource, pool)
        resource.set_arguments(
            pool_arguments({"vswitch_ids": list(self.network.vswitch_ids), **pool})
        )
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
