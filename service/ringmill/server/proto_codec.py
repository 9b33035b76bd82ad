"""The API's messages as protocol buffers."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass, GetMessages
from google.protobuf.unknown_fields import UnknownFieldSet

from ringmill.errors import error_fields
from ringmill.server.codec import Codec, Envelope, KeyReference, Transport, check_batch_size
from ringmill.server.endpoints import Fields, Kind, Route
from ringmill_accel import InvalidArgumentError, RingmillError
from ringmill_accel.checks import check_factor_count
from ringmill_accel.rings import check_coefficient_count

# In a longer message, millions of empty items would take seconds and a gigabyte to parse.
_UNCOUNTED_BYTES = 64 * 1024


def parse(kind: type[Message], payload: bytes) -> Any:
    try:
        message = kind.FromString(payload)
    except DecodeError:
        raise InvalidArgumentError(f"the message is not a {kind.DESCRIPTOR.full_name}") from None
    _refuse_unknown_fields(message)
    return message


def read_message(kind: Descriptor, payload: bytes) -> Fields:
    """Reads a flat message, whose optional fields are None when absent."""
    message = parse(GetMessageClass(kind), payload)
    return {
        field.name: None
        if field.has_presence and not message.HasField(field.name)
        else getattr(message, field.name)
        for field in kind.fields
    }


def _refuse_unknown_fields(message: Message) -> None:
    if unknown := UnknownFieldSet(message):
        raise InvalidArgumentError(
            f"{message.DESCRIPTOR.name} has no field number {unknown[0].field_number} of that "
            "type; the client's stubs may be newer than this server"
        )


def _outline(batch: Descriptor) -> type[Message]:
    """A message like this batch, whose items stay unparsed."""
    file = FileDescriptorProto(name="outline.proto")
    file.message_type.add(name=batch.name).field.add(
        name="items",
        number=batch.fields_by_name["items"].number,
        label=FieldDescriptorProto.LABEL_REPEATED,
        type=FieldDescriptorProto.TYPE_BYTES,
    )
    return GetMessages([file])[batch.name]


def _counted(values: Sequence[Any], field: str, check: Callable[[int, str], None]) -> Sequence[Any]:
    """Copies a repeated field only once its length is known to be sound."""
    if values:
        check(len(values), field)
    return values[:]


def _integer(digits: bytes) -> int | None:
    return int.from_bytes(digits) if digits else None


def _reader(name: str, kind: Kind) -> Callable[[Message], Any]:
    get = attrgetter(name)
    match kind:
        case Kind.NAME | Kind.BYTES | Kind.FLAG:
            return get
        case Kind.COEFFICIENTS:
            return lambda message: _counted(get(message), name, check_coefficient_count)
        case Kind.OPTIONAL_BYTES | Kind.COUNT:
            return lambda message: get(message) if message.HasField(name) else None
        case Kind.INTEGER:
            return lambda message: _integer(get(message))
        case Kind.INTEGERS:
            return lambda message: list(
                map(_integer, _counted(get(message), name, check_factor_count))
            )


class ProtoCodec(Codec):
    transport = Transport.GRPC

    def __init__(self, route: Route) -> None:
        super().__init__(route)
        self._request = GetMessageClass(route.method.input_type)
        self._response: Callable[..., Any] = GetMessageClass(route.method.output_type)
        self._readers = [_reader(name, kind) for name, kind in route.endpoint.inputs.items()]
        self._present = route.endpoint.present
        self._outline: Any = _outline(route.method.input_type) if route.batch else None

    def read_envelope(self, payload: bytes) -> Envelope:
        if self._outline and len(payload) > _UNCOUNTED_BYTES:
            with suppress(DecodeError):  # `parse` says what is wrong.
                check_batch_size(len(self._outline.FromString(payload).items))
        request = parse(self._request, payload)
        algorithm = request.algorithm if self.has_algorithm else ""
        return Envelope(request.engine, algorithm, request.items if self.route.batch else [request])

    def read_item(self, item: Any) -> list[Any]:
        if self.route.batch:
            _refuse_unknown_fields(item)
        return [read(item) for read in self._readers]

    def names_key(self, item: Any) -> bool:
        return bool(item.key or item.HasField("key_version"))

    def read_key(self, item: Any) -> KeyReference:
        return item.key, item.key_version if item.HasField("key_version") else None

    def write_single(self, result: Any, report: Fields) -> bytes:
        response: Message = self._response(report=report, **self._present(result))
        return response.SerializeToString()

    def write_batch(self, results: Sequence[Any | RingmillError], report: Fields) -> bytes:
        rows = [
            {"error": error_fields(row)} if isinstance(row, RingmillError) else self._present(row)
            for row in results
        ]
        response: Message = self._response(report=report, results=rows)
        return response.SerializeToString()
