# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.shared import LabelSelector, TypedLocalObjectReference
from constructs_lib.objects.fields import Choice
from constructs_lib.objects.model import Model


class TypedObjectReference(Model):
    """`core.v1.TypedObjectReference`."""

    api_group: Annotated[str | None, Field(alias="apiGroup")] = None
    kind: str
    name: str
    namespace: str | None = None


class VolumeResourceRequirements(Model):
    """`core.v1.VolumeResourceRequirements`."""

    limits: dict[str, str | int | float] | None = None
    requests: dict[str, str | int | float] | None = None


class PersistentVolumeClaimSpec(Model):
    """`core.v1.PersistentVolumeClaimSpec`."""

    access_modes: Annotated[
        list[Choice[Literal["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"]]]
        | None,
        Field(alias="accessModes"),
    ] = None
    data_source: Annotated[TypedLocalObjectReference | None, Field(alias="dataSource")] = None
    data_source_ref: Annotated[TypedObjectReference | None, Field(alias="dataSourceRef")] = None
    resources: VolumeResourceRequirements | None = None
    selector: LabelSelector | None = None
    storage_class_name: Annotated[str | None, Field(alias="storageClassName")] = None
    volume_attributes_class_name: Annotated[
        str | None, Field(alias="volumeAttributesClassName")
    ] = None
    volume_mode: Annotated[
        Choice[Literal["Block", "Filesystem"]] | None, Field(alias="volumeMode")
    ] = None
    volume_name: Annotated[str | None, Field(alias="volumeName")] = None


class PersistentVolumeClaim(BuiltinKind):
    """A PersistentVolumeClaim of `v1`."""

    traits = traits_of("v1", "PersistentVolumeClaim")

    api_version: Annotated[Literal["v1"], Field(alias="apiVersion")] = "v1"
    kind: Literal["PersistentVolumeClaim"] = "PersistentVolumeClaim"
    spec: PersistentVolumeClaimSpec | None = None
