"""The kubernetes provider."""

from constructs_lib.errors import Finding
from constructs_lib.kubernetes.access import ClusterAccess, Connection
from constructs_lib.terraform.dependencies import depend
from constructs_lib.terraform.engine import Construct
from constructs_lib.terraform.ledger import errors_at
from constructs_lib.terraform.resources import Provider


class KubernetesProvider(Provider):
    """`hashicorp/kubernetes`, for this library's constructs and the prebuilt typed resources.

    Args:
        access: A `Kubeconfig`, an `Endpoint`, ACK's `ClusterCredentials`, or another access.
        alias: For several clusters in one stack; then pass `provider=` to each construct.
            Left out, this is the stack's default provider.
        version: A version constraint. Left out, any version from 2.38 up to 3.x.
    """

    cluster_connection: Connection

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        access: ClusterAccess,
        alias: str | None = None,
        version: str = ">= 2.38.0, < 4.0.0",
    ) -> None:
        with errors_at(scope, id):
            if not isinstance(access, ClusterAccess):
                message = 'must be a cluster access, such as Kubeconfig("~/.kube/config").'
                raise Finding(("access",), message).as_error()
        super().__init__(scope, id, source="hashicorp/kubernetes", version=version, alias=alias)
        with errors_at(self):
            self.cluster_connection = access.connect(self)
            depend(self, self.cluster_connection.depends_on)
        self.set_arguments(self.cluster_connection.provider_arguments())
