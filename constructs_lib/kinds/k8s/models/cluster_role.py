# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.role import PolicyRule
from constructs_lib.kinds.k8s.models.shared import LabelSelector
from constructs_lib.objects.model import Model


class AggregationRule(Model):
    """`rbac.v1.AggregationRule`."""

    cluster_role_selectors: Annotated[
        list[LabelSelector] | None, Field(alias="clusterRoleSelectors")
    ] = None


class ClusterRole(BuiltinKind):
    """A ClusterRole of `rbac.authorization.k8s.io/v1`."""

    traits = traits_of("rbac.authorization.k8s.io/v1", "ClusterRole")

    api_version: Annotated[Literal["rbac.authorization.k8s.io/v1"], Field(alias="apiVersion")] = (
        "rbac.authorization.k8s.io/v1"
    )
    kind: Literal["ClusterRole"] = "ClusterRole"
    aggregation_rule: Annotated[AggregationRule | None, Field(alias="aggregationRule")] = None
    rules: list[PolicyRule] | None = None
