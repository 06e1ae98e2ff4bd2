# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.objects.fields import Bool, Choice, Int


class PriorityClass(BuiltinKind):
    """A PriorityClass of `scheduling.k8s.io/v1`."""

    traits = traits_of("scheduling.k8s.io/v1", "PriorityClass")

    api_version: Annotated[Literal["scheduling.k8s.io/v1"], Field(alias="apiVersion")] = (
        "scheduling.k8s.io/v1"
    )
    kind: Literal["PriorityClass"] = "PriorityClass"
    description: str | None = None
    global_default: Annotated[Bool | None, Field(alias="globalDefault")] = None
    preemption_policy: Annotated[
        Choice[Literal["Never", "PreemptLowerPriority"]] | None, Field(alias="preemptionPolicy")
    ] = None
    value: Int | None = None
