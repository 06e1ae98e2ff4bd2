# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The TinkerbellDatacenterConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model


class TinkerbellDatacenterConfigSpec(Model):
    """At `spec`."""

    hook_images_url_path: Annotated[str | None, Field(alias="hookImagesURLPath")] = None
    hook_iso_url: Annotated[str | None, Field(alias="hookIsoURL")] = None
    iso_boot: Annotated[Bool | None, Field(alias="isoBoot")] = None
    load_balancer_interface: Annotated[str | None, Field(alias="loadBalancerInterface")] = None
    os_image_url: Annotated[str | None, Field(alias="osImageURL")] = None
    skip_load_balancer_deployment: Annotated[
        Bool | None, Field(alias="skipLoadBalancerDeployment")
    ] = None
    tinkerbell_ip: Annotated[str, Field(alias="tinkerbellIP")]


class TinkerbellDatacenterConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("TinkerbellDatacenterConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="TinkerbellDatacenterConfig",
        namespaced=True,
        plural="tinkerbelldatacenterconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["TinkerbellDatacenterConfig"] = "TinkerbellDatacenterConfig"
    spec: TinkerbellDatacenterConfigSpec | None = None
