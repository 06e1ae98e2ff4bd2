"""ASMMeshConfig: the settings of a whole mesh. ASM has more of them than it publishes."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, Selector, V1Beta1
from constructs_lib.kinds.asm.traits import MeshConfigTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Choice, Duration, Int, UInt32
from constructs_lib.objects.model import PartialModel


class Settings(PartialModel):
    """A group of settings whose fields are not published."""


class TcpKeepalive(PartialModel):
    """Keepalive for upstream connections. Zero probes turn it off."""

    probes: UInt32 | None = None
    time: Duration | None = None
    interval: Duration | None = None


class PathNormalization(PartialModel):
    """How request paths are tidied before they are matched."""

    normalization: (
        Choice[Literal["NONE", "BASE", "MERGE_SLASHES", "DECODE_AND_MERGE_SLASHES"]] | None
    ) = None


class HttpRetryPolicy(PartialModel):
    """Retries for routes that declare none. `retry_on` is separated by commas."""

    attempts: Int | None = None
    per_try_timeout: Annotated[Duration | None, Field(alias="perTryTimeout")] = None
    retry_on: Annotated[str | None, Field(alias="retryOn")] = None


class Quantities(PartialModel):
    """Amounts of CPU and memory."""

    cpu: str | None = None
    memory: str | None = None


class Resources(PartialModel):
    """What a container asks for, and may use."""

    requests: Quantities | None = None
    limits: Quantities | None = None


class SidecarInjectorWebhookConfiguration(PartialModel):
    """The webhook that adds sidecars to pods."""

    rewrite_app_http_probe: Annotated[Bool | None, Field(alias="rewriteAppHTTPProbe")] = None
    replica_count: Annotated[Int | None, Field(alias="replicaCount")] = None
    resources: Resources | None = None


class Redis(PartialModel):
    """Where rate limit counters are kept: `host:port`, and the name of a Secret."""

    url: str | None = None
    auth_secret: Annotated[str | None, Field(alias="authSecret")] = None


class RateLimitService(PartialModel):
    """The service behind ASMGlobalRateLimiter."""

    enabled: Bool | None = None
    replicas: Int | None = None
    redis: Redis | None = None


class AccessLogConfiguration(PartialModel):
    """The proxies' access logs."""

    log_encoding: Annotated[str | None, Field(alias="logEncoding")] = None
    log_project: Annotated[str | None, Field(alias="logProject")] = None
    sidecar_enabled: Annotated[Bool | None, Field(alias="sidecarEnabled")] = None


class PatchTarget(PartialModel):
    """The objects that a patch applies to."""

    kind: str | None = None
    group: str | None = None
    namespace: str | None = None
    selector: Selector | None = None


class ManifestPatch(PartialModel):
    """A YAML fragment, as text, for objects that ASM deploys."""

    target_ref: Annotated[PatchTarget | None, Field(alias="targetRef")] = None
    patch: str | None = None


class AmbientConfiguration(PartialModel):
    """Ambient mode, in which pods have no sidecars."""

    enabled: Bool | None = None
    redirect_mode: Annotated[str | None, Field(alias="redirectMode")] = None
    waypoint: Settings | None = None
    ztunnel: Settings | None = None


class CniConfiguration(PartialModel):
    """The CNI plugin. `exclude_namespaces` is separated by commas."""

    enabled: Bool | None = None
    exclude_namespaces: Annotated[str | None, Field(alias="excludeNamespaces")] = None
    repair: Settings | None = None


class LocalityLbSetting(PartialModel):
    """Load balancing that prefers nearby endpoints."""

    enabled: Bool | None = None


class ASMMeshConfigSpec(PartialModel):
    """The settings to manage. Those left out keep their live values."""

    access_log_configuration: Annotated[
        AccessLogConfiguration | None, Field(alias="accessLogConfiguration")
    ] = None
    adaptive_scheduler_configuration: Annotated[
        Settings | None, Field(alias="adaptiveSchedulerConfiguration")
    ] = None
    ambient_configuration: Annotated[
        AmbientConfiguration | None, Field(alias="ambientConfiguration")
    ] = None
    cni_configuration: Annotated[CniConfiguration | None, Field(alias="cniConfiguration")] = None
    connect_timeout: Annotated[Duration | None, Field(alias="connectTimeout")] = None
    default_http_retry_policy: Annotated[
        HttpRetryPolicy | None, Field(alias="defaultHttpRetryPolicy")
    ] = None
    enable_gateway_api: Annotated[Bool | None, Field(alias="enableGatewayAPI")] = None
    enable_prometheus_merge: Annotated[Bool | None, Field(alias="enablePrometheusMerge")] = None
    gateway_api_inference_extension: Annotated[
        Settings | None, Field(alias="gatewayAPIInferenceExtension")
    ] = None
    ingress_controller_mode: Annotated[str | None, Field(alias="ingressControllerMode")] = None
    ingress_selector: Annotated[str | None, Field(alias="ingressSelector")] = None
    ingress_service: Annotated[str | None, Field(alias="ingressService")] = None
    locality_lb_setting: Annotated[LocalityLbSetting | None, Field(alias="localityLbSetting")] = (
        None
    )
    manifest_patch: Annotated[list[ManifestPatch] | None, Field(alias="manifestPatch")] = None
    path_normalization: Annotated[PathNormalization | None, Field(alias="pathNormalization")] = None
    protocol_detection_timeout: Annotated[
        Duration | None, Field(alias="protocolDetectionTimeout")
    ] = None
    rate_limit_service: Annotated[RateLimitService | None, Field(alias="rateLimitService")] = None
    sidecar_injector_webhook_configuration: Annotated[
        SidecarInjectorWebhookConfiguration | None,
        Field(alias="sidecarInjectorWebhookConfiguration"),
    ] = None
    smc_enabled: Annotated[Bool | None, Field(alias="smcEnabled")] = None
    tcp_keepalive: Annotated[TcpKeepalive | None, Field(alias="tcpKeepalive")] = None


class ASMMeshConfig(Kind):
    """Cluster-scoped, and named `default`. ASM creates it, so it can only be adopted."""

    traits = MeshConfigTraits(
        group=GROUP,
        kind="ASMMeshConfig",
        namespaced=False,
        plural="asmmeshconfigs",
        versions=("v1beta1",),
    )

    api_version: V1Beta1 = "istio.alibabacloud.com/v1beta1"
    kind: Literal["ASMMeshConfig"] = "ASMMeshConfig"
    spec: ASMMeshConfigSpec | None = None
