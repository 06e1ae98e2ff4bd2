# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The Gateway kind of raven.openyurt.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.openyurt.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Int
from constructs_lib.objects.model import Model


class Endpoint(Model):
    """At `spec.endpoints[]`."""

    config: dict[str, str] | None = None
    nat_type: Annotated[str | None, Field(alias="natType")] = None
    node_name: Annotated[str, Field(alias="nodeName")]
    port: Int | None = None
    public_ip: Annotated[str | None, Field(alias="publicIP")] = None
    public_port: Annotated[Int | None, Field(alias="publicPort")] = None
    type: str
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


class ProxyConfig(Model):
    """At `spec.proxyConfig`."""

    replicas: Annotated[Int, Field(alias="Replicas")]
    proxy_http_port: Annotated[str | None, Field(alias="proxyHTTPPort")] = None
    proxy_https_port: Annotated[str | None, Field(alias="proxyHTTPSPort")] = None


class TunnelConfig(Model):
    """At `spec.tunnelConfig`."""

    replicas: Annotated[Int, Field(alias="Replicas")]


class GatewaySpec(Model):
    """At `spec`."""

    endpoints: list[Endpoint] | None = None
    expose_type: Annotated[str | None, Field(alias="exposeType")] = None
    node_selector: Annotated[NodeSelector | None, Field(alias="nodeSelector")] = None
    proxy_config: Annotated[ProxyConfig | None, Field(alias="proxyConfig")] = None
    tunnel_config: Annotated[TunnelConfig | None, Field(alias="tunnelConfig")] = None


class Gateway(Kind):
    """Cluster-scoped. Without `api_version`, it is `raven.openyurt.io/v1beta1`."""

    traits = traits_class("Gateway")(
        group="raven.openyurt.io",
        kind="Gateway",
        namespaced=False,
        plural="gateways",
        versions=("v1beta1",),
    )

    api_version: Annotated[Literal["raven.openyurt.io/v1beta1"], Field(alias="apiVersion")] = (
        "raven.openyurt.io/v1beta1"
    )
    kind: Literal["Gateway"] = "Gateway"
    spec: GatewaySpec | None = None
