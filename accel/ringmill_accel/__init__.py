"""Ringmill's engines, as a library that needs no server."""

from ringmill_accel._native import Cancellation
from ringmill_accel.algorithms import ALGORITHMS, Algorithm, Family, find_algorithm
from ringmill_accel.cost import HardwareCost, Step
from ringmill_accel.curves import CURVES, Curve, find_curve
from ringmill_accel.engine import Call, Engine, EngineInfo, EngineKind, Outcome
from ringmill_accel.engines import default_engine_names, find_design, open_engine
from ringmill_accel.errors import (
    CancelledError,
    EngineFaultError,
    InvalidArgumentError,
    RingmillError,
    TooLargeError,
    UnsupportedError,
)
from ringmill_accel.fields import FIELDS, Field, find_field
from ringmill_accel.operations import (
    Decaps,
    Ecdh,
    Encaps,
    Encapsulation,
    FieldMultiply,
    Item,
    KeyGen,
    KeyPair,
    ModExp,
    Operation,
    Point,
    PointMultiply,
    PolyMultiply,
    Results,
    Scheme,
    Sign,
)
from ringmill_accel.private_keys import (
    KEY_TYPES,
    KeyAlgorithm,
    KeyType,
    PrivateKey,
    find_key_algorithm,
    find_key_type,
)
from ringmill_accel.rings import Ring, Shape, find_shape

__all__ = [
    "ALGORITHMS",
    "CURVES",
    "FIELDS",
    "KEY_TYPES",
    "Algorithm",
    "Call",
    "Cancellation",
    "CancelledError",
    "Curve",
    "Decaps",
    "Ecdh",
    "Encaps",
    "Encapsulation",
    "Engine",
    "EngineFaultError",
    "EngineInfo",
    "EngineKind",
    "Family",
    "Field",
    "FieldMultiply",
    "HardwareCost",
    "InvalidArgumentError",
    "Item",
    "KeyAlgorithm",
    "KeyGen",
    "KeyPair",
    "KeyType",
    "ModExp",
    "Operation",
    "Outcome",
    "Point",
    "PointMultiply",
    "PolyMultiply",
    "PrivateKey",
    "Results",
    "Ring",
    "RingmillError",
    "Scheme",
    "Shape",
    "Sign",
    "Step",
    "TooLargeError",
    "UnsupportedError",
    "default_engine_names",
    "find_algorithm",
    "find_curve",
    "find_design",
    "find_field",
    "find_key_algorithm",
    "find_key_type",
    "find_shape",
    "open_engine",
]
