# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The Gateway kind of networking.istio.io, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.istio.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool, Choice, UInt32
from constructs_lib.objects.model import Model


class Port(Model):
    """At `spec.servers[].port`."""

    name: str
    number: UInt32
    protocol: str
    target_port: Annotated[UInt32 | None, Field(alias="targetPort")] = None


class TlsCertificate(Model):
    """At `spec.servers[].tls.tlsCertificates[]`."""

    ca_certificates: Annotated[str | None, Field(alias="caCertificates")] = None
    private_key: Annotated[str | None, Field(alias="privateKey")] = None
    server_certificate: Annotated[str | None, Field(alias="serverCertificate")] = None


class Tls(Model):
    """At `spec.servers[].tls`."""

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


class Server(Model):
    """At `spec.servers[]`."""

    bind: str | None = None
    default_endpoint: Annotated[str | None, Field(alias="defaultEndpoint")] = None
    hosts: list[str]
    name: str | None = None
    port: Port
    tls: Tls | None = None


class GatewaySpec(Model):
    """At `spec`."""

    selector: dict[str, str] | None = None
    servers: list[Server] | None = None


class Gateway(Kind):
    """Namespaced. Without `api_version`, it is `networking.istio.io/v1`."""

    traits = traits_class("Gateway")(
        group="networking.istio.io",
        kind="Gateway",
        namespaced=True,
        plural="gateways",
        versions=("v1", "v1beta1", "v1alpha3"),
    )

    api_version: Annotated[
        Literal[
            "networking.istio.io/v1", "networking.istio.io/v1beta1", "networking.istio.io/v1alpha3"
        ],
        Field(alias="apiVersion"),
    ] = "networking.istio.io/v1"
    kind: Literal["Gateway"] = "Gateway"
    spec: GatewaySpec | None = None
