# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.shared import LabelSelector
from constructs_lib.objects.fields import Choice, Int
from constructs_lib.objects.model import Model


class NetworkPolicyPort(Model):
    """`networking.v1.NetworkPolicyPort`."""

    end_port: Annotated[Int | None, Field(alias="endPort")] = None
    port: Int | str | None = None
    protocol: Choice[Literal["SCTP", "TCP", "UDP"]] | None = None


class IPBlock(Model):
    """`networking.v1.IPBlock`."""

    cidr: str
    except_: Annotated[list[str] | None, Field(alias="except")] = None


class NetworkPolicyPeer(Model):
    """`networking.v1.NetworkPolicyPeer`."""

    ip_block: Annotated[IPBlock | None, Field(alias="ipBlock")] = None
    namespace_selector: Annotated[LabelSelector | None, Field(alias="namespaceSelector")] = None
    pod_selector: Annotated[LabelSelector | None, Field(alias="podSelector")] = None


class NetworkPolicyEgressRule(Model):
    """`networking.v1.NetworkPolicyEgressRule`."""

    ports: list[NetworkPolicyPort] | None = None
    to: list[NetworkPolicyPeer] | None = None


class NetworkPolicyIngressRule(Model):
    """`networking.v1.NetworkPolicyIngressRule`."""

    from_: Annotated[list[NetworkPolicyPeer] | None, Field(alias="from")] = None
    ports: list[NetworkPolicyPort] | None = None


class NetworkPolicySpec(Model):
    """`networking.v1.NetworkPolicySpec`."""

    egress: list[NetworkPolicyEgressRule] | None = None
    ingress: list[NetworkPolicyIngressRule] | None = None
    pod_selector: Annotated[LabelSelector | None, Field(alias="podSelector")] = None
    policy_types: Annotated[
        list[Choice[Literal["Egress", "Ingress"]]] | None, Field(alias="policyTypes")
    ] = None


class NetworkPolicy(BuiltinKind):
    """A NetworkPolicy of `networking.k8s.io/v1`."""

    traits = traits_of("networking.k8s.io/v1", "NetworkPolicy")

    api_version: Annotated[Literal["networking.k8s.io/v1"], Field(alias="apiVersion")] = (
        "networking.k8s.io/v1"
    )
    kind: Literal["NetworkPolicy"] = "NetworkPolicy"
    spec: NetworkPolicySpec | None = None
