"""ASMGlobalRateLimiter: a limit that all proxies share through a rate limit service."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.matching import Interval, Match, RequestMatch, TargetService
from constructs_lib.kinds.asm.models.shared import GROUP, Selector, V1OrV1Beta1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Choice, Int32
from constructs_lib.objects.model import PartialModel


class RateLimitService(PartialModel):
    """The gRPC endpoint of the service that counts."""

    host: str | None = None
    port: Int32 | None = None
    timeout: Interval | None = None


class Limit(PartialModel):
    """`quota` requests for each `unit` of time."""

    quota: Int32 | None = None
    unit: Choice[str] | None = None


class LimitOverride(PartialModel):
    """Another limit for some requests."""

    request_match: RequestMatch | None = None
    limit: Limit | None = None


class LimitConfig(PartialModel):
    """A limit, and the traffic that it applies to."""

    name: str | None = None
    match: Match | None = None
    target_services: list[TargetService] | None = None
    limit: Limit | None = None
    limit_overrides: list[LimitOverride] | None = None


class ASMGlobalRateLimiterSpec(PartialModel):
    """The proxies that limit, their service and their limits."""

    workload_selector: Annotated[Selector | None, Field(alias="workloadSelector")] = None
    is_gateway: Annotated[Bool | None, Field(alias="isGateway")] = None
    apply_to_traffic: Annotated[str | None, Field(alias="applyToTraffic")] = None
    rate_limit_service: Annotated[RateLimitService | None, Field(alias="rateLimitService")] = None
    configs: list[LimitConfig] | None = None


class ASMGlobalRateLimiter(Kind):
    """Limits requests across proxies. Namespaced. Unknown fields are kept, with a warning."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMGlobalRateLimiter",
        namespaced=True,
        plural="asmglobalratelimiters",
        versions=("v1", "v1beta1"),
    )

    api_version: V1OrV1Beta1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMGlobalRateLimiter"] = "ASMGlobalRateLimiter"
    spec: ASMGlobalRateLimiterSpec
