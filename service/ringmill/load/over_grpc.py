"""Load over gRPC."""

import asyncio
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from ringmill.channel import CHANNEL_OPTIONS, channel_credentials, translate_failure
from ringmill.errors import error_from_status
from ringmill.load.messages import Reply, request_fields, result_reader, route_of
from ringmill.load.plan import Plan
from ringmill.load.transport import Sender
from ringmill.server.endpoints import ENGINE_SERVICE, Fields
from ringmill_accel import Item, RingmillError
from ringmill_accel.workloads import Work

_OPTIONS = (
    *CHANNEL_OPTIONS,
    # Otherwise all channels to one address share one connection.
    ("grpc.use_local_subchannel_pool", 1),
    # So that the errors end when an outage does, and not up to two minutes later.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
)


class GrpcTransport:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        credentials = plan.tls and channel_credentials(plan.tls)
        self._channels = [
            grpc.aio.secure_channel(plan.address, credentials, _OPTIONS)
            if credentials
            else grpc.aio.insecure_channel(plan.address, _OPTIONS)
            for _ in range(plan.connections)
        ]

    async def engines(self) -> list[Fields]:
        method = ENGINE_SERVICE.methods_by_name["ListEngines"]
        kind = GetMessageClass(method.output_type)
        first, *others = self._stubs(method)
        listing = await self._call(first, b"", kind)
        await asyncio.gather(*(self._call(stub, b"", kind) for stub in others))
        return [
            {"name": each.name, "operations": each.operations, "algorithms": each.algorithms}
            for each in listing.engines
        ]

    def encode(self, work: Work, items: Sequence[Item[Any]]) -> bytes:
        kind = GetMessageClass(route_of(work).method.input_type)
        return kind(**request_fields(work, items, bytes)).SerializeToString()

    def sender(self, work: Work) -> Sender:
        route = route_of(work)
        stubs = cycle(self._stubs(route.method))
        kind = GetMessageClass(route.method.output_type)
        read = result_reader(route, getattr)

        def read_row(row: Any) -> object:
            if row.HasField("error"):
                return error_from_status(row.error.code, row.error.message, row.error.field)
            return read(row)

        async def send(payload: bytes) -> Reply:
            response = await self._call(next(stubs), payload, kind)
            results = list(map(read_row, response.results)) if route.batch else [read(response)]
            report = response.report
            return Reply(results, report.engine, report.cycles, report.device_us, report.queue_us)

        return send

    async def aclose(self) -> None:
        for channel in self._channels:
            await channel.close(None)

    def _stubs(self, method: MethodDescriptor) -> list[Any]:
        path = f"/{method.containing_service.full_name}/{method.name}"
        return [channel.unary_unary(path) for channel in self._channels]

    async def _call(self, stub: Any, payload: bytes, response: Any) -> Any:
        try:
            return response.FromString(await stub(payload, metadata=self._plan.headers))
        except grpc.RpcError as failure:
            raise translate_failure(failure, self._plan.address) from None
        except DecodeError:
            raise RingmillError(f"the reply from {self._plan.address} is not Ringmill's") from None
