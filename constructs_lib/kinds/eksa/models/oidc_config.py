# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The OIDCConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class RequiredClaim(Model):
    """At `spec.requiredClaims[]`."""

    claim: str | None = None
    value: str | None = None


class OIDCConfigSpec(Model):
    """At `spec`."""

    client_id: Annotated[str | None, Field(alias="clientId")] = None
    groups_claim: Annotated[str | None, Field(alias="groupsClaim")] = None
    groups_prefix: Annotated[str | None, Field(alias="groupsPrefix")] = None
    issuer_url: Annotated[str | None, Field(alias="issuerUrl")] = None
    required_claims: Annotated[list[RequiredClaim] | None, Field(alias="requiredClaims")] = None
    username_claim: Annotated[str | None, Field(alias="usernameClaim")] = None
    username_prefix: Annotated[str | None, Field(alias="usernamePrefix")] = None


class OIDCConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("OIDCConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="OIDCConfig",
        namespaced=True,
        plural="oidcconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["OIDCConfig"] = "OIDCConfig"
    spec: OIDCConfigSpec | None = None
