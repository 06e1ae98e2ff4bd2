"""Parts that several of ASM's kinds have in common."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from constructs_lib.objects.fields import Bool, Int, Int32
from constructs_lib.objects.model import Model

GROUP = "istio.alibabacloud.com"

V1: TypeAlias = Annotated[Literal["istio.alibabacloud.com/v1"], Field(alias="apiVersion")]
V1Beta1: TypeAlias = Annotated[Literal["istio.alibabacloud.com/v1beta1"], Field(alias="apiVersion")]
V1OrV1Beta1: TypeAlias = Annotated[
    Literal["istio.alibabacloud.com/v1", "istio.alibabacloud.com/v1beta1"],
    Field(alias="apiVersion"),
]

NonEmptyText: TypeAlias = Annotated[str, Field(min_length=1)]
NonEmptyMap: TypeAlias = Annotated[dict[str, str], Field(min_length=1)]
PortNumber: TypeAlias = Annotated[Int, Field(ge=0, le=65535)]


class Selector(Model):
    """The pods, in the object's own namespace, that have all of these labels."""

    labels: dict[str, str] | None = None


class Percent(Model):
    """A percentage, which is an object: `Percent(value=60)`."""

    value: Int32 | None = None


class EnabledFlag(Model):
    """A switch that Envoy's runtime configuration can override."""

    default_value: Bool | None = None
    runtime_key: str | None = None
