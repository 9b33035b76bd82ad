"""The API's messages as protocol buffers."""

from collections.abc import Callable, Sequence
from io import BytesIO
from operator import attrgetter
from typing import Any

from google.protobuf.message import DecodeError, Message
from google.protobuf.unknown_fields import UnknownFieldSet

from ringmill.api.codec import FieldReader, Wire
from ringmill.api.endpoints import ApiField, Fields, Kind
from ringmill.api.proto_outline import check_outline, unknown_field
from ringmill.api.requests import Transport
from ringmill_accel import InvalidArgumentError
from ringmill_accel.checks import check_factor_count
from ringmill_accel.rings import check_coefficient_count

# Up to these sizes, any message is quick: to parse, and to list the unknown fields of.
_PARSED_UNSEEN_BYTES = 5 * 256 * 1024  # a full batch of ML-KEM-768's public keys
_LISTED_UNSEEN_BYTES = 8 * 1024


class ProtoWire(Wire):
    transport = Transport.GRPC

    def parse(self, payload: bytes, in_url: Fields | None = None) -> Any:
        kind = self.endpoint.method.input_type
        if len(payload) > _PARSED_UNSEEN_BYTES:
            check_outline(kind, payload)
        elif len(payload) > _LISTED_UNSEEN_BYTES:
            message = self._decode(payload)
            if not _discard_unknown_fields(message):
                return message
            check_outline(kind, payload)
        message = self._decode(payload)
        self.check_item(message)
        return message

    def _decode(self, payload: bytes) -> Message:
        kind: type[Message] = self.endpoint.request_class
        try:
            return kind.FromString(payload)
        except DecodeError:
            raise InvalidArgumentError(
                f"the message is not a {kind.DESCRIPTOR.full_name}"
            ) from None

    def items(self, batch: Any) -> Sequence[Any]:
        items: Sequence[Any] = batch.items
        return items

    def check_item(self, item: Any) -> None:
        if unknown := UnknownFieldSet(item):
            raise unknown_field(item.DESCRIPTOR, unknown[0].field_number)

    def reader(self, field: ApiField) -> FieldReader:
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

    def append_rows(self, message: BytesIO, name: str, rows: list[Fields]) -> None:
        message.write(self.write_message({name: rows}))


def _discard_unknown_fields(message: Message) -> bool:
    """Whether there were any, at any depth."""
    size = message.ByteSize()
    message.DiscardUnknownFields()
    return message.ByteSize() < size


def _counted(values: Sequence[Any], field: str, check: Callable[[int, str], None]) -> Sequence[Any]:
    """Copies a repeated field only once its length is known to be sound."""
    if values:
        check(len(values), field)
    return values[:]


def _integer(digits: bytes) -> int | None:
    return int.from_bytes(digits) if digits else None
