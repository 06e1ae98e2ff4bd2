# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The WorkloadEntry kind of networking.istio.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.istio.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import UInt32
from constructs_lib.objects.model import Model


class WorkloadEntrySpec(Model):
    """At `spec`."""

    address: Annotated[str | None, Field(max_length=256)] = None
    labels: Annotated[dict[str, str] | None, Field(max_length=256)] = None
    locality: Annotated[str | None, Field(max_length=2048)] = None
    network: Annotated[str | None, Field(max_length=2048)] = None
    ports: Annotated[dict[str, UInt32] | None, Field(max_length=128)] = None
    service_account: Annotated[str | None, Field(alias="serviceAccount", max_length=253)] = None
    weight: UInt32 | None = None


class WorkloadEntry(Kind):
    """Namespaced. Without `api_version`, it is `networking.istio.io/v1`."""

    traits = traits_class("WorkloadEntry")(
        group="networking.istio.io",
        kind="WorkloadEntry",
        namespaced=True,
        plural="workloadentries",
        versions=("v1", "v1beta1", "v1alpha3"),
    )

    api_version: Annotated[
        Literal[
            "networking.istio.io/v1", "networking.istio.io/v1beta1", "networking.istio.io/v1alpha3"
        ],
        Field(alias="apiVersion"),
    ] = "networking.istio.io/v1"
    kind: Literal["WorkloadEntry"] = "WorkloadEntry"
    spec: WorkloadEntrySpec
