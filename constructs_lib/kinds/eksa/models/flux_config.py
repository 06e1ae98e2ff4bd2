# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The FluxConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model


class Github(Model):
    """At `spec.github`."""

    owner: str
    personal: Bool | None = None
    repository: str


class Git(Model):
    """At `spec.git`."""

    repository_url: Annotated[str, Field(alias="repositoryUrl")]
    ssh_key_algorithm: Annotated[str | None, Field(alias="sshKeyAlgorithm")] = None


class FluxConfigSpec(Model):
    """At `spec`."""

    branch: str | None = None
    cluster_config_path: Annotated[str | None, Field(alias="clusterConfigPath")] = None
    git: Git | None = None
    github: Github | None = None
    system_namespace: Annotated[str | None, Field(alias="systemNamespace")] = None


class FluxConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("FluxConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="FluxConfig",
        namespaced=True,
        plural="fluxconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["FluxConfig"] = "FluxConfig"
    spec: FluxConfigSpec | None = None
