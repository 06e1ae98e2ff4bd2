# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The SnowDatacenterConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class IdentityRef(Model):
    """At `spec.identityRef`."""

    kind: str | None = None
    name: str | None = None


class SnowDatacenterConfigSpec(Model):
    """At `spec`."""

    identity_ref: Annotated[IdentityRef | None, Field(alias="identityRef")] = None


class SnowDatacenterConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("SnowDatacenterConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="SnowDatacenterConfig",
        namespaced=True,
        plural="snowdatacenterconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["SnowDatacenterConfig"] = "SnowDatacenterConfig"
    spec: SnowDatacenterConfigSpec | None = None
