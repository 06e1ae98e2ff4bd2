# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The AWSIamConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class MapRole(Model):
    """At `spec.mapRoles[]`."""

    groups: list[str] | None = None
    role_arn: Annotated[str, Field(alias="roleARN")]
    username: str


class MapUser(Model):
    """At `spec.mapUsers[]`."""

    groups: list[str] | None = None
    user_arn: Annotated[str, Field(alias="userARN")]
    username: str


class AWSIamConfigSpec(Model):
    """At `spec`."""

    aws_region: Annotated[str, Field(alias="awsRegion")]
    backend_mode: Annotated[list[str], Field(alias="backendMode")]
    map_roles: Annotated[list[MapRole] | None, Field(alias="mapRoles")] = None
    map_users: Annotated[list[MapUser] | None, Field(alias="mapUsers")] = None
    partition: str | None = None


class AWSIamConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("AWSIamConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="AWSIamConfig",
        namespaced=True,
        plural="awsiamconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["AWSIamConfig"] = "AWSIamConfig"
    spec: AWSIamConfigSpec | None = None
