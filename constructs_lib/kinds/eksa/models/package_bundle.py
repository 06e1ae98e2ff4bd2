# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The PackageBundle kind of packages.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model


class Image(Model):
    """At `spec.packages[].source.versions[].images[]`."""

    digest: str
    repository: str


class Version(Model):
    """At `spec.packages[].source.versions[]`."""

    dependencies: list[str] | None = None
    digest: str
    images: list[Image] | None = None
    name: str
    schema_: Annotated[str | None, Field(alias="schema")] = None


class Source(Model):
    """At `spec.packages[].source`."""

    registry: str | None = None
    repository: str
    versions: Annotated[list[Version], Field(min_length=1)]


class Package(Model):
    """At `spec.packages[]`."""

    name: str
    source: Source
    workloadonly: Bool | None = None


class PackageBundleSpec(Model):
    """At `spec`."""

    min_controller_version: Annotated[str | None, Field(alias="minControllerVersion")] = None
    packages: list[Package]


class PackageBundle(Kind):
    """Namespaced. Without `api_version`, it is `packages.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("PackageBundle")(
        group="packages.eks.amazonaws.com",
        kind="PackageBundle",
        namespaced=True,
        plural="packagebundles",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["packages.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "packages.eks.amazonaws.com/v1alpha1"
    kind: Literal["PackageBundle"] = "PackageBundle"
    spec: PackageBundleSpec | None = None
