# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The VSphereMachineConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Choice, Int
from constructs_lib.objects.model import FormerName, Model


class Boot(Model):
    """At `spec.hostOSConfiguration.bottlerocketConfiguration.boot`."""

    boot_kernel_parameters: Annotated[
        dict[str, list[str]] | None, Field(alias="bootKernelParameters")
    ] = None


class Kernel(Model):
    """At `spec.hostOSConfiguration.bottlerocketConfiguration.kernel`."""

    sysctl_settings: Annotated[dict[str, str] | None, Field(alias="sysctlSettings")] = None


class Kubernetes(Model):
    """At `spec.hostOSConfiguration.bottlerocketConfiguration.kubernetes`."""

    allowed_unsafe_sysctls: Annotated[list[str] | None, Field(alias="allowedUnsafeSysctls")] = None
    cluster_dnsips: Annotated[list[str] | None, Field(alias="clusterDNSIPs")] = None
    cluster_domain: Annotated[str | None, Field(alias="clusterDomain")] = None
    container_log_max_files: Annotated[Int | None, Field(alias="containerLogMaxFiles")] = None
    container_log_max_size: Annotated[str | None, Field(alias="containerLogMaxSize")] = None
    cpu_cfs_quota: Annotated[Bool | None, Field(alias="cpuCFSQuota")] = None
    cpu_manager_policy: Annotated[str | None, Field(alias="cpuManagerPolicy")] = None
    cpu_manager_policy_options: Annotated[
        dict[str, str] | None, Field(alias="cpuManagerPolicyOptions")
    ] = None
    cpu_manager_reconcile_period: Annotated[
        str | None, Field(alias="cpuManagerReconcilePeriod")
    ] = None
    event_burst: Annotated[Int | None, Field(alias="eventBurst")] = None
    event_record_qps: Annotated[Int | None, Field(alias="eventRecordQPS")] = None
    eviction_hard: Annotated[dict[str, str] | None, Field(alias="evictionHard")] = None
    eviction_max_pod_grace_period: Annotated[
        Int | None, Field(alias="evictionMaxPodGracePeriod")
    ] = None
    eviction_soft: Annotated[dict[str, str] | None, Field(alias="evictionSoft")] = None
    eviction_soft_grace_period: Annotated[
        dict[str, str] | None, Field(alias="evictionSoftGracePeriod")
    ] = None
    image_gc_high_threshold_percent: Annotated[
        Int | None, Field(alias="imageGCHighThresholdPercent")
    ] = None
    image_gc_low_threshold_percent: Annotated[
        Int | None, Field(alias="imageGCLowThresholdPercent")
    ] = None
    kube_api_burst: Annotated[Int | None, Field(alias="kubeAPIBurst")] = None
    kube_apiqps: Annotated[Int | None, Field(alias="kubeAPIQPS")] = None
    kube_reserved: Annotated[dict[str, str] | None, Field(alias="kubeReserved")] = None
    max_pods: Annotated[Int | None, Field(alias="maxPods")] = None
    memory_manager_policy: Annotated[str | None, Field(alias="memoryManagerPolicy")] = None
    pod_pids_limit: Annotated[Int | None, Field(alias="podPidsLimit")] = None
    provider_id: Annotated[str | None, Field(alias="providerID")] = None
    registry_burst: Annotated[Int | None, Field(alias="registryBurst")] = None
    registry_pull_qps: Annotated[Int | None, Field(alias="registryPullQPS")] = None
    shutdown_grace_period: Annotated[str | None, Field(alias="shutdownGracePeriod")] = None
    shutdown_grace_period_critical_pods: Annotated[
        str | None, Field(alias="shutdownGracePeriodCriticalPods")
    ] = None
    system_reserved: Annotated[dict[str, str] | None, Field(alias="systemReserved")] = None
    topology_manager_policy: Annotated[str | None, Field(alias="topologyManagerPolicy")] = None
    topology_manager_scope: Annotated[str | None, Field(alias="topologyManagerScope")] = None


class BottlerocketConfiguration(Model):
    """At `spec.hostOSConfiguration.bottlerocketConfiguration`."""

    boot: Boot | None = None
    kernel: Kernel | None = None
    kubernetes: Kubernetes | None = None


class CertBundle(Model):
    """At `spec.hostOSConfiguration.certBundles[]`."""

    data: str
    name: str


class NtpConfiguration(Model):
    """At `spec.hostOSConfiguration.ntpConfiguration`."""

    servers: list[str]


class HostOsConfiguration(Model):
    """At `spec.hostOSConfiguration`."""

    bottlerocket_configuration: Annotated[
        BottlerocketConfiguration | None, Field(alias="bottlerocketConfiguration")
    ] = None
    cert_bundles: Annotated[list[CertBundle] | None, Field(alias="certBundles")] = None
    ntp_configuration: Annotated[NtpConfiguration | None, Field(alias="ntpConfiguration")] = None


class User(Model):
    """At `spec.users[]`."""

    name: str
    ssh_authorized_keys: Annotated[list[str], Field(alias="sshAuthorizedKeys")]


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
    if TYPE_CHECKING:
        disk_gi_b: Any = None
    else:
        disk_gi_b = FormerName("disk_gib")
    if TYPE_CHECKING:
        memory_mi_b: Any = None
    else:
        memory_mi_b = FormerName("memory_mib")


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
