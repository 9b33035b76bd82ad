"""Bytes into typed requests, and typed replies into bytes, whichever the wire format."""

import asyncio
import inspect
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress
from io import BytesIO
from typing import Any

from ringmill.api.data_items import DATA_BUILDERS
from ringmill.api.endpoints import ApiField, Endpoint, Fields, Kind, plain_fields
from ringmill.api.items import (
    KeyedInputs,
    RequestItem,
    UnreadableInputs,
    item_builder,
    required,
    result_writer,
)
from ringmill.api.requests import Reply, Request, Transport, check_batch_size, operation_of
from ringmill.errors import error_fields
from ringmill_accel import RingmillError, TooLargeError

# Up to these sizes, translation takes about a millisecond.
BULKY_BYTES = 512 * 1024
_BULKY_ITEMS = 256
_LONGEST_REPLY_BYTES = 2**31 - 1
"""The limit of protocol buffers."""

FieldReader = Callable[[Any], Any]
"""Gives one field of a parsed message or item, in Python's own type."""


class Wire(ABC):
    """One endpoint's messages in one format. It refuses only what it cannot read."""

    transport: Transport

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    @abstractmethod
    def parse(self, payload: bytes, in_url: Fields | None = None) -> Any:
        """A request that has no unknown field. `in_url` has the fields that are not in the body."""

    @abstractmethod
    def items(self, batch: Any) -> Sequence[Any]: ...

    @abstractmethod
    def check_item(self, item: Any) -> None:
        """Refuses an item of a batch that has an unknown field."""

    @abstractmethod
    def reader(self, field: ApiField) -> FieldReader: ...

    @abstractmethod
    def write_message(self, fields: Fields) -> bytes: ...

    @abstractmethod
    def append_rows(self, message: BytesIO, name: str, rows: list[Fields]) -> None:
        """Lengthens a written message's last field, which is a list."""

    def write_reply(self, fields: Fields) -> bytes:
        """The same, for an operation, whose results have been through `row_writer`."""
        return self.write_message(fields)

    def row_writer(self, outputs: Callable[[Any], Fields]) -> Callable[[Any], Fields]:
        """Adds to `outputs` whatever this format must do to a result's fields."""
        return outputs


class MessageCodec:
    """For a call that is no operation: its request and its reply are plain fields."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._readers = {field.name: wire.reader(field) for field in wire.endpoint.inputs}

    def read(self, payload: bytes, in_url: Fields | None = None) -> Fields:
        message = self._wire.parse(payload, in_url)
        return {name: read(message) for name, read in self._readers.items()}

    async def write(self, fields: Fields, make_room: Callable[[int], None]) -> bytes:
        """The last field may be a generator of a long list's parts.

        Other requests run between the parts, and `make_room` is told the size so far.
        """
        name, parts = next(reversed(fields.items()))
        if not isinstance(parts, AsyncGenerator):
            return self._wire.write_message(fields)
        message = BytesIO()
        message.write(self._wire.write_message(fields | {name: []}))
        async with aclosing(parts):
            async for rows in parts:
                self._wire.append_rows(message, name, rows)
                if message.tell() > _LONGEST_REPLY_BYTES:
                    raise TooLargeError("the list is over 2 GiB; ask for pages", "page_size")
                make_room(message.tell())
                await asyncio.sleep(0)
        return message.getvalue()


class OperationCodec:
    def __init__(self, wire: Wire) -> None:
        endpoint = wire.endpoint
        self.operation = operation_of(endpoint)
        self._wire = wire
        self._batch = endpoint.batch
        envelope = {f.name: wire.reader(f) for f in plain_fields(endpoint.method.input_type)}
        self._read_engine = envelope["engine"]
        self._read_algorithm = envelope.get("algorithm", lambda message: None)

        readers = {field.name: _item_reader(wire, field) for field in endpoint.inputs}
        self._build = DATA_BUILDERS.get(self.operation) or item_builder(endpoint)
        self._readers = [readers[name] for name in inspect.signature(self._build).parameters]
        self._read_key = readers.get("key")
        self._read_version = readers.get("key_version", lambda item: None)
        self._write_row = wire.row_writer(result_writer(endpoint))
        # A compressed point is short, and its square root can take most of a millisecond.
        self.quick_bytes = 0 if endpoint.batch and "point" in readers else BULKY_BYTES
        """The longest payload that can be read without holding up the event loop."""

    def read(self, payload: bytes) -> Request:
        message = self._wire.parse(payload)
        engine, algorithm = self._read_engine(message), self._read_algorithm(message)
        bulky = len(payload) > BULKY_BYTES
        if self._batch:
            given = self._wire.items(message)
            check_batch_size(len(given))
            items = list(map(self._read_item, given))
            bulky = bulky or len(items) > _BULKY_ITEMS
        else:
            items = [self._read_item(message)]
        if self._read_key and algorithm == "":
            _refuse_if_no_key_was_read(items)
        return Request(self.operation, items, engine, algorithm, self._batch, bulky)

    def write(self, reply: Reply) -> bytes:
        if self._batch:
            write_row = self._write_row
            rows = [
                {"error": error_fields(row)} if isinstance(row, RingmillError) else write_row(row)
                for row in reply.results
            ]
            fields: Fields = {"results": rows}
        else:
            fields = self._write_row(reply.results[0])
        fields["report"] = reply.report
        return self._wire.write_reply(fields)

    def _read_item(self, item: Any) -> RequestItem | RingmillError:
        try:
            if self._batch:
                self._wire.check_item(item)
            return self._build(*[read(item) for read in self._readers])
        except RingmillError as error:
            return self._unreadable(item, error.detached())

    def _unreadable(self, item: Any, error: RingmillError) -> RequestItem | RingmillError:
        if self._read_key:
            with suppress(RingmillError, AttributeError):  # In JSON an item may be anything.
                if key := self._read_key(item):
                    return UnreadableInputs(key, self._read_version(item), error)
        return error


def _refuse_if_no_key_was_read(items: Sequence[RequestItem | RingmillError]) -> None:
    """A key was to imply the algorithm, so an unreadable item is a likelier cause than its lack."""
    for item in items:
        if isinstance(item, KeyedInputs) and item.key:
            return
    for item in items:
        if isinstance(item, RingmillError):
            raise item


def _item_reader(wire: Wire, field: ApiField) -> FieldReader:
    """An absent name, list or bytes is empty, which the item's own check explains better."""
    read, name = wire.reader(field), field.name
    if field.optional and field.repeated:
        return lambda item: [required(value, name) for value in read(item)]
    if field.optional and field.mandatory and field.kind is not Kind.BYTES:
        return lambda item: required(read(item), name)
    return read
