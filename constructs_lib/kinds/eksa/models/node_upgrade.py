# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The NodeUpgrade kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model


class Machine(Model):
    """At `spec.machine`."""

    api_version: Annotated[str | None, Field(alias="apiVersion")] = None
    field_path: Annotated[str | None, Field(alias="fieldPath")] = None
    kind: str | None = None
    name: str | None = None
    namespace: str | None = None
    resource_version: Annotated[str | None, Field(alias="resourceVersion")] = None
    uid: str | None = None


class NodeUpgradeSpec(Model):
    """At `spec`."""

    etcd_version: Annotated[str | None, Field(alias="etcdVersion")] = None
    first_node_to_be_upgraded: Annotated[Bool | None, Field(alias="firstNodeToBeUpgraded")] = None
    kubernetes_version: Annotated[str, Field(alias="kubernetesVersion")]
    machine: Machine


class NodeUpgrade(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("NodeUpgrade")(
        group="anywhere.eks.amazonaws.com",
        kind="NodeUpgrade",
        namespaced=True,
        plural="nodeupgrades",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["NodeUpgrade"] = "NodeUpgrade"
    spec: NodeUpgradeSpec | None = None
