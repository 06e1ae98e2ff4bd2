"""ASMSecurityPolicy: sign-on, token checks and allow lists in one object."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.extension_provider import GrpcAuthorizer, HttpAuthorizer, Oidc
from constructs_lib.kinds.asm.models.shared import GROUP, V1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import PartialModel


class Workload(PartialModel):
    """Some pods."""

    name: str | None = None
    namespace: str | None = None
    kind: str | None = None
    labels: dict[str, str] | None = None


class Request(PartialModel):
    """Some requests. The port is text too."""

    host: str | None = None
    port: str | None = None
    method: str | None = None
    path: str | None = None
    ip_block: Annotated[str | None, Field(alias="ipBlock")] = None
    remote_ip_block: Annotated[str | None, Field(alias="remoteIpBlock")] = None


class WorkloadGroup(PartialModel):
    """The pods and requests that a policy is for."""

    name: str | None = None
    match_mode: Annotated[str | None, Field(alias="matchMode")] = None
    workload_selector: Annotated[list[Workload] | None, Field(alias="workloadSelector")] = None
    request_selector: Annotated[list[Request] | None, Field(alias="requestSelector")] = None


class Policy(PartialModel):
    """What every type of policy has."""

    workload_groups: Annotated[list[WorkloadGroup] | None, Field(alias="workloadGroups")] = None


class OidcConfig(Policy, Oidc):
    """Sign-on."""

    existed_ext_provider_name: Annotated[str | None, Field(alias="existedExtProviderName")] = None


class JwtHeader(PartialModel):
    """A header that holds a token."""

    name: str | None = None
    prefix: str | None = None


class JwtRule(PartialModel):
    """The tokens of one issuer."""

    issuer: str | None = None
    jwks: str | None = None
    jwks_uri: Annotated[str | None, Field(alias="jwksUri")] = None
    output_payload_to_header: Annotated[str | None, Field(alias="outputPayloadToHeader")] = None
    audiences: list[str] | None = None
    from_params: Annotated[list[str] | None, Field(alias="fromParams")] = None
    from_headers: Annotated[list[JwtHeader] | None, Field(alias="fromHeaders")] = None
    forward_original_token: Annotated[Bool | None, Field(alias="forwardOriginalToken")] = None


class JwtConfig(Policy):
    """Token checks."""

    jwt_rules: Annotated[list[JwtRule] | None, Field(alias="jwtRules")] = None


class HttpAuthorization(Policy):
    """Checks by a service that speaks HTTP."""

    existed_ext_provider_name: Annotated[str | None, Field(alias="existedExtProviderName")] = None
    envoy_ext_authz_http: Annotated[HttpAuthorizer | None, Field(alias="envoyExtAuthzHttp")] = None


class GrpcAuthorization(Policy):
    """Checks by a service that speaks gRPC."""

    existed_ext_provider_name: Annotated[str | None, Field(alias="existedExtProviderName")] = None
    envoy_ext_authz_grpc: Annotated[GrpcAuthorizer | None, Field(alias="envoyExtAuthzGrpc")] = None


class ASMSecurityPolicySpec(PartialModel):
    """Each field is one type of policy."""

    oidc_config: Annotated[OidcConfig | None, Field(alias="oidcConfig")] = None
    jwt_config: Annotated[JwtConfig | None, Field(alias="jwtConfig")] = None
    asm_ext_authz_http: Annotated[HttpAuthorization | None, Field(alias="asmExtAuthzHttp")] = None
    asm_ext_authz_grpc: Annotated[GrpcAuthorization | None, Field(alias="asmExtAuthzGrpc")] = None
    simple_authz: Annotated[Policy | None, Field(alias="simpleAuthz")] = None


class ASMSecurityPolicy(Kind):
    """A policy. Cluster-scoped. Unknown fields are kept, with a warning."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMSecurityPolicy",
        namespaced=False,
        plural="asmsecuritypolicies",
        versions=("v1",),
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMSecurityPolicy"] = "ASMSecurityPolicy"
    spec: ASMSecurityPolicySpec | None = None
