"""`alicloud_cs_edge_kubernetes`."""

from functools import cached_property
from typing import Unpack

from constructs_lib.ack.arguments import cluster_arguments, declared_nodes, edge_worker_arguments
from constructs_lib.ack.checks import (
    check_cluster,
    check_creation,
    check_edge_workers,
    check_nodes,
    most_nodes,
)
from constructs_lib.ack.cluster import CreatedCluster
from constructs_lib.ack.existing_cluster import ExistingCluster
from constructs_lib.ack.fixed import EDGE
from constructs_lib.ack.network import Network
from constructs_lib.ack.nodes import Workers
from constructs_lib.ack.options import EdgeClusterOptions, checked_options
from constructs_lib.ack.shapes import check_blocks, check_types
from constructs_lib.errors import raise_errors
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.literals import hcl
from constructs_lib.terraform.model import errors_at
from constructs_lib.terraform.state.moves import declare_move, parse_origin
from constructs_lib.terraform.timeouts import Timeouts
from constructs_lib.terraform.warnings import report


class EdgeCluster(CreatedCluster):
    """An ACK Edge cluster as `alicloud_cs_edge_kubernetes`, which the provider has deprecated.

    For a new cluster, prefer `ManagedEdgeCluster`.

    Args:
        network: An `EdgeNetwork`, new or existing.
        adopt: The id of an existing cluster to take over. The first plan names the command that
            imports it. Default: a cluster is created.
        protect: Whether `destroy` and deletion from the code fail. Default: they do, and so
            does an edit that would replace it. To lift protection, deploy `protect=False`.
        timeouts: Default: an hour for each operation.
        provider: Default: the stack's default alicloud provider.
        depends_on: Resources, constructs or stacks to deploy first.
        moved_from: The former id, or the whole former path, such as `"stack/id"`. From another
            stack, it needs `adopt` too.
        options: Those of `ClusterOptions` and `EdgeClusterOptions`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        network: Network,
        workers: Workers,
        adopt: str | None = None,
        protect: bool | None = None,
        timeouts: Timeouts | None = None,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
        moved_from: str | None = None,
        **options: Unpack[EdgeClusterOptions],
    ) -> None:
        with errors_at(scope, id):
            origin = parse_origin(scope, moved_from)
            check_types(network=network, workers=workers, adopt=adopt, timeouts=timeouts)
            settings = checked_options(EdgeClusterOptions, options)
            nodes = declared_nodes(workers)
            raise_errors([*check_blocks(settings), *check_blocks(nodes, ("workers",))])
            warnings = raise_errors(
                [
                    *check_cluster(settings, network, most_nodes(nodes)),
                    *(check_creation(settings) if adopt is None else ()),
                    *check_nodes(nodes, ("workers",), network, adopted=adopt is not None),
                    *check_edge_workers(nodes),
                ]
            )
            arguments = cluster_arguments(settings)
        super().__init__(
            scope,
            id,
            EDGE,
            {**arguments, "worker_vswitch_ids": list(network.vswitch_ids)},
            network=network,
            adopt=adopt,
            protect=protect,
            timeouts=timeouts,
            provider=provider,
            depends_on=depends_on,
        )
        declare_move(self, origin)
        nodes["instance_types"] = self._instance_types(self, nodes)
        self.set_arguments(edge_worker_arguments(nodes))
        self._expect(
            f"try(length(self.worker_nodes), 0) <= {hcl(nodes['count'])}",
            "has more workers than their count, and the provider can only add some. Remove one "
            "in the console first, or undo the edit.",
        )
        if adopt is None and "deletion_protection" not in settings:
            self.set_arguments({"deletion_protection": False})
        report(self, warnings)

    @cached_property
    def service_domain(self) -> str:
        """The domain under which services are reached. The resource lacks it, so it is derived."""
        found = ExistingCluster.by_id(self, "details", self.cluster_id, provider=self._alicloud)
        return f"*.{self.cluster_id}.{found.region}.alicontainer.com"

    @property
    def worker_ids(self) -> list[str]:
        """The instance ids of the cloud workers."""
        return framework.Token.as_list(self._attribute("worker_nodes[*].id"))

    @property
    def worker_names(self) -> list[str]:
        """The names of the cloud workers."""
        return framework.Token.as_list(self._attribute("worker_nodes[*].name"))

    @property
    def worker_private_ips(self) -> list[str]:
        """The private addresses of the cloud workers."""
        return framework.Token.as_list(self._attribute("worker_nodes[*].private_ip"))
