# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The NodePool kind of apps.openyurt.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.openyurt.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class MatchExpression(Model):
    """At `spec.selector.matchExpressions[]`."""

    key: str
    operator: str
    values: list[str] | None = None


class Selector(Model):
    """At `spec.selector`."""

    match_expressions: Annotated[list[MatchExpression] | None, Field(alias="matchExpressions")] = (
        None
    )
    match_labels: Annotated[dict[str, str] | None, Field(alias="matchLabels")] = None


class Taint(Model):
    """At `spec.taints[]`."""

    effect: str
    key: str
    time_added: Annotated[str | None, Field(alias="timeAdded")] = None
    value: str | None = None


class NodePoolV1alpha1Spec(Model):
    """At `spec`."""

    annotations: dict[str, str] | None = None
    labels: dict[str, str] | None = None
    selector: Selector | None = None
    taints: list[Taint] | None = None
    type: str | None = None


class NodePoolV1alpha1(Kind):
    """Cluster-scoped. Without `api_version`, it is `apps.openyurt.io/v1alpha1`."""

    traits = traits_class("NodePool")(
        group="apps.openyurt.io",
        kind="NodePool",
        namespaced=False,
        plural="nodepools",
        versions=("v1alpha1",),
    )

    api_version: Annotated[Literal["apps.openyurt.io/v1alpha1"], Field(alias="apiVersion")] = (
        "apps.openyurt.io/v1alpha1"
    )
    kind: Literal["NodePool"] = "NodePool"
    spec: NodePoolV1alpha1Spec | None = None
