"""Requests that work as they stand, for the OpenAPI description."""

from ringmill.server.endpoints import Fields, Route
from ringmill.text import write_base64
from ringmill_accel import Encaps, KeyGen, Operation, find_algorithm, open_engine

_ALGORITHM = find_algorithm("ML-KEM-768")


def example_items() -> dict[Operation, Fields]:
    """The keys come from a fixed seed, so that every server describes itself alike."""
    engine = open_engine("software")
    keys = engine.run([KeyGen(_ALGORITHM, bytes(range(64)))]).only()
    sent = engine.run([Encaps(_ALGORITHM, keys.public_key, bytes(range(32)))]).only()
    return {
        Operation.KEYGEN: {},
        Operation.ENCAPS: {"public_key": write_base64(keys.public_key)},
        Operation.DECAPS: {
            "private_key": write_base64(keys.seed),
            "ciphertext": write_base64(sent.ciphertext),
        },
        Operation.MODEXP: {"base": "0xc0ffee", "exponent": 65537, "modulus": hex(2**127 - 1)},
        Operation.FIELD_MULTIPLY: {"a": hex(2**255), "b": 3, "field": "P-256"},
        Operation.POINT_MULTIPLY: {"curve": "P-256", "scalar": "0xc0ffee", "generator": True},
        Operation.POLY_MULTIPLY: {
            "ring": "negacyclic",
            "q": 3329,
            "a": [1, 2, 3, 4],
            "b": [0, 1, 0, -1],
            "b_bound": 1,
        },
    }


def example_request(route: Route, item: Fields) -> Fields:
    envelope = {"algorithm": _ALGORITHM.name} if route.has_algorithm else {}
    return {**envelope, "items": [item, item]} if route.batch else {**envelope, **item}
