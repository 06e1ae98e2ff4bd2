"""ASMLocalRateLimiter: a limit that each proxy counts for itself."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.matching import Interval, Match, RequestMatch, TargetService
from constructs_lib.kinds.asm.models.shared import (
    GROUP,
    NonEmptyMap,
    NonEmptyText,
    Selector,
    V1OrV1Beta1,
)
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Int32
from constructs_lib.objects.model import PartialModel


class Limit(PartialModel):
    """`quota` requests for each `fill_interval`, and the response to the rest."""

    quota: Int32 | None = None
    fill_interval: Interval | None = None
    status: Int32 | None = None
    per_downstream_connection: Bool | None = None
    custom_response_body: NonEmptyText | None = None
    response_header_to_add: NonEmptyMap | None = None
    response_headers_to_add: NonEmptyMap | None = None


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


class ASMLocalRateLimiterSpec(PartialModel):
    """The proxies that limit, and their limits."""

    workload_selector: Annotated[Selector | None, Field(alias="workloadSelector")] = None
    is_gateway: Annotated[Bool | None, Field(alias="isGateway")] = None
    apply_to_traffic: Annotated[str | None, Field(alias="applyToTraffic")] = None
    configs: list[LimitConfig] | None = None


class ASMLocalRateLimiter(Kind):
    """Limits requests in each proxy. Namespaced. Unknown fields are kept, with a warning."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMLocalRateLimiter",
        namespaced=True,
        plural="asmlocalratelimiters",
        versions=("v1", "v1beta1"),
    )

    api_version: V1OrV1Beta1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMLocalRateLimiter"] = "ASMLocalRateLimiter"
    spec: ASMLocalRateLimiterSpec | None = None
