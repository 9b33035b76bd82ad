"""The API's calls and their fields, read from the protocol buffers. It needs no native code."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor, FileDescriptor, MethodDescriptor
from google.protobuf.message_factory import GetMessageClass

from ringmill.v1 import annotations_pb2, arithmetic_pb2, data_pb2, engine_pb2, kem_pb2, key_pb2

Fields = dict[str, Any]
"""A message of the API, by field name, in Python's own types."""


class Kind(Enum):
    """What a field holds, and so how each protocol reads and writes it."""

    TEXT = auto()
    BYTES = auto()
    BIG_INTEGER = auto()
    """An `int` in a request. In a reply it is big-endian bytes, whose length hides its size."""
    FLAG = auto()
    COUNT = auto()
    """From 0 to 2^32 - 1."""
    COEFFICIENT = auto()
    """From -2^31 to 2^31 - 1."""


_KINDS = {
    FieldDescriptor.TYPE_STRING: Kind.TEXT,
    FieldDescriptor.TYPE_BYTES: Kind.BYTES,
    FieldDescriptor.TYPE_BOOL: Kind.FLAG,
    FieldDescriptor.TYPE_UINT32: Kind.COUNT,
    FieldDescriptor.TYPE_SINT32: Kind.COEFFICIENT,
}


@dataclass(frozen=True, slots=True)
class ApiField:
    name: str
    kind: Kind
    repeated: bool
    optional: bool
    """Whether it is None when absent. Any other field is then empty, false or 0."""
    mandatory: bool


@dataclass(frozen=True, slots=True, eq=False)
class Endpoint:
    """One call, on both protocols."""

    method: MethodDescriptor
    verb: str
    path: str
    batch: bool
    request_class: Any
    response_class: Any
    inputs: tuple[ApiField, ...]
    """The plain fields of the request or, in a batch, of each of its items."""
    outputs: tuple[ApiField, ...]
    """The plain fields of the response or, in a batch, of each of its results."""

    @property
    def name(self) -> str:
        """The method's name as Python would write it, such as `create_key`."""
        return re.sub(r"\B(?=[A-Z])", "_", self.method.name).lower()

    @property
    def single_name(self) -> str:
        """The name of the method that does one item, such as `KeyGen` for `BatchKeyGen`."""
        return self.method.name.removeprefix("Batch")

    @property
    def rpc_path(self) -> str:
        return f"/{self.method.containing_service.full_name}/{self.method.name}"

    @property
    def path_fields(self) -> list[ApiField]:
        return [field for field in self.inputs if f"{{{field.name}}}" in self.path]

    @property
    def computes(self) -> bool:
        """Whether it works on its request's data, as opposed to listing or managing."""
        return self in OPERATIONS or self in DATA_CALLS

    @property
    def has_algorithm(self) -> bool:
        return "algorithm" in self.method.input_type.fields_by_name


def annotation(element: FieldDescriptor | MethodDescriptor, name: str) -> Any:
    """The value of an option of annotations.proto."""
    options: Any = element.GetOptions()
    return options.Extensions[getattr(annotations_pb2, name)]


def plain_fields(message: Descriptor) -> tuple[ApiField, ...]:
    """Those that are not themselves messages."""
    return tuple(_describe(field) for field in message.fields if not field.message_type)


def _describe(field: FieldDescriptor) -> ApiField:
    big = annotation(field, "big_integer")
    return ApiField(
        field.name,
        Kind.BIG_INTEGER if big else _KINDS[field.type],
        field.is_repeated,
        optional=field.has_presence or big,
        mandatory=annotation(field, "mandatory"),
    )


def _endpoint(method: MethodDescriptor) -> Endpoint:
    verb, path = annotation(method, "rest").split()
    batch = method.name.startswith("Batch")
    request, response = method.input_type, method.output_type
    item: Any = request.fields_by_name["items"].message_type if batch else request
    result: Any = response.fields_by_name["results"].message_type if batch else response
    classes = GetMessageClass(request), GetMessageClass(response)
    return Endpoint(method, verb, path, batch, *classes, plain_fields(item), plain_fields(result))


def _endpoints(*files: FileDescriptor) -> tuple[Endpoint, ...]:
    services = (service for file in files for service in file.services_by_name.values())
    return tuple(_endpoint(method) for service in services for method in service.methods)


OPERATIONS = _endpoints(kem_pb2.DESCRIPTOR, arithmetic_pb2.DESCRIPTOR)
"""The calls that run on an engine."""
DATA_CALLS = _endpoints(data_pb2.DESCRIPTOR)
"""The calls that only stored keys do. The engines' operations are their steps."""
KEY_CALLS = _endpoints(key_pb2.DESCRIPTOR)
LISTINGS = _endpoints(engine_pb2.DESCRIPTOR)
ENDPOINTS = {
    endpoint.method.name: endpoint for endpoint in (*OPERATIONS, *DATA_CALLS, *KEY_CALLS, *LISTINGS)
}
