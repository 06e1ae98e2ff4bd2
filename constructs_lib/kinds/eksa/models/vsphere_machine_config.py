# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The VSphereMachineConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.models.shared import Boot as Boot
from constructs_lib.kinds.eksa.models.shared import (
    BottlerocketConfiguration as BottlerocketConfiguration,
)
from constructs_lib.kinds.eksa.models.shared import CertBundle as CertBundle
from constructs_lib.kinds.eksa.models.shared import HostOsConfiguration as HostOsConfiguration
from constructs_lib.kinds.eksa.models.shared import Kernel as Kernel
from constructs_lib.kinds.eksa.models.shared import Kubernetes as Kubernetes
from constructs_lib.kinds.eksa.models.shared import NtpConfiguration as NtpConfiguration
from constructs_lib.kinds.eksa.models.shared import User as User
from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Choice, Int
from constructs_lib.objects.model import Model


class VSphereMachineConfigSpec(Model):
    """At `spec`."""

    clone_mode: Annotated[
        Choice[Literal["fullClone", "linkedClone"]] | None, Field(alias="cloneMode")
    ] = None
    datastore: str
    disk_gib: Annotated[Int | None, Field(alias="diskGiB")] = None
    folder: str | None = None
    host_os_configuration: Annotated[
        HostOsConfiguration | None, Field(alias="hostOSConfiguration")
    ] = None
    memory_mib: Annotated[Int | None, Field(alias="memoryMiB")] = None
    networks: Annotated[list[str] | None, Field(max_length=2)] = None
    num_cpus: Annotated[Int | None, Field(alias="numCPUs")] = None
    os_family: Annotated[str | None, Field(alias="osFamily")] = None
    resource_pool: Annotated[str, Field(alias="resourcePool")]
    storage_policy_name: Annotated[str | None, Field(alias="storagePolicyName")] = None
    tags: list[str] | None = None
    template: str | None = None
    users: list[User] | None = None


class VSphereMachineConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("VSphereMachineConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="VSphereMachineConfig",
        namespaced=True,
        plural="vspheremachineconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["VSphereMachineConfig"] = "VSphereMachineConfig"
    spec: VSphereMachineConfigSpec | None = None
