"""The OpenAPI description, derived from the protocol buffers and their comments."""

from collections.abc import Mapping
from importlib.metadata import metadata
from pathlib import Path

from google.protobuf.descriptor import Descriptor, FieldDescriptor, MethodDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from ringmill.constants import MAX_BATCH_ITEMS
from ringmill.keys.keyring import NAME_PATTERN
from ringmill.server.endpoints import ROUTES, Fields, Kind, Route
from ringmill.server.examples import example_items, example_request
from ringmill.server.json_codec import NUMBER_LIMIT
from ringmill.server.key_routes import KEY_ROUTES, KeyRoute
from ringmill.server.listings import LISTINGS
from ringmill.v1 import error_pb2

_SCALARS: dict[int, Fields] = {
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.TYPE_BYTES: {"type": "string", "format": "byte", "contentEncoding": "base64"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number"},
    FieldDescriptor.TYPE_SINT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.TYPE_STRING: {"type": "string"},
    FieldDescriptor.TYPE_UINT32: {"type": "integer", "minimum": 0},
    FieldDescriptor.TYPE_UINT64: {"type": "integer", "minimum": 0},
}
_HEX_INTEGER = {"type": "string", "pattern": "^0[xX][0-9a-fA-F]+$"}
_ANY_INTEGER = {
    "anyOf": [
        _HEX_INTEGER,
        {"type": "string", "pattern": r"^\s*[0-9a-fA-F]{2}(:\s*[0-9a-fA-F]{2})+\s*$"},
        {"type": "integer", "minimum": 0, "maximum": NUMBER_LIMIT - 1},
    ]
}
_REFUSALS = {
    "400": "The request is invalid, or the engine cannot do it.",
    "401": "The server needs a token, and this request has no valid one.",
    "403": "The caller may not do this, or the request comes from a foreign web page.",
    "404": "There is no such stored key, or no such version of it.",
    "409": "The key's name is taken, or it is not at the expected version.",
    "413": "The request is over a limit of size.",
    "429": "The engine's queue is full.",
    "500": "The engine or the server failed.",
    "503": "The server is shutting down.",
}


def describe_api() -> Fields:
    description = _Description()
    items = example_items()
    paths = {
        route.path: {"post": description.operation(route, items[route.endpoint.operation])}
        for route in ROUTES
    }
    for listing in LISTINGS:
        paths[listing.path] = {"get": description.method(listing.method, {})}
    for key_route in KEY_ROUTES:
        paths.setdefault(key_route.path, {})[key_route.verb.lower()] = description.key_call(
            key_route
        )
    package = metadata("ringmill")
    return {
        "openapi": "3.1.0",
        "info": {"title": "Ringmill", "version": package["Version"], "summary": package["Summary"]},
        "paths": paths,
        # The empty choice stands for a server that asks for no token.
        "security": [{"token": []}, {}],
        "components": {
            "schemas": description.schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


class _Description:
    """Describes methods, and collects the schemas of the messages that they reach."""

    def __init__(self) -> None:
        self.schemas: dict[str, Fields] = {}
        self._comments = _read_comments()

    def method(self, method: MethodDescriptor, overrides: Mapping[str, Fields]) -> Fields:
        response = self._message(method.output_type, overrides)
        return {
            "operationId": method.name,
            "summary": self._comments[method.full_name],
            "tags": [method.containing_service.name],
            "responses": {"200": {"description": "Done.", **_json(schema=response)}},
        }

    def operation(self, route: Route, example_item: Fields) -> Fields:
        endpoint = route.endpoint
        operation = self.method(route.method, _for_integers(endpoint.outputs, _HEX_INTEGER))

        request = self._message(
            route.method.input_type, _for_integers(endpoint.inputs, _ANY_INTEGER)
        )
        body = _json(schema=request, example=example_request(route, example_item))
        operation["requestBody"] = {"required": True, **body}
        return self._with_refusals(operation)

    def key_call(self, route: KeyRoute) -> Fields:
        operation = self.method(route.method, {})
        name = {"type": "string", "pattern": f"^{NAME_PATTERN}$"}
        request = self._message(route.method.input_type, {"name": name})
        fields = self.schemas[route.method.input_type.name]["properties"]
        if "{name}" in route.path:
            parameter = {"name": "name", "in": "path", "required": True, "example": "orders"}
            operation["parameters"] = [{**parameter, "schema": fields.pop("name")}]
        if fields:
            creates = "name" in fields
            example = {"name": "orders", "algorithm": "ML-KEM-768"} if creates else {}
            body = _json(schema=request, example=example)
            operation["requestBody"] = {"required": creates, **body}
        return self._with_refusals(operation)

    def _with_refusals(self, operation: Fields) -> Fields:
        error = self._message(error_pb2.Error.DESCRIPTOR, {})
        refusal = {"type": "object", "properties": {"error": error}, "required": ["error"]}
        for status, meaning in _REFUSALS.items():
            operation["responses"][status] = {"description": meaning, **_json(schema=refusal)}
        return operation

    def _message(self, message: Descriptor, overrides: Mapping[str, Fields]) -> Fields:
        """`overrides` has the schemas of fields whose JSON form their type does not tell."""
        schema: Fields = {
            "type": "object",
            "description": self._comments[message.full_name],
            "properties": {
                field.name: {
                    **(overrides.get(field.name) or self._field(field, overrides)),
                    "description": self._comments[field.full_name],
                }
                for field in message.fields
            },
        }
        # Requests are closed; replies may gain fields in a later release.
        if message.name.endswith(("Request", "Item")):
            schema["additionalProperties"] = False
            if "items" in message.fields_by_name:
                schema["properties"]["items"].update(minItems=1, maxItems=MAX_BATCH_ITEMS)
        self.schemas[message.name] = schema
        return {"$ref": f"#/components/schemas/{message.name}"}

    def _field(self, field: FieldDescriptor, overrides: Mapping[str, Fields]) -> Fields:
        message = field.message_type
        if message and message.GetOptions().map_entry:
            values = self._field(message.fields_by_name["value"], overrides)
            return {"type": "object", "additionalProperties": values}
        one = self._message(message, overrides) if message else _SCALARS[field.type]
        return {"type": "array", "items": one} if field.is_repeated else one


def _json(**media: Fields) -> Fields:
    return {"content": {"application/json": media}}


def _for_integers(fields: Mapping[str, Kind], schema: Fields) -> dict[str, Fields]:
    schemas = {Kind.INTEGER: schema, Kind.INTEGERS: {"type": "array", "items": schema}}
    return {name: schemas[kind] for name, kind in fields.items() if kind in schemas}


def _read_comments() -> dict[str, str]:
    """The comment on each message, field, service and method, by its full name."""
    path = Path(error_pb2.__file__).with_name("api.binpb")
    comments = {}
    for file in FileDescriptorSet.FromString(path.read_bytes()).file:
        for location in file.source_code_info.location:
            if not location.leading_comments:
                continue
            # A path alternates a field's number in descriptor.proto with an index into that field.
            element, name = file, file.package
            for number, index in zip(location.path[::2], location.path[1::2], strict=False):
                element = getattr(element, element.DESCRIPTOR.fields_by_number[number].name)[index]
                name += f".{element.name}"
            comments[name] = " ".join(location.leading_comments.split())
    return comments
