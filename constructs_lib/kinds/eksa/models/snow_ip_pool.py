# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The SnowIPPool kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class Pool(Model):
    """At `spec.pools[]`."""

    gateway: str
    ip_end: Annotated[str, Field(alias="ipEnd")]
    ip_start: Annotated[str, Field(alias="ipStart")]
    subnet: str


class SnowIPPoolSpec(Model):
    """At `spec`."""

    pools: list[Pool] | None = None


class SnowIPPool(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("SnowIPPool")(
        group="anywhere.eks.amazonaws.com",
        kind="SnowIPPool",
        namespaced=True,
        plural="snowippools",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["SnowIPPool"] = "SnowIPPool"
    spec: SnowIPPoolSpec | None = None
