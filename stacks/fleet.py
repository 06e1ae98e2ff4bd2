"""The EKS Anywhere workload clusters."""

from constructs import Construct

from constructs_lib.eksa import ManagementCluster, WorkloadCluster
from stacks.common import EXAMPLES, OnManagementCluster


class FleetStack(OnManagementCluster):
    """One cluster for each name in `workload_clusters`. Each is protected."""

    def __init__(self, scope: Construct, id: str, *, management: ManagementCluster) -> None:
        super().__init__(scope, id)
        self.clusters = {
            name: WorkloadCluster(
                self,
                name,
                config=EXAMPLES / f"clusters/{name}.yaml",
                management=management,
                wait=self.node.get_context("wait_until_ready"),
            )
            for name in self.node.get_context("workload_clusters")
        }
