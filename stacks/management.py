"""The EKS Anywhere management cluster."""

from constructs import Construct

from constructs_lib.eksa import ManagementCluster
from stacks.common import EXAMPLES, OnManagementCluster


class ManagementStack(OnManagementCluster):
    """The adopted cluster cannot be destroyed, so it has a stack to itself."""

    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id)
        self.cluster = ManagementCluster(
            self,
            "mgmt",
            config=EXAMPLES / "clusters/mgmt.yaml",
            wait=self.node.get_context("wait_until_ready"),
        )
        self.cluster.scale("md-0", 3)
        if self.node.get_context("release_protected"):
            self.cluster.release()
