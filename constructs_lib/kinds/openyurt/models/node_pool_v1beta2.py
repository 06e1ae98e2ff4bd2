# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The NodePool kind of apps.openyurt.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.openyurt.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Int
from constructs_lib.objects.model import Model


class PoolScopeMetadata(Model):
    """At `spec.poolScopeMetadata[]`."""

    group: str
    resource: str
    version: str


class Taint(Model):
    """At `spec.taints[]`."""

    effect: str
    key: str
    time_added: Annotated[str | None, Field(alias="timeAdded")] = None
    value: str | None = None


class NodePoolV1beta2Spec(Model):
    """At `spec`."""

    annotations: dict[str, str] | None = None
    enable_leader_election: Annotated[Bool | None, Field(alias="enableLeaderElection")] = None
    host_network: Annotated[Bool | None, Field(alias="hostNetwork")] = None
    inter_connectivity: Annotated[Bool | None, Field(alias="interConnectivity")] = None
    labels: dict[str, str] | None = None
    leader_election_strategy: Annotated[str | None, Field(alias="leaderElectionStrategy")] = None
    leader_node_label_selector: Annotated[
        dict[str, str] | None, Field(alias="leaderNodeLabelSelector")
    ] = None
    leader_replicas: Annotated[Int | None, Field(alias="leaderReplicas")] = None
    pool_scope_metadata: Annotated[
        list[PoolScopeMetadata] | None, Field(alias="poolScopeMetadata")
    ] = None
    taints: list[Taint] | None = None
    type: str | None = None


class NodePoolV1beta2(Kind):
    """Cluster-scoped. Without `api_version`, it is `apps.openyurt.io/v1beta2`."""

    traits = traits_class("NodePool")(
        group="apps.openyurt.io",
        kind="NodePool",
        namespaced=False,
        plural="nodepools",
        versions=("v1beta2",),
    )

    api_version: Annotated[Literal["apps.openyurt.io/v1beta2"], Field(alias="apiVersion")] = (
        "apps.openyurt.io/v1beta2"
    )
    kind: Literal["NodePool"] = "NodePool"
    spec: NodePoolV1beta2Spec | None = None
