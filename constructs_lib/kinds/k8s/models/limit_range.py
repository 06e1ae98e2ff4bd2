# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.objects.model import Model


class LimitRangeItem(Model):
    """`core.v1.LimitRangeItem`."""

    default: dict[str, str | int | float] | None = None
    default_request: Annotated[
        dict[str, str | int | float] | None, Field(alias="defaultRequest")
    ] = None
    max: dict[str, str | int | float] | None = None
    max_limit_request_ratio: Annotated[
        dict[str, str | int | float] | None, Field(alias="maxLimitRequestRatio")
    ] = None
    min: dict[str, str | int | float] | None = None
    type: str


class LimitRangeSpec(Model):
    """`core.v1.LimitRangeSpec`."""

    limits: list[LimitRangeItem]


class LimitRange(BuiltinKind):
    """A LimitRange of `v1`."""

    traits = traits_of("v1", "LimitRange")

    api_version: Annotated[Literal["v1"], Field(alias="apiVersion")] = "v1"
    kind: Literal["LimitRange"] = "LimitRange"
    spec: LimitRangeSpec | None = None
