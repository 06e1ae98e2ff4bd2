"""What the stacks share: where their files are, and how they reach their cluster."""

from pathlib import Path

from cdktf import TerraformStack
from constructs import Construct

from constructs_lib.ack import AckCluster, AlicloudProvider, ClusterCredentials
from constructs_lib.kubernetes import Kubeconfig, KubectlProvider, KubernetesProvider

EXAMPLES = Path(__file__).parents[1] / "examples"


class OnEdgeCluster(TerraformStack):
    """A stack of objects on an ACK cluster, reached with short-lived credentials."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        cluster: AckCluster,
        provider: type[KubernetesProvider] | type[KubectlProvider] = KubernetesProvider,
    ) -> None:
        super().__init__(scope, id)
        AlicloudProvider(self, "alicloud", region=self.node.get_context("region"))
        credentials = ClusterCredentials(self, "credentials", cluster=cluster)
        provider(self, "k8s", access=credentials)


class OnManagementCluster(TerraformStack):
    """A stack of objects on the EKS Anywhere management cluster."""

    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id)
        access = Kubeconfig(
            self.node.get_context("management_kubeconfig"),
            context=self.node.get_context("management_context"),
        )
        KubernetesProvider(self, "k8s", access=access)
