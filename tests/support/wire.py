"""Both transports behind one interface, written from the manual and not from our client.

Requests and replies are dictionaries that hold `bytes` and `int`, whatever the wire holds.
"""

import base64
import http.client
import json
from collections.abc import Callable
from typing import NamedTuple

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.json_format import ParseDict
from google.protobuf.message_factory import GetMessageClass

from ringmill.v1 import arithmetic_pb2, engine_pb2, kem_pb2  # noqa: F401 (they fill the pool)

OPERATIONS = {
    "keygen": ("/v1/kem/keygen", "KemService", "KeyGen"),
    "encaps": ("/v1/kem/encaps", "KemService", "Encaps"),
    "decaps": ("/v1/kem/decaps", "KemService", "Decaps"),
    "modexp": ("/v1/modexp", "ArithmeticService", "ModExp"),
    "field_multiply": ("/v1/field/multiply", "ArithmeticService", "FieldMultiply"),
    "point_multiply": ("/v1/ecc/multiply", "ArithmeticService", "PointMultiply"),
    "poly_multiply": ("/v1/poly/multiply", "ArithmeticService", "PolyMultiply"),
}
UNBATCHED = {"point_multiply", "poly_multiply"}
_PLAIN_INPUTS = {"q", "b_bound", "generator", "key_version"}
_BASE64_OUTPUTS = {"public_key", "private_key", "seed", "ciphertext", "shared_secret"}
_HTTP_STATUSES = {
    "INVALID_ARGUMENT": {400},
    "FAILED_PRECONDITION": {400},
    "RESOURCE_EXHAUSTED": {413, 429},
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
        return Pending(lambda: self._finish(future), future.cancel)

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
    for name in fields.keys() & _BASE64_OUTPUTS:
        fields[name] = base64.b64decode(fields[name], validate=True)
    for name in ("result", "x", "y"):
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
