"""TrafficLabel: put labels on the requests that a workload sends."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, Selector, V1OrV1Beta1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.kinds.istio.models.virtual_service import HttpMatch
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model


class Label(Model):
    """A label, and the places that its value is taken from."""

    name: str | None = None
    value_from: Annotated[list[str] | None, Field(alias="valueFrom")] = None
    overwrite: Bool | None = None


class HttpRule(Model):
    """Labels for the HTTP requests that match."""

    match: list[HttpMatch] | None = None
    labels: list[Label] | None = None
    attach_to: Annotated[list[str] | None, Field(alias="attachTo")] = None


class Rule(Model):
    """Labels, and the traffic that gets them."""

    labels: list[Label] | None = None
    attach_to: Annotated[list[str] | None, Field(alias="attachTo")] = None
    protocols: str | None = None
    http: list[HttpRule] | None = None


class TrafficLabelSpec(Model):
    """The workloads whose requests are labelled."""

    workload_selector: Annotated[Selector | None, Field(alias="workloadSelector")] = None
    hosts: list[str] | None = None
    rules: list[Rule] | None = None


class TrafficLabel(Kind):
    """Labels requests. Namespaced. ASM recommends `v1`; the default is `v1beta1`."""

    traits = AsmTraits(
        group=GROUP,
        kind="TrafficLabel",
        namespaced=True,
        plural="trafficlabels",
        versions=("v1beta1", "v1"),
    )

    api_version: V1OrV1Beta1 = "istio.alibabacloud.com/v1beta1"
    kind: Literal["TrafficLabel"] = "TrafficLabel"
    spec: TrafficLabelSpec | None = None
