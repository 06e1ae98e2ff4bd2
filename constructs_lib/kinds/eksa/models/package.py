# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The Package kind of packages.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class PackageSpec(Model):
    """At `spec`."""

    config: str | None = None
    package_name: Annotated[str, Field(alias="packageName")]
    package_version: Annotated[str | None, Field(alias="packageVersion")] = None
    target_namespace: Annotated[str | None, Field(alias="targetNamespace")] = None


class Package(Kind):
    """Namespaced. Without `api_version`, it is `packages.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("Package")(
        group="packages.eks.amazonaws.com",
        kind="Package",
        namespaced=True,
        plural="packages",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["packages.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "packages.eks.amazonaws.com/v1alpha1"
    kind: Literal["Package"] = "Package"
    spec: PackageSpec | None = None
