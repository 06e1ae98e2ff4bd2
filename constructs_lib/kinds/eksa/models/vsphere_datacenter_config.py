# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The VSphereDatacenterConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model


class FailureDomain(Model):
    """At `spec.failureDomains[]`."""

    compute_cluster: Annotated[str, Field(alias="computeCluster")]
    datastore: str
    folder: str
    name: str
    network: str
    resource_pool: Annotated[str, Field(alias="resourcePool")]


class VSphereDatacenterConfigSpec(Model):
    """At `spec`."""

    datacenter: str
    failure_domains: Annotated[list[FailureDomain] | None, Field(alias="failureDomains")] = None
    insecure: Bool | None = None
    network: str
    server: str
    thumbprint: str | None = None


class VSphereDatacenterConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("VSphereDatacenterConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="VSphereDatacenterConfig",
        namespaced=True,
        plural="vspheredatacenterconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["VSphereDatacenterConfig"] = "VSphereDatacenterConfig"
    spec: VSphereDatacenterConfigSpec | None = None
