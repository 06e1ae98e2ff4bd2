"""Short-lived credentials for an ACK cluster."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from constructs_lib.ack.cluster import AckCluster, CreatedCluster
from constructs_lib.errors import ConfigError, Finding, raise_errors
from constructs_lib.kubernetes import Connection
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.dependencies import depend
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import errors_at, in_same_stack
from constructs_lib.terraform.references import without_waiting
from constructs_lib.terraform.resources import DataSource

_MINUTE = timedelta(minutes=1)
_SHORTEST, _LONGEST = 15 * _MINUTE, 4320 * _MINUTE


class ClusterCredentials(DataSource):
    """An access to an ACK cluster, looked up anew in each run.

    Put it in the stack of the provider that uses it: then only the cluster's id crosses stacks.

    Args:
        cluster: A created or an existing cluster, in any stack.
        duration: From 15 minutes to 3 days; it must cover a plan and its apply. Default: an
            hour. None asks for a long-lived certificate.
        private: Connect to the endpoint inside the VPC. Default: to the public one.
        host: Connect to this URL instead, such as a proxy in front of the API server.
        provider: Default: the stack's default alicloud provider.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        cluster: AckCluster,
        duration: timedelta | None = timedelta(hours=1),
        private: bool = False,
        host: str | None = None,
        provider: framework.TerraformProvider | None = None,
    ) -> None:
        with errors_at(scope, id):
            raise_errors(_check(cluster, duration, private, host))
        is_here = isinstance(cluster, CreatedCluster) and in_same_stack(cluster, scope)
        cluster_id = cluster.cluster_id
        if is_here and is_token(cluster_id):
            cluster_id = without_waiting(scope, f"{id}-cluster-id", cluster_id)
        arguments = {
            "cluster_id": cluster_id,
            "temporary_duration_minutes": duration and duration // _MINUTE,
        }
        synthesized(scope)
        super().__init__(scope, id, "alicloud_cs_cluster_credential", arguments, provider=provider)
        self._cluster = cluster
        self._host = cluster.private_endpoint if private else host
        # An adopted cluster's id is plain text, which would not order the two stacks.
        if isinstance(cluster, CreatedCluster) and not is_here:
            with errors_at(self):
                depend(self, cluster)

    @property
    def expiration(self) -> str:
        """When the certificate ends."""
        return self.get_string_attribute("expiration")

    def connect(self, scope: Construct) -> Connection:
        """The connection for a provider in the same stack."""
        if not in_same_stack(scope, self):
            raise ConfigError(
                f"access: {self.node.path} is in another stack, so its key would be stored in an "
                "output. Make a ClusterCredentials in this stack, for the same cluster."
            )
        kubeconfig = self.get_string_attribute("kube_config")
        connection = Connection.from_kubeconfig_text(kubeconfig, host=self._host)
        return replace(connection, cluster=self._cluster)


def _check(cluster: object, duration: object, private: bool, host: str | None) -> Iterator[Finding]:
    # On the class, because reading a property of an existing cluster adds a lookup.
    if not hasattr(type(cluster), "cluster_id") and not hasattr(cluster, "cluster_id"):
        yield Finding(("cluster",), "must be a cluster. For an id, use ExistingCluster.by_id.")
    if duration is not None and not (
        isinstance(duration, timedelta)
        and _SHORTEST <= duration <= _LONGEST
        and not duration % _MINUTE
    ):
        yield Finding(("duration",), "must be a timedelta of whole minutes, from 15 to 4320.")
    if private and host:
        yield Finding(("host",), "conflicts with private. Give one of the two.")
    if host and not is_token(host) and not host.startswith("https://"):
        yield Finding(("host",), "must be a URL that starts with https://.")
    if isinstance(cluster, CreatedCluster) and not (cluster.has_public_endpoint or private or host):
        yield Finding(
            ("private",), f"{cluster.node.path} has no public endpoint. Pass private=True."
        )
