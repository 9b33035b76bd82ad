"""`KeyService`'s calls as one table, and their messages on each transport."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass

from ringmill.server import json_codec, proto_codec
from ringmill.server.bugs import log_bug
from ringmill.server.caller import Caller
from ringmill.server.codec import Transport
from ringmill.server.endpoints import Fields
from ringmill.server.key_service import KeyService, Origin
from ringmill.v1 import key_pb2
from ringmill_accel import RingmillError

_METHODS = key_pb2.DESCRIPTOR.services_by_name["KeyService"].methods_by_name


class KeyRoute(NamedTuple):
    verb: str
    path: str
    method: MethodDescriptor
    handler: Callable[..., Awaitable[Fields]]

    async def answer_rest(
        self, keys: KeyService, name: str | None, body: bytes, caller: Caller
    ) -> bytes:
        """`name` is the path's."""
        in_path = {} if name is None else {"name": name}
        request = json_codec.read_message(self.method.input_type, body, in_path)
        return json_codec.write_message(await self._call(keys, caller, Transport.REST, request))

    async def answer_rpc(self, keys: KeyService, payload: bytes, caller: Caller) -> bytes:
        request = proto_codec.read_message(self.method.input_type, payload)
        reply = await self._call(keys, caller, Transport.GRPC, request)
        return GetMessageClass(self.method.output_type)(**reply).SerializeToString()

    async def _call(
        self, keys: KeyService, caller: Caller, transport: Transport, request: Fields
    ) -> Fields:
        try:
            return await self.handler(keys, Origin(caller, transport), **request)
        except RingmillError:
            raise
        except Exception as bug:
            log_bug(bug, f"while serving {self.method.name}")
            raise RingmillError("the server failed; its log says where") from None


KEY_ROUTES = (
    KeyRoute("POST", "/v1/keys", _METHODS["CreateKey"], KeyService.create),
    KeyRoute("GET", "/v1/keys", _METHODS["ListKeys"], KeyService.list_keys),
    KeyRoute("GET", "/v1/keys/{name}", _METHODS["GetKey"], KeyService.get),
    KeyRoute("DELETE", "/v1/keys/{name}", _METHODS["DeleteKey"], KeyService.disable),
    KeyRoute("POST", "/v1/keys/{name}/rotate", _METHODS["RotateKey"], KeyService.rotate),
    KeyRoute("POST", "/v1/keys/{name}/restore", _METHODS["RestoreKey"], KeyService.restore),
    KeyRoute("POST", "/v1/keys/{name}/purge", _METHODS["PurgeKey"], KeyService.purge),
    KeyRoute("POST", "/v1/reseal", _METHODS["ResealKeys"], KeyService.reseal),
)
