"""The stand-in as a Terraform plugin, on the protocol stubs that the `tf` package ships."""

import json
import re
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
import msgpack
from tf.gen import grpc_controller_pb2, grpc_controller_pb2_grpc, tfplugin_pb2_grpc
from tf.gen import tfplugin_pb2 as pb

from constructs_lib.objects.values import JsonObject
from constructs_lib.testing.stand_ins.alicloud import reads, sdk
from constructs_lib.testing.stand_ins.alicloud.cloud import Action, Cloud, CloudError
from constructs_lib.testing.stand_ins.alicloud.schema import (
    LIMITS,
    SCHEMA,
    is_unknown,
    violations,
    whole_block,
)

FLAGS = ("required", "optional", "computed", "sensitive")
_SUMMARY = "This is a stand-in for aliyun/alicloud. Nothing reaches Alibaba Cloud."
_DETAIL = (
    "It checks no credentials, rights, quotas, stock, regions or versions, and makes no machine."
)


def decode(value: Any) -> Any:
    return msgpack.unpackb(value.msgpack)


def encode(value: Any) -> Any:
    return pb.DynamicValue(msgpack=msgpack.packb(value))


def errors(messages: Iterable[object]) -> list[Any]:
    return [pb.Diagnostic(severity=pb.Diagnostic.ERROR, summary=f"stand-in: {m}") for m in messages]


def block_of(section: str, request: Any) -> Any:
    return SCHEMA[section][request.type_name]["block"]


def known(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: known(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(known, value))
    return None if is_unknown(value) else value


def _seconds(duration: str | None) -> float:
    units = {"h": 3600, "m": 60, "s": 1}
    parts = re.findall(r"([\d.]+)([hms])", duration or "1h")
    return sum(float(number) * units[unit] for number, unit in parts)


def protocol_block(block: JsonObject) -> Any:
    return pb.Schema.Block(
        attributes=[
            pb.Schema.Attribute(
                name=name,
                type=json.dumps(attribute["type"]).encode(),
                **{flag: attribute.get(flag, False) for flag in FLAGS},
            )
            for name, attribute in block.get("attributes", {}).items()
        ],
        block_types=[
            pb.Schema.NestedBlock(
                type_name=name,
                block=protocol_block(nested["block"]),
                nesting=nested["nesting_mode"].upper(),
                min_items=nested.get("min_items", 0),
                max_items=nested.get("max_items", 0),
            )
            for name, nested in block.get("block_types", {}).items()
        ],
    )


def schemas(section: str) -> dict[str, Any]:
    return {
        name: pb.Schema(block=protocol_block(s["block"])) for name, s in SCHEMA[section].items()
    }


class StandIn(tfplugin_pb2_grpc.ProviderServicer):
    def __init__(self, cloud: Cloud) -> None:
        self.cloud = cloud

    def GetProviderSchema(self, request: Any, context: Any) -> Any:
        return pb.GetProviderSchema.Response(
            provider=schemas("provider")["alicloud"],
            resource_schemas=schemas("resource"),
            data_source_schemas=schemas("data"),
            server_capabilities=pb.ServerCapabilities(get_provider_schema_optional=True),
        )

    def ValidateProviderConfig(self, request: Any, context: Any) -> Any:
        return pb.ValidateProviderConfig.Response()

    def ConfigureProvider(self, request: Any, context: Any) -> Any:
        notice = pb.Diagnostic(severity=pb.Diagnostic.WARNING, summary=_SUMMARY, detail=_DETAIL)
        return pb.ConfigureProvider.Response(diagnostics=[notice])

    def StopProvider(self, request: Any, context: Any) -> Any:
        return pb.StopProvider.Response()

    def ValidateResourceConfig(self, request: Any, context: Any) -> Any:
        found = violations(LIMITS["resource"][request.type_name]["fields"], decode(request.config))
        return pb.ValidateResourceConfig.Response(diagnostics=errors(found))

    def ValidateDataResourceConfig(self, request: Any, context: Any) -> Any:
        found = violations(LIMITS["data"][request.type_name]["fields"], decode(request.config))
        return pb.ValidateDataResourceConfig.Response(diagnostics=errors(found))

    def UpgradeResourceState(self, request: Any, context: Any) -> Any:
        state = encode(json.loads(request.raw_state.json))
        return pb.UpgradeResourceState.Response(upgraded_state=state)

    def ReadResource(self, request: Any, context: Any) -> Any:
        try:
            state = self._read(request, decode(request.current_state))
        except CloudError as error:
            return pb.ReadResource.Response(diagnostics=errors([error]))
        return pb.ReadResource.Response(new_state=state)

    def ImportResourceState(self, request: Any, context: Any) -> Any:
        if self.cloud.get(request.id) is None:
            return pb.ImportResourceState.Response(diagnostics=errors([f"no {request.id}"]))
        state = encode(whole_block(block_of("resource", request), {"id": request.id}))
        imported = pb.ImportResourceState.ImportedResource(type_name=request.type_name, state=state)
        return pb.ImportResourceState.Response(imported_resources=[imported])

    def PlanResourceChange(self, request: Any, context: Any) -> Any:
        prior, config = decode(request.prior_state), decode(request.config)
        fields = LIMITS["resource"][request.type_name]["fields"]
        planned = config and sdk.planned(block_of("resource", request), fields, prior, config)
        replacing = [
            pb.AttributePath(steps=[pb.AttributePath.Step(attribute_name=name)])
            for name, limits in fields.items()
            if prior and planned and sdk.replaces(limits, prior.get(name), planned.get(name))
        ]
        return pb.PlanResourceChange.Response(
            planned_state=encode(planned), requires_replace=replacing, legacy_type_system=True
        )

    def ApplyResourceChange(self, request: Any, context: Any) -> Any:
        prior, planned = decode(request.prior_state), known(decode(request.planned_state))
        action: Action = "delete" if planned is None else "update" if prior else "create"
        trouble = self.cloud.trouble(action, request.type_name)
        limit = _seconds(((planned or prior).get("timeouts") or {}).get(action))
        time.sleep(min(trouble.get("seconds", 0), limit))
        try:
            if "message" in trouble:
                raise CloudError(trouble["message"])
            if planned is None:
                self.cloud.delete(request.type_name, prior)
            elif prior:
                changes = {k: v for k, v in planned.items() if sdk.differs(prior[k], v)}
                self.cloud.update(request.type_name, prior, changes)
            else:
                planned["id"] = self.cloud.create(request.type_name, planned)["id"]
        except CloudError as error:
            return pb.ApplyResourceChange.Response(
                new_state=request.prior_state, diagnostics=errors([error])
            )
        # The provider has the id before it waits, so a creation that is late ends tainted.
        late = [f"timeout while waiting to {action}"] if trouble.get("seconds", 0) > limit else []
        return pb.ApplyResourceChange.Response(
            new_state=self._read(request, planned) if planned else encode(None),
            diagnostics=errors(late),
            legacy_type_system=True,
        )

    def _read(self, request: Any, state: Any) -> Any:
        state = reads.refreshed(self.cloud, request.type_name, state)
        return encode(state and whole_block(block_of("resource", request), state))

    def ReadDataSource(self, request: Any, context: Any) -> Any:
        query = decode(request.config)
        try:
            found = reads.look_up(self.cloud, request.type_name, query)
        except CloudError as error:
            return pb.ReadDataSource.Response(diagnostics=errors([error]))
        state = whole_block(block_of("data", request), {**query, **found, "id": "lookup"})
        return pb.ReadDataSource.Response(state=encode(state))


class Controller(grpc_controller_pb2_grpc.GRPCControllerServicer):
    def __init__(self) -> None:
        self.finished = threading.Event()

    def Shutdown(self, request: Any, context: Any) -> Any:
        self.finished.set()
        return grpc_controller_pb2.Empty()


def serve(cloud: Cloud) -> None:
    server, controller = grpc.server(ThreadPoolExecutor()), Controller()
    tfplugin_pb2_grpc.add_ProviderServicer_to_server(StandIn(cloud), server)
    grpc_controller_pb2_grpc.add_GRPCControllerServicer_to_server(controller, server)
    with tempfile.TemporaryDirectory() as folder:
        server.add_insecure_port(f"unix://{folder}/socket")
        server.start()
        print(f"1|6|unix|{folder}/socket|grpc", flush=True)
        controller.finished.wait()
        server.stop(grace=1).wait()


if __name__ == "__main__":
    serve(Cloud(*map(Path, sys.argv[1:])))
