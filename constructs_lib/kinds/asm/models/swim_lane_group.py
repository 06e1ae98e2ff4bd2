"""ASMSwimLaneGroup: services whose versions are kept apart in lanes."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1
from constructs_lib.kinds.asm.models.swim_lane import LaneMatch, Service
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Choice, FreeForm
from constructs_lib.objects.model import PartialModel


class GatewayRef(PartialModel):
    """An Istio `Gateway`, not an `IstioGateway`."""

    name: str | None = None
    namespace: str | None = None
    type: Choice[Literal["ASM", "ingress"]] | None = None


class WeightedRoutingRule(PartialModel):
    """The requests that are shared among the lanes by weight."""

    hosts: list[str] | None = None
    request_matches: Annotated[list[LaneMatch] | None, Field(alias="requestMatches")] = None


class IngressRouting(PartialModel):
    """How the gateway picks a lane."""

    ingress_routing_strategy: Annotated[
        Choice[Literal["rule_based", "weighted"]] | None, Field(alias="ingressRoutingStrategy")
    ] = None
    weighted_routing_rule: Annotated[
        WeightedRoutingRule | None, Field(alias="weightedRoutingRule")
    ] = None


class Ingress(PartialModel):
    """Where traffic enters the group."""

    gateway: GatewayRef | None = None
    ingress_routing: Annotated[IngressRouting | None, Field(alias="ingressRouting")] = None


class PermissiveModeConfiguration(PartialModel):
    """The lanes that stand in for missing services, and the headers that carry a lane."""

    fallback_target: Annotated[str | None, Field(alias="fallbackTarget")] = None
    service_level_fallback_target: Annotated[
        dict[str, str] | None, Field(alias="serviceLevelFallbackTarget")
    ] = None
    trace_header: Annotated[str | None, Field(alias="traceHeader")] = None
    route_header: Annotated[str | None, Field(alias="routeHeader")] = None


class ASMSwimLaneGroupSpec(PartialModel):
    """Unless `is_permissive` is true, each lane must run all of the services."""

    services: list[Service] | None = None
    default_traffic_policy_patch: Annotated[
        FreeForm | None, Field(alias="defaultTrafficPolicyPatch")
    ] = None
    default_http_route_patch: Annotated[FreeForm | None, Field(alias="defaultHttpRoutePatch")] = (
        None
    )
    ingress: Ingress | None = None
    is_permissive: Annotated[Bool | None, Field(alias="isPermissive")] = None
    permissive_mode_configuration: Annotated[
        PermissiveModeConfiguration | None, Field(alias="permissiveModeConfiguration")
    ] = None
    auto_update: Annotated[Bool | None, Field(alias="autoUpdate")] = None


class ASMSwimLaneGroup(Kind):
    """A group of lanes. Cluster-scoped. Unknown fields are kept, with a warning."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMSwimLaneGroup",
        namespaced=False,
        plural="asmswimlanegroups",
        versions=("v1",),
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMSwimLaneGroup"] = "ASMSwimLaneGroup"
    spec: ASMSwimLaneGroupSpec | None = None
