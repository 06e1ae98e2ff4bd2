"""Reach a workload cluster through the kubeconfig that its management cluster keeps."""

from dataclasses import replace

from constructs_lib.eksa.base import BaseCluster
from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kinds.eksa.facts import SYSTEM_NAMESPACE
from constructs_lib.kubernetes.access import ClusterAccess, Connection, KnownConnection
from constructs_lib.kubernetes.kubernetes_provider import KubernetesProvider
from constructs_lib.kubernetes.providers.base import connection_of
from constructs_lib.objects.tokens import contains_token
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import Construct
from constructs_lib.terraform.literals import Expression
from constructs_lib.terraform.model import in_same_stack
from constructs_lib.terraform.resources import DataSource, precondition, providers_by_key


class KubeconfigSecret:
    """An access through the Secret `<cluster>-kubeconfig` on the management cluster.

    The stack that uses it reads the Secret itself, so no credential passes between stacks. The
    kubeconfig is an administrator's, and Terraform keeps it in that stack's state.

    Args:
        cluster: A cluster of an earlier stack, or the name of one that exists.
        via: How to reach the management cluster. Default: as the cluster's own provider does,
            unless that needs variables or lookups of its own stack.
    """

    def __init__(self, cluster: BaseCluster | str, *, via: ClusterAccess | None = None) -> None:
        if not isinstance(cluster, BaseCluster | str) or not cluster:
            raise ConfigError("KubeconfigSecret: cluster: must be a WorkloadCluster or a name.")
        self._cluster = cluster if isinstance(cluster, BaseCluster) else None
        self._name = cluster if isinstance(cluster, str) else cluster.name
        self._via = via

    def connect(self, scope: Construct) -> Connection:
        """The connection for a provider."""
        cluster = self._cluster
        if cluster and not cluster.manifest.released and in_same_stack(cluster, scope):
            raise ConfigError(
                f"{cluster.node.path} is in this same stack, but Terraform needs its kubeconfig "
                "to plan. Move this provider and what uses it to a second stack."
            )
        management = KubernetesProvider(
            scope,
            "management",
            access=self._via or self._inherited_access(),
            alias=f"management_of_{getattr(scope, 'alias', None) or 'default'}",
        )
        name = f"{self._name}-kubeconfig"
        found = precondition(
            'can(self.data["value"])',
            f"The management cluster has no kubeconfig in Secret {SYSTEM_NAMESPACE}/{name}. "
            "Deploy the cluster's stack first, and let the cluster become ready.",
        )
        arguments = {
            "metadata": {"name": name, "namespace": SYSTEM_NAMESPACE},
            "lifecycle.postcondition": [found],
        }
        secret = DataSource(
            scope, "kubeconfig", "kubernetes_secret_v1", arguments, provider=management
        )
        text = Expression(f'{address_of(secret)}.data["value"]')
        connection = Connection.from_kubeconfig_text(text)
        is_earlier = cluster and not in_same_stack(cluster, scope)
        depends_on = [cluster] if cluster and is_earlier else []
        reached = (management.cluster_connection.cluster_key(), self._name)
        return replace(connection, depends_on=depends_on, cluster=reached)

    def _inherited_access(self) -> ClusterAccess:
        cluster = self._cluster
        provider = cluster and providers_by_key(cluster).get(cluster.manifest.provider_key)
        connection = provider and connection_of(provider)
        if not connection or any(
            isinstance(value, Expression) or contains_token(value)
            for value in connection.provider_arguments().values()
        ):
            message = (
                "say how this stack reaches the management cluster, with variables of its own if "
                'it needs any: via=Kubeconfig("~/.kube/config", context="mgmt").'
            )
            raise Finding(("via",), message).as_error()
        return KnownConnection(connection)
