# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The PackageBundleController kind of packages.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Int
from constructs_lib.objects.model import Model


class PackageBundleControllerSpec(Model):
    """At `spec`."""

    active_bundle: Annotated[str | None, Field(alias="activeBundle")] = None
    bundle_repository: Annotated[str | None, Field(alias="bundleRepository")] = None
    create_namespace: Annotated[Bool | None, Field(alias="createNamespace")] = None
    default_image_registry: Annotated[str | None, Field(alias="defaultImageRegistry")] = None
    default_registry: Annotated[str | None, Field(alias="defaultRegistry")] = None
    log_level: Annotated[Int | None, Field(alias="logLevel")] = None
    private_registry: Annotated[str | None, Field(alias="privateRegistry")] = None
    upgrade_check_interval: Annotated[str | None, Field(alias="upgradeCheckInterval")] = None
    upgrade_check_short_interval: Annotated[
        str | None, Field(alias="upgradeCheckShortInterval")
    ] = None


class PackageBundleController(Kind):
    """Namespaced. Without `api_version`, it is `packages.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("PackageBundleController")(
        group="packages.eks.amazonaws.com",
        kind="PackageBundleController",
        namespaced=True,
        plural="packagebundlecontrollers",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["packages.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "packages.eks.amazonaws.com/v1alpha1"
    kind: Literal["PackageBundleController"] = "PackageBundleController"
    spec: PackageBundleControllerSpec | None = None
