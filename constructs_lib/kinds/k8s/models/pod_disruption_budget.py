# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.shared import LabelSelector
from constructs_lib.objects.fields import Choice, Int
from constructs_lib.objects.model import Model


class PodDisruptionBudgetSpec(Model):
    """`policy.v1.PodDisruptionBudgetSpec`."""

    max_unavailable: Annotated[Int | str | None, Field(alias="maxUnavailable")] = None
    min_available: Annotated[Int | str | None, Field(alias="minAvailable")] = None
    selector: LabelSelector | None = None
    unhealthy_pod_eviction_policy: Annotated[
        Choice[Literal["AlwaysAllow", "IfHealthyBudget"]] | None,
        Field(alias="unhealthyPodEvictionPolicy"),
    ] = None


class PodDisruptionBudget(BuiltinKind):
    """A PodDisruptionBudget of `policy/v1`."""

    traits = traits_of("policy/v1", "PodDisruptionBudget")

    api_version: Annotated[Literal["policy/v1"], Field(alias="apiVersion")] = "policy/v1"
    kind: Literal["PodDisruptionBudget"] = "PodDisruptionBudget"
    spec: PodDisruptionBudgetSpec | None = None
