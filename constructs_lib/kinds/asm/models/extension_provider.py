"""ASMExtensionProvider: a backend for external authorization, traces or access logs."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Duration, FreeForm, Int32, UInt32
from constructs_lib.objects.model import PartialModel


class Oidc(PartialModel):
    """Sign-on with OpenID Connect. Give its two secrets as sensitive variables."""

    issuer_uri: Annotated[str | None, Field(alias="issuerURI")] = None
    client_id: Annotated[str | None, Field(alias="clientID")] = None
    client_secret: Annotated[str | None, Field(alias="clientSecret", repr=False)] = None
    cookie_secret: Annotated[str | None, Field(alias="cookieSecret", repr=False)] = None
    cookie_refresh: Annotated[str | None, Field(alias="cookieRefresh")] = None
    cookie_expire: Annotated[str | None, Field(alias="cookieExpire")] = None
    scopes: list[str] | None = None
    signout_endpoint: Annotated[str | None, Field(alias="signoutEndpoint")] = None
    redirect_protocol: Annotated[str | None, Field(alias="redirectProtocol")] = None
    redirect_domain: Annotated[str | None, Field(alias="redirectDomain")] = None
    redirect_port: Annotated[UInt32 | None, Field(alias="redirectPort")] = None
    redirect_asm_gateway: Annotated[str | None, Field(alias="redirectASMGateway")] = None
    redirect_asm_gateway_ip: Annotated[str | None, Field(alias="redirectASMGatewayIP")] = None


class OidcProxy(Oidc):
    """The same, with the proxy that ASM runs for it."""

    image_tag: Annotated[str | None, Field(alias="imageTag")] = None
    replicas: Int32 | None = None
    resource_requirements: Annotated[FreeForm | None, Field(alias="resourceRequirements")] = None


class Backend(PartialModel):
    """A Service and its port."""

    service: str | None = None
    port: UInt32 | None = None


class RequestBody(PartialModel):
    """How much of a body is sent for the check."""

    max_request_bytes: Annotated[UInt32 | None, Field(alias="maxRequestBytes")] = None
    allow_partial_message: Annotated[Bool | None, Field(alias="allowPartialMessage")] = None
    pack_as_bytes: Annotated[Bool | None, Field(alias="packAsBytes")] = None


class GrpcAuthorizer(Backend):
    """An authorization service that speaks gRPC."""

    timeout: Duration | None = None
    fail_open: Annotated[Bool | None, Field(alias="failOpen")] = None
    status_on_error: Annotated[str | None, Field(alias="statusOnError")] = None
    include_request_body_in_check: Annotated[
        RequestBody | None, Field(alias="includeRequestBodyInCheck")
    ] = None


class HttpAuthorizer(GrpcAuthorizer):
    """An authorization service that speaks HTTP."""

    path_prefix: Annotated[str | None, Field(alias="pathPrefix")] = None
    include_request_headers_in_check: Annotated[
        list[str] | None, Field(alias="includeRequestHeadersInCheck")
    ] = None
    headers_to_upstream_on_allow: Annotated[
        list[str] | None, Field(alias="headersToUpstreamOnAllow")
    ] = None
    headers_to_downstream_on_deny: Annotated[
        list[str] | None, Field(alias="headersToDownstreamOnDeny")
    ] = None
    include_additional_headers_in_check: Annotated[
        dict[str, str] | None, Field(alias="includeAdditionalHeadersInCheck")
    ] = None
    oidc: OidcProxy | None = None


class Tracer(Backend):
    """A collector of traces."""

    max_tag_length: Annotated[UInt32 | None, Field(alias="maxTagLength")] = None


class Zipkin(Tracer):
    """A Zipkin collector."""

    path: str | None = None


class Header(PartialModel):
    """A header to send."""

    name: str | None = None
    value: str | None = None


class GrpcExport(PartialModel):
    """Export over gRPC."""

    timeout: Duration | None = None
    initial_metadata: Annotated[list[Header] | None, Field(alias="initialMetadata")] = None


class HttpExport(PartialModel):
    """Export over HTTP."""

    path: str | None = None
    timeout: Duration | None = None
    headers: list[Header] | None = None


class OpenTelemetry(Tracer):
    """An OpenTelemetry collector."""

    grpc: GrpcExport | None = None
    http: HttpExport | None = None


class SkyWalking(Backend):
    """Give the token as a sensitive variable."""

    access_token: Annotated[str | None, Field(alias="accessToken", repr=False)] = None


class Lightstep(Tracer):
    """Give the token as a sensitive variable."""

    access_token: Annotated[str | None, Field(alias="accessToken", repr=False)] = None


class OpenCensus(Tracer):
    """An OpenCensus agent."""

    context: list[str] | None = None


class Logging(PartialModel):
    """Labels for each entry."""

    labels: dict[str, str] | None = None


class Stackdriver(PartialModel):
    """Google's traces and logs."""

    max_tag_length: Annotated[UInt32 | None, Field(alias="maxTagLength")] = None
    logging: Logging | None = None


class LogFormat(PartialModel):
    """A line of text, or fields. `lables` is spelled so on the wire."""

    text: str | None = None
    lables: dict[str, str] | None = None


class FileLog(PartialModel):
    """An access log in a file."""

    path: str | None = None
    log_format: Annotated[LogFormat | None, Field(alias="logFormat")] = None


class TcpLog(Backend):
    """An access log service for connections."""

    log_name: Annotated[str | None, Field(alias="logName")] = None
    filter_state_objects_to_log: Annotated[
        list[str] | None, Field(alias="filterStateObjectsToLog")
    ] = None


class HttpLog(TcpLog):
    """An access log service for requests."""

    additional_request_headers_to_log: Annotated[
        list[str] | None, Field(alias="additionalRequestHeadersToLog")
    ] = None
    additional_response_headers_to_log: Annotated[
        list[str] | None, Field(alias="additionalResponseHeadersToLog")
    ] = None
    additional_response_trailers_to_log: Annotated[
        list[str] | None, Field(alias="additionalResponseTrailersToLog")
    ] = None


class OpenTelemetryLog(Backend):
    """An access log in a collector."""

    log_name: Annotated[str | None, Field(alias="logName")] = None
    log_format: Annotated[LogFormat | None, Field(alias="logFormat")] = None


class ProviderRef(PartialModel):
    """Another provider."""

    name: str | None = None


class ClusterRef(PartialModel):
    """A cluster of the mesh."""

    id: str | None = None
    name: str | None = None
    region: str | None = None


class ClusterProvider(PartialModel):
    """The provider of some clusters."""

    provider: ProviderRef | None = None
    clusters: list[ClusterRef] | None = None


class Aggregate(PartialModel):
    """A provider for each cluster."""

    default_provider: Annotated[ProviderRef | None, Field(alias="defaultProvider")] = None
    unique_providers: Annotated[list[ClusterProvider] | None, Field(alias="uniqueProviders")] = None


class ASMExtensionProviderSpec(PartialModel):
    """Each field is one type of provider."""

    envoy_ext_authz_grpc: Annotated[GrpcAuthorizer | None, Field(alias="envoyExtAuthzGrpc")] = None
    envoy_ext_authz_http: Annotated[HttpAuthorizer | None, Field(alias="envoyExtAuthzHttp")] = None
    zipkin: Zipkin | None = None
    opentelemetry: OpenTelemetry | None = None
    skywalking: SkyWalking | None = None
    lightstep: Lightstep | None = None
    datadog: Tracer | None = None
    opencensus: OpenCensus | None = None
    stackdriver: Stackdriver | None = None
    envoy_file_access_log: Annotated[FileLog | None, Field(alias="envoyFileAccessLog")] = None
    envoy_tcp_als: Annotated[TcpLog | None, Field(alias="envoyTcpAls")] = None
    envoy_http_als: Annotated[HttpLog | None, Field(alias="envoyHttpAls")] = None
    envoy_otel_als: Annotated[OpenTelemetryLog | None, Field(alias="envoyOtelAls")] = None
    aggregate: Aggregate | None = None


class ASMExtensionProvider(Kind):
    """A backend. Cluster-scoped. Unknown fields are kept, with a warning."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMExtensionProvider",
        namespaced=False,
        plural="asmextensionproviders",
        versions=("v1",),
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMExtensionProvider"] = "ASMExtensionProvider"
    spec: ASMExtensionProviderSpec | None = None
