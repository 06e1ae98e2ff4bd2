# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The ControlPlaneUpgrade kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class ControlPlane(Model):
    """At `spec.controlPlane`."""

    api_version: Annotated[str | None, Field(alias="apiVersion")] = None
    field_path: Annotated[str | None, Field(alias="fieldPath")] = None
    kind: str | None = None
    name: str | None = None
    namespace: str | None = None
    resource_version: Annotated[str | None, Field(alias="resourceVersion")] = None
    uid: str | None = None


class Machine(Model):
    """At `spec.machinesRequireUpgrade[]`."""

    api_version: Annotated[str | None, Field(alias="apiVersion")] = None
    field_path: Annotated[str | None, Field(alias="fieldPath")] = None
    kind: str | None = None
    name: str | None = None
    namespace: str | None = None
    resource_version: Annotated[str | None, Field(alias="resourceVersion")] = None
    uid: str | None = None


class ControlPlaneUpgradeSpec(Model):
    """At `spec`."""

    control_plane: Annotated[ControlPlane, Field(alias="controlPlane")]
    control_plane_spec_data: Annotated[str, Field(alias="controlPlaneSpecData")]
    etcd_version: Annotated[str, Field(alias="etcdVersion")]
    kubernetes_version: Annotated[str, Field(alias="kubernetesVersion")]
    machines_require_upgrade: Annotated[list[Machine], Field(alias="machinesRequireUpgrade")]


class ControlPlaneUpgrade(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("ControlPlaneUpgrade")(
        group="anywhere.eks.amazonaws.com",
        kind="ControlPlaneUpgrade",
        namespaced=True,
        plural="controlplaneupgrades",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["ControlPlaneUpgrade"] = "ControlPlaneUpgrade"
    spec: ControlPlaneUpgradeSpec | None = None
