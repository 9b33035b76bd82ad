"""The OpenAPI description, derived from the protocol buffers and their comments."""

from importlib.metadata import metadata
from pathlib import Path

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from ringmill.api.endpoints import ENDPOINTS, KEY_CALLS, LISTINGS, Endpoint, Fields, annotation
from ringmill.api.json_wire import NUMBER_LIMIT
from ringmill.constants import MAX_BATCH_ITEMS
from ringmill.keys.serving.keyring import NAME_PATTERN
from ringmill.server.front.examples import example_request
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
_PATH_EXAMPLES = {"name": "orders", "version": 1}
_REFUSALS = {
    "400": "The request is invalid, or the engine cannot do it.",
    "401": "The server needs a token, and this request has no valid one.",
    "403": "The caller may not do this, or the request comes from a foreign web page.",
    "404": "There is no such stored key, or no such version of it.",
    "409": "The key's name is taken, or it is not at the expected version.",
    "413": "The request is over a limit of size.",
    "429": "The engine's queue or the server's memory is full.",
    "500": "The engine or the server failed.",
    "503": "The server is shutting down.",
}


def describe_api() -> Fields:
    description = _Description()
    paths: dict[str, Fields] = {}
    for endpoint in ENDPOINTS.values():
        paths.setdefault(endpoint.path, {})[endpoint.verb.lower()] = description.call(endpoint)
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
    """Describes calls, and collects the schemas of the messages that they reach."""

    def __init__(self) -> None:
        self.schemas: dict[str, Fields] = {}
        self._comments = _read_comments()
        self._refusal = self._name(
            "ErrorReply",
            {
                "type": "object",
                "description": "A refused request, or a refused item of a batch.",
                "properties": {"error": self._message(error_pb2.Error.DESCRIPTOR)},
                "required": ["error"],
            },
        )

    def call(self, endpoint: Endpoint) -> Fields:
        method = endpoint.method
        refusals = {
            status: {"description": meaning, **_json(schema=self._refusal)}
            for status, meaning in _REFUSALS.items()
            if endpoint not in LISTINGS or status in ("401", "403")
        }
        done = {"description": "Done.", **_json(schema=self._message(method.output_type))}
        return {
            "operationId": method.name,
            "summary": self._comments[method.full_name],
            "tags": [method.containing_service.name],
            **self._request(endpoint),
            "responses": {"200": done, **refusals},
        }

    def _request(self, endpoint: Endpoint) -> Fields:
        """The call's `parameters` and its `requestBody`, where it has them."""
        body = self._schema(endpoint.method.input_type)
        fields, parameters = body["properties"], []
        if endpoint in KEY_CALLS and "name" in fields:
            fields["name"]["pattern"] = f"^{NAME_PATTERN}$"
        for name in (field.name for field in endpoint.path_fields):
            body["required"].remove(name)
            parameter = {"name": name, "in": "path", "required": True, "schema": fields.pop(name)}
            parameters.append(parameter | {"example": _PATH_EXAMPLES[name]})
        if endpoint.verb == "GET":
            parameters += [{"name": n, "in": "query", "schema": fields.pop(n)} for n in [*fields]]
        request: Fields = {"parameters": parameters} if parameters else {}
        if not fields:
            return request
        example = example_request(endpoint)
        content = _json(schema=self._name(endpoint.method.input_type.name, body), example=example)
        return request | {"requestBody": {"required": bool(example), **content}}

    def _message(self, message: Descriptor) -> Fields:
        named = self._name(message.name, self._schema(message))
        # A batch's result has either its error or all of its other fields.
        return {"oneOf": [named, self._refusal]} if "error" in message.fields_by_name else named

    def _name(self, name: str, schema: Fields) -> Fields:
        self.schemas[name] = schema
        return {"$ref": f"#/components/schemas/{name}"}

    def _schema(self, message: Descriptor) -> Fields:
        fields = [field for field in message.fields if field.name != "error"]
        schema: Fields = {
            "type": "object",
            "description": self._comments[message.full_name],
            "properties": {
                field.name: {**self._field(field), "description": self._comments[field.full_name]}
                for field in fields
            },
            "required": [field.name for field in fields if _is_always_there(field)],
        }
        # Requests are closed; replies may gain fields in a later release.
        if _is_request(message):
            schema["additionalProperties"] = False
            if "items" in message.fields_by_name:
                schema["properties"]["items"].update(minItems=1, maxItems=MAX_BATCH_ITEMS)
        return schema

    def _field(self, field: FieldDescriptor) -> Fields:
        message = field.message_type
        if message and message.GetOptions().map_entry:
            values = self._field(message.fields_by_name["value"])
            return {"type": "object", "additionalProperties": values}
        if annotation(field, "big_integer"):
            one: Fields = _ANY_INTEGER if _is_request(field.containing_type) else _HEX_INTEGER
        else:
            one = self._message(message) if message else _SCALARS[field.type]
        return {"type": "array", "items": one} if field.is_repeated else one


def _is_request(message: Descriptor | None) -> bool:
    return message is not None and message.name.endswith(("Request", "Item"))


def _is_always_there(field: FieldDescriptor) -> bool:
    if _is_request(field.containing_type):
        return bool(annotation(field, "mandatory"))
    optional = field.has_presence and not field.message_type
    return not optional and not annotation(field, "conditional")


def _json(**media: Fields) -> Fields:
    return {"content": {"application/json": media}}


def _read_comments() -> dict[str, str]:
    """The comment on each message, field, service and method, by its full name."""
    path = Path(error_pb2.__file__).with_name("api.binpb")
    comments = {}
    for file in FileDescriptorSet.FromString(path.read_bytes()).file:
        for location in file.source_code_info.location:
            if not location.leading_comments or file.name.endswith("annotations.proto"):
                continue
            # A path alternates a field's number in descriptor.proto with an index into that field.
            element, name = file, file.package
            for number, index in zip(location.path[::2], location.path[1::2], strict=False):
                element = getattr(element, element.DESCRIPTOR.fields_by_number[number].name)[index]
                name += f".{element.name}"
            comments[name] = " ".join(location.leading_comments.split())
    return comments
