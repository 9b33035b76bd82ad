"""The methods that a driver may have: how their operands arrive, and how their results leave.

Both are byte strings on their way. The other end is in native/drivers/python.
"""

from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from operator import index
from typing import Any, NamedTuple

from ringmill_driver.driver import Curve

_MLKEM_DEGREE = 256


class Method(NamedTuple):
    read: Callable[..., Sequence[object]]
    """Makes the arguments of the operands."""
    write: Callable[[Any, Sequence[int]], list[bytes]]
    """Makes strings of these sizes of the result."""
    returns: str


def _numbers(*operands: bytes) -> list[int]:
    return [int.from_bytes(operand, "little") for operand in operands]


def _named_strings(algorithm: bytes, *operands: bytes) -> list[object]:
    return [algorithm.decode(), *operands]


def _polynomials(code: str, *operands: bytes) -> list[list[int]]:
    return [array(code, operand).tolist() for operand in operands]


def _in_pieces(values: list[Any], length: int) -> list[list[Any]]:
    return [values[start : start + length] for start in range(0, len(values), length)]


def _matrix_and_vector(*operands: bytes) -> list[object]:
    entries, vector = (_in_pieces(each, _MLKEM_DEGREE) for each in _polynomials("h", *operands))
    return [_in_pieces(entries, len(vector)), vector]


def _curve_and_numbers(kind: bytes, *operands: bytes) -> list[object]:
    bits, binary = array("Q", kind)
    modulus, a, b, *rest = _numbers(*operands)
    return [Curve(bits, modulus | binary << bits, a, b, bool(binary)), *rest]


def _write_number(result: int, sizes: Sequence[int]) -> list[bytes]:
    return [index(result).to_bytes(sizes[0], "little")]


def _write_point(result: tuple[int, int] | None, sizes: Sequence[int]) -> list[bytes]:
    x, y = (0, 0) if result is None else result
    return [*_write_number(x, sizes), *_write_number(y, sizes), bytes([result is None])]


def _write_strings(results: Iterable[bytes], sizes: Sequence[int]) -> list[bytes]:
    return [bytes(memoryview(result)) for result in results]


def _write_keys(keys: Iterable[bytes], sizes: Sequence[int]) -> list[bytes]:
    """The last string says that no more random bytes are wanted."""
    return _write_strings([*keys, bytes(sizes[-1])], sizes)


def _write_string(result: bytes, sizes: Sequence[int]) -> list[bytes]:
    return _write_strings([result], sizes)


def _write_polynomial(code: str, result: Iterable[int], sizes: Sequence[int]) -> list[bytes]:
    return [array(code, list(result)).tobytes()]


def _write_polynomials(results: Iterable[Iterable[int]], sizes: Sequence[int]) -> list[bytes]:
    return _write_polynomial("h", chain.from_iterable(results), sizes)


_NUMBER = Method(_numbers, _write_number, "an integer that is no longer than the modulus")
_PASS = Method(
    partial(_polynomials, "h"),
    partial(_write_polynomial, "h"),
    "256 coefficients, reduced modulo 3329",
)
_PRODUCT = Method(
    partial(_polynomials, "i"), partial(_write_polynomial, "i"), "n coefficients, reduced modulo q"
)

METHODS = {
    "keygen": Method(
        _named_strings, _write_keys, "the public key and the private key, as bytes of full length"
    ),
    "encaps": Method(
        _named_strings, _write_strings, "the ciphertext and the secret, as bytes of full length"
    ),
    "decaps": Method(_named_strings, _write_string, "the shared secret, as bytes of full length"),
    "modexp": _NUMBER,
    "montgomery_multiply": _NUMBER,
    "point_multiply": Method(_curve_and_numbers, _write_point, "x and y, or None for infinity"),
    "ntt": _PASS,
    "inverse_ntt": _PASS,
    "multiply_ntts": _PASS,
    "multiply_matrix": Method(_matrix_and_vector, _write_polynomials, "a polynomial for each row"),
    "multiply_polynomials": _PRODUCT,
}
