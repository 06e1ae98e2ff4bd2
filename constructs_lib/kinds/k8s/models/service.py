# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.objects.fields import Bool, Choice, Int
from constructs_lib.objects.model import Model


class ServicePort(Model):
    """`core.v1.ServicePort`."""

    app_protocol: Annotated[str | None, Field(alias="appProtocol")] = None
    name: str | None = None
    node_port: Annotated[Int | None, Field(alias="nodePort")] = None
    port: Int
    protocol: Choice[Literal["SCTP", "TCP", "UDP"]] | None = None
    target_port: Annotated[Int | str | None, Field(alias="targetPort")] = None


class ClientIPConfig(Model):
    """`core.v1.ClientIPConfig`."""

    timeout_seconds: Annotated[Int | None, Field(alias="timeoutSeconds")] = None


class SessionAffinityConfig(Model):
    """`core.v1.SessionAffinityConfig`."""

    client_ip: Annotated[ClientIPConfig | None, Field(alias="clientIP")] = None


class ServiceSpec(Model):
    """`core.v1.ServiceSpec`."""

    allocate_load_balancer_node_ports: Annotated[
        Bool | None, Field(alias="allocateLoadBalancerNodePorts")
    ] = None
    cluster_ip: Annotated[str | None, Field(alias="clusterIP")] = None
    cluster_ips: Annotated[list[str] | None, Field(alias="clusterIPs")] = None
    external_ips: Annotated[list[str] | None, Field(alias="externalIPs")] = None
    external_name: Annotated[str | None, Field(alias="externalName")] = None
    external_traffic_policy: Annotated[
        Choice[Literal["Cluster", "Local"]] | None, Field(alias="externalTrafficPolicy")
    ] = None
    health_check_node_port: Annotated[Int | None, Field(alias="healthCheckNodePort")] = None
    internal_traffic_policy: Annotated[
        Choice[Literal["Cluster", "Local"]] | None, Field(alias="internalTrafficPolicy")
    ] = None
    ip_families: Annotated[
        list[Choice[Literal["", "IPv4", "IPv6"]]] | None, Field(alias="ipFamilies")
    ] = None
    ip_family_policy: Annotated[
        Choice[Literal["PreferDualStack", "RequireDualStack", "SingleStack"]] | None,
        Field(alias="ipFamilyPolicy"),
    ] = None
    load_balancer_class: Annotated[str | None, Field(alias="loadBalancerClass")] = None
    load_balancer_ip: Annotated[str | None, Field(alias="loadBalancerIP")] = None
    load_balancer_source_ranges: Annotated[
        list[str] | None, Field(alias="loadBalancerSourceRanges")
    ] = None
    ports: list[ServicePort] | None = None
    publish_not_ready_addresses: Annotated[Bool | None, Field(alias="publishNotReadyAddresses")] = (
        None
    )
    selector: dict[str, str] | None = None
    session_affinity: Annotated[
        Choice[Literal["ClientIP", "None"]] | None, Field(alias="sessionAffinity")
    ] = None
    session_affinity_config: Annotated[
        SessionAffinityConfig | None, Field(alias="sessionAffinityConfig")
    ] = None
    traffic_distribution: Annotated[str | None, Field(alias="trafficDistribution")] = None
    type: Choice[Literal["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"]] | None = None


class Service(BuiltinKind):
    """A Service of `v1`."""

    traits = traits_of("v1", "Service")

    api_version: Annotated[Literal["v1"], Field(alias="apiVersion")] = "v1"
    kind: Literal["Service"] = "Service"
    spec: ServiceSpec | None = None
