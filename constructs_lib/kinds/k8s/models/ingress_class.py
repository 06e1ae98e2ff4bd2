# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.objects.model import Model


class IngressClassParametersReference(Model):
    """`networking.v1.IngressClassParametersReference`."""

    api_group: Annotated[str | None, Field(alias="apiGroup")] = None
    kind: str
    name: str
    namespace: str | None = None
    scope: str | None = None


class IngressClassSpec(Model):
    """`networking.v1.IngressClassSpec`."""

    controller: str | None = None
    parameters: IngressClassParametersReference | None = None


class IngressClass(BuiltinKind):
    """A IngressClass of `networking.k8s.io/v1`."""

    traits = traits_of("networking.k8s.io/v1", "IngressClass")

    api_version: Annotated[Literal["networking.k8s.io/v1"], Field(alias="apiVersion")] = (
        "networking.k8s.io/v1"
    )
    kind: Literal["IngressClass"] = "IngressClass"
    spec: IngressClassSpec | None = None
