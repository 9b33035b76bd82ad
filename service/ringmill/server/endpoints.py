"""The API's operations, as one table from which both front ends and OpenAPI are built.

A new operation needs its messages in proto/, a row here, and an example in `examples`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from google.protobuf.descriptor import MethodDescriptor

from ringmill.v1 import arithmetic_pb2, engine_pb2, kem_pb2
from ringmill_accel import (
    Decaps,
    Encaps,
    Encapsulation,
    FieldMultiply,
    InvalidArgumentError,
    Item,
    KeyGen,
    ModExp,
    Operation,
    PointMultiply,
    PolyMultiply,
    find_curve,
    find_field,
    find_shape,
)

Fields = dict[str, Any]
"""A message of the API, by field name, before a front end gives it a wire form."""

KEM_SERVICE = kem_pb2.DESCRIPTOR.services_by_name["KemService"]
ARITHMETIC_SERVICE = arithmetic_pb2.DESCRIPTOR.services_by_name["ArithmeticService"]
ENGINE_SERVICE = engine_pb2.DESCRIPTOR.services_by_name["EngineService"]


class Kind(Enum):
    """What a field holds, and so how each front end reads and writes it."""

    NAME = auto()
    """A `str`; empty when absent."""
    BYTES = auto()
    """Empty when absent."""
    OPTIONAL_BYTES = auto()
    """None when absent, which is not the same as empty."""
    INTEGER = auto()
    """Read as an `int`, or None when absent. Written from big-endian bytes."""
    INTEGERS = auto()
    """A list of `int`; empty when absent."""
    FLAG = auto()
    """False when absent."""
    COUNT = auto()
    """A plain number below 2^32, or None when absent."""
    COEFFICIENTS = auto()
    """A list of plain numbers; empty when absent."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    operation: Operation
    path: str
    method: MethodDescriptor
    inputs: Mapping[str, Kind]
    """The fields of one item, in the order in which `build` takes them."""
    build: Callable[..., Item[Any]]
    """Takes the algorithm first, where the request has one."""
    outputs: Mapping[str, Kind]
    present: Callable[[Any], Fields]
    """Gives the outputs of an engine's result."""
    key_field: str = ""
    """The first input, if a stored key may take its place."""


@dataclass(slots=True)
class VersionedEncapsulation(Encapsulation):
    key_version: int


@dataclass(frozen=True, slots=True)
class Route:
    """An endpoint in its single or its batch form."""

    endpoint: Endpoint
    path: str
    method: MethodDescriptor
    batch: bool

    @property
    def has_algorithm(self) -> bool:
        return "algorithm" in self.method.input_type.fields_by_name


def _encapsulation(sent: Encapsulation) -> Fields:
    fields: Fields = {"ciphertext": sent.ciphertext, "shared_secret": sent.shared_secret}
    if isinstance(sent, VersionedEncapsulation):
        fields["key_version"] = sent.key_version
    return fields


def _required(value: int | None, field: str) -> int:
    if value is None:
        raise InvalidArgumentError(f"{field} is missing or empty, which is not taken for 0", field)
    return value


def _modexp(
    base: int | None,
    exponent: int | None,
    modulus: int | None,
    factors: list[int | None],
    public_exponent: int | None,
) -> ModExp:
    return ModExp(
        _required(base, "base"),
        _required(exponent, "exponent"),
        _required(modulus, "modulus"),
        [_required(factor, "factors") for factor in factors],
        public_exponent,
    )


def _field_multiply(
    a: int | None, b: int | None, field: str, modulus: int | None, polynomial: int | None
) -> FieldMultiply:
    if bool(field) + (modulus is not None) + (polynomial is not None) != 1:
        raise InvalidArgumentError("give exactly one of field, modulus and polynomial", "field")
    operands = _required(a, "a"), _required(b, "b")
    if modulus is not None:
        return FieldMultiply(*operands, modulus)
    if polynomial is not None:
        return FieldMultiply(*operands, polynomial, binary=True)
    named = find_field(field)
    return FieldMultiply(*operands, named.modulus, named.binary)


def _point_multiply(
    curve: str, scalar: int | None, x: int | None, y: int | None, generator: bool
) -> PointMultiply:
    if generator != (x is None and y is None):
        raise InvalidArgumentError("give either x and y, or generator: true", "generator")
    point = None if generator else (_required(x, "x"), _required(y, "y"))
    return PointMultiply(find_curve(curve), _required(scalar, "scalar"), point)


def _poly_multiply(
    ring: str, q: int | None, a: list[int], b: list[int], b_bound: int | None
) -> PolyMultiply:
    return PolyMultiply(find_shape(ring), _required(q, "q"), a, b, b_bound)


ENDPOINTS = (
    Endpoint(
        Operation.KEYGEN,
        "/v1/kem/keygen",
        KEM_SERVICE.methods_by_name["KeyGen"],
        inputs={"randomness": Kind.OPTIONAL_BYTES},
        build=KeyGen,
        outputs={"public_key": Kind.BYTES, "private_key": Kind.BYTES, "seed": Kind.BYTES},
        present=lambda keys: {
            "public_key": keys.public_key,
            "private_key": keys.private_key,
            "seed": keys.seed,
        },
    ),
    Endpoint(
        Operation.ENCAPS,
        "/v1/kem/encaps",
        KEM_SERVICE.methods_by_name["Encaps"],
        inputs={"public_key": Kind.BYTES, "randomness": Kind.OPTIONAL_BYTES},
        build=Encaps,
        outputs={"ciphertext": Kind.BYTES, "shared_secret": Kind.BYTES, "key_version": Kind.COUNT},
        present=_encapsulation,
        key_field="public_key",
    ),
    Endpoint(
        Operation.DECAPS,
        "/v1/kem/decaps",
        KEM_SERVICE.methods_by_name["Decaps"],
        inputs={"private_key": Kind.BYTES, "ciphertext": Kind.BYTES},
        build=Decaps,
        outputs={"shared_secret": Kind.BYTES},
        present=lambda secret: {"shared_secret": secret},
        key_field="private_key",
    ),
    Endpoint(
        Operation.MODEXP,
        "/v1/modexp",
        ARITHMETIC_SERVICE.methods_by_name["ModExp"],
        inputs={
            "base": Kind.INTEGER,
            "exponent": Kind.INTEGER,
            "modulus": Kind.INTEGER,
            "factors": Kind.INTEGERS,
            "public_exponent": Kind.INTEGER,
        },
        build=_modexp,
        outputs={"result": Kind.INTEGER},
        present=lambda power: {"result": power},
    ),
    Endpoint(
        Operation.FIELD_MULTIPLY,
        "/v1/field/multiply",
        ARITHMETIC_SERVICE.methods_by_name["FieldMultiply"],
        inputs={
            "a": Kind.INTEGER,
            "b": Kind.INTEGER,
            "field": Kind.NAME,
            "modulus": Kind.INTEGER,
            "polynomial": Kind.INTEGER,
        },
        build=_field_multiply,
        outputs={"result": Kind.INTEGER},
        present=lambda product: {"result": product},
    ),
    Endpoint(
        Operation.POINT_MULTIPLY,
        "/v1/ecc/multiply",
        ARITHMETIC_SERVICE.methods_by_name["PointMultiply"],
        inputs={
            "curve": Kind.NAME,
            "scalar": Kind.INTEGER,
            "x": Kind.INTEGER,
            "y": Kind.INTEGER,
            "generator": Kind.FLAG,
        },
        build=_point_multiply,
        outputs={"x": Kind.INTEGER, "y": Kind.INTEGER, "infinity": Kind.FLAG},
        present=lambda point: {"x": point.x, "y": point.y, "infinity": point.infinity},
    ),
    Endpoint(
        Operation.POLY_MULTIPLY,
        "/v1/poly/multiply",
        ARITHMETIC_SERVICE.methods_by_name["PolyMultiply"],
        inputs={
            "ring": Kind.NAME,
            "q": Kind.COUNT,
            "a": Kind.COEFFICIENTS,
            "b": Kind.COEFFICIENTS,
            "b_bound": Kind.COUNT,
        },
        build=_poly_multiply,
        outputs={"result": Kind.COEFFICIENTS},
        present=lambda product: {"result": product},
    ),
)


def _routes(endpoint: Endpoint) -> list[Route]:
    """An endpoint has a batch form if its service has the method for one."""
    routes = [Route(endpoint, endpoint.path, endpoint.method, batch=False)]
    siblings = endpoint.method.containing_service.methods_by_name
    if batch_method := siblings.get(f"Batch{endpoint.method.name}"):
        routes.append(Route(endpoint, f"{endpoint.path}/batch", batch_method, batch=True))
    return routes


ROUTES = tuple(route for endpoint in ENDPOINTS for route in _routes(endpoint))
