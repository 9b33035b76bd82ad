"""The API's messages as JSON."""

import difflib
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence, Set
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from pydantic_core import to_json

from ringmill import text
from ringmill.constants import MAX_BATCH_ITEMS
from ringmill.errors import error_fields
from ringmill.server.codec import Codec, Envelope, KeyReference, Transport
from ringmill.server.endpoints import Fields, Kind, Route
from ringmill_accel import InvalidArgumentError, RingmillError, TooLargeError

NUMBER_LIMIT = 2**53
"""From here on, JavaScript rounds integers."""

# Many times what a valid request has. Parsing millions of values would hold the GIL for seconds.
_MAX_VALUES = 65_536
# Above the limit on values, so that a long batch is refused for its size and not its shape.
_MAX_OPENINGS = 2 * _MAX_VALUES
# Anything else is no misspelt name, and could be a secret in the wrong place.
_QUOTABLE_KEY = re.compile(r"[A-Za-z0-9_ .-]{1,30}")


def _parse(payload: bytes) -> object:
    if len(payload) > _MAX_VALUES:
        if payload.count(b",") >= _MAX_VALUES:
            raise TooLargeError(
                f"the body has more than the limit of {_MAX_VALUES} JSON values; "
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
    key = _quotable(key)
    return InvalidArgumentError(f"{key or 'a field'} is given more than once", key)


def _parse_integer(digits: str) -> int:
    """Cuts off what is too large to be accepted anyway: conversion takes quadratic time."""
    return int(digits[:20])


def _quotable(key: str) -> str:
    return key if _QUOTABLE_KEY.fullmatch(key) else ""


def _read_object(value: object, known: Set[str], what: str) -> Fields:
    if isinstance(value, RingmillError):
        raise value
    if not isinstance(value, dict):
        raise InvalidArgumentError(f"{what} must be a JSON object")
    if value.keys() <= known:
        return value
    key = _quotable(next(key for key in value if key not in known))
    nearest = difflib.get_close_matches(key.lower(), known, n=1)
    cure = (
        f"did you mean {nearest[0]}?"
        if nearest
        else f"it takes {', '.join(sorted(known)) or 'none'}"
    )
    named = f" {key!r}" if key else ""
    raise InvalidArgumentError(f"{what} has an unknown field{named}; {cure}", key)


def _read_name(value: object, field: str) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        raise InvalidArgumentError(f"{field} must be a string", field)
    return value


def _read_optional_bytes(value: object, field: str) -> bytes | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise InvalidArgumentError(f"{field} must be a string of base64", field)
    return text.read_base64(value, field)


def _read_bytes(value: object, field: str) -> bytes:
    return _read_optional_bytes(value, field) or b""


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
    if value is None:
        return []
    if not isinstance(value, list):
        raise InvalidArgumentError(f"{field} must be a list of integers", field)
    return [_read_integer(element, field) for element in value]


def _read_flag(value: object, field: str) -> bool:
    if value is None or isinstance(value, bool):
        return bool(value)
    raise InvalidArgumentError(f"{field} must be true or false", field)


def _read_count(value: object, field: str) -> int | None:
    if value is None or (type(value) is int and 0 <= value < 2**32):
        return value
    raise InvalidArgumentError(f"{field} must be a JSON integer, from 0 to 2^32 - 1", field)


def _read_coefficients(value: object, field: str) -> list[int]:
    if value is None:
        return []
    if isinstance(value, list) and set(map(type, value)) <= {int}:
        return value
    raise InvalidArgumentError(f"{field} must be a list of JSON integers", field)


_READERS: dict[Kind, Callable[[object, str], Any]] = {
    Kind.NAME: _read_name,
    Kind.BYTES: _read_bytes,
    Kind.OPTIONAL_BYTES: _read_optional_bytes,
    Kind.INTEGER: _read_integer,
    Kind.INTEGERS: _read_integers,
    Kind.FLAG: _read_flag,
    Kind.COUNT: _read_count,
    Kind.COEFFICIENTS: _read_coefficients,
}
_WRITERS: dict[Kind, Callable[[Any], object]] = {
    Kind.BYTES: text.write_base64,
    Kind.INTEGER: text.write_hex_integer,
    Kind.FLAG: bool,
    Kind.COUNT: int,
    Kind.COEFFICIENTS: list,
}


_SCALAR_READERS: dict[int, Callable[[object, str], Any]] = {
    FieldDescriptor.TYPE_STRING: _read_name,
    FieldDescriptor.TYPE_BYTES: _read_bytes,
    FieldDescriptor.TYPE_UINT32: _read_count,
}


def read_message(kind: Descriptor, body: bytes, in_path: Fields) -> Fields:
    """Reads a flat message, whose optional fields are None when absent. It may have no body."""
    in_body = kind.fields_by_name.keys() - in_path.keys()
    given = _read_object(_parse(body.strip() or b"{}"), in_body, "the request") | in_path
    return {
        field.name: None
        if field.has_presence and given.get(field.name) is None
        else _SCALAR_READERS[field.type](given.get(field.name), field.name)
        for field in kind.fields
    }


def write_message(fields: Fields) -> bytes:
    return json.dumps(fields, default=text.write_base64, separators=(",", ":")).encode()


class JsonCodec(Codec):
    transport = Transport.REST

    def __init__(self, route: Route) -> None:
        super().__init__(route)
        endpoint = route.endpoint
        self._request_fields = frozenset(route.method.input_type.fields_by_name)
        self._item_fields = frozenset(endpoint.inputs).union(
            ("key", "key_version") if endpoint.key_field else ()
        )
        self._readers = [(name, _READERS[kind]) for name, kind in endpoint.inputs.items()]
        self._writers = {name: _WRITERS[kind] for name, kind in endpoint.outputs.items()}

    def read_envelope(self, payload: bytes) -> Envelope:
        request = _read_object(_parse(payload), self._request_fields, "the request")
        items = request.get("items") if self.route.batch else [request]
        if not isinstance(items, list):
            raise InvalidArgumentError("items must be given, as a list", "items")
        engine = _read_name(request.get("engine"), "engine")
        return Envelope(engine, _read_name(request.get("algorithm"), "algorithm"), items)

    def read_item(self, item: Any) -> list[Any]:
        if self.route.batch:
            item = _read_object(item, self._item_fields, "the item")
        return [read(item.get(name), name) for name, read in self._readers]

    def names_key(self, item: Any) -> bool:
        return isinstance(item, dict) and (
            item.get("key") not in (None, "") or item.get("key_version") is not None
        )

    def read_key(self, item: Any) -> KeyReference:
        version = _read_count(item.get("key_version"), "key_version")
        return _read_name(item.get("key"), "key"), version

    def write_single(self, result: Any, report: Fields) -> bytes:
        return to_json({**self._write(result), "report": report})

    def write_batch(self, results: Sequence[Any | RingmillError], report: Fields) -> bytes:
        return to_json({"results": [self._write(result) for result in results], "report": report})

    def _write(self, result: Any | RingmillError) -> Fields:
        if isinstance(result, RingmillError):
            return {"error": error_fields(result)}
        outputs = self.route.endpoint.present(result)
        return {name: self._writers[name](value) for name, value in outputs.items()}
