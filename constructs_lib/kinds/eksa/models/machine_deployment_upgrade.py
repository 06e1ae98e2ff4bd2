# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The MachineDeploymentUpgrade kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class MachineDeployment(Model):
    """At `spec.machineDeployment`."""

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


class MachineDeploymentUpgradeSpec(Model):
    """At `spec`."""

    kubernetes_version: Annotated[str, Field(alias="kubernetesVersion")]
    machine_deployment: Annotated[MachineDeployment, Field(alias="machineDeployment")]
    machine_spec_data: Annotated[str, Field(alias="machineSpecData")]
    machines_require_upgrade: Annotated[list[Machine], Field(alias="machinesRequireUpgrade")]


class MachineDeploymentUpgrade(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("MachineDeploymentUpgrade")(
        group="anywhere.eks.amazonaws.com",
        kind="MachineDeploymentUpgrade",
        namespaced=True,
        plural="machinedeploymentupgrades",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["MachineDeploymentUpgrade"] = "MachineDeploymentUpgrade"
    spec: MachineDeploymentUpgradeSpec | None = None
