# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The YurtAppSet kind of apps.openyurt.io, and its parts."""

from typing import Annotated, Any, Literal

from pydantic import Field

from constructs_lib.kinds.openyurt.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import FreeForm, Int
from constructs_lib.objects.model import Model


class MatchExpression(Model):
    """At `spec.selector.matchExpressions[]`,
    `spec.topology.pools[].nodeSelectorTerm.matchExpressions[]`.
    """

    key: str
    operator: str
    values: list[str] | None = None


class Selector(Model):
    """At `spec.selector`."""

    match_expressions: Annotated[list[MatchExpression] | None, Field(alias="matchExpressions")] = (
        None
    )
    match_labels: Annotated[dict[str, str] | None, Field(alias="matchLabels")] = None


class MatchField(Model):
    """At `spec.topology.pools[].nodeSelectorTerm.matchFields[]`."""

    key: str
    operator: str
    values: list[str] | None = None


class NodeSelectorTerm(Model):
    """At `spec.topology.pools[].nodeSelectorTerm`."""

    match_expressions: Annotated[list[MatchExpression] | None, Field(alias="matchExpressions")] = (
        None
    )
    match_fields: Annotated[list[MatchField] | None, Field(alias="matchFields")] = None


class Toleration(Model):
    """At `spec.topology.pools[].tolerations[]`."""

    effect: str | None = None
    key: str | None = None
    operator: str | None = None
    toleration_seconds: Annotated[Int | None, Field(alias="tolerationSeconds")] = None
    value: str | None = None


class Pool(Model):
    """At `spec.topology.pools[]`."""

    name: str
    node_selector_term: Annotated[NodeSelectorTerm | None, Field(alias="nodeSelectorTerm")] = None
    patch: FreeForm | None = None
    replicas: Int
    tolerations: list[Toleration] | None = None


class Topology(Model):
    """At `spec.topology`."""

    pools: list[Pool] | None = None


class Template(Model):
    """At `spec.workloadTemplate.deploymentTemplate`,
    `spec.workloadTemplate.statefulSetTemplate`.
    """

    metadata: Any | None = None
    spec: Any


class WorkloadTemplate(Model):
    """At `spec.workloadTemplate`."""

    deployment_template: Annotated[Template | None, Field(alias="deploymentTemplate")] = None
    stateful_set_template: Annotated[Template | None, Field(alias="statefulSetTemplate")] = None


class YurtAppSetV1alpha1Spec(Model):
    """At `spec`."""

    revision_history_limit: Annotated[Int | None, Field(alias="revisionHistoryLimit")] = None
    selector: Selector
    topology: Topology | None = None
    workload_template: Annotated[WorkloadTemplate | None, Field(alias="workloadTemplate")] = None


class YurtAppSetV1alpha1(Kind):
    """Namespaced. Without `api_version`, it is `apps.openyurt.io/v1alpha1`."""

    traits = traits_class("YurtAppSet")(
        group="apps.openyurt.io",
        kind="YurtAppSet",
        namespaced=True,
        plural="yurtappsets",
        versions=("v1alpha1",),
    )

    api_version: Annotated[Literal["apps.openyurt.io/v1alpha1"], Field(alias="apiVersion")] = (
        "apps.openyurt.io/v1alpha1"
    )
    kind: Literal["YurtAppSet"] = "YurtAppSet"
    spec: YurtAppSetV1alpha1Spec | None = None
