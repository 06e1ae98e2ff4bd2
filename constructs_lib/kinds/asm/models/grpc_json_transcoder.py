"""ASMGrpcJsonTranscoder: serve a gRPC service to JSON clients."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1, Selector
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import AtLeastOne
from constructs_lib.objects.fields import Bool, Choice, Int32, UInt32
from constructs_lib.objects.model import Model


class PrintOptions(Model):
    """How responses are written as JSON."""

    add_whitespace: Annotated[Bool | None, Field(alias="addWhitespace")] = None
    always_print_primitive_fields: Annotated[
        Bool | None, Field(alias="alwaysPrintPrimitiveFields")
    ] = None
    always_print_enums_as_ints: Annotated[Bool | None, Field(alias="alwaysPrintEnumsAsInts")] = None
    preserve_proto_field_names: Annotated[Bool | None, Field(alias="preserveProtoFieldNames")] = (
        None
    )


class ASMGrpcJsonTranscoderSpec(Model):
    """`services` are `package.Service` names in `proto_descriptor_bin`, which is base64."""

    workload_selector: Annotated[Selector | None, Field(alias="workloadSelector")] = None
    is_gateway: Annotated[Bool | None, Field(alias="isGateway")] = None
    port_number: Annotated[UInt32 | None, Field(alias="portNumber")] = None
    services: list[str] | None = None
    proto_descriptor_bin: Annotated[str | None, Field(alias="protoDescriptorBin")] = None
    builtin_proto_descriptor: Annotated[
        Choice[Literal["KServe_Predict_V2"]] | None, Field(alias="builtinProtoDescriptor")
    ] = None
    transcode_first: Annotated[Bool | None, Field(alias="transcodeFirst")] = None
    convert_grpc_status: Annotated[Bool | None, Field(alias="convertGrpcStatus")] = None
    ignore_unknown_query_parameters: Annotated[
        Bool | None, Field(alias="ignoreUnknownQueryParameters")
    ] = None
    ignored_query_parameters: Annotated[list[str] | None, Field(alias="ignoredQueryParameters")] = (
        None
    )
    auto_mapping: Annotated[Bool | None, Field(alias="autoMapping")] = None
    match_incoming_request_route: Annotated[
        Bool | None, Field(alias="matchIncomingRequestRoute")
    ] = None
    priority: Int32 | None = None
    print_options: Annotated[PrintOptions | None, Field(alias="printOptions")] = None

    __constraints__ = (AtLeastOne("protoDescriptorBin", "builtinProtoDescriptor"),)


class ASMGrpcJsonTranscoder(Kind):
    """Translates between JSON and gRPC. Namespaced."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMGrpcJsonTranscoder",
        namespaced=True,
        plural="asmgrpcjsontranscoders",
        versions=("v1",),
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMGrpcJsonTranscoder"] = "ASMGrpcJsonTranscoder"
    spec: ASMGrpcJsonTranscoderSpec
