"""IstioGateway: the proxy deployment that an Istio `Gateway` configures."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1OrV1Beta1
from constructs_lib.kinds.asm.traits import GatewayTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Choice, FreeForm, Int, Int32, UInt32
from constructs_lib.objects.model import Model


class Utilization(Model):
    """The percentage at which the autoscaler adds replicas."""

    target_average_utilization: Annotated[Int32 | None, Field(alias="targetAverageUtilization")] = (
        None
    )


class ServicePort(Model):
    """A port of the gateway's Service. `protocol` also takes Istio's names, such as `HTTP2`."""

    name: str | None = None
    port: Annotated[Int, Field(ge=1, le=65535)]
    target_port: Annotated[Int | str | None, Field(alias="targetPort")] = None
    node_port: Annotated[Int32 | None, Field(alias="nodePort")] = None
    protocol: str | None = None
    app_protocol: Annotated[str | None, Field(alias="appProtocol")] = None


class ResourceClaim(Model):
    """One of the pod's resource claims."""

    name: str
    request: str | None = None


class Resources(Model):
    """What a container asks for, and may use."""

    requests: dict[str, Int | str] | None = None
    limits: dict[str, Int | str] | None = None
    claims: list[ResourceClaim] | None = None


class EnvVar(Model):
    """An environment variable of the proxy."""

    name: str
    value: str | None = None
    value_from: Annotated[FreeForm | None, Field(alias="valueFrom")] = None


class Toleration(Model):
    """A node taint that the gateway's pods put up with."""

    key: str | None = None
    operator: str | None = None
    value: str | None = None
    effect: str | None = None
    toleration_seconds: Annotated[Int | None, Field(alias="tolerationSeconds")] = None


class SecretVolume(Model):
    """A Secret that is mounted into the proxy."""

    name: str | None = None
    secret_name: Annotated[str | None, Field(alias="secretName")] = None
    mount_path: Annotated[str | None, Field(alias="mountPath")] = None


class ConfigVolume(Model):
    """A ConfigMap that is mounted into the proxy."""

    name: str | None = None
    config_map_name: Annotated[str | None, Field(alias="configMapName")] = None
    mount_path: Annotated[str | None, Field(alias="mountPath")] = None


class ReadinessProbe(Model):
    """The timing of the proxy's readiness probe."""

    failure_threshold: Annotated[Int32 | None, Field(alias="failureThreshold")] = None
    period_seconds: Annotated[Int32 | None, Field(alias="periodSeconds")] = None
    success_threshold: Annotated[Int32 | None, Field(alias="successThreshold")] = None


class Sds(Model):
    """The container that serves certificates to the proxy."""

    enabled: Bool | None = None
    image: str | None = None
    resources: Resources | None = None


class KernelParameters(Model):
    """The sysctls that can be set. On the wire each is one key with dots in it."""

    kernel_printk: Annotated[str | None, Field(alias="kernel.printk")] = None
    net_core_netdev_max_backlog: Annotated[
        str | None, Field(alias="net.core.netdev_max_backlog")
    ] = None
    net_core_somaxconn: Annotated[str | None, Field(alias="net.core.somaxconn")] = None
    net_ipv4_ip_local_port_range: Annotated[
        str | None, Field(alias="net.ipv4.ip_local_port_range")
    ] = None
    net_ipv4_tcp_autocorking: Annotated[str | None, Field(alias="net.ipv4.tcp_autocorking")] = None
    net_ipv4_tcp_fin_timeout: Annotated[str | None, Field(alias="net.ipv4.tcp_fin_timeout")] = None
    net_ipv4_tcp_max_orphans: Annotated[str | None, Field(alias="net.ipv4.tcp_max_orphans")] = None
    net_ipv4_tcp_max_syn_backlog: Annotated[
        str | None, Field(alias="net.ipv4.tcp_max_syn_backlog")
    ] = None
    net_ipv4_tcp_no_metrics_save: Annotated[
        str | None, Field(alias="net.ipv4.tcp_no_metrics_save")
    ] = None
    net_ipv4_tcp_retries2: Annotated[str | None, Field(alias="net.ipv4.tcp_retries2")] = None
    net_ipv4_tcp_rmem: Annotated[str | None, Field(alias="net.ipv4.tcp_rmem")] = None
    net_ipv4_tcp_slow_start_after_idle: Annotated[
        str | None, Field(alias="net.ipv4.tcp_slow_start_after_idle")
    ] = None
    net_ipv4_tcp_timestamps: Annotated[str | None, Field(alias="net.ipv4.tcp_timestamps")] = None
    net_ipv4_tcp_tw_recycle: Annotated[str | None, Field(alias="net.ipv4.tcp_tw_recycle")] = None
    net_ipv4_tcp_tw_reuse: Annotated[str | None, Field(alias="net.ipv4.tcp_tw_reuse")] = None
    net_ipv4_tcp_tw_timeout: Annotated[str | None, Field(alias="net.ipv4.tcp_tw_timeout")] = None
    net_ipv4_tcp_wmem: Annotated[str | None, Field(alias="net.ipv4.tcp_wmem")] = None
    vm_swappiness: Annotated[str | None, Field(alias="vm.swappiness")] = None


class Kernel(Model):
    """Kernel tuning for the gateway's pods."""

    enabled: Bool | None = None
    parameters: KernelParameters | None = None


class Gzip(Model):
    """The gzip settings of a gateway."""

    memory_level: UInt32 | None = None
    window_bits: UInt32 | None = None
    chunk_size: UInt32 | None = None
    compression_level: str | None = None
    compression_strategy: str | None = None


class Compression(Model):
    """Compression of responses."""

    enabled: Bool | None = None
    disable_on_etag_header: Bool | None = None
    remove_accept_encoding_header: Bool | None = None
    min_content_length: UInt32 | None = None
    content_type: list[str] | None = None
    gzip: Gzip | None = None


class GatewaySettings(Model):
    """What can be set for all of a gateway's clusters, and overridden for one."""

    affinity: FreeForm | None = None
    application_ports: Annotated[str | None, Field(alias="applicationPorts")] = None
    auto_create_gateway_yaml: Annotated[Bool | None, Field(alias="autoCreateGatewayYaml")] = None
    autoscale_enabled: Annotated[Bool | None, Field(alias="autoscaleEnabled")] = None
    compression: Compression | None = None
    config_volumes: Annotated[list[ConfigVolume] | None, Field(alias="configVolumes")] = None
    cpu: Utilization | None = None
    disable_container_port_exposed: Annotated[
        Bool | None, Field(alias="disableContainerPortExposed")
    ] = None
    dns_policy: Annotated[str | None, Field(alias="dnsPolicy")] = None
    env: list[EnvVar] | None = None
    external_traffic_policy: Annotated[
        Choice[Literal["Cluster", "Local"]] | None, Field(alias="externalTrafficPolicy")
    ] = None
    host_network: Annotated[Bool | None, Field(alias="hostNetwork")] = None
    kernel: Kernel | None = None
    lifecycle: FreeForm | None = None
    load_balancer_class: Annotated[str | None, Field(alias="loadBalancerClass")] = None
    load_balancer_ip: Annotated[str | None, Field(alias="loadBalancerIP")] = None
    max_replicas: Annotated[Int32 | None, Field(alias="maxReplicas")] = None
    memory: Utilization | None = None
    mesh_expansion_ports: Annotated[list[ServicePort] | None, Field(alias="meshExpansionPorts")] = (
        None
    )
    min_replicas: Annotated[Int32 | None, Field(alias="minReplicas")] = None
    node_selector: Annotated[dict[str, str] | None, Field(alias="nodeSelector")] = None
    pod_annotations: Annotated[dict[str, str] | None, Field(alias="podAnnotations")] = None
    pod_labels: Annotated[dict[str, str] | None, Field(alias="podLabels")] = None
    ports: list[ServicePort] | None = None
    readiness_probe: Annotated[ReadinessProbe | None, Field(alias="readinessProbe")] = None
    replica_count: Annotated[Int32 | None, Field(alias="replicaCount")] = None
    requested_network_view: Annotated[str | None, Field(alias="requestedNetworkView")] = None
    resources: Resources | None = None
    rolling_max_surge: Annotated[str | None, Field(alias="rollingMaxSurge")] = None
    rolling_max_unavailable: Annotated[str | None, Field(alias="rollingMaxUnavailable")] = None
    run_as_root: Annotated[Bool | None, Field(alias="runAsRoot")] = None
    sds: Sds | None = None
    secret_volumes: Annotated[list[SecretVolume] | None, Field(alias="secretVolumes")] = None
    service_annotations: Annotated[dict[str, str] | None, Field(alias="serviceAnnotations")] = None
    service_labels: Annotated[dict[str, str] | None, Field(alias="serviceLabels")] = None
    service_type: Annotated[
        Choice[Literal["ClusterIP", "NodePort", "LoadBalancer"]] | None, Field(alias="serviceType")
    ] = None
    tolerations: list[Toleration] | None = None


class IstioGatewaySpec(GatewaySettings):
    """A gateway and the clusters that run it. `overrides` is keyed by cluster id."""

    gateway_type: Annotated[
        Choice[Literal["ingress", "egress"]] | None, Field(alias="gatewayType")
    ] = None
    cluster_ids: Annotated[list[str] | None, Field(alias="clusterIds")] = None
    overrides: dict[str, GatewaySettings] | None = None


class IstioGateway(Kind):
    """Deploys a gateway proxy. It lives in `istio-system`, which is its default namespace."""

    traits = GatewayTraits(
        group=GROUP,
        kind="IstioGateway",
        namespaced=True,
        plural="istiogateways",
        versions=("v1beta1", "v1"),
    )

    api_version: V1OrV1Beta1 = "istio.alibabacloud.com/v1beta1"
    kind: Literal["IstioGateway"] = "IstioGateway"
    spec: IstioGatewaySpec | None = None
