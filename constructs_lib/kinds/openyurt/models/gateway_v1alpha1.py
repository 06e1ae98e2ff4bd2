# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The Gateway kind of raven.openyurt.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.openyurt.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model


class Endpoint(Model):
    """At `spec.endpoints[]`."""

    config: dict[str, str] | None = None
    node_name: Annotated[str, Field(alias="nodeName")]
    public_ip: Annotated[str | None, Field(alias="publicIP")] = None
    under_nat: Annotated[Bool | None, Field(alias="underNAT")] = None


class MatchExpression(Model):
    """At `spec.nodeSelector.matchExpressions[]`."""

    key: str
    operator: str
    values: list[str] | None = None


class NodeSelector(Model):
    """At `spec.nodeSelector`."""

    match_expressions: Annotated[list[MatchExpression] | None, Field(alias="matchExpressions")] = (
        None
    )
    match_labels: Annotated[dict[str, str] | None, Field(alias="matchLabels")] = None


class GatewayV1alpha1Spec(Model):
    """At `spec`."""

    endpoints: list[Endpoint]
    expose_type: Annotated[str | None, Field(alias="exposeType")] = None
    node_selector: Annotated[NodeSelector | None, Field(alias="nodeSelector")] = None


class GatewayV1alpha1(Kind):
    """Cluster-scoped. Without `api_version`, it is `raven.openyurt.io/v1alpha1`."""

    traits = traits_class("Gateway")(
        group="raven.openyurt.io",
        kind="Gateway",
        namespaced=False,
        plural="gateways",
        versions=("v1alpha1",),
    )

    api_version: Annotated[Literal["raven.openyurt.io/v1alpha1"], Field(alias="apiVersion")] = (
        "raven.openyurt.io/v1alpha1"
    )
    kind: Literal["Gateway"] = "Gateway"
    spec: GatewayV1alpha1Spec | None = None
