"""ASMEgressTrafficPolicy: which workloads may reach which outside hosts, through a gateway."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, PortNumber, V1OrV1Beta1
from constructs_lib.kinds.asm.traits import EgressPolicyTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model


class EgressGateway(Model):
    """An egress gateway, and the port on it."""

    name: str | None = None
    port: PortNumber | None = None


class Source(Model):
    """Workloads that may connect. `workload_selector` holds labels directly."""

    namespace: str
    workload_selector: Annotated[dict[str, str] | None, Field(alias="workloadSelector")] = None


class Port(Model):
    """The port of the outside hosts."""

    name: str | None = None
    number: PortNumber | None = None
    protocol: str | None = None
    target_port: Annotated[PortNumber | None, Field(alias="targetPort")] = None


class HttpsUpgrade(Model):
    """Lets the gateway turn plain HTTP into HTTPS."""

    enabled: Bool | None = None
    port: PortNumber | None = None


class Target(Model):
    """Outside hosts that all resolve to the same address."""

    name: str | None = None
    hosts: Annotated[list[str], Field(min_length=1, max_length=50)]
    port: Port
    by_egress_gateway: Annotated[EgressGateway, Field(alias="byEgressGateway")]
    https_upgrade: Annotated[HttpsUpgrade | None, Field(alias="httpsUpgrade")] = None


class EgressRule(Model):
    """Lets each source reach each target."""

    name: str | None = None
    from_: Annotated[list[Source], Field(alias="from", min_length=1)]
    to: Annotated[list[Target], Field(min_length=1)]


class ASMEgressTrafficPolicySpec(Model):
    """A gateway, and what may pass through it."""

    by_egress_gateway: Annotated[EgressGateway, Field(alias="byEgressGateway")]
    egress_rules: Annotated[list[EgressRule], Field(alias="egressRules", min_length=1)]


class ASMEgressTrafficPolicy(Kind):
    """Named `egress-by-<gateway>`. It lives in `istio-egress`, which is its default namespace."""

    traits = EgressPolicyTraits(
        group=GROUP,
        kind="ASMEgressTrafficPolicy",
        namespaced=True,
        plural="asmegresstrafficpolicies",
        versions=("v1beta1", "v1"),
    )

    api_version: V1OrV1Beta1 = "istio.alibabacloud.com/v1beta1"
    kind: Literal["ASMEgressTrafficPolicy"] = "ASMEgressTrafficPolicy"
    spec: ASMEgressTrafficPolicySpec
