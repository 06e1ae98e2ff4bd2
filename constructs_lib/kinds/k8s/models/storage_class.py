# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.objects.fields import Bool, Choice
from constructs_lib.objects.model import Model


class TopologySelectorLabelRequirement(Model):
    """`core.v1.TopologySelectorLabelRequirement`."""

    key: str
    values: list[str]


class TopologySelectorTerm(Model):
    """`core.v1.TopologySelectorTerm`."""

    match_label_expressions: Annotated[
        list[TopologySelectorLabelRequirement] | None, Field(alias="matchLabelExpressions")
    ] = None


class StorageClass(BuiltinKind):
    """A StorageClass of `storage.k8s.io/v1`."""

    traits = traits_of("storage.k8s.io/v1", "StorageClass")

    api_version: Annotated[Literal["storage.k8s.io/v1"], Field(alias="apiVersion")] = (
        "storage.k8s.io/v1"
    )
    kind: Literal["StorageClass"] = "StorageClass"
    allow_volume_expansion: Annotated[Bool | None, Field(alias="allowVolumeExpansion")] = None
    allowed_topologies: Annotated[
        list[TopologySelectorTerm] | None, Field(alias="allowedTopologies")
    ] = None
    mount_options: Annotated[list[str] | None, Field(alias="mountOptions")] = None
    parameters: dict[str, str] | None = None
    provisioner: str
    reclaim_policy: Annotated[
        Choice[Literal["Delete", "Recycle", "Retain"]] | None, Field(alias="reclaimPolicy")
    ] = None
    volume_binding_mode: Annotated[
        Choice[Literal["Immediate", "WaitForFirstConsumer"]] | None,
        Field(alias="volumeBindingMode"),
    ] = None
