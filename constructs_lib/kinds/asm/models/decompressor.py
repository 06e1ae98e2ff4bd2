"""ASMDecompressor: decompress requests or responses in a proxy."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1, EnabledFlag, Selector
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import AtMostOne
from constructs_lib.objects.fields import Bool, UInt32
from constructs_lib.objects.model import PartialModel


class Algorithm(PartialModel):
    """The settings of an algorithm. They are not typed; an empty object takes the defaults."""


class DecompressorLibrary(PartialModel):
    """The algorithm."""

    gzip: Algorithm | None = None
    brotli: Algorithm | None = None
    zstd: Algorithm | None = None

    __constraints__ = (AtMostOne("gzip", "brotli", "zstd"),)


class CommonConfig(PartialModel):
    """Whether bodies are decompressed."""

    enabled: EnabledFlag | None = None
    ignore_no_transform_header: Bool | None = None


class RequestDirection(PartialModel):
    """Decompression of requests."""

    common_config: CommonConfig | None = None
    advertise_accept_encoding: Bool | None = None


class ResponseDirection(PartialModel):
    """Decompression of responses."""

    common_config: CommonConfig | None = None


class ASMDecompressorSpec(PartialModel):
    """The proxies and the port that decompress, and how."""

    workload_selector: Annotated[Selector | None, Field(alias="workloadSelector")] = None
    is_gateway: Annotated[Bool | None, Field(alias="isGateway")] = None
    port_number: Annotated[UInt32 | None, Field(alias="portNumber")] = None
    decompressor_library: DecompressorLibrary | None = None
    request_direction_config: RequestDirection | None = None
    response_direction_config: ResponseDirection | None = None


class ASMDecompressor(Kind):
    """Decompresses bodies. Namespaced. Unknown fields are kept, with a warning."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMDecompressor",
        namespaced=True,
        plural="asmdecompressors",
        versions=("v1",),
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMDecompressor"] = "ASMDecompressor"
    spec: ASMDecompressorSpec | None = None
