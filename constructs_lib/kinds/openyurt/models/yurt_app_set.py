# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The YurtAppSet kind of apps.openyurt.io, and its parts."""

from typing import Annotated, Any, Literal

from pydantic import Field

from constructs_lib.kinds.openyurt.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Choice, Int
from constructs_lib.objects.model import Model


class MatchExpression(Model):
    """At `spec.nodepoolSelector.matchExpressions[]`,
    `spec.workload.workloadTweaks[].nodepoolSelector.matchExpressions[]`.
    """

    key: str
    operator: str
    values: list[str] | None = None


class NodepoolSelector(Model):
    """At `spec.nodepoolSelector`, `spec.workload.workloadTweaks[].nodepoolSelector`."""

    match_expressions: Annotated[list[MatchExpression] | None, Field(alias="matchExpressions")] = (
        None
    )
    match_labels: Annotated[dict[str, str] | None, Field(alias="matchLabels")] = None


class Template(Model):
    """At `spec.workload.workloadTemplate.deploymentTemplate`,
    `spec.workload.workloadTemplate.statefulSetTemplate`.
    """

    metadata: Any | None = None
    spec: Any


class WorkloadTemplate(Model):
    """At `spec.workload.workloadTemplate`."""

    deployment_template: Annotated[Template | None, Field(alias="deploymentTemplate")] = None
    stateful_set_template: Annotated[Template | None, Field(alias="statefulSetTemplate")] = None


class ContainerImage(Model):
    """At `spec.workload.workloadTweaks[].tweaks.containerImages[]`."""

    name: str
    target_image: Annotated[str, Field(alias="targetImage")]


class Patch(Model):
    """At `spec.workload.workloadTweaks[].tweaks.patches[]`."""

    operation: Choice[Literal["add", "remove", "replace"]]
    path: str
    value: Any | None = None


class Tweaks(Model):
    """At `spec.workload.workloadTweaks[].tweaks`."""

    container_images: Annotated[list[ContainerImage] | None, Field(alias="containerImages")] = None
    patches: list[Patch] | None = None
    replicas: Int | None = None


class WorkloadTweak(Model):
    """At `spec.workload.workloadTweaks[]`."""

    nodepool_selector: Annotated[NodepoolSelector | None, Field(alias="nodepoolSelector")] = None
    pools: list[str] | None = None
    tweaks: Tweaks


class Workload(Model):
    """At `spec.workload`."""

    workload_template: Annotated[WorkloadTemplate, Field(alias="workloadTemplate")]
    workload_tweaks: Annotated[list[WorkloadTweak] | None, Field(alias="workloadTweaks")] = None


class YurtAppSetSpec(Model):
    """At `spec`."""

    nodepool_selector: Annotated[NodepoolSelector | None, Field(alias="nodepoolSelector")] = None
    pools: list[str] | None = None
    revision_history_limit: Annotated[Int | None, Field(alias="revisionHistoryLimit")] = None
    workload: Workload


class YurtAppSet(Kind):
    """Namespaced. Without `api_version`, it is `apps.openyurt.io/v1beta1`."""

    traits = traits_class("YurtAppSet")(
        group="apps.openyurt.io",
        kind="YurtAppSet",
        namespaced=True,
        plural="yurtappsets",
        versions=("v1beta1",),
    )

    api_version: Annotated[Literal["apps.openyurt.io/v1beta1"], Field(alias="apiVersion")] = (
        "apps.openyurt.io/v1beta1"
    )
    kind: Literal["YurtAppSet"] = "YurtAppSet"
    spec: YurtAppSetSpec | None = None
