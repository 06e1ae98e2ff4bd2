# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.objects.model import Model


class PolicyRule(Model):
    """`rbac.v1.PolicyRule`."""

    api_groups: Annotated[list[str] | None, Field(alias="apiGroups")] = None
    non_resource_urls: Annotated[list[str] | None, Field(alias="nonResourceURLs")] = None
    resource_names: Annotated[list[str] | None, Field(alias="resourceNames")] = None
    resources: list[str] | None = None
    verbs: list[str]


class Role(BuiltinKind):
    """A Role of `rbac.authorization.k8s.io/v1`."""

    traits = traits_of("rbac.authorization.k8s.io/v1", "Role")

    api_version: Annotated[Literal["rbac.authorization.k8s.io/v1"], Field(alias="apiVersion")] = (
        "rbac.authorization.k8s.io/v1"
    )
    kind: Literal["Role"] = "Role"
    rules: list[PolicyRule] | None = None
