# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The CloudStackDatacenterConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class Network(Model):
    """At `spec.zones[].network`, `spec.availabilityZones[].zone.network`."""

    id: str | None = None
    name: str | None = None


class Zone(Model):
    """At `spec.zones[]`, `spec.availabilityZones[].zone`."""

    id: str | None = None
    name: str | None = None
    network: Network


class AvailabilityZone(Model):
    """At `spec.availabilityZones[]`."""

    account: str | None = None
    credentials_ref: Annotated[str, Field(alias="credentialsRef")]
    domain: str
    management_api_endpoint: Annotated[str, Field(alias="managementApiEndpoint")]
    name: str
    zone: Zone


class CloudStackDatacenterConfigSpec(Model):
    """At `spec`."""

    account: str | None = None
    availability_zones: Annotated[
        list[AvailabilityZone] | None, Field(alias="availabilityZones")
    ] = None
    domain: str | None = None
    management_api_endpoint: Annotated[str | None, Field(alias="managementApiEndpoint")] = None
    zones: list[Zone] | None = None


class CloudStackDatacenterConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("CloudStackDatacenterConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="CloudStackDatacenterConfig",
        namespaced=True,
        plural="cloudstackdatacenterconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["CloudStackDatacenterConfig"] = "CloudStackDatacenterConfig"
    spec: CloudStackDatacenterConfigSpec | None = None
