"""What this build's engines declare, so that a new engine or KEM is tested with no edit."""

import pytest

from ringmill_accel import EngineKind, default_engine_names, open_engine

_OPENED = list(map(open_engine, default_engine_names()))
SOFTWARE = _OPENED[0]
ENGINES = [engine.info for engine in _OPENED]
SIMULATED = [engine for engine in ENGINES if engine.kind is EngineKind.RTL]


def engines_for(operation):
    return [engine for engine in ENGINES if operation in engine.operations]


def on_every_engine(operation, kinds=tuple(EngineKind)):
    """A mark that gives a test, as `engine`, each engine itself that has the operation."""
    chosen = [e for e in _OPENED if operation in e.info.operations and e.info.kind in kinds]
    return pytest.mark.parametrize("engine", chosen, ids=[engine.info.name for engine in chosen])


def on_every_core(operation):
    return on_every_engine(operation, [EngineKind.RTL])


def kem_offers(prefix=""):
    """Pairs of an engine and a KEM that it does whole, whose name has the prefix."""
    return [
        (engine, kem)
        for engine in engines_for("keygen")
        for kem in engine.algorithms
        if kem.name.startswith(prefix)
    ]


def by_name(value):
    """For the ids of parameters."""
    return getattr(value, "name", None)


def small_request(api, engine, operation):
    """The envelope and the item of a quick, valid request."""
    envelope = {"engine": engine.name}
    if operation == "modexp":
        return envelope, {"base": 5, "exponent": 65537, "modulus": 2**127 - 1}
    if operation == "field_multiply":
        return envelope, {"a": 5, "b": 7, "field": "P-256"}
    if operation == "point_multiply":
        return envelope, {"curve": "K-163", "scalar": 5, "generator": True}
    if operation == "poly_multiply":
        if engine.name == "ntt":
            return envelope, {"ring": "negacyclic", "q": 7681, "a": [1] * 256, "b": [1] * 256}
        return envelope, {"ring": "cyclic", "q": 256, "a": [1, 2, 3], "b": [1, 0, -1]}
    algorithm = (engine.algorithms or ENGINES[0].algorithms)[0].name
    envelope["algorithm"] = algorithm
    if operation == "keygen":
        return envelope, {}
    key = api.call("keygen", algorithm=algorithm)
    sent = api.call("encaps", algorithm=algorithm, public_key=key["public_key"])
    items = {
        "encaps": {"public_key": key["public_key"]},
        "decaps": {
            "private_key": key.get("seed") or key["private_key"],
            "ciphertext": sent["ciphertext"],
        },
    }
    return envelope, items[operation]
