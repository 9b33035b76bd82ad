"""The API's messages as JSON."""

import difflib
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence, Set
from io import SEEK_END, BytesIO
from typing import Any

from pydantic_core import to_json

from ringmill import text
from ringmill.api.codec import FieldReader, Wire
from ringmill.api.endpoints import ApiField, Endpoint, Fields, Kind
from ringmill.api.requests import Transport
from ringmill.constants import MAX_BATCH_ITEMS, MAX_MESSAGE_VALUES
from ringmill_accel import InvalidArgumentError, RingmillError, TooLargeError

NUMBER_LIMIT = 2**53
"""From here on, JavaScript rounds integers."""

# Above the limit on values, so that a long batch is refused for its size and not its shape.
_MAX_OPENINGS = 2 * MAX_MESSAGE_VALUES
# Anything else is no misspelt name, and could be a secret in the wrong place.
_QUOTABLE_KEY = re.compile(r"[A-Za-z0-9_ .-]{1,30}")


def _parse(payload: bytes) -> object:
    if len(payload) > MAX_MESSAGE_VALUES:
        if payload.count(b",") >= MAX_MESSAGE_VALUES:
            raise TooLargeError(
                f"the body has more than the limit of {MAX_MESSAGE_VALUES} JSON values; "
                f"a batch takes at most {MAX_BATCH_ITEMS} items"
            )
        if payload.count(b"[") + payload.count(b"{") > _MAX_OPENINGS:
            raise InvalidArgumentError("the body's JSON has too many nested lists and objects")
    try:
        return json.loads(payload, object_pairs_hook=_parse_object, parse_int=_parse_integer)
    except json.JSONDecodeError as error:
        problem = f"{error.msg}: line {error.lineno}, column {error.colno}"
    except UnicodeDecodeError:
        problem = "it is not UTF-8"
    except RecursionError:
        problem = "it is nested too deeply"
    raise InvalidArgumentError(f"the body is not valid JSON ({problem})")


def _parse_object(pairs: list[tuple[str, Any]]) -> Fields | RingmillError:
    """Returns its error rather than raising it, so that only the item that has it is refused."""
    fields = dict(pairs)
    if len(fields) == len(pairs):
        return fields
    ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
    key = quotable(key)
    return InvalidArgumentError(f"{key or 'a field'} is given more than once", key)


def _parse_integer(digits: str) -> int:
    """Cuts off what is too large to be accepted anyway: conversion takes quadratic time."""
    return int(digits[:20])


def quotable(key: str) -> str:
    return key if _QUOTABLE_KEY.fullmatch(key) else ""


def _read_object(value: object, known: Set[str], what: str) -> Fields:
    if isinstance(value, RingmillError):
        raise value
    if not isinstance(value, dict):
        raise InvalidArgumentError(f"{what} must be a JSON object")
    if value.keys() <= known:
        return value
    key = quotable(next(key for key in value if key not in known))
    nearest = difflib.get_close_matches(key.lower(), known, n=1)
    cure = (
        f"did you mean {nearest[0]}?"
        if nearest
        else f"it takes {', '.join(sorted(known)) or 'none'}"
    )
    named = f" {key!r}" if key else ""
    raise InvalidArgumentError(f"{what} has an unknown field{named}; {cure}", key)


def _read_text(value: object, field: str) -> str:
    if not isinstance(value, str):
        raise InvalidArgumentError(f"{field} must be a string", field)
    return value


def _read_bytes(value: object, field: str) -> bytes:
    if not isinstance(value, str):
        raise InvalidArgumentError(f"{field} must be a string of base64", field)
    return text.read_base64(value, field)


def _read_integer(value: object, field: str) -> int | None:
    if value is None:
        return None
    if isinstance(value, str):
        return text.read_hex_integer(value, field)
    if type(value) is int and value < NUMBER_LIMIT:
        return value
    raise InvalidArgumentError(
        f'{field} must be a string such as "0x10001", or a JSON integer below 2^53', field
    )


def _read_integers(value: object, field: str) -> list[int | None]:
    if not isinstance(value, list):
        raise InvalidArgumentError(f"{field} must be a list of integers", field)
    return [_read_integer(element, field) for element in value]


def _read_flag(value: object, field: str) -> bool:
    if isinstance(value, bool):
        return value
    raise InvalidArgumentError(f"{field} must be true or false", field)


def _read_count(value: object, field: str) -> int:
    if type(value) is int and 0 <= value < 2**32:
        return value
    raise InvalidArgumentError(f"{field} must be a JSON integer, from 0 to 2^32 - 1", field)


def _read_coefficients(value: object, field: str) -> list[int]:
    if isinstance(value, list) and set(map(type, value)) <= {int}:
        return value
    raise InvalidArgumentError(f"{field} must be a list of JSON integers", field)


_READERS: dict[Kind, Callable[[object, str], Any]] = {
    Kind.TEXT: _read_text,
    Kind.BYTES: _read_bytes,
    Kind.BIG_INTEGER: _read_integer,
    Kind.FLAG: _read_flag,
    Kind.COUNT: _read_count,
}
_LIST_READERS: dict[Kind, Callable[[object, str], Any]] = {
    Kind.BIG_INTEGER: _read_integers,
    Kind.COEFFICIENT: _read_coefficients,
}
_ABSENT = {Kind.TEXT: "", Kind.BYTES: b"", Kind.FLAG: False, Kind.COUNT: 0}
_WRITERS = {Kind.BYTES: text.write_base64, Kind.BIG_INTEGER: text.write_hex_integer}


class JsonWire(Wire):
    transport = Transport.REST

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        self._request_fields = frozenset(endpoint.method.input_type.fields_by_name)
        self._item_fields = frozenset(field.name for field in endpoint.inputs)
        self._needs_body = endpoint.computes

    def parse(self, payload: bytes, in_url: Fields | None = None) -> Fields:
        body = _parse(payload) if self._needs_body or payload.strip() else {}
        if not in_url:
            return _read_object(body, self._request_fields, "the request")
        given = _read_object(body, self._request_fields, "the request")
        if name := min(given.keys() & in_url.keys(), default=""):
            raise InvalidArgumentError(f"{name} is in the URL; leave it out of the body", name)
        return given | in_url

    def items(self, batch: Fields) -> Sequence[Any]:
        if not isinstance(items := batch.get("items"), list):
            raise InvalidArgumentError("items must be given, as a list", "items")
        return items

    def check_item(self, item: Any) -> None:
        _read_object(item, self._item_fields, "the item")

    def reader(self, field: ApiField) -> FieldReader:
        name = field.name
        read = (_LIST_READERS if field.repeated else _READERS)[field.kind]
        absent = () if field.repeated else None if field.optional else _ABSENT[field.kind]
        return lambda given: absent if (value := given.get(name)) is None else read(value, name)

    def write_message(self, fields: Fields) -> bytes:
        return _write(fields)

    def append_rows(self, message: BytesIO, name: str, rows: list[Fields]) -> None:
        message.seek(-len(b"[]}"), SEEK_END)
        separator = b"" if message.read(1) == b"[" else b","
        message.writelines((separator, to_json(list(map(_with_base64, rows)))[1:], b"}"))

    def write_reply(self, fields: Fields) -> bytes:
        return to_json(fields)

    def row_writer(self, outputs: Callable[[Any], Fields]) -> Callable[[Any], Fields]:
        writers = {f.name: _WRITERS[f.kind] for f in self.endpoint.outputs if f.kind in _WRITERS}

        def write_row(result: Any) -> Fields:
            row = outputs(result)
            for name, write in writers.items():
                if name in row:
                    row[name] = write(row[name])
            return row

        return write_row


def write_request(endpoint: Endpoint, fields: Fields) -> bytes:
    """What a client sends, from fields in Python's own types."""
    if endpoint.batch:
        return _write(fields | {"items": [_with_hex(endpoint, item) for item in fields["items"]]})
    return _write(_with_hex(endpoint, fields))


def _with_hex(endpoint: Endpoint, fields: Fields) -> Fields:
    return fields | {
        field.name: list(map(hex, value)) if field.repeated else hex(value)
        for field in endpoint.inputs
        if field.kind is Kind.BIG_INTEGER and (value := fields.get(field.name)) is not None
    }


def _with_base64(fields: Fields) -> Fields:
    return {
        name: text.write_base64(value) if isinstance(value, bytes) else value
        for name, value in fields.items()
    }


def _write(fields: Fields) -> bytes:
    return json.dumps(fields, default=text.write_base64, separators=(",", ":")).encode()
