"""How a member's own stack reaches its cluster."""

from collections.abc import Callable
from typing import TypeAlias

from constructs_lib.ack.cluster import AckCluster, CreatedCluster
from constructs_lib.ack.credentials import ClusterCredentials
from constructs_lib.ack.existing_cluster import ExistingCluster
from constructs_lib.ack.provider import AlicloudProvider
from constructs_lib.eksa.kubeconfig import KubeconfigSecret
from constructs_lib.eksa.workload import WorkloadCluster
from constructs_lib.errors import ConfigError
from constructs_lib.kubernetes import ClusterAccess, Endpoint
from constructs_lib.objects.tokens import contains_token
from constructs_lib.terraform.engine import framework
from constructs_lib.terraform.resources import providers_by_key

Member: TypeAlias = (
    ClusterAccess
    | AckCluster
    | WorkloadCluster
    | Callable[[framework.TerraformStack], ClusterAccess]
)
"""A cluster, an access, or a function that makes an access in the stack that it is given."""

_OWN_STACK = (
    "its credentials have a token, whose value would pass through another stack's state. Pass a "
    "function that declares them in the stack that it is given, and returns the access."
)


def access_to(member: Member, stack: framework.TerraformStack) -> ClusterAccess:
    """With any lookup of credentials in `stack`."""
    if isinstance(member, CreatedCluster | ExistingCluster):
        _copy_provider(member, stack)
        is_private = isinstance(member, CreatedCluster) and not member.has_public_endpoint
        return ClusterCredentials(stack, "credentials", cluster=member, private=is_private)
    if isinstance(member, WorkloadCluster):
        return KubeconfigSecret(member)
    if isinstance(member, Endpoint):
        connection = member.connect(stack)
        if contains_token([connection.token, connection.client_key, connection.exec]):
            raise ConfigError(_OWN_STACK)
    if isinstance(member, ClusterAccess):
        return member
    if callable(member):
        return member(stack)
    raise ConfigError(
        "must be an access such as Kubeconfig(...), an ACK cluster, a WorkloadCluster or a "
        f"function, not a {type(member).__name__}."
    )


def _copy_provider(
    cluster: CreatedCluster | ExistingCluster, stack: framework.TerraformStack
) -> None:
    original = providers_by_key(cluster).get(cluster.provider_key)
    if not isinstance(original, AlicloudProvider) or original.has_keys:
        raise ConfigError(_OWN_STACK)
    original.copy_to(stack)
