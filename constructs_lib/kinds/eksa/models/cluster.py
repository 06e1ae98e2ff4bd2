# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The Cluster kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Any, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Duration, FreeForm, Int
from constructs_lib.objects.model import Model


class BundlesRef(Model):
    """At `spec.bundlesRef`."""

    api_version: Annotated[str, Field(alias="apiVersion")]
    name: str
    namespace: str


class Cilium(Model):
    """At `spec.clusterNetwork.cniConfig.cilium`."""

    cni_exclusive: Annotated[Bool | None, Field(alias="cniExclusive")] = None
    egress_masquerade_interfaces: Annotated[
        str | None, Field(alias="egressMasqueradeInterfaces")
    ] = None
    helm_values: Annotated[Any | None, Field(alias="helmValues")] = None
    ipv4_native_routing_cidr: Annotated[str | None, Field(alias="ipv4NativeRoutingCIDR")] = None
    ipv6_native_routing_cidr: Annotated[str | None, Field(alias="ipv6NativeRoutingCIDR")] = None
    policy_enforcement_mode: Annotated[str | None, Field(alias="policyEnforcementMode")] = None
    routing_mode: Annotated[str | None, Field(alias="routingMode")] = None
    skip_upgrade: Annotated[Bool | None, Field(alias="skipUpgrade")] = None


class Kindnetd(Model):
    """At `spec.clusterNetwork.cniConfig.kindnetd`."""


class CniConfig(Model):
    """At `spec.clusterNetwork.cniConfig`."""

    cilium: Cilium | None = None
    kindnetd: Kindnetd | None = None


class ResolvConf(Model):
    """At `spec.clusterNetwork.dns.resolvConf`."""

    path: str | None = None


class Dns(Model):
    """At `spec.clusterNetwork.dns`."""

    resolv_conf: Annotated[ResolvConf | None, Field(alias="resolvConf")] = None


class Nodes(Model):
    """At `spec.clusterNetwork.nodes`."""

    cidr_mask_size: Annotated[Int | None, Field(alias="cidrMaskSize")] = None


class Pods(Model):
    """At `spec.clusterNetwork.pods`."""

    cidr_blocks: Annotated[list[str] | None, Field(alias="cidrBlocks")] = None


class Services(Model):
    """At `spec.clusterNetwork.services`."""

    cidr_blocks: Annotated[list[str] | None, Field(alias="cidrBlocks")] = None


class ClusterNetwork(Model):
    """At `spec.clusterNetwork`."""

    cni: str | None = None
    cni_config: Annotated[CniConfig | None, Field(alias="cniConfig")] = None
    dns: Dns | None = None
    nodes: Nodes | None = None
    pods: Pods | None = None
    services: Services | None = None


class Endpoint(Model):
    """At `spec.controlPlaneConfiguration.endpoint`."""

    host: str


class Ref(Model):
    """At `spec.datacenterRef`, `spec.gitOpsRef`, `spec.identityProviderRefs[]` and elsewhere."""

    kind: str | None = None
    name: str | None = None


class MachineHealthCheck(Model):
    """At `spec.machineHealthCheck`, `spec.controlPlaneConfiguration.machineHealthCheck`,
    `spec.workerNodeGroupConfigurations[].machineHealthCheck`.
    """

    max_unhealthy: Annotated[Int | str | None, Field(alias="maxUnhealthy")] = None
    node_startup_timeout: Annotated[Duration | None, Field(alias="nodeStartupTimeout")] = None
    unhealthy_machine_timeout: Annotated[
        Duration | None, Field(alias="unhealthyMachineTimeout")
    ] = None


class Taint(Model):
    """At `spec.controlPlaneConfiguration.taints[]`,
    `spec.workerNodeGroupConfigurations[].taints[]`.
    """

    effect: str
    key: str
    time_added: Annotated[str | None, Field(alias="timeAdded")] = None
    value: str | None = None


class ControlPlaneUpdate(Model):
    """At `spec.controlPlaneConfiguration.upgradeRolloutStrategy.rollingUpdate`."""

    max_surge: Annotated[Int, Field(alias="maxSurge")]


class ControlPlaneRolloutStrategy(Model):
    """At `spec.controlPlaneConfiguration.upgradeRolloutStrategy`."""

    rolling_update: Annotated[ControlPlaneUpdate | None, Field(alias="rollingUpdate")] = None
    type: str | None = None


class ControlPlaneConfiguration(Model):
    """At `spec.controlPlaneConfiguration`."""

    api_server_extra_args: Annotated[dict[str, str] | None, Field(alias="apiServerExtraArgs")] = (
        None
    )
    audit_policy_content: Annotated[str | None, Field(alias="auditPolicyContent")] = None
    cert_sans: Annotated[list[str] | None, Field(alias="certSans")] = None
    count: Int | None = None
    endpoint: Endpoint | None = None
    kubelet_configuration: Annotated[FreeForm | None, Field(alias="kubeletConfiguration")] = None
    labels: dict[str, str] | None = None
    machine_group_ref: Annotated[Ref | None, Field(alias="machineGroupRef")] = None
    machine_health_check: Annotated[
        MachineHealthCheck | None, Field(alias="machineHealthCheck")
    ] = None
    skip_admission_for_system_resources: Annotated[
        Bool | None, Field(alias="skipAdmissionForSystemResources")
    ] = None
    skip_load_balancer_deployment: Annotated[
        Bool | None, Field(alias="skipLoadBalancerDeployment")
    ] = None
    taints: list[Taint] | None = None
    upgrade_rollout_strategy: Annotated[
        ControlPlaneRolloutStrategy | None, Field(alias="upgradeRolloutStrategy")
    ] = None


class Kms(Model):
    """At `spec.etcdEncryption[].providers[].kms`."""

    cachesize: Int | None = None
    name: str
    socket_listen_address: Annotated[str, Field(alias="socketListenAddress")]
    timeout: str | None = None


class Provider(Model):
    """At `spec.etcdEncryption[].providers[]`."""

    kms: Kms


class EtcdEncryption(Model):
    """At `spec.etcdEncryption[]`."""

    providers: list[Provider]
    resources: list[str]


class ExternalEtcdConfiguration(Model):
    """At `spec.externalEtcdConfiguration`."""

    count: Int | None = None
    machine_group_ref: Annotated[Ref | None, Field(alias="machineGroupRef")] = None


class ManagementCluster(Model):
    """At `spec.managementCluster`."""

    name: str | None = None


class Limits(Model):
    """At `spec.packages.controller.resources.limits`."""

    cpu: str | None = None
    memory: str | None = None


class Requests(Model):
    """At `spec.packages.controller.resources.requests`."""

    cpu: str | None = None
    memory: str | None = None


class Resources(Model):
    """At `spec.packages.controller.resources`."""

    limits: Limits | None = None
    requests: Requests | None = None


class Controller(Model):
    """At `spec.packages.controller`."""

    digest: str | None = None
    disable_webhooks: Annotated[Bool | None, Field(alias="disableWebhooks")] = None
    env: list[str] | None = None
    repository: str | None = None
    resources: Resources | None = None
    tag: str | None = None


class Cronjob(Model):
    """At `spec.packages.cronjob`."""

    digest: str | None = None
    disable: Bool | None = None
    repository: str | None = None
    tag: str | None = None


class Packages(Model):
    """At `spec.packages`."""

    controller: Controller | None = None
    cronjob: Cronjob | None = None
    disable: Bool | None = None


class PodIamConfig(Model):
    """At `spec.podIamConfig`."""

    service_account_issuer: Annotated[str, Field(alias="serviceAccountIssuer")]


class ProxyConfiguration(Model):
    """At `spec.proxyConfiguration`."""

    http_proxy: Annotated[str | None, Field(alias="httpProxy")] = None
    https_proxy: Annotated[str | None, Field(alias="httpsProxy")] = None
    no_proxy: Annotated[list[str] | None, Field(alias="noProxy")] = None


class OciNamespace(Model):
    """At `spec.registryMirrorConfiguration.ociNamespaces[]`."""

    namespace: str
    registry: str


class RegistryMirrorConfiguration(Model):
    """At `spec.registryMirrorConfiguration`."""

    authenticate: Bool | None = None
    ca_cert_content: Annotated[str | None, Field(alias="caCertContent")] = None
    endpoint: str | None = None
    insecure_skip_verify: Annotated[Bool | None, Field(alias="insecureSkipVerify")] = None
    oci_namespaces: Annotated[list[OciNamespace] | None, Field(alias="ociNamespaces")] = None
    port: str | None = None


class AutoscalingConfiguration(Model):
    """At `spec.workerNodeGroupConfigurations[].autoscalingConfiguration`."""

    max_count: Annotated[Int | None, Field(alias="maxCount")] = None
    min_count: Annotated[Int | None, Field(alias="minCount")] = None


class WorkerUpdate(Model):
    """At `spec.workerNodeGroupConfigurations[].upgradeRolloutStrategy.rollingUpdate`."""

    max_surge: Annotated[Int, Field(alias="maxSurge")]
    max_unavailable: Annotated[Int, Field(alias="maxUnavailable")]


class WorkerRolloutStrategy(Model):
    """At `spec.workerNodeGroupConfigurations[].upgradeRolloutStrategy`."""

    rolling_update: Annotated[WorkerUpdate | None, Field(alias="rollingUpdate")] = None
    type: str | None = None


class WorkerNodeGroupConfiguration(Model):
    """At `spec.workerNodeGroupConfigurations[]`."""

    autoscaling_configuration: Annotated[
        AutoscalingConfiguration | None, Field(alias="autoscalingConfiguration")
    ] = None
    count: Int | None = None
    failure_domains: Annotated[list[str] | None, Field(alias="failureDomains")] = None
    kubelet_configuration: Annotated[FreeForm | None, Field(alias="kubeletConfiguration")] = None
    kubernetes_version: Annotated[str | None, Field(alias="kubernetesVersion")] = None
    labels: dict[str, str] | None = None
    machine_group_ref: Annotated[Ref | None, Field(alias="machineGroupRef")] = None
    machine_health_check: Annotated[
        MachineHealthCheck | None, Field(alias="machineHealthCheck")
    ] = None
    name: str | None = None
    taints: list[Taint] | None = None
    upgrade_rollout_strategy: Annotated[
        WorkerRolloutStrategy | None, Field(alias="upgradeRolloutStrategy")
    ] = None


class ClusterSpec(Model):
    """At `spec`."""

    bundles_ref: Annotated[BundlesRef | None, Field(alias="bundlesRef")] = None
    cluster_network: Annotated[ClusterNetwork | None, Field(alias="clusterNetwork")] = None
    control_plane_configuration: Annotated[
        ControlPlaneConfiguration | None, Field(alias="controlPlaneConfiguration")
    ] = None
    datacenter_ref: Annotated[Ref | None, Field(alias="datacenterRef")] = None
    eksa_version: Annotated[str | None, Field(alias="eksaVersion")] = None
    etcd_encryption: Annotated[list[EtcdEncryption] | None, Field(alias="etcdEncryption")] = None
    external_etcd_configuration: Annotated[
        ExternalEtcdConfiguration | None, Field(alias="externalEtcdConfiguration")
    ] = None
    git_ops_ref: Annotated[Ref | None, Field(alias="gitOpsRef")] = None
    identity_provider_refs: Annotated[list[Ref] | None, Field(alias="identityProviderRefs")] = None
    kubernetes_version: Annotated[str | None, Field(alias="kubernetesVersion")] = None
    license_token: Annotated[str | None, Field(alias="licenseToken")] = None
    machine_health_check: Annotated[
        MachineHealthCheck | None, Field(alias="machineHealthCheck")
    ] = None
    management_cluster: Annotated[ManagementCluster | None, Field(alias="managementCluster")] = None
    packages: Packages | None = None
    pod_iam_config: Annotated[PodIamConfig | None, Field(alias="podIamConfig")] = None
    proxy_configuration: Annotated[ProxyConfiguration | None, Field(alias="proxyConfiguration")] = (
        None
    )
    registry_mirror_configuration: Annotated[
        RegistryMirrorConfiguration | None, Field(alias="registryMirrorConfiguration")
    ] = None
    worker_node_group_configurations: Annotated[
        list[WorkerNodeGroupConfiguration] | None, Field(alias="workerNodeGroupConfigurations")
    ] = None


class Cluster(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("Cluster")(
        group="anywhere.eks.amazonaws.com",
        kind="Cluster",
        namespaced=True,
        plural="clusters",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["Cluster"] = "Cluster"
    spec: ClusterSpec | None = None
