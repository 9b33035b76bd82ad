"""What an engine can be asked to do: a class of item for each operation, and their results.

Anything that may be secret is left out of `repr`, so that it cannot reach a log by accident.
"""

from enum import StrEnum
from typing import Any

from ringmill_accel.names import Names
from ringmill_accel.operations.item import Item, Result, Results
from ringmill_accel.operations.kems import Decaps, Encaps, Encapsulation, KemItem, KeyGen, KeyPair
from ringmill_accel.operations.modular import FieldMultiply, ModExp
from ringmill_accel.operations.points import Point, PointMultiply
from ringmill_accel.operations.polynomials import PolyMultiply
from ringmill_accel.operations.signatures import Ecdh, Scheme, Sign

__all__ = [
    "ITEM_CLASSES",
    "Decaps",
    "Ecdh",
    "Encaps",
    "Encapsulation",
    "FieldMultiply",
    "Item",
    "KemItem",
    "KeyGen",
    "KeyPair",
    "ModExp",
    "Operation",
    "Point",
    "PointMultiply",
    "PolyMultiply",
    "Result",
    "Results",
    "Scheme",
    "Sign",
    "find_operation",
]


class Operation(StrEnum):
    """Each value is also the name of the `Engine` method that does the operation."""

    KEYGEN = "keygen"
    ENCAPS = "encaps"
    DECAPS = "decaps"
    MODEXP = "modexp"
    FIELD_MULTIPLY = "field_multiply"
    POINT_MULTIPLY = "point_multiply"
    POLY_MULTIPLY = "poly_multiply"
    SIGN = "sign"
    ECDH = "ecdh"


ITEM_CLASSES: dict[Operation, type[Item[Any]]] = {
    Operation.KEYGEN: KeyGen,
    Operation.ENCAPS: Encaps,
    Operation.DECAPS: Decaps,
    Operation.MODEXP: ModExp,
    Operation.FIELD_MULTIPLY: FieldMultiply,
    Operation.POINT_MULTIPLY: PointMultiply,
    Operation.POLY_MULTIPLY: PolyMultiply,
    Operation.SIGN: Sign,
    Operation.ECDH: Ecdh,
}
for _operation, _item_class in ITEM_CLASSES.items():
    _item_class.operation = _operation

find_operation = Names("operation", {operation.value: operation for operation in Operation}).find
