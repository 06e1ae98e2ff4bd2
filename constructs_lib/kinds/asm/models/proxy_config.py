"""ASMProxyConfig: sidecar settings for a namespace or some of its workloads."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1OrV1Beta1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Duration, FreeForm, Int32, UInt32
from constructs_lib.objects.model import PartialModel


class WorkloadSelector(PartialModel):
    """The pods that have all of these labels."""

    match_labels: Annotated[dict[str, str] | None, Field(alias="matchLabels")] = None


class Concurrency(PartialModel):
    """The number of worker threads, as `v1beta1` spells it."""

    value: Int32 | None = None


class ScaledResource(PartialModel):
    """A sidecar's resources as a share of its pod's."""

    resource_calculation_strategy: Annotated[
        str | None, Field(alias="resourceCalculationStrategy")
    ] = None
    container_ref: Annotated[str | None, Field(alias="containerRef")] = None
    resource_percentage: Annotated[UInt32 | None, Field(alias="resourcePercentage")] = None


class Switch(PartialModel):
    """A feature that is on or off."""

    enabled: Bool | None = None


class StatsMatcher(PartialModel):
    """The statistics that a proxy adds to its usual ones."""

    inclusion_prefixes: Annotated[list[str] | None, Field(alias="inclusionPrefixes")] = None
    inclusion_suffixes: Annotated[list[str] | None, Field(alias="inclusionSuffixes")] = None
    inclusion_regexps: Annotated[list[str] | None, Field(alias="inclusionRegexps")] = None


class LiteralTag(PartialModel):
    """A fixed value."""

    value: str | None = None


class NamedTag(PartialModel):
    """The value of a header or a variable."""

    name: str | None = None
    default_value: Annotated[str | None, Field(alias="defaultValue")] = None


class CustomTag(PartialModel):
    """Where a tag gets its value."""

    literal: LiteralTag | None = None
    header: NamedTag | None = None
    environment: NamedTag | None = None


class Zipkin(PartialModel):
    """Where spans go."""

    address: str | None = None


class Tracing(PartialModel):
    """How a proxy traces requests."""

    sampling: float | None = None
    max_path_tag_length: UInt32 | None = None
    zipkin: Zipkin | None = None
    custom_tags: dict[str, CustomTag] | None = None


class CryptoMb(PartialModel):
    """Intel's multi-buffer TLS."""

    poll_delay: Annotated[Duration | None, Field(alias="pollDelay")] = None
    fallback: Bool | None = None


class PrivateKeyProvider(PartialModel):
    """What speeds TLS up."""

    cryptomb: CryptoMb | None = None


class ASMProxyConfigSpec(PartialModel):
    """Ports and ranges are text with commas, in which `*` is all and "" is none."""

    selector: WorkloadSelector | None = None
    concurrency: Int32 | Concurrency | None = None
    sidecar_proxy_resource: Annotated[FreeForm | None, Field(alias="sidecarProxyResource")] = None
    sidecar_proxy_init_resource: Annotated[
        FreeForm | None, Field(alias="sidecarProxyInitResource")
    ] = None
    sidecar_proxy_ack_slo_resource: Annotated[
        FreeForm | None, Field(alias="sidecarProxyAckSloResource")
    ] = None
    sidecar_proxy_init_ack_slo_resource: Annotated[
        FreeForm | None, Field(alias="sidecarProxyInitAckSloResource")
    ] = None
    lifecycle: FreeForm | None = None
    scaled_sidecar_resource: Annotated[
        ScaledResource | None, Field(alias="scaledSidecarResource")
    ] = None
    include_inbound_ports: Annotated[str | None, Field(alias="includeInboundPorts")] = None
    exclude_inbound_ports: Annotated[str | None, Field(alias="excludeInboundPorts")] = None
    include_outbound_ports: Annotated[str | None, Field(alias="includeOutboundPorts")] = None
    exclude_outbound_ports: Annotated[str | None, Field(alias="excludeOutboundPorts")] = None
    include_outbound_ip_ranges: Annotated[str | None, Field(alias="includeOutboundIPRanges")] = None
    exclude_outbound_ip_ranges: Annotated[str | None, Field(alias="excludeOutboundIPRanges")] = None
    termination_drain_duration: Annotated[
        Duration | None, Field(alias="terminationDrainDuration")
    ] = None
    drain_duration: Annotated[Duration | None, Field(alias="drainDuration")] = None
    parent_shutdown_duration: Annotated[Duration | None, Field(alias="parentShutdownDuration")] = (
        None
    )
    log_level: Annotated[str | None, Field(alias="logLevel")] = None
    interception_mode: Annotated[str | None, Field(alias="interceptionMode")] = None
    hold_application_until_proxy_starts: Annotated[
        Bool | None, Field(alias="holdApplicationUntilProxyStarts")
    ] = None
    istio_dns_proxy_enabled: Annotated[Bool | None, Field(alias="istioDNSProxyEnabled")] = None
    privileged: Bool | None = None
    enable_core_dump: Annotated[Bool | None, Field(alias="enableCoreDump")] = None
    smc_configuration: Annotated[Switch | None, Field(alias="smcConfiguration")] = None
    readiness_initial_delay_seconds: Annotated[
        Int32 | None, Field(alias="readinessInitialDelaySeconds")
    ] = None
    readiness_period_seconds: Annotated[Int32 | None, Field(alias="readinessPeriodSeconds")] = None
    readiness_failure_threshold: Annotated[
        Int32 | None, Field(alias="readinessFailureThreshold")
    ] = None
    proxy_metadata: Annotated[dict[str, str] | None, Field(alias="proxyMetadata")] = None
    runtime_values: Annotated[dict[str, str] | None, Field(alias="runtimeValues")] = None
    extra_stat_tags: Annotated[list[str] | None, Field(alias="extraStatTags")] = None
    proxy_stats_matcher: Annotated[StatsMatcher | None, Field(alias="proxyStatsMatcher")] = None
    tracing: Tracing | None = None
    private_key_provider: Annotated[
        PrivateKeyProvider | None, Field(alias="privateKeyProvider")
    ] = None


class ASMProxyConfig(Kind):
    """Sidecar settings. Namespaced. Unknown fields are kept, with a warning."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMProxyConfig",
        namespaced=True,
        plural="asmproxyconfigs",
        versions=("v1", "v1beta1"),
    )

    api_version: V1OrV1Beta1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMProxyConfig"] = "ASMProxyConfig"
    spec: ASMProxyConfigSpec | None = None
