# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The NodePool kind of apps.openyurt.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.openyurt.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model


class Taint(Model):
    """At `spec.taints[]`."""

    effect: str
    key: str
    time_added: Annotated[str | None, Field(alias="timeAdded")] = None
    value: str | None = None


class NodePoolSpec(Model):
    """At `spec`."""

    annotations: dict[str, str] | None = None
    host_network: Annotated[Bool | None, Field(alias="hostNetwork")] = None
    labels: dict[str, str] | None = None
    taints: list[Taint] | None = None
    type: str | None = None


class NodePool(Kind):
    """Cluster-scoped. Without `api_version`, it is `apps.openyurt.io/v1beta1`."""

    traits = traits_class("NodePool")(
        group="apps.openyurt.io",
        kind="NodePool",
        namespaced=False,
        plural="nodepools",
        versions=("v1beta1",),
    )

    api_version: Annotated[Literal["apps.openyurt.io/v1beta1"], Field(alias="apiVersion")] = (
        "apps.openyurt.io/v1beta1"
    )
    kind: Literal["NodePool"] = "NodePool"
    spec: NodePoolSpec | None = None
