# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.role_binding import RoleRef, Subject


class ClusterRoleBinding(BuiltinKind):
    """A ClusterRoleBinding of `rbac.authorization.k8s.io/v1`."""

    traits = traits_of("rbac.authorization.k8s.io/v1", "ClusterRoleBinding")

    api_version: Annotated[Literal["rbac.authorization.k8s.io/v1"], Field(alias="apiVersion")] = (
        "rbac.authorization.k8s.io/v1"
    )
    kind: Literal["ClusterRoleBinding"] = "ClusterRoleBinding"
    role_ref: Annotated[RoleRef, Field(alias="roleRef")]
    subjects: list[Subject] | None = None
