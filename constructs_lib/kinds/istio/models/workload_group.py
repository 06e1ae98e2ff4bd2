# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The WorkloadGroup kind of networking.istio.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.istio.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import AtMostOne
from constructs_lib.objects.fields import Int, UInt32
from constructs_lib.objects.model import Model


class Metadata(Model):
    """At `spec.metadata`."""

    annotations: Annotated[dict[str, str] | None, Field(max_length=256)] = None
    labels: Annotated[dict[str, str] | None, Field(max_length=256)] = None


class Exec(Model):
    """At `spec.probe.exec`."""

    command: list[Annotated[str, Field(min_length=1)]]


class Grpc(Model):
    """At `spec.probe.grpc`."""

    port: UInt32 | None = None
    service: str | None = None


class HttpHeader(Model):
    """At `spec.probe.httpGet.httpHeaders[]`."""

    name: Annotated[str | None, Field(pattern="^[-_A-Za-z0-9]+$")] = None
    value: str | None = None


class HttpGet(Model):
    """At `spec.probe.httpGet`."""

    host: str | None = None
    http_headers: Annotated[list[HttpHeader] | None, Field(alias="httpHeaders")] = None
    path: str | None = None
    port: UInt32
    scheme: str | None = None


class TcpSocket(Model):
    """At `spec.probe.tcpSocket`."""

    host: str | None = None
    port: UInt32


class Probe(Model):
    """At `spec.probe`."""

    exec: Exec | None = None
    failure_threshold: Annotated[Int | None, Field(alias="failureThreshold", ge=0)] = None
    grpc: Grpc | None = None
    http_get: Annotated[HttpGet | None, Field(alias="httpGet")] = None
    initial_delay_seconds: Annotated[Int | None, Field(alias="initialDelaySeconds", ge=0)] = None
    period_seconds: Annotated[Int | None, Field(alias="periodSeconds", ge=0)] = None
    success_threshold: Annotated[Int | None, Field(alias="successThreshold", ge=0)] = None
    tcp_socket: Annotated[TcpSocket | None, Field(alias="tcpSocket")] = None
    timeout_seconds: Annotated[Int | None, Field(alias="timeoutSeconds", ge=0)] = None

    __constraints__ = (AtMostOne("httpGet", "tcpSocket", "exec", "grpc"),)


class Template(Model):
    """At `spec.template`."""

    address: Annotated[str | None, Field(max_length=256)] = None
    labels: Annotated[dict[str, str] | None, Field(max_length=256)] = None
    locality: Annotated[str | None, Field(max_length=2048)] = None
    network: Annotated[str | None, Field(max_length=2048)] = None
    ports: Annotated[dict[str, UInt32] | None, Field(max_length=128)] = None
    service_account: Annotated[str | None, Field(alias="serviceAccount", max_length=253)] = None
    weight: UInt32 | None = None


class WorkloadGroupSpec(Model):
    """At `spec`."""

    metadata: Metadata | None = None
    probe: Probe | None = None
    template: Template


class WorkloadGroup(Kind):
    """Namespaced. Without `api_version`, it is `networking.istio.io/v1`."""

    traits = traits_class("WorkloadGroup")(
        group="networking.istio.io",
        kind="WorkloadGroup",
        namespaced=True,
        plural="workloadgroups",
        versions=("v1", "v1beta1", "v1alpha3"),
    )

    api_version: Annotated[
        Literal[
            "networking.istio.io/v1", "networking.istio.io/v1beta1", "networking.istio.io/v1alpha3"
        ],
        Field(alias="apiVersion"),
    ] = "networking.istio.io/v1"
    kind: Literal["WorkloadGroup"] = "WorkloadGroup"
    spec: WorkloadGroupSpec
