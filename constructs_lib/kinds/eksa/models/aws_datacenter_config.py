# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The AWSDatacenterConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class AWSDatacenterConfigSpec(Model):
    """At `spec`."""

    ami_id: Annotated[str, Field(alias="amiID")]
    region: str


class AWSDatacenterConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("AWSDatacenterConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="AWSDatacenterConfig",
        namespaced=True,
        plural="awsdatacenterconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["AWSDatacenterConfig"] = "AWSDatacenterConfig"
    spec: AWSDatacenterConfigSpec | None = None
