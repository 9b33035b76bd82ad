"""A REST request's query string and conditions: each part is honoured, refused or harmless."""

from collections.abc import Iterator
from urllib.parse import parse_qsl

from google.protobuf.descriptor import Descriptor
from starlette.types import Scope

from ringmill.api.endpoints import ENDPOINTS, KEY_CALLS, ApiField, Endpoint, Fields, Kind
from ringmill.api.json_wire import quotable
from ringmill_accel import InvalidArgumentError
from ringmill_accel.names import fold

_CONDITIONS = (b"if-match", b"if-none-match", b"if-unmodified-since")
_LONGEST_COUNT = 9


def _field_names(message: Descriptor) -> Iterator[str]:
    for field in message.fields:
        yield field.name
        if field.message_type:
            yield from _field_names(field.message_type)


_API_FIELDS = {
    fold(name)
    for endpoint in ENDPOINTS.values()
    for message in (endpoint.method.input_type, endpoint.method.output_type)
    for name in _field_names(message)
}


class UrlReader:
    """A GET takes its fields from the query. Any other call takes them from its body.

    A parameter that is no field of the API, such as a cache buster, passes unless a key changes.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        self._changes_key = endpoint in KEY_CALLS and endpoint.verb != "GET"
        self._in_path = {field.name: field for field in endpoint.path_fields}
        self._parameters = {
            field.name: field
            for field in endpoint.inputs
            if endpoint.verb == "GET" and field.name not in self._in_path
        }
        self._body_fields = set(endpoint.method.input_type.fields_by_name) - {
            "name",
            *self._in_path,
        }

    def read(self, scope: Scope) -> Fields:
        in_path = scope.get("path_params", {}).items()
        fields: Fields = {name: _value(self._in_path[name], text) for name, text in in_path}
        if self._changes_key:
            _refuse_conditions(scope)
        if query := scope["query_string"]:
            for name, text in parse_qsl(query.decode("latin-1"), keep_blank_values=True):
                if name not in self._parameters:
                    self._refuse_unless_harmless(name)
                elif name in fields:
                    raise InvalidArgumentError(f"{name} is given more than once", name)
                else:
                    fields[name] = _value(self._parameters[name], text)
        return fields

    def _refuse_unless_harmless(self, name: str) -> None:
        if not self._changes_key and fold(name.removesuffix("[]")) not in _API_FIELDS:
            return
        if self._parameters:
            cure = f"it takes only {', '.join(self._parameters)}"
        elif name in self._body_fields:
            cure = "put it in the JSON body"
        else:
            cure = "it takes none"
        name = quotable(name)
        what = f"the query parameter {name!r}" if name else "that query parameter"
        raise InvalidArgumentError(
            f"this call does not take {what}, so nothing was done; {cure}", name
        )


def _refuse_conditions(scope: Scope) -> None:
    for header, _ in scope["headers"]:
        if header in _CONDITIONS:
            raise InvalidArgumentError(
                f"this call does not take the header {header.decode().title()}, so nothing was "
                "done; to rotate only from a known version, put expected_version in the JSON body"
            )


def _value(field: ApiField, text: str) -> str | int:
    """As JSON would hold it."""
    if field.kind is not Kind.COUNT:
        return text
    if not (text.isascii() and text.isdigit() and len(text) <= _LONGEST_COUNT):
        raise InvalidArgumentError(
            f"{field.name} must be a whole number below a billion, such as 100", field.name
        )
    return int(text)
