# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.shared import TypedLocalObjectReference
from constructs_lib.objects.fields import Choice, Int
from constructs_lib.objects.model import Model


class ServiceBackendPort(Model):
    """`networking.v1.ServiceBackendPort`."""

    name: str | None = None
    number: Int | None = None


class IngressServiceBackend(Model):
    """`networking.v1.IngressServiceBackend`."""

    name: str
    port: ServiceBackendPort | None = None


class IngressBackend(Model):
    """`networking.v1.IngressBackend`."""

    resource: TypedLocalObjectReference | None = None
    service: IngressServiceBackend | None = None


class HTTPIngressPath(Model):
    """`networking.v1.HTTPIngressPath`."""

    backend: IngressBackend
    path: str | None = None
    path_type: Annotated[
        Choice[Literal["Exact", "ImplementationSpecific", "Prefix"]], Field(alias="pathType")
    ]


class HTTPIngressRuleValue(Model):
    """`networking.v1.HTTPIngressRuleValue`."""

    paths: list[HTTPIngressPath]


class IngressRule(Model):
    """`networking.v1.IngressRule`."""

    host: str | None = None
    http: HTTPIngressRuleValue | None = None


class IngressTLS(Model):
    """`networking.v1.IngressTLS`."""

    hosts: list[str] | None = None
    secret_name: Annotated[str | None, Field(alias="secretName")] = None


class IngressSpec(Model):
    """`networking.v1.IngressSpec`."""

    default_backend: Annotated[IngressBackend | None, Field(alias="defaultBackend")] = None
    ingress_class_name: Annotated[str | None, Field(alias="ingressClassName")] = None
    rules: list[IngressRule] | None = None
    tls: list[IngressTLS] | None = None


class Ingress(BuiltinKind):
    """A Ingress of `networking.k8s.io/v1`."""

    traits = traits_of("networking.k8s.io/v1", "Ingress")

    api_version: Annotated[Literal["networking.k8s.io/v1"], Field(alias="apiVersion")] = (
        "networking.k8s.io/v1"
    )
    kind: Literal["Ingress"] = "Ingress"
    spec: IngressSpec | None = None
