"""Items as the API's requests, and its responses as the items' results."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ringmill.server.endpoints import ROUTES, Fields, Route
from ringmill_accel import (
    Decaps,
    Encaps,
    Encapsulation,
    FieldMultiply,
    Item,
    KeyPair,
    ModExp,
    Operation,
    Point,
    PointMultiply,
    PolyMultiply,
    RingmillError,
)
from ringmill_accel.operations import KemItem
from ringmill_accel.workloads import Work

_ROUTES = {(route.endpoint.operation, route.batch): route for route in ROUTES}

_RESULTS: dict[Operation, Callable[..., object]] = {
    Operation.KEYGEN: KeyPair,
    Operation.ENCAPS: Encapsulation,
    Operation.DECAPS: bytes,
    Operation.MODEXP: bytes,
    Operation.FIELD_MULTIPLY: bytes,
    Operation.POINT_MULTIPLY: Point,
    Operation.POLY_MULTIPLY: list,
}


class Reply(NamedTuple):
    results: list[object | RingmillError]
    engine: str
    cycles: int
    device_us: float
    queue_us: float


def route_of(work: Work) -> Route:
    return _ROUTES[work.operation, work.batch > 1]


def result_reader(route: Route, read: Callable[[Any, str], object]) -> Callable[[Any], object]:
    """Makes a row of a response into a result. `read` gives one field of a row."""
    build = _RESULTS[route.endpoint.operation]
    names = [name for name in route.endpoint.outputs if name != "key_version"]
    return lambda row: build(*[read(row, name) for name in names])


def request_fields(
    work: Work, items: Sequence[Item[Any]], integer: Callable[[bytes], object]
) -> Fields:
    """`integer` gives the wire form of a big integer's bytes."""
    envelope = {"engine": work.engine}
    if isinstance(items[0], KemItem):
        envelope["algorithm"] = items[0].algorithm.name

    def write(value: int) -> object:
        return integer(value.to_bytes((value.bit_length() + 7) // 8 or 1))

    rows = [_item_fields(item, write) for item in items]
    return envelope | ({"items": rows} if work.batch > 1 else rows[0])


def _item_fields(item: Item[Any], write: Callable[[int], object]) -> Fields:
    def integers(**values: int | None) -> Fields:
        return {name: write(value) for name, value in values.items() if value is not None}

    match item:
        case Encaps():
            return {"public_key": item.public_key}
        case Decaps():
            return {"private_key": item.private_key, "ciphertext": item.ciphertext}
        case ModExp(base, exponent, modulus, factors, public_exponent):
            return {"factors": list(map(write, factors))} | integers(
                base=base, exponent=exponent, modulus=modulus, public_exponent=public_exponent
            )
        case FieldMultiply(a, b, modulus, binary):
            return integers(a=a, b=b, **{"polynomial" if binary else "modulus": modulus})
        case PointMultiply(curve, scalar, point):
            x, y = point or (None, None)
            return {"curve": curve.name, "generator": not point} | integers(scalar=scalar, x=x, y=y)
        case PolyMultiply(shape, q, a_terms, b_terms, b_bound):
            return {"ring": shape.label, "q": q, "a": a_terms, "b": b_terms, "b_bound": b_bound}
    return {}
