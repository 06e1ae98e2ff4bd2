"""ASMDecompressor: decompress requests or responses in a proxy."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from constructs_lib.kinds.asm.models.compressor import Dictionary
from constructs_lib.kinds.asm.models.shared import GROUP, V1, EnabledFlag, Selector
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import AtMostOne
from constructs_lib.objects.fields import Bool, Int, UInt32
from constructs_lib.objects.model import PartialModel


class Algorithm(PartialModel):
    """What the algorithms share. An empty object takes the defaults."""

    chunk_size: UInt32 | None = None


class Gzip(Algorithm):
    """The settings of gzip."""

    window_bits: Annotated[Int | None, Field(ge=9, le=15)] = None
    max_inflate_ratio: UInt32 | None = None


class Brotli(Algorithm):
    """The settings of Brotli."""

    disable_ring_buffer_reallocation: Bool | None = None


class Zstd(Algorithm):
    """The settings of Zstandard."""

    dictionaries: list[Dictionary] | None = None


class DecompressorLibrary(PartialModel):
    """The algorithm."""

    gzip: Gzip | None = None
    brotli: Brotli | None = None
    zstd: Zstd | None = None

    __constraints__ = (AtMostOne("gzip", "brotli", "zstd"),)

    @field_validator("gzip", "brotli", "zstd", mode="before")
    @classmethod
    def _takes_any_algorithm(cls, value: object) -> object:
        return value.to_input() if type(value) is Algorithm else value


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
