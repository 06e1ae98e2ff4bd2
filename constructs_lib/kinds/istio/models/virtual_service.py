# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The VirtualService kind of networking.istio.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.istio.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import AtMostOne
from constructs_lib.objects.fields import Bool, Choice, Duration, Int, UInt32
from constructs_lib.objects.model import Model


class StringMatch(Model):
    """At `spec.http[].corsPolicy.allowOrigins[]`, `spec.http[].match[].authority`,
    `spec.http[].match[].headers.*` and elsewhere.
    """

    exact: str | None = None
    prefix: str | None = None
    regex: str | None = None

    __constraints__ = (AtMostOne("exact", "prefix", "regex"),)


class CorsPolicy(Model):
    """At `spec.http[].corsPolicy`."""

    allow_credentials: Annotated[Bool | None, Field(alias="allowCredentials")] = None
    allow_headers: Annotated[list[str] | None, Field(alias="allowHeaders")] = None
    allow_methods: Annotated[list[str] | None, Field(alias="allowMethods")] = None
    allow_origin: Annotated[list[str] | None, Field(alias="allowOrigin")] = None
    allow_origins: Annotated[list[StringMatch] | None, Field(alias="allowOrigins")] = None
    expose_headers: Annotated[list[str] | None, Field(alias="exposeHeaders")] = None
    max_age: Annotated[Duration | None, Field(alias="maxAge")] = None
    unmatched_preflights: Annotated[
        Choice[Literal["UNSPECIFIED", "FORWARD", "IGNORE"]] | None,
        Field(alias="unmatchedPreflights"),
    ] = None


class Delegate(Model):
    """At `spec.http[].delegate`."""

    name: str | None = None
    namespace: str | None = None


class Body(Model):
    """At `spec.http[].directResponse.body`."""

    bytes: str | None = None
    string: str | None = None

    __constraints__ = (AtMostOne("string", "bytes"),)


class DirectResponse(Model):
    """At `spec.http[].directResponse`."""

    body: Body | None = None
    status: UInt32


class Percentage(Model):
    """At `spec.http[].mirrorPercentage`, `spec.http[].mirrors[].percentage`,
    `spec.http[].fault.abort.percentage` and elsewhere.
    """

    value: float | None = None


class Abort(Model):
    """At `spec.http[].fault.abort`."""

    grpc_status: Annotated[str | None, Field(alias="grpcStatus")] = None
    http2_error: Annotated[str | None, Field(alias="http2Error")] = None
    http_status: Annotated[Int | None, Field(alias="httpStatus")] = None
    percentage: Percentage | None = None

    __constraints__ = (AtMostOne("httpStatus", "grpcStatus", "http2Error"),)


class Delay(Model):
    """At `spec.http[].fault.delay`."""

    exponential_delay: Annotated[Duration | None, Field(alias="exponentialDelay")] = None
    fixed_delay: Annotated[Duration | None, Field(alias="fixedDelay")] = None
    percent: Int | None = None
    percentage: Percentage | None = None

    __constraints__ = (AtMostOne("fixedDelay", "exponentialDelay"),)


class Fault(Model):
    """At `spec.http[].fault`."""

    abort: Abort | None = None
    delay: Delay | None = None


class HeaderToDynamicSubsetKey(Model):
    """At `spec.http[].headerToDynamicSubsetKey[]`."""

    default_value: Annotated[str | None, Field(alias="defaultValue")] = None
    header: str | None = None
    key: str | None = None


class HeaderOperations(Model):
    """At `spec.http[].headers.request`, `spec.http[].headers.response`,
    `spec.http[].route[].headers.request` and elsewhere.
    """

    add: dict[str, str] | None = None
    remove: list[str] | None = None
    set: dict[str, str] | None = None


class Headers(Model):
    """At `spec.http[].headers`, `spec.http[].route[].headers`."""

    request: HeaderOperations | None = None
    response: HeaderOperations | None = None


class HttpMatch(Model):
    """At `spec.http[].match[]`."""

    authority: StringMatch | None = None
    gateways: list[str] | None = None
    headers: dict[str, StringMatch] | None = None
    ignore_uri_case: Annotated[Bool | None, Field(alias="ignoreUriCase")] = None
    method: StringMatch | None = None
    name: str | None = None
    port: UInt32 | None = None
    query_params: Annotated[dict[str, StringMatch] | None, Field(alias="queryParams")] = None
    scheme: StringMatch | None = None
    source_labels: Annotated[dict[str, str] | None, Field(alias="sourceLabels")] = None
    source_namespace: Annotated[str | None, Field(alias="sourceNamespace")] = None
    stat_prefix: Annotated[str | None, Field(alias="statPrefix")] = None
    uri: StringMatch | None = None
    without_headers: Annotated[dict[str, StringMatch] | None, Field(alias="withoutHeaders")] = None


class Port(Model):
    """At `spec.http[].mirror.port`, `spec.http[].mirrors[].destination.port`,
    `spec.http[].route[].destination.port` and elsewhere.
    """

    number: UInt32 | None = None


class Destination(Model):
    """At `spec.http[].mirror`, `spec.http[].mirrors[].destination`,
    `spec.http[].route[].destination` and elsewhere.
    """

    host: str
    port: Port | None = None
    subset: str | None = None


class Mirror(Model):
    """At `spec.http[].mirrors[]`."""

    destination: Destination
    percentage: Percentage | None = None


class Redirect(Model):
    """At `spec.http[].redirect`."""

    authority: str | None = None
    derive_port: Annotated[
        Choice[Literal["FROM_PROTOCOL_DEFAULT", "FROM_REQUEST_PORT"]] | None,
        Field(alias="derivePort"),
    ] = None
    port: UInt32 | None = None
    redirect_code: Annotated[UInt32 | None, Field(alias="redirectCode")] = None
    scheme: str | None = None
    uri: str | None = None

    __constraints__ = (AtMostOne("port", "derivePort"),)


class Retries(Model):
    """At `spec.http[].retries`."""

    attempts: Int | None = None
    backoff: Duration | None = None
    per_try_timeout: Annotated[Duration | None, Field(alias="perTryTimeout")] = None
    retry_ignore_previous_hosts: Annotated[Bool | None, Field(alias="retryIgnorePreviousHosts")] = (
        None
    )
    retry_on: Annotated[str | None, Field(alias="retryOn")] = None
    retry_remote_localities: Annotated[Bool | None, Field(alias="retryRemoteLocalities")] = None


class UriRegexRewrite(Model):
    """At `spec.http[].rewrite.uriRegexRewrite`."""

    match: str | None = None
    rewrite: str | None = None


class Rewrite(Model):
    """At `spec.http[].rewrite`."""

    authority: str | None = None
    uri: str | None = None
    uri_regex_rewrite: Annotated[UriRegexRewrite | None, Field(alias="uriRegexRewrite")] = None


class Fallback(Model):
    """At `spec.http[].route[].fallback`."""

    case: str | None = None
    target: Destination | None = None


class HttpRouteDestination(Model):
    """At `spec.http[].route[]`."""

    destination: Destination
    fallback: Fallback | None = None
    headers: Headers | None = None
    weight: Int | None = None


class HttpRoute(Model):
    """At `spec.http[]`."""

    cors_policy: Annotated[CorsPolicy | None, Field(alias="corsPolicy")] = None
    delegate: Delegate | None = None
    direct_response: Annotated[DirectResponse | None, Field(alias="directResponse")] = None
    fault: Fault | None = None
    header_to_dynamic_subset_key: Annotated[
        list[HeaderToDynamicSubsetKey] | None, Field(alias="headerToDynamicSubsetKey")
    ] = None
    headers: Headers | None = None
    match: list[HttpMatch] | None = None
    mirror: Destination | None = None
    mirrorPercent: UInt32 | None = None
    mirror_percentage: Annotated[Percentage | None, Field(alias="mirrorPercentage")] = None
    mirror_percent: UInt32 | None = None
    mirrors: list[Mirror] | None = None
    name: str | None = None
    redirect: Redirect | None = None
    retries: Retries | None = None
    rewrite: Rewrite | None = None
    route: list[HttpRouteDestination] | None = None
    timeout: Duration | None = None


class TcpMatch(Model):
    """At `spec.tcp[].match[]`."""

    destination_subnets: Annotated[list[str] | None, Field(alias="destinationSubnets")] = None
    gateways: list[str] | None = None
    port: UInt32 | None = None
    source_labels: Annotated[dict[str, str] | None, Field(alias="sourceLabels")] = None
    source_namespace: Annotated[str | None, Field(alias="sourceNamespace")] = None
    source_subnet: Annotated[str | None, Field(alias="sourceSubnet")] = None


class RouteDestination(Model):
    """At `spec.tcp[].route[]`, `spec.tls[].route[]`."""

    destination: Destination
    weight: Int | None = None


class TcpRoute(Model):
    """At `spec.tcp[]`."""

    match: list[TcpMatch] | None = None
    route: list[RouteDestination] | None = None


class TlsMatch(Model):
    """At `spec.tls[].match[]`."""

    destination_subnets: Annotated[list[str] | None, Field(alias="destinationSubnets")] = None
    gateways: list[str] | None = None
    port: UInt32 | None = None
    sni_hosts: Annotated[list[str], Field(alias="sniHosts")]
    source_labels: Annotated[dict[str, str] | None, Field(alias="sourceLabels")] = None
    source_namespace: Annotated[str | None, Field(alias="sourceNamespace")] = None


class TlsRoute(Model):
    """At `spec.tls[]`."""

    match: list[TlsMatch]
    route: list[RouteDestination] | None = None


class VirtualServiceSpec(Model):
    """At `spec`."""

    export_to: Annotated[list[str] | None, Field(alias="exportTo")] = None
    gateways: list[str] | None = None
    hosts: list[str] | None = None
    http: list[HttpRoute] | None = None
    tcp: list[TcpRoute] | None = None
    tls: list[TlsRoute] | None = None


class VirtualService(Kind):
    """Namespaced. Without `api_version`, it is `networking.istio.io/v1`."""

    traits = traits_class("VirtualService")(
        group="networking.istio.io",
        kind="VirtualService",
        namespaced=True,
        plural="virtualservices",
        versions=("v1", "v1beta1", "v1alpha3"),
    )

    api_version: Annotated[
        Literal[
            "networking.istio.io/v1", "networking.istio.io/v1beta1", "networking.istio.io/v1alpha3"
        ],
        Field(alias="apiVersion"),
    ] = "networking.istio.io/v1"
    kind: Literal["VirtualService"] = "VirtualService"
    spec: VirtualServiceSpec | None = None
