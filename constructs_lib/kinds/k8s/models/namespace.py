# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.objects.model import Model


class NamespaceSpec(Model):
    """`core.v1.NamespaceSpec`."""

    finalizers: list[str] | None = None


class Namespace(BuiltinKind):
    """A Namespace of `v1`."""

    traits = traits_of("v1", "Namespace")

    api_version: Annotated[Literal["v1"], Field(alias="apiVersion")] = "v1"
    kind: Literal["Namespace"] = "Namespace"
    spec: NamespaceSpec | None = None
