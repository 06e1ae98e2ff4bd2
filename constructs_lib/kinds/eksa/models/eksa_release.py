# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The EKSARelease kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class BundlesRef(Model):
    """At `spec.bundlesRef`."""

    api_version: Annotated[str, Field(alias="apiVersion")]
    name: str
    namespace: str


class EKSAReleaseSpec(Model):
    """At `spec`."""

    bundle_manifest_url: Annotated[str, Field(alias="bundleManifestUrl")]
    bundles_ref: Annotated[BundlesRef, Field(alias="bundlesRef")]
    git_commit: Annotated[str, Field(alias="gitCommit")]
    release_date: Annotated[str, Field(alias="releaseDate")]
    version: str


class EKSARelease(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("EKSARelease")(
        group="anywhere.eks.amazonaws.com",
        kind="EKSARelease",
        namespaced=True,
        plural="eksareleases",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["EKSARelease"] = "EKSARelease"
    spec: EKSAReleaseSpec | None = None
