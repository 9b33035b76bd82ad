"""The API's messages as protocol buffers."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessages
from google.protobuf.unknown_fields import UnknownFieldSet

from ringmill.api.codec import Reader, Wire
from ringmill.api.endpoints import ApiField, Endpoint, Fields, Kind
from ringmill.api.requests import Transport, check_batch_size
from ringmill_accel import InvalidArgumentError
from ringmill_accel.checks import check_factor_count
from ringmill_accel.rings import check_coefficient_count

# In a longer message, millions of empty items would take seconds and a gigabyte to parse.
_UNCOUNTED_BYTES = 64 * 1024


class ProtoWire(Wire):
    transport = Transport.GRPC

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        self._outline: Any = _outline(endpoint.method.input_type) if endpoint.batch else None

    def parse(self, payload: bytes, in_url: Fields | None = None) -> Any:
        if self._outline and len(payload) > _UNCOUNTED_BYTES:
            with suppress(DecodeError):  # The whole message's parser says what is wrong.
                check_batch_size(len(self._outline.FromString(payload).items))
        try:
            message = self.endpoint.request_class.FromString(payload)
        except DecodeError:
            name = self.endpoint.method.input_type.full_name
            raise InvalidArgumentError(f"the message is not a {name}") from None
        self.check_item(message)
        return message

    def items(self, batch: Any) -> Sequence[Any]:
        items: Sequence[Any] = batch.items
        return items

    def check_item(self, item: Any) -> None:
        if unknown := UnknownFieldSet(item):
            raise InvalidArgumentError(
                f"{item.DESCRIPTOR.name} has no field number {unknown[0].field_number} of that "
                "type; the client's stubs may be newer than this server"
            )

    def reader(self, field: ApiField) -> Reader:
        name, get = field.name, attrgetter(field.name)
        if field.kind is Kind.COEFFICIENT:
            return lambda message: _counted(get(message), name, check_coefficient_count)
        if field.kind is Kind.BIG_INTEGER and field.repeated:
            return lambda message: list(
                map(_integer, _counted(get(message), name, check_factor_count))
            )
        if field.kind is Kind.BIG_INTEGER:
            return lambda message: _integer(get(message))
        if field.optional:
            return lambda message: get(message) if message.HasField(name) else None
        return get

    def write_message(self, fields: Fields) -> bytes:
        response: Message = self.endpoint.response_class(**fields)
        return response.SerializeToString()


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
