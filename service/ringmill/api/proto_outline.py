"""Looks over a serialised message before it is parsed.

Two bytes make a field, and the parser would spend seconds and a gigabyte on millions of them.
"""

from contextlib import suppress

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from ringmill.constants import MAX_BATCH_ITEMS, MAX_MESSAGE_VALUES
from ringmill_accel import InvalidArgumentError, TooLargeError

_VARINT, _WITH_LENGTH = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}
_LONGEST_VARINT_BYTES = 10


def unknown_field(message: Descriptor, number: int) -> InvalidArgumentError:
    return InvalidArgumentError(
        f"{message.name} has no field number {number} of that type; the client's stubs may be "
        "newer than this server"
    )


def check_outline(message: Descriptor, payload: bytes) -> None:
    """Refuses too many values, and an unknown field outside a batch's items."""
    with suppress(IndexError):  # It is cut short, which the parser will say.
        _Outline(payload).walk(message, 0, len(payload), outermost=True)


class _Outline:
    def __init__(self, payload: bytes) -> None:
        self._payload = payload
        self._values = 0
        self._outer_field = ""

    def walk(self, message: Descriptor, at: int, end: int, outermost: bool = False) -> None:
        fields = message.fields_by_number
        while at < end:
            tag, at = self._varint(at)
            number, wire_type = divmod(tag, 8)
            field = fields.get(number) if number < 2**29 else None
            if outermost:
                if not field:
                    raise unknown_field(message, number)
                self._outer_field = field.name
            self._count(1)
            if wire_type == _VARINT:
                _, at = self._varint(at)
            elif wire_type == _WITH_LENGTH:
                length, at = self._varint(at)
                if field and field.message_type:
                    self.walk(field.message_type, at, min(at + length, end))
                elif field and field.type == FieldDescriptor.TYPE_SINT32:
                    self._count(length // _LONGEST_VARINT_BYTES)
                at += length
            else:
                at += _FIXED_BYTES.get(wire_type, 0)

    def _count(self, values: int) -> None:
        self._values += values
        if self._values > MAX_MESSAGE_VALUES:
            raise TooLargeError(
                f"the message has more than the limit of {MAX_MESSAGE_VALUES} values; "
                f"a batch takes at most {MAX_BATCH_ITEMS} items",
                self._outer_field,
            )

    def _varint(self, at: int) -> tuple[int, int]:
        """Its value, and where it ends."""
        if (value := self._payload[at]) < 0x80:
            return value, at + 1
        value = 0
        for place in range(_LONGEST_VARINT_BYTES):
            byte = self._payload[at + place]
            value |= (byte & 0x7F) << 7 * place
            if byte < 0x80:
                break
        return value, at + place + 1
