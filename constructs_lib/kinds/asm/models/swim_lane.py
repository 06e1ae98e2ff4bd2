"""ASMSwimLane: one version of a group of services, and the traffic that enters it."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import AtMostOne
from constructs_lib.objects.fields import Bool, FreeForm, Int, UInt32
from constructs_lib.objects.model import Model


class Cluster(Model):
    """The cluster that a service runs in."""

    id: str | None = None
    name: str | None = None
    region: str | None = None


class Service(Model):
    """A service of a lane or of a group."""

    name: str | None = None
    namespace: str | None = None
    cluster: Cluster | None = None
    traffic_policy_patch: Annotated[FreeForm | None, Field(alias="trafficPolicyPatch")] = None
    http_route_patch: Annotated[FreeForm | None, Field(alias="httpRoutePatch")] = None


class StringMatch(Model):
    """A condition on a text."""

    exact: str | None = None
    prefix: str | None = None
    regex: str | None = None

    __constraints__ = (AtMostOne("exact", "prefix", "regex"),)


class LaneMatch(Model):
    """A condition on a request."""

    uri: StringMatch | None = None
    headers: dict[str, StringMatch] | None = None


class Destination(Model):
    """The service at which requests enter the lane."""

    host: str | None = None
    port_num: Annotated[UInt32 | None, Field(alias="portNum")] = None


class Route(Model):
    """Where a rule sends requests. Unlike a VirtualService's, it is not a list."""

    destination: Destination | None = None


class IngressRule(Model):
    """Requests that the group's gateway sends into this lane."""

    name: str | None = None
    online: Bool | None = None
    hosts: list[str] | None = None
    match: LaneMatch | None = None
    route: Route | None = None


class IngressWeight(Model):
    """This lane's share, when its group routes by weight."""

    weight: Int | None = None
    destination: Destination | None = None


class ASMSwimLaneSpec(Model):
    """`label_selector` holds the labels of the lane's pods."""

    label_selector: Annotated[dict[str, str] | None, Field(alias="labelSelector")] = None
    services: list[Service] | None = None
    ingress_rules: Annotated[list[IngressRule] | None, Field(alias="ingressRules")] = None
    ingress_weight: Annotated[IngressWeight | None, Field(alias="ingressWeight")] = None


class ASMSwimLane(Kind):
    """A lane. Cluster-scoped; its label `swimlane-group` names its group."""

    traits = AsmTraits(
        group=GROUP, kind="ASMSwimLane", namespaced=False, plural="asmswimlanes", versions=("v1",)
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMSwimLane"] = "ASMSwimLane"
    spec: ASMSwimLaneSpec | None = None
