# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.shared import LabelSelector
from constructs_lib.objects.fields import Int
from constructs_lib.objects.model import Model


class HPAScalingPolicy(Model):
    """`autoscaling.v2.HPAScalingPolicy`."""

    period_seconds: Annotated[Int, Field(alias="periodSeconds")]
    type: str
    value: Int


class HPAScalingRules(Model):
    """`autoscaling.v2.HPAScalingRules`."""

    policies: list[HPAScalingPolicy] | None = None
    select_policy: Annotated[str | None, Field(alias="selectPolicy")] = None
    stabilization_window_seconds: Annotated[
        Int | None, Field(alias="stabilizationWindowSeconds")
    ] = None
    tolerance: str | int | float | None = None


class HorizontalPodAutoscalerBehavior(Model):
    """`autoscaling.v2.HorizontalPodAutoscalerBehavior`."""

    scale_down: Annotated[HPAScalingRules | None, Field(alias="scaleDown")] = None
    scale_up: Annotated[HPAScalingRules | None, Field(alias="scaleUp")] = None


class MetricTarget(Model):
    """`autoscaling.v2.MetricTarget`."""

    average_utilization: Annotated[Int | None, Field(alias="averageUtilization")] = None
    average_value: Annotated[str | int | float | None, Field(alias="averageValue")] = None
    type: str
    value: str | int | float | None = None


class ContainerResourceMetricSource(Model):
    """`autoscaling.v2.ContainerResourceMetricSource`."""

    container: str
    name: str
    target: MetricTarget


class MetricIdentifier(Model):
    """`autoscaling.v2.MetricIdentifier`."""

    name: str
    selector: LabelSelector | None = None


class ExternalMetricSource(Model):
    """`autoscaling.v2.ExternalMetricSource`."""

    metric: MetricIdentifier
    target: MetricTarget


class CrossVersionObjectReference(Model):
    """`autoscaling.v2.CrossVersionObjectReference`."""

    api_version: Annotated[str | None, Field(alias="apiVersion")] = None
    kind: str
    name: str


class ObjectMetricSource(Model):
    """`autoscaling.v2.ObjectMetricSource`."""

    described_object: Annotated[CrossVersionObjectReference, Field(alias="describedObject")]
    metric: MetricIdentifier
    target: MetricTarget


class PodsMetricSource(Model):
    """`autoscaling.v2.PodsMetricSource`."""

    metric: MetricIdentifier
    target: MetricTarget


class ResourceMetricSource(Model):
    """`autoscaling.v2.ResourceMetricSource`."""

    name: str
    target: MetricTarget


class MetricSpec(Model):
    """`autoscaling.v2.MetricSpec`."""

    container_resource: Annotated[
        ContainerResourceMetricSource | None, Field(alias="containerResource")
    ] = None
    external: ExternalMetricSource | None = None
    object: ObjectMetricSource | None = None
    pods: PodsMetricSource | None = None
    resource: ResourceMetricSource | None = None
    type: str


class HorizontalPodAutoscalerSpec(Model):
    """`autoscaling.v2.HorizontalPodAutoscalerSpec`."""

    behavior: HorizontalPodAutoscalerBehavior | None = None
    max_replicas: Annotated[Int, Field(alias="maxReplicas")]
    metrics: list[MetricSpec] | None = None
    min_replicas: Annotated[Int | None, Field(alias="minReplicas")] = None
    scale_target_ref: Annotated[CrossVersionObjectReference, Field(alias="scaleTargetRef")]


class HorizontalPodAutoscaler(BuiltinKind):
    """A HorizontalPodAutoscaler of `autoscaling/v2`."""

    traits = traits_of("autoscaling/v2", "HorizontalPodAutoscaler")

    api_version: Annotated[Literal["autoscaling/v2"], Field(alias="apiVersion")] = "autoscaling/v2"
    kind: Literal["HorizontalPodAutoscaler"] = "HorizontalPodAutoscaler"
    spec: HorizontalPodAutoscalerSpec
