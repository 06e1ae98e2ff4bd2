"""ASMCompressor: compress requests or responses in a proxy."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1, EnabledFlag, Selector
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import AtMostOne
from constructs_lib.objects.fields import Bool, Int, UInt32
from constructs_lib.objects.model import Model


class Gzip(Model):
    """The settings of gzip."""

    memory_level: Annotated[Int | None, Field(ge=1, le=9)] = None
    window_bits: Annotated[Int | None, Field(ge=9, le=15)] = None
    chunk_size: UInt32 | None = None
    compression_level: str | None = None
    compression_strategy: str | None = None


class Brotli(Model):
    """The settings of Brotli."""

    quality: Annotated[Int | None, Field(ge=0, le=11)] = None
    window_bits: Annotated[Int | None, Field(ge=10, le=24)] = None
    input_block_bits: Annotated[Int | None, Field(ge=16, le=24)] = None
    chunk_size: UInt32 | None = None
    encoder_mode: str | None = None
    disable_literal_context_modeling: Bool | None = None


class Dictionary(Model):
    """Where a Zstandard dictionary comes from."""

    filename: str | None = None
    inline_bytes: Annotated[str | None, Field(alias="inlineBytes")] = None
    inline_string: Annotated[str | None, Field(alias="inlineString")] = None
    environment_variable: Annotated[str | None, Field(alias="environmentVariable")] = None

    __constraints__ = (AtMostOne("filename", "inlineBytes", "inlineString", "environmentVariable"),)


class Zstd(Model):
    """The settings of Zstandard."""

    compression_level: UInt32 | None = None
    chunk_size: UInt32 | None = None
    enable_checksum: Bool | None = None
    strategy: str | None = None
    dictionary: Dictionary | None = None


class CompressorLibrary(Model):
    """The algorithm."""

    gzip: Gzip | None = None
    brotli: Brotli | None = None
    zstd: Zstd | None = None

    __constraints__ = (AtMostOne("gzip", "brotli", "zstd"),)


class CommonConfig(Model):
    """Which bodies are compressed."""

    enabled: EnabledFlag | None = None
    min_content_length: UInt32 | None = None
    content_type: list[str] | None = None


class RequestDirection(Model):
    """Compression of requests, which is off unless configured."""

    common_config: CommonConfig | None = None


class ResponseDirection(Model):
    """Compression of responses, which is on unless configured."""

    common_config: CommonConfig | None = None
    disable_on_etag_header: Bool | None = None
    remove_accept_encoding_header: Bool | None = None


class Route(Model):
    """`action` is `ROUTE`, `REDIRECT` or `DIRECT_RESPONSE`. Any other value matches all."""

    name: str | None = None
    action: str | None = None


class VirtualHost(Model):
    """A virtual host, and one of its routes."""

    name: str | None = None
    route: Route | None = None


class RouteMatch(Model):
    """Some of a proxy's routes."""

    port_number: Annotated[UInt32 | None, Field(alias="portNumber")] = None
    port_name: Annotated[str | None, Field(alias="portName")] = None
    gateway: str | None = None
    name: str | None = None
    vhost: VirtualHost | None = None


class PerRouteConfig(Model):
    """Turns compression off for some routes."""

    disabled: Bool | None = None
    route_match: RouteMatch | None = None


class ASMCompressorSpec(Model):
    """The proxies and the port that compress, and how."""

    workload_selector: Annotated[Selector | None, Field(alias="workloadSelector")] = None
    is_gateway: Annotated[Bool | None, Field(alias="isGateway")] = None
    port_number: Annotated[UInt32 | None, Field(alias="portNumber")] = None
    compressor_library: CompressorLibrary | None = None
    request_direction_config: RequestDirection | None = None
    response_direction_config: ResponseDirection | None = None
    choose_first: Bool | None = None
    per_route_configs: list[PerRouteConfig] | None = None


class ASMCompressor(Kind):
    """Compresses bodies. Namespaced."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMCompressor",
        namespaced=True,
        plural="asmcompressors",
        versions=("v1",),
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMCompressor"] = "ASMCompressor"
    spec: ASMCompressorSpec
