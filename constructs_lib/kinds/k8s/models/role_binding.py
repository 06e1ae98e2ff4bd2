# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.objects.model import Model


class RoleRef(Model):
    """`rbac.v1.RoleRef`."""

    api_group: Annotated[str | None, Field(alias="apiGroup")] = None
    kind: str
    name: str


class Subject(Model):
    """`rbac.v1.Subject`."""

    api_group: Annotated[str | None, Field(alias="apiGroup")] = None
    kind: str
    name: str
    namespace: str | None = None


class RoleBinding(BuiltinKind):
    """A RoleBinding of `rbac.authorization.k8s.io/v1`."""

    traits = traits_of("rbac.authorization.k8s.io/v1", "RoleBinding")

    api_version: Annotated[Literal["rbac.authorization.k8s.io/v1"], Field(alias="apiVersion")] = (
        "rbac.authorization.k8s.io/v1"
    )
    kind: Literal["RoleBinding"] = "RoleBinding"
    role_ref: Annotated[RoleRef, Field(alias="roleRef")]
    subjects: list[Subject] | None = None
