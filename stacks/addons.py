"""Add-ons that are kept as plain YAML."""

from constructs import Construct

from constructs_lib.ack import AckCluster
from constructs_lib.kubernetes import Bundle
from stacks.common import EXAMPLES, OnEdgeCluster


class AddonsStack(OnEdgeCluster):
    """The file is what kubectl would apply. What differs on this cluster is a patch."""

    def __init__(self, scope: Construct, id: str, *, cluster: AckCluster) -> None:
        super().__init__(scope, id, cluster=cluster)
        page = Bundle(
            self,
            "maintenance",
            EXAMPLES / "addons" / "maintenance-page.yaml",
            namespace="maintenance",
            patches={
                "Deployment/page": {"spec": {"replicas": self.node.get_context("worker_count")}}
            },
        )
        if self.node.get_context("release_protected"):
            page.find("Namespace").release()
