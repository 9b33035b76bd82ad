"""Load over gRPC."""

import asyncio
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from ringmill.api.endpoints import ENDPOINTS, Endpoint, Fields
from ringmill.api.items import result_reader
from ringmill.api.messages import build_request
from ringmill.channel import CHANNEL_OPTIONS, channel_credentials, translate_failure
from ringmill.errors import error_from_status
from ringmill.load.messages import Answer, endpoint_of, request_fields
from ringmill.load.plan import Plan
from ringmill.load.stored import PublicKey
from ringmill.load.transport import Sender
from ringmill_accel import Item, RingmillError, find_key_algorithm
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
        endpoint = ENDPOINTS["ListEngines"]
        kind = endpoint.response_class
        first, *others = self._stubs(endpoint)
        listing = await self._call(first, b"", kind)
        await asyncio.gather(*(self._call(stub, b"", kind) for stub in others))
        return [
            {"name": each.name, "operations": each.operations, "algorithms": each.algorithms}
            for each in listing.engines
        ]

    async def public_key(self, name: str) -> PublicKey:
        endpoint = ENDPOINTS["GetKey"]
        request = build_request(endpoint, {"name": name}).SerializeToString()
        key = await self._call(self._stubs(endpoint)[0], request, endpoint.response_class)
        return PublicKey(find_key_algorithm(key.algorithm), key.version, key.public_key)

    def encode(self, work: Work, items: Sequence[Item[Any]]) -> bytes:
        return build_request(endpoint_of(work), request_fields(work, items)).SerializeToString()

    def sender(self, work: Work) -> Sender:
        endpoint = endpoint_of(work)
        stubs = cycle(self._stubs(endpoint))
        kind = endpoint.response_class
        read = result_reader(endpoint, getattr)

        def read_row(row: Any) -> object:
            if row.HasField("error"):
                error = row.error
                return error_from_status(error.code, error.message, error.field, error.reason)
            return read(row)

        async def send(payload: bytes) -> Answer:
            response = await self._call(next(stubs), payload, kind)
            results = list(map(read_row, response.results)) if endpoint.batch else [read(response)]
            report = response.report
            return Answer(results, report.engine, report.cycles, report.device_us, report.queue_us)

        return send

    async def aclose(self) -> None:
        for channel in self._channels:
            await channel.close(None)

    def _stubs(self, endpoint: Endpoint) -> list[Any]:
        return [channel.unary_unary(endpoint.rpc_path) for channel in self._channels]

    async def _call(self, stub: Any, payload: bytes, response: Any) -> Any:
        try:
            return response.FromString(await stub(payload, metadata=self._plan.headers))
        except grpc.RpcError as failure:
            raise translate_failure(failure, self._plan.address) from None
        except DecodeError:
            raise RingmillError(f"the reply from {self._plan.address} is not Ringmill's") from None
