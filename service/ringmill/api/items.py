"""How the API's fields become the engines' items and results, and back.

A method needs nothing here if its item's class has the method's name and the request's fields,
as `ModExp` does. This module has only the exceptions.
"""

import dataclasses
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, get_args

from ringmill.api.endpoints import DATA_CALLS, Endpoint, Fields
from ringmill.envelope import FINGERPRINT_BYTES
from ringmill_accel import (
    Algorithm,
    Decaps,
    Encaps,
    Encapsulation,
    FieldMultiply,
    InvalidArgumentError,
    Item,
    KeyGen,
    KeyPair,
    ParsedKey,
    PointMultiply,
    PolyMultiply,
    RingmillError,
    find_curve,
    find_field,
    find_shape,
    operations,
)


@dataclass(slots=True, repr=False)
class KemInputs:
    """A KEM's item before its algorithm is known, which a stored key may imply.

    It is no `ABC`, whose `isinstance` is slow enough to show in a batch.
    """

    @abstractmethod
    def item(self, algorithm: Algorithm) -> Item[Any]: ...


@dataclass(slots=True, repr=False)
class KeyGenInputs(KemInputs):
    randomness: bytes | None = None

    def item(self, algorithm: Algorithm) -> KeyGen:
        return KeyGen(algorithm, self.randomness)


class StoredKey(Protocol):
    """One version of a KEM's stored key, ready for use."""

    @property
    def algorithm(self) -> Algorithm: ...
    @property
    def version(self) -> int: ...
    @property
    def fingerprint(self) -> bytes: ...
    @property
    def pair(self) -> KeyPair: ...
    @property
    def parsed(self) -> ParsedKey: ...


def decaps_with(stored: StoredKey, ciphertext: bytes) -> Decaps:
    pair = stored.pair
    return Decaps(stored.algorithm, pair.private_key, ciphertext, pair.seed, stored.parsed)


@dataclass(slots=True, repr=False)
class KeyedInputs(KemInputs):
    """Inputs that either bring a key or name a stored one."""

    key: str
    key_version: int | None
    fingerprint: bytes = dataclasses.field(default=b"", kw_only=True)
    needs_version: ClassVar[bool] = False

    @property
    def names_key(self) -> bool:
        return bool(self.key or self.fingerprint) or self.key_version is not None

    @abstractmethod
    def item_with(self, stored: Any) -> Item[Any]:
        """The key has been found to be of the kind that the operation takes."""

    def finish(self, stored: Any, result: Any) -> object:
        """Makes the reply's result from the item's."""
        return result

    def could_decrypt(self, stored: Any) -> bool:
        """Whether this is a way round `decrypt`, to what `encrypt` has protected."""
        return False


@dataclass(slots=True, repr=False)
class NamedKeyInputs(KeyedInputs):
    """They always name a stored key."""

    def __post_init__(self) -> None:
        if not self.key:
            raise InvalidArgumentError("key is missing; give a stored key's name", "key")

    def item(self, algorithm: Algorithm) -> Item[Any]:
        raise NotImplementedError


@dataclass(slots=True)
class VersionedEncapsulation(Encapsulation):
    key_version: int
    fingerprint: bytes


@dataclass(slots=True, repr=False)
class EncapsInputs(KeyedInputs):
    public_key: bytes
    randomness: bytes | None

    def item(self, algorithm: Algorithm) -> Encaps:
        return Encaps(algorithm, self.public_key, self.randomness)

    def item_with(self, stored: StoredKey) -> Encaps:
        if self.public_key:
            raise InvalidArgumentError("give key or public_key, but not both", "key")
        return Encaps(stored.algorithm, stored.pair.public_key, self.randomness)

    def finish(self, stored: StoredKey, result: Encapsulation) -> VersionedEncapsulation:
        return VersionedEncapsulation(
            result.ciphertext, result.shared_secret, stored.version, stored.fingerprint
        )


@dataclass(slots=True, repr=False)
class DecapsInputs(KeyedInputs):
    private_key: bytes
    ciphertext: bytes
    needs_version = True

    def item(self, algorithm: Algorithm) -> Decaps:
        return Decaps(algorithm, self.private_key, self.ciphertext)

    def item_with(self, stored: StoredKey) -> Decaps:
        if self.private_key:
            raise InvalidArgumentError("give key or private_key, but not both", "key")
        return decaps_with(stored, self.ciphertext)

    def could_decrypt(self, stored: StoredKey) -> bool:
        return bool(stored.algorithm.hpke_id)


@dataclass(slots=True, repr=False)
class UnreadableInputs(KeyedInputs):
    """Only the name of its key could be read. That may still be what gives a batch its KEM."""

    error: RingmillError

    def item(self, algorithm: Algorithm) -> Item[Any]:
        raise self.error

    def item_with(self, stored: StoredKey) -> Item[Any]:
        raise self.error


RequestItem = Item[Any] | KemInputs


def _encaps(
    key: str, key_version: int | None, public_key: bytes, randomness: bytes | None
) -> EncapsInputs:
    return EncapsInputs(key, key_version, public_key, randomness)


def _decaps(
    key: str, key_version: int | None, fingerprint: bytes, private_key: bytes, ciphertext: bytes
) -> DecapsInputs:
    if fingerprint and len(fingerprint) != FINGERPRINT_BYTES:
        raise InvalidArgumentError(
            f"fingerprint has {len(fingerprint)} bytes; give the {FINGERPRINT_BYTES} that encaps "
            "returned",
            "fingerprint",
        )
    return DecapsInputs(key, key_version, private_key, ciphertext, fingerprint=fingerprint)


def _field_multiply(
    a: int, b: int, field: str, modulus: int | None, polynomial: int | None
) -> FieldMultiply:
    if bool(field) + (modulus is not None) + (polynomial is not None) != 1:
        raise InvalidArgumentError("give exactly one of field, modulus and polynomial", "field")
    if modulus is not None:
        return FieldMultiply(a, b, modulus)
    if polynomial is not None:
        return FieldMultiply(a, b, polynomial, binary=True)
    named = find_field(field)
    return FieldMultiply(a, b, named.modulus, named.binary)


def _point_multiply(
    curve: str, scalar: int, x: int | None, y: int | None, generator: bool, point: bytes
) -> PointMultiply:
    if generator + bool(point) + (x is not None or y is not None) != 1:
        raise InvalidArgumentError("give either x and y, point, or generator: true", "generator")
    if point:
        found = find_curve(curve)
        return PointMultiply(found, scalar, found.decode(point))
    coordinates = None if generator else (required(x, "x"), required(y, "y"))
    return PointMultiply(find_curve(curve), scalar, coordinates)


def _poly_multiply(
    ring: str, q: int, a: list[int], b: list[int], b_bound: int | None
) -> PolyMultiply:
    return PolyMultiply(find_shape(ring), q, a, b, b_bound)


_BUILDERS: dict[type[Item[Any]], Callable[..., RequestItem]] = {
    KeyGen: KeyGenInputs,
    Encaps: _encaps,
    Decaps: _decaps,
    FieldMultiply: _field_multiply,
    PointMultiply: _point_multiply,
    PolyMultiply: _poly_multiply,
}


def required(value: int | None, field: str) -> int:
    if value is None:
        raise InvalidArgumentError(f"{field} is missing or empty, which is not taken for 0", field)
    return value


def item_class(endpoint: Endpoint) -> type[Item[Any]]:
    kind: type[Item[Any]] = getattr(operations, endpoint.single_name)
    return kind


def item_builder(endpoint: Endpoint) -> Callable[..., RequestItem]:
    """Its parameters have the names of the request's fields."""
    kind = item_class(endpoint)
    return _BUILDERS.get(kind) or kind


def item_fields(endpoint: Endpoint, item: Item[Any]) -> Fields:
    """The fields of a request for this item, but for `engine` and `algorithm`."""
    match item:
        case FieldMultiply(a, b, modulus, binary):
            return {"a": a, "b": b, "polynomial" if binary else "modulus": modulus}
        case PointMultiply(curve, scalar, point):
            x, y = point or (None, None)
            return {"curve": curve.name, "scalar": scalar, "x": x, "y": y, "generator": not point}
        case PolyMultiply(shape, q, a_terms, b_terms, b_bound):
            return {"ring": shape.label, "q": q, "a": a_terms, "b": b_terms, "b_bound": b_bound}
    names = (field.name for field in endpoint.inputs if field.name != "algorithm")
    return {name: getattr(item, name) for name in names if hasattr(item, name)}


def result_writer(endpoint: Endpoint) -> Callable[[Any], Fields]:
    """A reply with one field holds the result itself. Any other holds the result's attributes."""
    if len(endpoint.outputs) == 1:
        only = endpoint.outputs[0].name
        return lambda result: {only: result}
    return _attributes


def result_reader(endpoint: Endpoint, read: Callable[[Any, str], object]) -> Callable[[Any], Any]:
    """The inverse of `result_writer`. `read` gives one field of a row of a response."""
    if endpoint in DATA_CALLS:  # The data alone, without the key's version.
        return lambda row: read(row, endpoint.outputs[0].name)
    (kind,) = get_args(item_class(endpoint).__orig_bases__[0])  # type: ignore[attr-defined]
    names = [endpoint.outputs[0].name] if len(endpoint.outputs) == 1 else kind.__match_args__
    return lambda row: kind(*[read(row, name) for name in names])


def _attributes(result: Any) -> Fields:
    fields = {}
    for name in result.__match_args__:
        fields[name] = getattr(result, name)
    return fields
