"""ASMGlobalRateLimiter: a limit that all proxies share through a rate limit service."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.matching import Interval, Match, RequestMatch, TargetService
from constructs_lib.kinds.asm.models.shared import GROUP, Selector, V1OrV1Beta1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import AtLeastOne
from constructs_lib.objects.fields import Bool, Choice, Int32
from constructs_lib.objects.model import PartialModel


class RateLimitService(PartialModel):
    """The gRPC endpoint of the service that counts."""

    host: str
    port: Int32
    timeout: Interval | None = None


class Limit(PartialModel):
    """`quota` requests for each `unit` of time."""

    quota: Int32
    unit: Choice[Literal["SECOND", "MINUTE"]]


class LimitOverride(PartialModel):
    """Another limit for some requests."""

    request_match: RequestMatch | None = None
    limit: Limit | None = None


class LimitConfig(PartialModel):
    """A limit, and the traffic that it applies to."""

    name: str
    match: Match | None = None
    target_services: list[TargetService] | None = None
    limit: Limit
    limit_overrides: list[LimitOverride] | None = None

    __constraints__ = (AtLeastOne("match", "target_services"),)


class ASMGlobalRateLimiterSpec(PartialModel):
    """The proxies that limit, their service and their limits."""

    workload_selector: Annotated[Selector, Field(alias="workloadSelector")]
    is_gateway: Annotated[Bool | None, Field(alias="isGateway")] = None
    apply_to_traffic: Annotated[str | None, Field(alias="applyToTraffic")] = None
    rate_limit_service: Annotated[RateLimitService, Field(alias="rateLimitService")]
    configs: list[LimitConfig]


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
