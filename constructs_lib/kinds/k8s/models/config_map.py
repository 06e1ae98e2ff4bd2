# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.objects.fields import Bool


class ConfigMap(BuiltinKind):
    """A ConfigMap of `v1`."""

    traits = traits_of("v1", "ConfigMap")

    api_version: Annotated[Literal["v1"], Field(alias="apiVersion")] = "v1"
    kind: Literal["ConfigMap"] = "ConfigMap"
    binary_data: Annotated[dict[str, str] | None, Field(alias="binaryData")] = None
    data: dict[str, str] | None = None
    immutable: Bool | None = None
