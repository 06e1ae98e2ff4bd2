# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The NutanixDatacenterConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Choice, Int
from constructs_lib.objects.model import Model


class CredentialRef(Model):
    """At `spec.credentialRef`."""

    kind: str | None = None
    name: str | None = None


class Cluster(Model):
    """At `spec.failureDomains[].cluster`."""

    name: str | None = None
    type: Choice[Literal["uuid", "name"]]
    uuid: str | None = None


class Subnet(Model):
    """At `spec.failureDomains[].subnets[]`."""

    name: str | None = None
    type: Choice[Literal["uuid", "name"]]
    uuid: str | None = None


class FailureDomain(Model):
    """At `spec.failureDomains[]`."""

    cluster: Cluster
    name: Annotated[
        str, Field(max_length=64, min_length=1, pattern="^[a-z0-9]([-a-z0-9]*[a-z0-9])?$")
    ]
    subnets: list[Subnet]
    worker_machine_groups: Annotated[list[str] | None, Field(alias="workerMachineGroups")] = None


class NutanixDatacenterConfigSpec(Model):
    """At `spec`."""

    additional_trust_bundle: Annotated[str | None, Field(alias="additionalTrustBundle")] = None
    ccm_exclude_node_ips: Annotated[list[str] | None, Field(alias="ccmExcludeNodeIPs")] = None
    credential_ref: Annotated[CredentialRef | None, Field(alias="credentialRef")] = None
    endpoint: str
    failure_domains: Annotated[list[FailureDomain] | None, Field(alias="failureDomains")] = None
    insecure: Bool | None = None
    port: Int


class NutanixDatacenterConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("NutanixDatacenterConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="NutanixDatacenterConfig",
        namespaced=True,
        plural="nutanixdatacenterconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["NutanixDatacenterConfig"] = "NutanixDatacenterConfig"
    spec: NutanixDatacenterConfigSpec | None = None
