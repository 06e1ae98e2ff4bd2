# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.persistent_volume_claim import PersistentVolumeClaimSpec
from constructs_lib.kinds.k8s.models.shared import (
    LabelSelector,
    LocalObjectReference,
    TemplateMetadata,
)
from constructs_lib.objects.fields import Bool, Choice, Int
from constructs_lib.objects.model import Model


class NodeSelectorRequirement(Model):
    """`core.v1.NodeSelectorRequirement`."""

    key: str
    operator: Choice[Literal["DoesNotExist", "Exists", "Gt", "In", "Lt", "NotIn"]]
    values: list[str] | None = None


class NodeSelectorTerm(Model):
    """`core.v1.NodeSelectorTerm`."""

    match_expressions: Annotated[
        list[NodeSelectorRequirement] | None, Field(alias="matchExpressions")
    ] = None
    match_fields: Annotated[list[NodeSelectorRequirement] | None, Field(alias="matchFields")] = None


class PreferredSchedulingTerm(Model):
    """`core.v1.PreferredSchedulingTerm`."""

    preference: NodeSelectorTerm
    weight: Int


class NodeSelector(Model):
    """`core.v1.NodeSelector`."""

    node_selector_terms: Annotated[list[NodeSelectorTerm], Field(alias="nodeSelectorTerms")]


class NodeAffinity(Model):
    """`core.v1.NodeAffinity`."""

    preferred_during_scheduling_ignored_during_execution: Annotated[
        list[PreferredSchedulingTerm] | None,
        Field(alias="preferredDuringSchedulingIgnoredDuringExecution"),
    ] = None
    required_during_scheduling_ignored_during_execution: Annotated[
        NodeSelector | None, Field(alias="requiredDuringSchedulingIgnoredDuringExecution")
    ] = None


class PodAffinityTerm(Model):
    """`core.v1.PodAffinityTerm`."""

    label_selector: Annotated[LabelSelector | None, Field(alias="labelSelector")] = None
    match_label_keys: Annotated[list[str] | None, Field(alias="matchLabelKeys")] = None
    mismatch_label_keys: Annotated[list[str] | None, Field(alias="mismatchLabelKeys")] = None
    namespace_selector: Annotated[LabelSelector | None, Field(alias="namespaceSelector")] = None
    namespaces: list[str] | None = None
    topology_key: Annotated[str, Field(alias="topologyKey")]


class WeightedPodAffinityTerm(Model):
    """`core.v1.WeightedPodAffinityTerm`."""

    pod_affinity_term: Annotated[PodAffinityTerm, Field(alias="podAffinityTerm")]
    weight: Int


class PodAffinity(Model):
    """`core.v1.PodAffinity`."""

    preferred_during_scheduling_ignored_during_execution: Annotated[
        list[WeightedPodAffinityTerm] | None,
        Field(alias="preferredDuringSchedulingIgnoredDuringExecution"),
    ] = None
    required_during_scheduling_ignored_during_execution: Annotated[
        list[PodAffinityTerm] | None, Field(alias="requiredDuringSchedulingIgnoredDuringExecution")
    ] = None


class PodAntiAffinity(Model):
    """`core.v1.PodAntiAffinity`."""

    preferred_during_scheduling_ignored_during_execution: Annotated[
        list[WeightedPodAffinityTerm] | None,
        Field(alias="preferredDuringSchedulingIgnoredDuringExecution"),
    ] = None
    required_during_scheduling_ignored_during_execution: Annotated[
        list[PodAffinityTerm] | None, Field(alias="requiredDuringSchedulingIgnoredDuringExecution")
    ] = None


class Affinity(Model):
    """`core.v1.Affinity`."""

    node_affinity: Annotated[NodeAffinity | None, Field(alias="nodeAffinity")] = None
    pod_affinity: Annotated[PodAffinity | None, Field(alias="podAffinity")] = None
    pod_anti_affinity: Annotated[PodAntiAffinity | None, Field(alias="podAntiAffinity")] = None


class ConfigMapKeySelector(Model):
    """`core.v1.ConfigMapKeySelector`."""

    key: str
    name: str | None = None
    optional: Bool | None = None


class ObjectFieldSelector(Model):
    """`core.v1.ObjectFieldSelector`."""

    api_version: Annotated[str | None, Field(alias="apiVersion")] = None
    field_path: Annotated[str, Field(alias="fieldPath")]


class FileKeySelector(Model):
    """`core.v1.FileKeySelector`."""

    key: str
    optional: Bool | None = None
    path: str
    volume_name: Annotated[str, Field(alias="volumeName")]


class ResourceFieldSelector(Model):
    """`core.v1.ResourceFieldSelector`."""

    container_name: Annotated[str | None, Field(alias="containerName")] = None
    divisor: str | int | float | None = None
    resource: str


class SecretKeySelector(Model):
    """`core.v1.SecretKeySelector`."""

    key: str
    name: str | None = None
    optional: Bool | None = None


class EnvVarSource(Model):
    """`core.v1.EnvVarSource`."""

    config_map_key_ref: Annotated[ConfigMapKeySelector | None, Field(alias="configMapKeyRef")] = (
        None
    )
    field_ref: Annotated[ObjectFieldSelector | None, Field(alias="fieldRef")] = None
    file_key_ref: Annotated[FileKeySelector | None, Field(alias="fileKeyRef")] = None
    resource_field_ref: Annotated[ResourceFieldSelector | None, Field(alias="resourceFieldRef")] = (
        None
    )
    secret_key_ref: Annotated[SecretKeySelector | None, Field(alias="secretKeyRef")] = None


class EnvVar(Model):
    """`core.v1.EnvVar`."""

    name: str
    value: str | None = None
    value_from: Annotated[EnvVarSource | None, Field(alias="valueFrom")] = None


class ConfigMapEnvSource(Model):
    """`core.v1.ConfigMapEnvSource`."""

    name: str | None = None
    optional: Bool | None = None


class SecretEnvSource(Model):
    """`core.v1.SecretEnvSource`."""

    name: str | None = None
    optional: Bool | None = None


class EnvFromSource(Model):
    """`core.v1.EnvFromSource`."""

    config_map_ref: Annotated[ConfigMapEnvSource | None, Field(alias="configMapRef")] = None
    prefix: str | None = None
    secret_ref: Annotated[SecretEnvSource | None, Field(alias="secretRef")] = None


class ExecAction(Model):
    """`core.v1.ExecAction`."""

    command: list[str] | None = None


class HTTPHeader(Model):
    """`core.v1.HTTPHeader`."""

    name: str
    value: str | None = None


class HTTPGetAction(Model):
    """`core.v1.HTTPGetAction`."""

    host: str | None = None
    http_headers: Annotated[list[HTTPHeader] | None, Field(alias="httpHeaders")] = None
    path: str | None = None
    port: Int | str
    protocol: str | None = None
    scheme: Choice[Literal["HTTP", "HTTPS"]] | None = None


class SleepAction(Model):
    """`core.v1.SleepAction`."""

    seconds: Int


class TCPSocketAction(Model):
    """`core.v1.TCPSocketAction`."""

    host: str | None = None
    port: Int | str


class LifecycleHandler(Model):
    """`core.v1.LifecycleHandler`."""

    exec: ExecAction | None = None
    http_get: Annotated[HTTPGetAction | None, Field(alias="httpGet")] = None
    sleep: SleepAction | None = None
    tcp_socket: Annotated[TCPSocketAction | None, Field(alias="tcpSocket")] = None


class Lifecycle(Model):
    """`core.v1.Lifecycle`."""

    post_start: Annotated[LifecycleHandler | None, Field(alias="postStart")] = None
    pre_stop: Annotated[LifecycleHandler | None, Field(alias="preStop")] = None
    stop_signal: Annotated[str | None, Field(alias="stopSignal")] = None


class GRPCAction(Model):
    """`core.v1.GRPCAction`."""

    mode: str | None = None
    port: Int
    service: str | None = None


class Probe(Model):
    """`core.v1.Probe`."""

    exec: ExecAction | None = None
    failure_threshold: Annotated[Int | None, Field(alias="failureThreshold")] = None
    grpc: GRPCAction | None = None
    http_get: Annotated[HTTPGetAction | None, Field(alias="httpGet")] = None
    initial_delay_seconds: Annotated[Int | None, Field(alias="initialDelaySeconds")] = None
    period_seconds: Annotated[Int | None, Field(alias="periodSeconds")] = None
    success_threshold: Annotated[Int | None, Field(alias="successThreshold")] = None
    tcp_socket: Annotated[TCPSocketAction | None, Field(alias="tcpSocket")] = None
    termination_grace_period_seconds: Annotated[
        Int | None, Field(alias="terminationGracePeriodSeconds")
    ] = None
    timeout_seconds: Annotated[Int | None, Field(alias="timeoutSeconds")] = None


class ContainerPort(Model):
    """`core.v1.ContainerPort`."""

    container_port: Annotated[Int, Field(alias="containerPort")]
    host_ip: Annotated[str | None, Field(alias="hostIP")] = None
    host_port: Annotated[Int | None, Field(alias="hostPort")] = None
    name: str | None = None
    protocol: Choice[Literal["SCTP", "TCP", "UDP"]] | None = None


class ContainerResizePolicy(Model):
    """`core.v1.ContainerResizePolicy`."""

    resource_name: Annotated[str, Field(alias="resourceName")]
    restart_policy: Annotated[str, Field(alias="restartPolicy")]


class ResourceClaim(Model):
    """`core.v1.ResourceClaim`."""

    name: str
    request: str | None = None


class ResourceRequirements(Model):
    """`core.v1.ResourceRequirements`."""

    claims: list[ResourceClaim] | None = None
    limits: dict[str, str | int | float] | None = None
    requests: dict[str, str | int | float] | None = None


class ContainerRestartRuleOnExitCodes(Model):
    """`core.v1.ContainerRestartRuleOnExitCodes`."""

    operator: str
    values: list[Int] | None = None


class ContainerRestartRule(Model):
    """`core.v1.ContainerRestartRule`."""

    action: str
    exit_codes: Annotated[ContainerRestartRuleOnExitCodes | None, Field(alias="exitCodes")] = None


class AppArmorProfile(Model):
    """`core.v1.AppArmorProfile`."""

    localhost_profile: Annotated[str | None, Field(alias="localhostProfile")] = None
    type: Choice[Literal["Localhost", "RuntimeDefault", "Unconfined"]]


class Capabilities(Model):
    """`core.v1.Capabilities`."""

    add: list[str] | None = None
    drop: list[str] | None = None


class SELinuxOptions(Model):
    """`core.v1.SELinuxOptions`."""

    level: str | None = None
    role: str | None = None
    type: str | None = None
    user: str | None = None


class SeccompProfile(Model):
    """`core.v1.SeccompProfile`."""

    localhost_profile: Annotated[str | None, Field(alias="localhostProfile")] = None
    type: Choice[Literal["Localhost", "RuntimeDefault", "Unconfined"]]


class WindowsSecurityContextOptions(Model):
    """`core.v1.WindowsSecurityContextOptions`."""

    gmsa_credential_spec: Annotated[str | None, Field(alias="gmsaCredentialSpec")] = None
    gmsa_credential_spec_name: Annotated[str | None, Field(alias="gmsaCredentialSpecName")] = None
    host_process: Annotated[Bool | None, Field(alias="hostProcess")] = None
    run_as_user_name: Annotated[str | None, Field(alias="runAsUserName")] = None


class SecurityContext(Model):
    """`core.v1.SecurityContext`."""

    allow_privilege_escalation: Annotated[Bool | None, Field(alias="allowPrivilegeEscalation")] = (
        None
    )
    app_armor_profile: Annotated[AppArmorProfile | None, Field(alias="appArmorProfile")] = None
    capabilities: Capabilities | None = None
    privileged: Bool | None = None
    proc_mount: Annotated[
        Choice[Literal["Default", "Unmasked"]] | None, Field(alias="procMount")
    ] = None
    read_only_root_filesystem: Annotated[Bool | None, Field(alias="readOnlyRootFilesystem")] = None
    run_as_group: Annotated[Int | None, Field(alias="runAsGroup")] = None
    run_as_non_root: Annotated[Bool | None, Field(alias="runAsNonRoot")] = None
    run_as_user: Annotated[Int | None, Field(alias="runAsUser")] = None
    se_linux_options: Annotated[SELinuxOptions | None, Field(alias="seLinuxOptions")] = None
    seccomp_profile: Annotated[SeccompProfile | None, Field(alias="seccompProfile")] = None
    windows_options: Annotated[
        WindowsSecurityContextOptions | None, Field(alias="windowsOptions")
    ] = None


class VolumeDevice(Model):
    """`core.v1.VolumeDevice`."""

    device_path: Annotated[str, Field(alias="devicePath")]
    name: str


class VolumeMount(Model):
    """`core.v1.VolumeMount`."""

    bind_mount_options: Annotated[list[str] | None, Field(alias="bindMountOptions")] = None
    mount_path: Annotated[str, Field(alias="mountPath")]
    mount_propagation: Annotated[
        Choice[Literal["Bidirectional", "HostToContainer", "None"]] | None,
        Field(alias="mountPropagation"),
    ] = None
    name: str
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    recursive_read_only: Annotated[str | None, Field(alias="recursiveReadOnly")] = None
    sub_path: Annotated[str | None, Field(alias="subPath")] = None
    sub_path_expr: Annotated[str | None, Field(alias="subPathExpr")] = None


class Container(Model):
    """`core.v1.Container`."""

    args: list[str] | None = None
    command: list[str] | None = None
    env: list[EnvVar] | None = None
    env_from: Annotated[list[EnvFromSource] | None, Field(alias="envFrom")] = None
    image: str | None = None
    image_pull_policy: Annotated[
        Choice[Literal["Always", "IfNotPresent", "Never"]] | None, Field(alias="imagePullPolicy")
    ] = None
    lifecycle: Lifecycle | None = None
    liveness_probe: Annotated[Probe | None, Field(alias="livenessProbe")] = None
    name: str
    ports: list[ContainerPort] | None = None
    readiness_probe: Annotated[Probe | None, Field(alias="readinessProbe")] = None
    resize_policy: Annotated[list[ContainerResizePolicy] | None, Field(alias="resizePolicy")] = None
    resources: ResourceRequirements | None = None
    restart_policy: Annotated[str | None, Field(alias="restartPolicy")] = None
    restart_policy_rules: Annotated[
        list[ContainerRestartRule] | None, Field(alias="restartPolicyRules")
    ] = None
    security_context: Annotated[SecurityContext | None, Field(alias="securityContext")] = None
    startup_probe: Annotated[Probe | None, Field(alias="startupProbe")] = None
    stdin: Bool | None = None
    stdin_once: Annotated[Bool | None, Field(alias="stdinOnce")] = None
    termination_message_path: Annotated[str | None, Field(alias="terminationMessagePath")] = None
    termination_message_policy: Annotated[
        Choice[Literal["FallbackToLogsOnError", "File"]] | None,
        Field(alias="terminationMessagePolicy"),
    ] = None
    tty: Bool | None = None
    volume_devices: Annotated[list[VolumeDevice] | None, Field(alias="volumeDevices")] = None
    volume_mounts: Annotated[list[VolumeMount] | None, Field(alias="volumeMounts")] = None
    working_dir: Annotated[str | None, Field(alias="workingDir")] = None


class PodDNSConfigOption(Model):
    """`core.v1.PodDNSConfigOption`."""

    name: str | None = None
    value: str | None = None


class PodDNSConfig(Model):
    """`core.v1.PodDNSConfig`."""

    nameservers: list[str] | None = None
    options: list[PodDNSConfigOption] | None = None
    searches: list[str] | None = None


class EphemeralContainer(Model):
    """`core.v1.EphemeralContainer`."""

    args: list[str] | None = None
    command: list[str] | None = None
    env: list[EnvVar] | None = None
    env_from: Annotated[list[EnvFromSource] | None, Field(alias="envFrom")] = None
    image: str | None = None
    image_pull_policy: Annotated[
        Choice[Literal["Always", "IfNotPresent", "Never"]] | None, Field(alias="imagePullPolicy")
    ] = None
    lifecycle: Lifecycle | None = None
    liveness_probe: Annotated[Probe | None, Field(alias="livenessProbe")] = None
    name: str
    ports: list[ContainerPort] | None = None
    readiness_probe: Annotated[Probe | None, Field(alias="readinessProbe")] = None
    resize_policy: Annotated[list[ContainerResizePolicy] | None, Field(alias="resizePolicy")] = None
    resources: ResourceRequirements | None = None
    restart_policy: Annotated[str | None, Field(alias="restartPolicy")] = None
    restart_policy_rules: Annotated[
        list[ContainerRestartRule] | None, Field(alias="restartPolicyRules")
    ] = None
    security_context: Annotated[SecurityContext | None, Field(alias="securityContext")] = None
    startup_probe: Annotated[Probe | None, Field(alias="startupProbe")] = None
    stdin: Bool | None = None
    stdin_once: Annotated[Bool | None, Field(alias="stdinOnce")] = None
    target_container_name: Annotated[str | None, Field(alias="targetContainerName")] = None
    termination_message_path: Annotated[str | None, Field(alias="terminationMessagePath")] = None
    termination_message_policy: Annotated[
        Choice[Literal["FallbackToLogsOnError", "File"]] | None,
        Field(alias="terminationMessagePolicy"),
    ] = None
    tty: Bool | None = None
    volume_devices: Annotated[list[VolumeDevice] | None, Field(alias="volumeDevices")] = None
    volume_mounts: Annotated[list[VolumeMount] | None, Field(alias="volumeMounts")] = None
    working_dir: Annotated[str | None, Field(alias="workingDir")] = None


class EvictionResponder(Model):
    """`core.v1.EvictionResponder`."""

    name: str
    priority: Int


class HostAlias(Model):
    """`core.v1.HostAlias`."""

    hostnames: list[str] | None = None
    ip: str


class PodOS(Model):
    """`core.v1.PodOS`."""

    name: str


class PodReadinessGate(Model):
    """`core.v1.PodReadinessGate`."""

    condition_type: Annotated[str, Field(alias="conditionType")]


class ClaimSource(Model):
    """`core.v1.ClaimSource`."""

    resource_claim_name: Annotated[str | None, Field(alias="resourceClaimName")] = None
    resource_claim_template_name: Annotated[
        str | None, Field(alias="resourceClaimTemplateName")
    ] = None


class PodResourceClaim(Model):
    """`core.v1.PodResourceClaim`."""

    name: str
    resource_claim_name: Annotated[str | None, Field(alias="resourceClaimName")] = None
    resource_claim_template_name: Annotated[
        str | None, Field(alias="resourceClaimTemplateName")
    ] = None
    source: ClaimSource | None = None


class PodSchedulingGate(Model):
    """`core.v1.PodSchedulingGate`."""

    name: str


class PodSchedulingGroup(Model):
    """`core.v1.PodSchedulingGroup`."""

    pod_group_name: Annotated[str | None, Field(alias="podGroupName")] = None


class Sysctl(Model):
    """`core.v1.Sysctl`."""

    name: str
    value: str


class PodSecurityContext(Model):
    """`core.v1.PodSecurityContext`."""

    app_armor_profile: Annotated[AppArmorProfile | None, Field(alias="appArmorProfile")] = None
    fs_group: Annotated[Int | None, Field(alias="fsGroup")] = None
    fs_group_change_policy: Annotated[
        Choice[Literal["Always", "OnRootMismatch"]] | None, Field(alias="fsGroupChangePolicy")
    ] = None
    run_as_group: Annotated[Int | None, Field(alias="runAsGroup")] = None
    run_as_non_root: Annotated[Bool | None, Field(alias="runAsNonRoot")] = None
    run_as_user: Annotated[Int | None, Field(alias="runAsUser")] = None
    se_linux_change_policy: Annotated[str | None, Field(alias="seLinuxChangePolicy")] = None
    se_linux_options: Annotated[SELinuxOptions | None, Field(alias="seLinuxOptions")] = None
    seccomp_profile: Annotated[SeccompProfile | None, Field(alias="seccompProfile")] = None
    supplemental_groups: Annotated[list[Int] | None, Field(alias="supplementalGroups")] = None
    supplemental_groups_policy: Annotated[
        Choice[Literal["Merge", "Strict"]] | None, Field(alias="supplementalGroupsPolicy")
    ] = None
    sysctls: list[Sysctl] | None = None
    windows_options: Annotated[
        WindowsSecurityContextOptions | None, Field(alias="windowsOptions")
    ] = None


class Toleration(Model):
    """`core.v1.Toleration`."""

    effect: Choice[Literal["NoExecute", "NoSchedule", "PreferNoSchedule"]] | None = None
    key: str | None = None
    operator: Choice[Literal["Equal", "Exists", "Gt", "Lt"]] | None = None
    toleration_seconds: Annotated[Int | None, Field(alias="tolerationSeconds")] = None
    value: str | None = None


class TopologySpreadConstraint(Model):
    """`core.v1.TopologySpreadConstraint`."""

    label_selector: Annotated[LabelSelector | None, Field(alias="labelSelector")] = None
    match_label_keys: Annotated[list[str] | None, Field(alias="matchLabelKeys")] = None
    max_skew: Annotated[Int, Field(alias="maxSkew")]
    min_domains: Annotated[Int | None, Field(alias="minDomains")] = None
    node_affinity_policy: Annotated[
        Choice[Literal["Honor", "Ignore"]] | None, Field(alias="nodeAffinityPolicy")
    ] = None
    node_taints_policy: Annotated[
        Choice[Literal["Honor", "Ignore"]] | None, Field(alias="nodeTaintsPolicy")
    ] = None
    topology_key: Annotated[str, Field(alias="topologyKey")]
    when_unsatisfiable: Annotated[
        Choice[Literal["DoNotSchedule", "ScheduleAnyway"]], Field(alias="whenUnsatisfiable")
    ]


class AWSElasticBlockStoreVolumeSource(Model):
    """`core.v1.AWSElasticBlockStoreVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    partition: Int | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    volume_id: Annotated[str, Field(alias="volumeID")]


class AzureDiskVolumeSource(Model):
    """`core.v1.AzureDiskVolumeSource`."""

    caching_mode: Annotated[
        Choice[Literal["None", "ReadOnly", "ReadWrite"]] | None, Field(alias="cachingMode")
    ] = None
    disk_name: Annotated[str, Field(alias="diskName")]
    disk_uri: Annotated[str, Field(alias="diskURI")]
    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    kind: Choice[Literal["Dedicated", "Managed", "Shared"]] | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None


class AzureFileVolumeSource(Model):
    """`core.v1.AzureFileVolumeSource`."""

    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_name: Annotated[str, Field(alias="secretName")]
    share_name: Annotated[str, Field(alias="shareName")]


class CephFSVolumeSource(Model):
    """`core.v1.CephFSVolumeSource`."""

    monitors: list[str]
    path: str | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_file: Annotated[str | None, Field(alias="secretFile")] = None
    secret_ref: Annotated[LocalObjectReference | None, Field(alias="secretRef")] = None
    user: str | None = None


class CinderVolumeSource(Model):
    """`core.v1.CinderVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[LocalObjectReference | None, Field(alias="secretRef")] = None
    volume_id: Annotated[str, Field(alias="volumeID")]


class KeyToPath(Model):
    """`core.v1.KeyToPath`."""

    key: str
    mode: Int | None = None
    path: str
    user: Int | None = None


class ConfigMapVolumeSource(Model):
    """`core.v1.ConfigMapVolumeSource`."""

    default_mode: Annotated[Int | None, Field(alias="defaultMode")] = None
    default_user: Annotated[Int | None, Field(alias="defaultUser")] = None
    items: list[KeyToPath] | None = None
    name: str | None = None
    optional: Bool | None = None


class CSIVolumeSource(Model):
    """`core.v1.CSIVolumeSource`."""

    driver: str
    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    node_publish_secret_ref: Annotated[
        LocalObjectReference | None, Field(alias="nodePublishSecretRef")
    ] = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    volume_attributes: Annotated[dict[str, str] | None, Field(alias="volumeAttributes")] = None


class DownwardAPIVolumeFile(Model):
    """`core.v1.DownwardAPIVolumeFile`."""

    field_ref: Annotated[ObjectFieldSelector | None, Field(alias="fieldRef")] = None
    mode: Int | None = None
    path: str
    resource_field_ref: Annotated[ResourceFieldSelector | None, Field(alias="resourceFieldRef")] = (
        None
    )
    user: Int | None = None


class DownwardAPIVolumeSource(Model):
    """`core.v1.DownwardAPIVolumeSource`."""

    default_mode: Annotated[Int | None, Field(alias="defaultMode")] = None
    default_user: Annotated[Int | None, Field(alias="defaultUser")] = None
    items: list[DownwardAPIVolumeFile] | None = None


class EmptyDirVolumeSource(Model):
    """`core.v1.EmptyDirVolumeSource`."""

    medium: str | None = None
    mode: Int | None = None
    size_limit: Annotated[str | int | float | None, Field(alias="sizeLimit")] = None


class PersistentVolumeClaimTemplate(Model):
    """`core.v1.PersistentVolumeClaimTemplate`."""

    metadata: TemplateMetadata | None = None
    spec: PersistentVolumeClaimSpec


class EphemeralVolumeSource(Model):
    """`core.v1.EphemeralVolumeSource`."""

    volume_claim_template: Annotated[
        PersistentVolumeClaimTemplate | None, Field(alias="volumeClaimTemplate")
    ] = None


class FCVolumeSource(Model):
    """`core.v1.FCVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    lun: Int | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    target_wwns: Annotated[list[str] | None, Field(alias="targetWWNs")] = None
    wwids: list[str] | None = None


class FlexVolumeSource(Model):
    """`core.v1.FlexVolumeSource`."""

    driver: str
    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    options: dict[str, str] | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[LocalObjectReference | None, Field(alias="secretRef")] = None


class FlockerVolumeSource(Model):
    """`core.v1.FlockerVolumeSource`."""

    dataset_name: Annotated[str | None, Field(alias="datasetName")] = None
    dataset_uuid: Annotated[str | None, Field(alias="datasetUUID")] = None


class GCEPersistentDiskVolumeSource(Model):
    """`core.v1.GCEPersistentDiskVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    partition: Int | None = None
    pd_name: Annotated[str, Field(alias="pdName")]
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None


class GitRepoVolumeSource(Model):
    """`core.v1.GitRepoVolumeSource`."""

    directory: str | None = None
    repository: str
    revision: str | None = None


class GlusterfsVolumeSource(Model):
    """`core.v1.GlusterfsVolumeSource`."""

    endpoints: str
    path: str
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None


class HostPathVolumeSource(Model):
    """`core.v1.HostPathVolumeSource`."""

    path: str
    type: (
        Choice[
            Literal[
                "",
                "BlockDevice",
                "CharDevice",
                "Directory",
                "DirectoryOrCreate",
                "File",
                "FileOrCreate",
                "Socket",
            ]
        ]
        | None
    ) = None


class ImageVolumeSource(Model):
    """`core.v1.ImageVolumeSource`."""

    pull_policy: Annotated[str | None, Field(alias="pullPolicy")] = None
    reference: str | None = None


class ISCSIVolumeSource(Model):
    """`core.v1.ISCSIVolumeSource`."""

    chap_auth_discovery: Annotated[Bool | None, Field(alias="chapAuthDiscovery")] = None
    chap_auth_session: Annotated[Bool | None, Field(alias="chapAuthSession")] = None
    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    initiator_name: Annotated[str | None, Field(alias="initiatorName")] = None
    iqn: str
    iscsi_interface: Annotated[str | None, Field(alias="iscsiInterface")] = None
    lun: Int
    portals: list[str] | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[LocalObjectReference | None, Field(alias="secretRef")] = None
    target_portal: Annotated[str, Field(alias="targetPortal")]


class NFSVolumeSource(Model):
    """`core.v1.NFSVolumeSource`."""

    path: str
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    server: str


class PersistentVolumeClaimVolumeSource(Model):
    """`core.v1.PersistentVolumeClaimVolumeSource`."""

    claim_name: Annotated[str, Field(alias="claimName")]
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None


class PhotonPersistentDiskVolumeSource(Model):
    """`core.v1.PhotonPersistentDiskVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    pd_id: Annotated[str, Field(alias="pdID")]


class PortworxVolumeSource(Model):
    """`core.v1.PortworxVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    volume_id: Annotated[str, Field(alias="volumeID")]


class ClusterTrustBundleProjection(Model):
    """`core.v1.ClusterTrustBundleProjection`."""

    label_selector: Annotated[LabelSelector | None, Field(alias="labelSelector")] = None
    name: str | None = None
    optional: Bool | None = None
    path: str
    signer_name: Annotated[str | None, Field(alias="signerName")] = None
    user: Int | None = None


class ConfigMapProjection(Model):
    """`core.v1.ConfigMapProjection`."""

    items: list[KeyToPath] | None = None
    name: str | None = None
    optional: Bool | None = None


class DownwardAPIProjection(Model):
    """`core.v1.DownwardAPIProjection`."""

    items: list[DownwardAPIVolumeFile] | None = None


class PodCertificateProjection(Model):
    """`core.v1.PodCertificateProjection`."""

    certificate_chain_path: Annotated[str | None, Field(alias="certificateChainPath")] = None
    credential_bundle_path: Annotated[str | None, Field(alias="credentialBundlePath")] = None
    key_path: Annotated[str | None, Field(alias="keyPath")] = None
    key_type: Annotated[str, Field(alias="keyType")]
    max_expiration_seconds: Annotated[Int | None, Field(alias="maxExpirationSeconds")] = None
    signer_name: Annotated[str, Field(alias="signerName")]
    user: Int | None = None
    user_annotations: Annotated[dict[str, str] | None, Field(alias="userAnnotations")] = None


class SecretProjection(Model):
    """`core.v1.SecretProjection`."""

    items: list[KeyToPath] | None = None
    name: str | None = None
    optional: Bool | None = None


class ServiceAccountTokenProjection(Model):
    """`core.v1.ServiceAccountTokenProjection`."""

    audience: str | None = None
    expiration_seconds: Annotated[Int | None, Field(alias="expirationSeconds")] = None
    path: str
    user: Int | None = None


class VolumeProjection(Model):
    """`core.v1.VolumeProjection`."""

    cluster_trust_bundle: Annotated[
        ClusterTrustBundleProjection | None, Field(alias="clusterTrustBundle")
    ] = None
    config_map: Annotated[ConfigMapProjection | None, Field(alias="configMap")] = None
    downward_api: Annotated[DownwardAPIProjection | None, Field(alias="downwardAPI")] = None
    pod_certificate: Annotated[PodCertificateProjection | None, Field(alias="podCertificate")] = (
        None
    )
    secret: SecretProjection | None = None
    service_account_token: Annotated[
        ServiceAccountTokenProjection | None, Field(alias="serviceAccountToken")
    ] = None


class ProjectedVolumeSource(Model):
    """`core.v1.ProjectedVolumeSource`."""

    default_mode: Annotated[Int | None, Field(alias="defaultMode")] = None
    default_user: Annotated[Int | None, Field(alias="defaultUser")] = None
    sources: list[VolumeProjection] | None = None


class QuobyteVolumeSource(Model):
    """`core.v1.QuobyteVolumeSource`."""

    group: str | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    registry: str
    tenant: str | None = None
    user: str | None = None
    volume: str


class RBDVolumeSource(Model):
    """`core.v1.RBDVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    image: str
    keyring: str | None = None
    monitors: list[str]
    pool: str | None = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[LocalObjectReference | None, Field(alias="secretRef")] = None
    user: str | None = None


class ScaleIOVolumeSource(Model):
    """`core.v1.ScaleIOVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    gateway: str
    protection_domain: Annotated[str | None, Field(alias="protectionDomain")] = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[LocalObjectReference, Field(alias="secretRef")]
    ssl_enabled: Annotated[Bool | None, Field(alias="sslEnabled")] = None
    storage_mode: Annotated[str | None, Field(alias="storageMode")] = None
    storage_pool: Annotated[str | None, Field(alias="storagePool")] = None
    system: str
    volume_name: Annotated[str | None, Field(alias="volumeName")] = None


class SecretVolumeSource(Model):
    """`core.v1.SecretVolumeSource`."""

    default_mode: Annotated[Int | None, Field(alias="defaultMode")] = None
    default_user: Annotated[Int | None, Field(alias="defaultUser")] = None
    items: list[KeyToPath] | None = None
    optional: Bool | None = None
    secret_name: Annotated[str | None, Field(alias="secretName")] = None


class StorageOSVolumeSource(Model):
    """`core.v1.StorageOSVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    read_only: Annotated[Bool | None, Field(alias="readOnly")] = None
    secret_ref: Annotated[LocalObjectReference | None, Field(alias="secretRef")] = None
    volume_name: Annotated[str | None, Field(alias="volumeName")] = None
    volume_namespace: Annotated[str | None, Field(alias="volumeNamespace")] = None


class VsphereVirtualDiskVolumeSource(Model):
    """`core.v1.VsphereVirtualDiskVolumeSource`."""

    fs_type: Annotated[str | None, Field(alias="fsType")] = None
    storage_policy_id: Annotated[str | None, Field(alias="storagePolicyID")] = None
    storage_policy_name: Annotated[str | None, Field(alias="storagePolicyName")] = None
    volume_path: Annotated[str, Field(alias="volumePath")]


class Volume(Model):
    """`core.v1.Volume`."""

    aws_elastic_block_store: Annotated[
        AWSElasticBlockStoreVolumeSource | None, Field(alias="awsElasticBlockStore")
    ] = None
    azure_disk: Annotated[AzureDiskVolumeSource | None, Field(alias="azureDisk")] = None
    azure_file: Annotated[AzureFileVolumeSource | None, Field(alias="azureFile")] = None
    cephfs: CephFSVolumeSource | None = None
    cinder: CinderVolumeSource | None = None
    config_map: Annotated[ConfigMapVolumeSource | None, Field(alias="configMap")] = None
    csi: CSIVolumeSource | None = None
    downward_api: Annotated[DownwardAPIVolumeSource | None, Field(alias="downwardAPI")] = None
    empty_dir: Annotated[EmptyDirVolumeSource | None, Field(alias="emptyDir")] = None
    ephemeral: EphemeralVolumeSource | None = None
    fc: FCVolumeSource | None = None
    flex_volume: Annotated[FlexVolumeSource | None, Field(alias="flexVolume")] = None
    flocker: FlockerVolumeSource | None = None
    gce_persistent_disk: Annotated[
        GCEPersistentDiskVolumeSource | None, Field(alias="gcePersistentDisk")
    ] = None
    git_repo: Annotated[GitRepoVolumeSource | None, Field(alias="gitRepo")] = None
    glusterfs: GlusterfsVolumeSource | None = None
    host_path: Annotated[HostPathVolumeSource | None, Field(alias="hostPath")] = None
    image: ImageVolumeSource | None = None
    iscsi: ISCSIVolumeSource | None = None
    name: str
    nfs: NFSVolumeSource | None = None
    persistent_volume_claim: Annotated[
        PersistentVolumeClaimVolumeSource | None, Field(alias="persistentVolumeClaim")
    ] = None
    photon_persistent_disk: Annotated[
        PhotonPersistentDiskVolumeSource | None, Field(alias="photonPersistentDisk")
    ] = None
    portworx_volume: Annotated[PortworxVolumeSource | None, Field(alias="portworxVolume")] = None
    projected: ProjectedVolumeSource | None = None
    quobyte: QuobyteVolumeSource | None = None
    rbd: RBDVolumeSource | None = None
    scale_io: Annotated[ScaleIOVolumeSource | None, Field(alias="scaleIO")] = None
    secret: SecretVolumeSource | None = None
    storageos: StorageOSVolumeSource | None = None
    vsphere_volume: Annotated[
        VsphereVirtualDiskVolumeSource | None, Field(alias="vsphereVolume")
    ] = None


class WorkloadReference(Model):
    """`core.v1.WorkloadReference`."""

    name: str
    pod_group: Annotated[str, Field(alias="podGroup")]
    pod_group_replica_key: Annotated[str | None, Field(alias="podGroupReplicaKey")] = None


class PodSpec(Model):
    """`core.v1.PodSpec`."""

    active_deadline_seconds: Annotated[Int | None, Field(alias="activeDeadlineSeconds")] = None
    affinity: Affinity | None = None
    automount_service_account_token: Annotated[
        Bool | None, Field(alias="automountServiceAccountToken")
    ] = None
    containers: list[Container]
    dns_config: Annotated[PodDNSConfig | None, Field(alias="dnsConfig")] = None
    dns_policy: Annotated[
        Choice[Literal["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]] | None,
        Field(alias="dnsPolicy"),
    ] = None
    enable_service_links: Annotated[Bool | None, Field(alias="enableServiceLinks")] = None
    ephemeral_containers: Annotated[
        list[EphemeralContainer] | None, Field(alias="ephemeralContainers")
    ] = None
    eviction_responders: Annotated[
        list[EvictionResponder] | None, Field(alias="evictionResponders")
    ] = None
    host_aliases: Annotated[list[HostAlias] | None, Field(alias="hostAliases")] = None
    host_ipc: Annotated[Bool | None, Field(alias="hostIPC")] = None
    host_network: Annotated[Bool | None, Field(alias="hostNetwork")] = None
    host_pid: Annotated[Bool | None, Field(alias="hostPID")] = None
    host_users: Annotated[Bool | None, Field(alias="hostUsers")] = None
    hostname: str | None = None
    hostname_override: Annotated[str | None, Field(alias="hostnameOverride")] = None
    image_pull_secrets: Annotated[
        list[LocalObjectReference] | None, Field(alias="imagePullSecrets")
    ] = None
    init_containers: Annotated[list[Container] | None, Field(alias="initContainers")] = None
    node_name: Annotated[str | None, Field(alias="nodeName")] = None
    node_selector: Annotated[dict[str, str] | None, Field(alias="nodeSelector")] = None
    os: PodOS | None = None
    overhead: dict[str, str | int | float] | None = None
    preemption_policy: Annotated[
        Choice[Literal["Never", "PreemptLowerPriority"]] | None, Field(alias="preemptionPolicy")
    ] = None
    priority: Int | None = None
    priority_class_name: Annotated[str | None, Field(alias="priorityClassName")] = None
    readiness_gates: Annotated[list[PodReadinessGate] | None, Field(alias="readinessGates")] = None
    resource_claims: Annotated[list[PodResourceClaim] | None, Field(alias="resourceClaims")] = None
    resources: ResourceRequirements | None = None
    restart_policy: Annotated[
        Choice[Literal["Always", "Never", "OnFailure"]] | None, Field(alias="restartPolicy")
    ] = None
    runtime_class_name: Annotated[str | None, Field(alias="runtimeClassName")] = None
    scheduler_name: Annotated[str | None, Field(alias="schedulerName")] = None
    scheduling_gates: Annotated[list[PodSchedulingGate] | None, Field(alias="schedulingGates")] = (
        None
    )
    scheduling_group: Annotated[PodSchedulingGroup | None, Field(alias="schedulingGroup")] = None
    security_context: Annotated[PodSecurityContext | None, Field(alias="securityContext")] = None
    service_account: Annotated[str | None, Field(alias="serviceAccount")] = None
    service_account_name: Annotated[str | None, Field(alias="serviceAccountName")] = None
    set_hostname_as_fqdn: Annotated[Bool | None, Field(alias="setHostnameAsFQDN")] = None
    share_process_namespace: Annotated[Bool | None, Field(alias="shareProcessNamespace")] = None
    subdomain: str | None = None
    termination_grace_period_seconds: Annotated[
        Int | None, Field(alias="terminationGracePeriodSeconds")
    ] = None
    tolerations: list[Toleration] | None = None
    topology_spread_constraints: Annotated[
        list[TopologySpreadConstraint] | None, Field(alias="topologySpreadConstraints")
    ] = None
    volumes: list[Volume] | None = None
    workload_ref: Annotated[WorkloadReference | None, Field(alias="workloadRef")] = None


class Pod(BuiltinKind):
    """A Pod of `v1`."""

    traits = traits_of("v1", "Pod")

    api_version: Annotated[Literal["v1"], Field(alias="apiVersion")] = "v1"
    kind: Literal["Pod"] = "Pod"
    spec: PodSpec | None = None


class PodTemplateSpec(Model):
    """`core.v1.PodTemplateSpec`."""

    metadata: TemplateMetadata | None = None
    spec: PodSpec | None = None
