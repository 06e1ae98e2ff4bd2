# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The DockerDatacenterConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class DockerDatacenterConfigSpec(Model):
    """At `spec`."""


class DockerDatacenterConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("DockerDatacenterConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="DockerDatacenterConfig",
        namespaced=True,
        plural="dockerdatacenterconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["DockerDatacenterConfig"] = "DockerDatacenterConfig"
    spec: DockerDatacenterConfigSpec | None = None
