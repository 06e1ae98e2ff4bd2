# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The Sidecar kind of networking.istio.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.istio.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Choice, Duration, Int, UInt32
from constructs_lib.objects.model import Model


class EgressListenerPort(Model):
    """At `spec.egress[].port`, `spec.ingress[].port`."""

    name: str | None = None
    number: UInt32 | None = None
    protocol: str | None = None
    target_port: Annotated[UInt32 | None, Field(alias="targetPort")] = None


class EgressListener(Model):
    """At `spec.egress[]`."""

    bind: str | None = None
    capture_mode: Annotated[
        Choice[Literal["DEFAULT", "IPTABLES", "NONE"]] | None, Field(alias="captureMode")
    ] = None
    hosts: list[str]
    port: EgressListenerPort | None = None


class HttpSettings(Model):
    """At `spec.inboundConnectionPool.http`, `spec.ingress[].connectionPool.http`."""

    h2_upgrade_policy: Annotated[
        Choice[Literal["DEFAULT", "DO_NOT_UPGRADE", "UPGRADE"]] | None,
        Field(alias="h2UpgradePolicy"),
    ] = None
    http1_max_pending_requests: Annotated[Int | None, Field(alias="http1MaxPendingRequests")] = None
    http2_max_requests: Annotated[Int | None, Field(alias="http2MaxRequests")] = None
    idle_timeout: Annotated[Duration | None, Field(alias="idleTimeout")] = None
    max_concurrent_streams: Annotated[Int | None, Field(alias="maxConcurrentStreams")] = None
    max_requests_per_connection: Annotated[Int | None, Field(alias="maxRequestsPerConnection")] = (
        None
    )
    max_retries: Annotated[Int | None, Field(alias="maxRetries")] = None
    use_client_protocol: Annotated[Bool | None, Field(alias="useClientProtocol")] = None


class TcpKeepalive(Model):
    """At `spec.inboundConnectionPool.tcp.tcpKeepalive`,
    `spec.ingress[].connectionPool.tcp.tcpKeepalive`.
    """

    interval: Duration | None = None
    probes: UInt32 | None = None
    time: Duration | None = None


class TcpSettings(Model):
    """At `spec.inboundConnectionPool.tcp`, `spec.ingress[].connectionPool.tcp`."""

    connect_timeout: Annotated[Duration | None, Field(alias="connectTimeout")] = None
    idle_timeout: Annotated[Duration | None, Field(alias="idleTimeout")] = None
    max_connection_duration: Annotated[Duration | None, Field(alias="maxConnectionDuration")] = None
    max_connections: Annotated[Int | None, Field(alias="maxConnections")] = None
    tcp_keepalive: Annotated[TcpKeepalive | None, Field(alias="tcpKeepalive")] = None


class ConnectionPool(Model):
    """At `spec.inboundConnectionPool`, `spec.ingress[].connectionPool`."""

    http: HttpSettings | None = None
    tcp: TcpSettings | None = None


class TlsCertificate(Model):
    """At `spec.ingress[].tls.tlsCertificates[]`."""

    ca_certificates: Annotated[str | None, Field(alias="caCertificates")] = None
    private_key: Annotated[str | None, Field(alias="privateKey")] = None
    server_certificate: Annotated[str | None, Field(alias="serverCertificate")] = None


class Tls(Model):
    """At `spec.ingress[].tls`."""

    ca_cert_credential_name: Annotated[str | None, Field(alias="caCertCredentialName")] = None
    ca_certificates: Annotated[str | None, Field(alias="caCertificates")] = None
    ca_crl: Annotated[str | None, Field(alias="caCrl")] = None
    cipher_suites: Annotated[list[str] | None, Field(alias="cipherSuites")] = None
    credential_name: Annotated[str | None, Field(alias="credentialName")] = None
    credential_names: Annotated[
        list[str] | None, Field(alias="credentialNames", max_length=2, min_length=1)
    ] = None
    https_redirect: Annotated[Bool | None, Field(alias="httpsRedirect")] = None
    max_protocol_version: Annotated[
        Choice[Literal["TLS_AUTO", "TLSV1_0", "TLSV1_1", "TLSV1_2", "TLSV1_3"]] | None,
        Field(alias="maxProtocolVersion"),
    ] = None
    min_protocol_version: Annotated[
        Choice[Literal["TLS_AUTO", "TLSV1_0", "TLSV1_1", "TLSV1_2", "TLSV1_3"]] | None,
        Field(alias="minProtocolVersion"),
    ] = None
    mode: (
        Choice[
            Literal[
                "PASSTHROUGH",
                "SIMPLE",
                "MUTUAL",
                "AUTO_PASSTHROUGH",
                "ISTIO_MUTUAL",
                "OPTIONAL_MUTUAL",
            ]
        ]
        | None
    ) = None
    private_key: Annotated[str | None, Field(alias="privateKey")] = None
    server_certificate: Annotated[str | None, Field(alias="serverCertificate")] = None
    subject_alt_names: Annotated[list[str] | None, Field(alias="subjectAltNames")] = None
    tls_certificates: Annotated[
        list[TlsCertificate] | None, Field(alias="tlsCertificates", max_length=2, min_length=1)
    ] = None
    verify_certificate_hash: Annotated[list[str] | None, Field(alias="verifyCertificateHash")] = (
        None
    )
    verify_certificate_spki: Annotated[list[str] | None, Field(alias="verifyCertificateSpki")] = (
        None
    )


class IngressListener(Model):
    """At `spec.ingress[]`."""

    bind: str | None = None
    capture_mode: Annotated[
        Choice[Literal["DEFAULT", "IPTABLES", "NONE"]] | None, Field(alias="captureMode")
    ] = None
    connection_pool: Annotated[ConnectionPool | None, Field(alias="connectionPool")] = None
    default_endpoint: Annotated[str | None, Field(alias="defaultEndpoint")] = None
    port: EgressListenerPort
    tls: Tls | None = None


class EgressProxyPort(Model):
    """At `spec.outboundTrafficPolicy.egressProxy.port`."""

    number: UInt32 | None = None


class EgressProxy(Model):
    """At `spec.outboundTrafficPolicy.egressProxy`."""

    host: str
    port: EgressProxyPort | None = None
    subset: str | None = None


class OutboundTrafficPolicy(Model):
    """At `spec.outboundTrafficPolicy`."""

    egress_proxy: Annotated[EgressProxy | None, Field(alias="egressProxy")] = None
    mode: Choice[Literal["REGISTRY_ONLY", "ALLOW_ANY"]] | None = None


class WorkloadSelector(Model):
    """At `spec.workloadSelector`."""

    labels: Annotated[
        dict[str, Annotated[str, Field(max_length=63)]] | None, Field(max_length=256)
    ] = None


class SidecarSpec(Model):
    """At `spec`."""

    egress: list[EgressListener] | None = None
    inbound_connection_pool: Annotated[
        ConnectionPool | None, Field(alias="inboundConnectionPool")
    ] = None
    ingress: list[IngressListener] | None = None
    outbound_traffic_policy: Annotated[
        OutboundTrafficPolicy | None, Field(alias="outboundTrafficPolicy")
    ] = None
    workload_selector: Annotated[WorkloadSelector | None, Field(alias="workloadSelector")] = None


class Sidecar(Kind):
    """Namespaced. Without `api_version`, it is `networking.istio.io/v1`."""

    traits = traits_class("Sidecar")(
        group="networking.istio.io",
        kind="Sidecar",
        namespaced=True,
        plural="sidecars",
        versions=("v1", "v1beta1", "v1alpha3"),
    )

    api_version: Annotated[
        Literal[
            "networking.istio.io/v1", "networking.istio.io/v1beta1", "networking.istio.io/v1alpha3"
        ],
        Field(alias="apiVersion"),
    ] = "networking.istio.io/v1"
    kind: Literal["Sidecar"] = "Sidecar"
    spec: SidecarSpec | None = None
