"""HashiCorp's provider of Kubernetes objects."""

from constructs_lib.kubernetes.access import ClusterAccess
from constructs_lib.kubernetes.providers.base import ClusterProvider
from constructs_lib.kubernetes.providers.environment import environment_alarm, environment_findings
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.warnings import report

KUBERNETES_SOURCE = "hashicorp/kubernetes"
KUBERNETES_VERSIONS = ">= 2.38.0, < 4.0.0"


class KubernetesProvider(ClusterProvider):
    """`hashicorp/kubernetes`, for this library's constructs and the prebuilt typed resources.

    Args:
        access: A `Kubeconfig`, an `Endpoint`, ACK's `ClusterCredentials`, or another access.
        alias: For several clusters in one stack; then pass `provider=` to each construct.
            Default: this is the stack's default provider.
        version: A version constraint. Default: any version from 2.38 up to 3.x.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        access: ClusterAccess,
        alias: str | None = None,
        version: str = KUBERNETES_VERSIONS,
    ) -> None:
        synthesized(scope)
        super().__init__(
            scope, id, source=KUBERNETES_SOURCE, version=version, access=access, alias=alias
        )
        self.set_arguments(self.cluster_connection.provider_arguments())
        alarm = environment_alarm(self.cluster_connection).template()
        local = framework.TerraformLocal(self, "environment", alarm)
        local.override_logical_id("_".join(filter(None, ("kube_environment", alias))))
        report(self, environment_findings(self.cluster_connection))
