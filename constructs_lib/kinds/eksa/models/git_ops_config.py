# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The GitOpsConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model


class Github(Model):
    """At `spec.flux.github`."""

    branch: str | None = None
    cluster_config_path: Annotated[str | None, Field(alias="clusterConfigPath")] = None
    flux_system_namespace: Annotated[str | None, Field(alias="fluxSystemNamespace")] = None
    owner: str
    personal: Bool | None = None
    repository: str


class Flux(Model):
    """At `spec.flux`."""

    github: Github | None = None


class GitOpsConfigSpec(Model):
    """At `spec`."""

    flux: Flux | None = None


class GitOpsConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("GitOpsConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="GitOpsConfig",
        namespaced=True,
        plural="gitopsconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["GitOpsConfig"] = "GitOpsConfig"
    spec: GitOpsConfigSpec | None = None
