"""The network and the ACK Edge cluster."""

from cdktf import TerraformStack
from constructs import Construct

from constructs_lib.ack import AlicloudProvider, EdgeCluster, EdgeNetwork, Workers


class EdgeStack(TerraformStack):
    """Objects go in other stacks, because `KubernetesProvider` must reach a cluster to plan."""

    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id)
        setting = self.node.get_context
        AlicloudProvider(self, "alicloud", region=setting("region"))
        self.cluster = EdgeCluster(
            self,
            "cluster",
            name=setting("cluster_name"),
            network=EdgeNetwork(self, "network", cidr="10.4.0.0/16", name=setting("cluster_name")),
            pod_cidr="10.99.0.0/16",
            service_cidr="172.16.0.0/16",
            workers=Workers(
                count=setting("worker_count"),
                instance_types=["ecs.g7.xlarge"],
                key_name=setting("key_name"),
            ),
        )
