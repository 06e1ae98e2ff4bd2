"""ASMCircuitBreaker: stop sending requests to a route that fails or is slow."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.matching import Match, TargetService
from constructs_lib.kinds.asm.models.shared import (
    GROUP,
    NonEmptyMap,
    NonEmptyText,
    Percent,
    Selector,
    V1OrV1Beta1,
)
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import AtLeastOne
from constructs_lib.objects.fields import Bool, Duration, Int, UInt32
from constructs_lib.objects.model import Model


class CustomResponse(Model):
    """The answer while the circuit is open."""

    status_code: Annotated[Int | None, Field(ge=200, le=599)] = None
    body: NonEmptyText | None = None
    header_to_add: NonEmptyMap | None = None


class Breaker(Model):
    """When the circuit opens, and for how long. `window_size` is at most 12 seconds."""

    window_size: Duration | None = None
    break_duration: Duration | None = None
    slow_request_rt: Duration | None = None
    average_request_rt: Duration | None = None
    max_slow_requests: UInt32 | None = None
    min_request_amount: UInt32 | None = None
    error_percent: Percent | None = None
    gateway_error_percent: Percent | None = None
    custom_response: CustomResponse | None = None


class BreakerConfig(Model):
    """A breaker, and the traffic that it applies to."""

    name: str | None = None
    match: Match | None = None
    target_services: list[TargetService] | None = None
    breaker_config: Breaker

    __constraints__ = (AtLeastOne("match", "target_services"),)


class ASMCircuitBreakerSpec(Model):
    """The calling proxies, and their breakers."""

    workload_selector: Annotated[Selector | None, Field(alias="workloadSelector")] = None
    is_gateway: Annotated[Bool | None, Field(alias="isGateway")] = None
    apply_to_traffic: Annotated[str | None, Field(alias="applyToTraffic")] = None
    configs: Annotated[list[BreakerConfig], Field(min_length=1)]


class ASMCircuitBreaker(Kind):
    """Breaks the circuit of a route or a service. Namespaced."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMCircuitBreaker",
        namespaced=True,
        plural="asmcircuitbreakers",
        versions=("v1", "v1beta1"),
    )

    api_version: V1OrV1Beta1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMCircuitBreaker"] = "ASMCircuitBreaker"
    spec: ASMCircuitBreakerSpec
