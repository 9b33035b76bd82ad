"""Builds a request from Python's own types, and says which argument is wrong if one is."""

import operator
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from ringmill.api.endpoints import ApiField, Endpoint, Fields, Kind, plain_fields
from ringmill.constants import MAX_BATCH_ITEMS
from ringmill.errors import ArgumentError
from ringmill_common.errors import TooLargeError

_WANTED = {
    Kind.TEXT: "a str",
    Kind.BYTES: "bytes",
    Kind.BIG_INTEGER: "an int",
    Kind.FLAG: "True or False",
    Kind.COUNT: "an int",
    Kind.COEFFICIENT: "an int",
}
_RANGES = {
    Kind.TEXT: "must be text that UTF-8 can write",
    Kind.BIG_INTEGER: "must not be negative",
    Kind.COUNT: "must fit 32 unsigned bits",
    Kind.COEFFICIENT: "must fit 32 signed bits",
}
_CURES: dict[tuple[Kind, type], str] = {
    (Kind.BYTES, str): "decode it first, with bytes.fromhex() or base64.b64decode()",
    (Kind.BYTES, bytearray): "convert it with bytes()",
    (Kind.BYTES, memoryview): "convert it with bytes()",
    (Kind.BIG_INTEGER, bytes): "convert it with int.from_bytes()",
    (Kind.BIG_INTEGER, str): "convert it with int(text, 0)",
}
_REFUSALS = (TypeError, ValueError, OverflowError)


def build_request(endpoint: Endpoint, fields: Fields) -> Message:
    """Big integers are ints, None is absent, and a batch's `items` are dicts of the same kind."""
    message, create = endpoint.method.input_type, endpoint.request_class
    if not endpoint.batch:
        return _builder(message).build(create, fields)
    request = _builder(message).build(create, fields | {"items": None})
    # Each item is built in its place, which saves copying it there.
    add = request.items.add  # type: ignore[attr-defined]
    build = _builder(message.fields_by_name["items"].message_type).build
    for position, item in enumerate(batch_items(fields["items"], "items")):
        build(add, item, position)
    return request


def batch_items(values: Any, name: str) -> list[Any]:
    """Reads no further than the limit, so that an endless iterator is refused too."""
    if isinstance(values, bytes):
        raise _no_list(name, values)
    items = list(islice(_iterate(values, name), MAX_BATCH_ITEMS + 1))
    if len(items) > MAX_BATCH_ITEMS:
        raise TooLargeError(
            f"{name} is past the limit of {MAX_BATCH_ITEMS} items in a batch, so split it", "items"
        )
    return items


def as_list(values: Any, name: str) -> list[Any]:
    return list(_iterate(values, name))


def wrong_type(name: str, wanted: str, value: object, cure: str = "") -> ArgumentError:
    """Names only the value's type, since the value may be a secret."""
    return ArgumentError(_mismatch(name, wanted, value, cure), name)


def _mismatch(subject: str, wanted: str, value: object, cure: str) -> str:
    got = "None" if value is None else type(value).__name__
    return f"{subject} must be {wanted}, not {got}" + (f"; {cure}" if cure else "")


def _iterate(values: Any, name: str) -> Iterator[Any]:
    if not isinstance(values, str):
        try:
            return iter(values)  # type: ignore[no-any-return]
        except TypeError:
            pass
    raise _no_list(name, values)


def _no_list(name: str, value: object) -> ArgumentError:
    return wrong_type(name, "a list or another iterable", value, "put a single one in a list")


def _big_endian(value: Any) -> bytes:
    number = operator.index(value)
    return number.to_bytes((number.bit_length() + 7) // 8 or 1)


def _each_big_endian(values: list[Any]) -> list[bytes]:
    return list(map(_big_endian, values))


class _Builder:
    """Protobuf checks a whole message in C. Only if it refuses is each field tried alone."""

    def __init__(self, message: Descriptor) -> None:
        self._class = GetMessageClass(message)
        self._fields = plain_fields(message)
        self._lists = [field.name for field in self._fields if field.repeated]
        self._integers: dict[str, Callable[[Any], object]] = {
            field.name: _each_big_endian if field.repeated else _big_endian
            for field in self._fields
            if field.kind is Kind.BIG_INTEGER
        }

    def build(
        self, create: Callable[..., Message], fields: Fields, position: int | None = None
    ) -> Message:
        for name in self._lists:
            if (values := fields.get(name)) is not None:
                # An iterator could not be read a second time, to find what is wrong with it.
                fields = fields | {name: as_list(values, name)}
        try:
            return create(**(self._encode(fields) if self._integers else fields))
        except _REFUSALS as refusal:
            raise next(self._mistakes(fields, position), refusal) from None

    def _encode(self, fields: Fields) -> Fields:
        encoded = fields.copy()
        for name, value in fields.items():
            if value is not None and name in self._integers:
                encoded[name] = self._integers[name](value)
        return encoded

    def _mistakes(self, fields: Fields, position: int | None) -> Iterator[Exception]:
        for field in self._fields:
            given = fields.get(field.name)
            for value in (given or ()) if field.repeated else [given]:
                try:
                    self._class(**self._encode({field.name: [value] if field.repeated else value}))
                except _REFUSALS as refusal:
                    yield _explain(field, value, position, refusal)


def _explain(
    field: ApiField, value: object, position: int | None, refusal: Exception
) -> ArgumentError:
    subject = f"each element of {field.name}" if field.repeated else field.name
    if position is not None:
        subject = f"in item {position} of the batch, {subject}"
    if not isinstance(refusal, TypeError):
        return ArgumentError(f"{subject} {_RANGES[field.kind]}", field.name)
    wanted = _WANTED[field.kind]
    cure = _CURES.get((field.kind, type(value)), f"convert it to {wanted} first")
    return ArgumentError(_mismatch(subject, wanted, value, cure), field.name)


_builder = cache(_Builder)
