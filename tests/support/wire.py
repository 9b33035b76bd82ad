"""Both transports behind one interface, written from the manual and not from our client.

Requests and replies are dictionaries that hold `bytes` and `int`, whatever the wire holds.
"""

import base64
import http.client
import json
import re
from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.json_format import ParseDict
from google.protobuf.message_factory import GetMessageClass

import ringmill.v1
from ringmill.api.requests import find_operation
from ringmill.v1 import annotations_pb2
from tests.support import ROOT

_ROW = re.compile(r"^\| `POST (/v1/\S+)` \| `(\w+)\.(\w+)` \|", re.MULTILINE)
OPERATIONS = {
    find_operation(method).value: (path, service, method)
    for path, service, method in _ROW.findall((ROOT / "docs" / "applications/api.md").read_text())
}
"""Each one's path, service and method, from the manual's table."""

_MODULES = iter_modules(ringmill.v1.__path__, "ringmill.v1.")
_FILES = [import_module(name).DESCRIPTOR for _, name, _ in _MODULES if name.endswith("_pb2")]
_SERVICES = {name: service for file in _FILES for name, service in file.services_by_name.items()}
UNBATCHED = {
    operation
    for operation, (_, service, method) in OPERATIONS.items()
    if f"Batch{method}" not in _SERVICES[service].methods_by_name
}

_MESSAGES = [message for file in _FILES for message in file.message_types_by_name.values()]
_FIELDS = [field for message in _MESSAGES for field in message.fields]
_BIG_INTEGERS = {
    field.name for field in _FIELDS if field.GetOptions().Extensions[annotations_pb2.big_integer]
}
_BYTE_STRINGS = {field.name for field in _FIELDS if field.type == field.TYPE_BYTES} - _BIG_INTEGERS
_PLAIN_INPUTS = {
    field.name for field in _FIELDS if field.type in (field.TYPE_UINT32, field.TYPE_BOOL)
} - _BIG_INTEGERS
_HTTP_STATUSES = {
    "INVALID_ARGUMENT": {400},
    "FAILED_PRECONDITION": {400},
    "RESOURCE_EXHAUSTED": {413, 429},
    "PERMISSION_DENIED": {403},
    "NOT_FOUND": {404},
    "INTERNAL": {500},
    "UNAVAILABLE": {503},
}


class RefusedError(Exception):
    def __init__(self, code, message, field, reason):
        super().__init__(f"{code}: {message}")
        self.code, self.message, self.field, self.reason = code, message, field, reason
        self.overloaded = reason == "overloaded"


class Pending(NamedTuple):
    result: Callable[[], dict]
    abandon: Callable[[], object]
    is_done: Callable[[], bool] | None = None
    """Only gRPC can tell without waiting."""


class Transport:
    """A request that has `items` goes to the operation's batch form."""

    def call(self, operation, **request):
        return self.start(operation, **request).result()

    def refusal(self, operation, **request):
        try:
            self.call(operation, **request)
        except RefusedError as refused:
            return refused
        raise AssertionError(f"{operation} was not refused")


class Rest(Transport):
    name = "rest"

    def __init__(self, server):
        self._address = server.url.removeprefix("http://")

    def start(self, operation, **request):
        path = OPERATIONS[operation][0] + ("/batch" if "items" in request else "")
        connection = http.client.HTTPConnection(self._address)
        connection.request("POST", path, json.dumps(_encode(request, hex)))
        return Pending(lambda: self._finish(connection), connection.close)

    def listing(self, name):
        connection = http.client.HTTPConnection(self._address)
        connection.request("GET", f"/v1/{name}")
        return self._finish(connection)[name]

    def _finish(self, connection):
        response = connection.getresponse()
        reply = json.load(response, object_hook=_decode_json)
        connection.close()
        if response.status != 200:
            assert response.status in _HTTP_STATUSES[reply["error"]["code"]]
            assert (response.status == 429) == (reply["error"]["reason"] == "overloaded")
            raise RefusedError(**reply["error"])
        return reply


class Grpc(Transport):
    name = "grpc"

    def __init__(self, server):
        options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
        # Otherwise all channels to one address would share a connection, and so a worker.
        options.append(("grpc.use_local_subchannel_pool", 1))
        self.channel = grpc.insecure_channel(server.target, options)

    def start(self, operation, **request):
        _, service, method = OPERATIONS[operation]
        return self._start(service, ("Batch" if "items" in request else "") + method, request)

    def listing(self, name):
        return self._start("EngineService", f"List{name.title()}", {}).result()[name]

    def _start(self, service, name, request):
        method = descriptor_pool.Default().FindMethodByName(f"ringmill.v1.{service}.{name}")
        message = ParseDict(_encode(request, _big_endian), GetMessageClass(method.input_type)())
        send = self.channel.unary_unary(
            f"/ringmill.v1.{service}/{name}",
            response_deserializer=GetMessageClass(method.output_type).FromString,
        )
        future = send.future(message.SerializeToString())
        return Pending(lambda: self._finish(future), future.cancel, future.done)

    def _finish(self, future):
        if error := future.exception():
            trailers = dict(error.trailing_metadata())
            reason = trailers.get("ringmill-reason", "")
            field = trailers.get("ringmill-field", "")
            raise RefusedError(error.code().name, error.details(), field, reason)
        return _decode_message(future.result())


TRANSPORTS = {transport.name: transport for transport in (Rest, Grpc)}


def _encode(value, write_integer):
    match value:
        case dict():
            return {
                key: inner
                if key in _PLAIN_INPUTS or _is_polynomial(key, inner)
                else _encode(inner, write_integer)
                for key, inner in value.items()
            }
        case list():
            return [_encode(inner, write_integer) for inner in value]
        case bytes():
            return base64.b64encode(value).decode()
        case int():
            return write_integer(value)
    return value


def _is_polynomial(key, value):
    return key in ("a", "b") and isinstance(value, list)


def _big_endian(integer):
    return base64.b64encode(integer.to_bytes(integer.bit_length() // 8 + 1)).decode()


def _decode_json(fields):
    if "code" in fields:  # An error's `message` is text, and that of `sign` is bytes.
        return fields
    for name in fields.keys() & _BYTE_STRINGS:
        fields[name] = base64.b64decode(fields[name], validate=True)
    for name in _BIG_INTEGERS:
        if isinstance(fields.get(name), str):
            assert fields[name].startswith("0x")
            fields[name] = bytes.fromhex(fields[name][2:])
    return fields


def _decode_message(message):
    """Leaves out what is not set."""
    return {field.name: _decode_field(field, value) for field, value in message.ListFields()}


def _decode_field(field, value):
    if field.message_type and field.message_type.GetOptions().map_entry:
        return dict(value)
    decode = _decode_message if field.message_type else lambda scalar: scalar
    return list(map(decode, value)) if field.is_repeated else decode(value)
