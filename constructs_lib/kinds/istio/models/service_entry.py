# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The ServiceEntry kind of networking.istio.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.istio.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import Unique
from constructs_lib.objects.fields import Choice, UInt32
from constructs_lib.objects.model import Model


class Endpoint(Model):
    """At `spec.endpoints[]`."""

    address: Annotated[str | None, Field(max_length=256)] = None
    labels: Annotated[dict[str, str] | None, Field(max_length=256)] = None
    locality: Annotated[str | None, Field(max_length=2048)] = None
    network: Annotated[str | None, Field(max_length=2048)] = None
    ports: Annotated[dict[str, UInt32] | None, Field(max_length=128)] = None
    service_account: Annotated[str | None, Field(alias="serviceAccount", max_length=253)] = None
    weight: UInt32 | None = None


class Port(Model):
    """At `spec.ports[]`."""

    name: Annotated[str, Field(max_length=256)]
    number: UInt32
    protocol: Annotated[str | None, Field(max_length=256)] = None
    target_port: Annotated[UInt32 | None, Field(alias="targetPort")] = None


class WorkloadSelector(Model):
    """At `spec.workloadSelector`."""

    labels: Annotated[
        dict[str, Annotated[str, Field(max_length=63)]] | None, Field(max_length=256)
    ] = None


class ServiceEntrySpec(Model):
    """At `spec`."""

    addresses: Annotated[
        list[Annotated[str, Field(max_length=64)]] | None, Field(max_length=256)
    ] = None
    endpoints: Annotated[list[Endpoint] | None, Field(max_length=4096)] = None
    export_to: Annotated[list[str] | None, Field(alias="exportTo")] = None
    hosts: Annotated[list[str], Field(max_length=256, min_length=1)]
    location: Choice[Literal["MESH_EXTERNAL", "MESH_INTERNAL"]] | None = None
    ports: Annotated[list[Port] | None, Field(max_length=256)] = None
    resolution: (
        Choice[Literal["NONE", "STATIC", "DNS", "DNS_ROUND_ROBIN", "DYNAMIC_DNS"]] | None
    ) = None
    subject_alt_names: Annotated[list[str] | None, Field(alias="subjectAltNames")] = None
    workload_selector: Annotated[WorkloadSelector | None, Field(alias="workloadSelector")] = None

    __constraints__ = (Unique("ports", by=["name"]),)


class ServiceEntry(Kind):
    """Namespaced. Without `api_version`, it is `networking.istio.io/v1`."""

    traits = traits_class("ServiceEntry")(
        group="networking.istio.io",
        kind="ServiceEntry",
        namespaced=True,
        plural="serviceentries",
        versions=("v1", "v1beta1", "v1alpha3"),
    )

    api_version: Annotated[
        Literal[
            "networking.istio.io/v1", "networking.istio.io/v1beta1", "networking.istio.io/v1alpha3"
        ],
        Field(alias="apiVersion"),
    ] = "networking.istio.io/v1"
    kind: Literal["ServiceEntry"] = "ServiceEntry"
    spec: ServiceEntrySpec
