# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.pod import (
    AWSElasticBlockStoreVolumeSource,
    AzureDiskVolumeSource,
    FCVolumeSource,
    FlockerVolumeSource,
    GCEPersistentDiskVolumeSource,
    HostPathVolumeSource,
    NFSVolumeSource,
    NodeSelector,
    PhotonPersistentDiskVolumeSource,
    PortworxVolumeSource,
    QuobyteVolumeSource,
    VsphereVirtualDiskVolumeSource,
)
from constructs_lib.kinds.k8s.models.shared import ObjectReference
from constructs_lib.objects.fields import Bool, Choice, Int
from constructs_lib.objects.model import Model


class AzureFilePersistentVolumeSource(Model):
    """`core.v1.AzureFilePersistentVolumeSource`."""

    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_name: Annotated[str, Field(alias="secretName")]
    secret_namespace: Annotated[str | None, Field(alias="secretNamespace")] = None
    share_name: Annotated[str, Field(alias="shareName")]


class SecretReference(Model):
    """`core.v1.SecretReference`."""

    name: str | None = None
    namespace: str | None = None


class CephFSPersistentVolumeSource(Model):
    """`core.v1.CephFSPersistentVolumeSource`."""

    monitors: list[str]
    path: str | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_file: Annotated[str | None, Field(alias="secretFile")] = None
    secret_ref: Annotated[SecretReference | None, Field(alias="secretRef")] = None
    user: str | None = None


class CinderPersistentVolumeSource(Model):
    """`core.v1.CinderPersistentVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[SecretReference | None, Field(alias="secretRef")] = None
    volume_id: Annotated[str, Field(alias="volumeID")]


class CSIPersistentVolumeSource(Model):
    """`core.v1.CSIPersistentVolumeSource`."""

    controller_expand_secret_ref: Annotated[
        SecretReference | None, Field(alias="controllerExpandSecretRef")
    ] = None
    controller_publish_secret_ref: Annotated[
        SecretReference | None, Field(alias="controllerPublishSecretRef")
    ] = None
    driver: str
    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    node_expand_secret_ref: Annotated[
        SecretReference | None, Field(alias="nodeExpandSecretRef")
    ] = None
    node_publish_secret_ref: Annotated[
        SecretReference | None, Field(alias="nodePublishSecretRef")
    ] = None
    node_stage_secret_ref: Annotated[SecretReference | None, Field(alias="nodeStageSecretRef")] = (
        None
    )
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    volume_attributes: Annotated[dict[str, str] | None, Field(alias="volumeAttributes")] = None
    volume_handle: Annotated[str, Field(alias="volumeHandle")]


class FlexPersistentVolumeSource(Model):
    """`core.v1.FlexPersistentVolumeSource`."""

    driver: str
    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    options: dict[str, str] | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[SecretReference | None, Field(alias="secretRef")] = None


class GlusterfsPersistentVolumeSource(Model):
    """`core.v1.GlusterfsPersistentVolumeSource`."""

    endpoints: str
    endpoints_namespace: Annotated[str | None, Field(alias="endpointsNamespace")] = None
    path: str
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None


class ISCSIPersistentVolumeSource(Model):
    """`core.v1.ISCSIPersistentVolumeSource`."""

    chap_auth_discovery: Annotated[Bool | None, Field(alias="chapAuthDiscovery")] = None
    chap_auth_session: Annotated[Bool | None, Field(alias="chapAuthSession")] = None
    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    initiator_name: Annotated[str | None, Field(alias="initiatorName")] = None
    iqn: str
    iscsi_interface: Annotated[str | None, Field(alias="iscsiInterface")] = None
    lun: Int
    portals: list[str] | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[SecretReference | None, Field(alias="secretRef")] = None
    target_portal: Annotated[str, Field(alias="targetPortal")]


class LocalVolumeSource(Model):
    """`core.v1.LocalVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    path: str


class VolumeNodeAffinity(Model):
    """`core.v1.VolumeNodeAffinity`."""

    required: NodeSelector | None = None


class RBDPersistentVolumeSource(Model):
    """`core.v1.RBDPersistentVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    image: str
    keyring: str | None = None
    monitors: list[str]
    pool: str | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[SecretReference | None, Field(alias="secretRef")] = None
    user: str | None = None


class ScaleIOPersistentVolumeSource(Model):
    """`core.v1.ScaleIOPersistentVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    gateway: str
    protection_domain: Annotated[str | None, Field(alias="protectionDomain")] = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[SecretReference, Field(alias="secretRef")]
    ssl_enabled: Annotated[Bool | None, Field(alias="sslEnabled")] = None
    storage_mode: Annotated[str | None, Field(alias="storageMode")] = None
    storage_pool: Annotated[str | None, Field(alias="storagePool")] = None
    system: str
    volume_name: Annotated[str | None, Field(alias="volumeName")] = None


class StorageOSPersistentVolumeSource(Model):
    """`core.v1.StorageOSPersistentVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[ObjectReference | None, Field(alias="secretRef")] = None
    volume_name: Annotated[str | None, Field(alias="volumeName")] = None
    volume_namespace: Annotated[str | None, Field(alias="volumeNamespace")] = None


class PersistentVolumeSpec(Model):
    """`core.v1.PersistentVolumeSpec`."""

    access_modes: Annotated[
        list[Choice[Literal["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"]]]
        | None,
        Field(alias="accessModes"),
    ] = None
    aws_elastic_block_store: Annotated[
        AWSElasticBlockStoreVolumeSource | None, Field(alias="awsElasticBlockStore")
    ] = None
    azure_disk: Annotated[AzureDiskVolumeSource | None, Field(alias="azureDisk")] = None
    azure_file: Annotated[AzureFilePersistentVolumeSource | None, Field(alias="azureFile")] = None
    capacity: dict[str, str | int | float] | None = None
    cephfs: CephFSPersistentVolumeSource | None = None
    cinder: CinderPersistentVolumeSource | None = None
    claim_ref: Annotated[ObjectReference | None, Field(alias="claimRef")] = None
    csi: CSIPersistentVolumeSource | None = None
    fc: FCVolumeSource | None = None
    flex_volume: Annotated[FlexPersistentVolumeSource | None, Field(alias="flexVolume")] = None
    flocker: FlockerVolumeSource | None = None
    gce_persistent_disk: Annotated[
        GCEPersistentDiskVolumeSource | None, Field(alias="gcePersistentDisk")
    ] = None
    glusterfs: GlusterfsPersistentVolumeSource | None = None
    host_path: Annotated[HostPathVolumeSource | None, Field(alias="hostPath")] = None
    iscsi: ISCSIPersistentVolumeSource | None = None
    local: LocalVolumeSource | None = None
    mount_options: Annotated[list[str] | None, Field(alias="mountOptions")] = None
    nfs: NFSVolumeSource | None = None
    node_affinity: Annotated[VolumeNodeAffinity | None, Field(alias="nodeAffinity")] = None
    persistent_volume_reclaim_policy: Annotated[
        Choice[Literal["Delete", "Recycle", "Retain"]] | None,
        Field(alias="persistentVolumeReclaimPolicy"),
    ] = None
    photon_persistent_disk: Annotated[
        PhotonPersistentDiskVolumeSource | None, Field(alias="photonPersistentDisk")
    ] = None
    portworx_volume: Annotated[PortworxVolumeSource | None, Field(alias="portworxVolume")] = None
    quobyte: QuobyteVolumeSource | None = None
    rbd: RBDPersistentVolumeSource | None = None
    scale_io: Annotated[ScaleIOPersistentVolumeSource | None, Field(alias="scaleIO")] = None
    storage_class_name: Annotated[str | None, Field(alias="storageClassName")] = None
    storageos: StorageOSPersistentVolumeSource | None = None
    volume_attributes_class_name: Annotated[
        str | None, Field(alias="volumeAttributesClassName")
    ] = None
    volume_mode: Annotated[
        Choice[Literal["Block", "Filesystem"]] | None, Field(alias="volumeMode")
    ] = None
    vsphere_volume: Annotated[
        VsphereVirtualDiskVolumeSource | None, Field(alias="vsphereVolume")
    ] = None


class PersistentVolume(BuiltinKind):
    """A PersistentVolume of `v1`."""

    traits = traits_of("v1", "PersistentVolume")

    api_version: Annotated[Literal["v1"], Field(alias="apiVersion")] = "v1"
    kind: Literal["PersistentVolume"] = "PersistentVolume"
    spec: PersistentVolumeSpec | None = None
