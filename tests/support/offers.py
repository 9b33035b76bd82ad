"""What this build's engines declare, so that a new engine or KEM is tested with no edit."""

import dataclasses

import pytest

from ringmill_accel import EngineKind, Operation, Shape, default_engine_names, open_engine
from ringmill_accel.self_test import known_answers

_OPENED = list(map(open_engine, default_engine_names()))
SOFTWARE = _OPENED[0]
ENGINES = [engine.info for engine in _OPENED]
SIMULATED = [engine for engine in ENGINES if engine.kind is EngineKind.RTL]

WITHOUT_BINARY_FIELDS = {"mont-wide"}
KEYLESS = [each for each in Operation if each not in (Operation.SIGN, Operation.ECDH)]
"""The operations that the service does without a stored key."""


def engines_for(operation, binary=False):
    return [engine.info for engine in _able(operation, binary)]


def _able(operation, binary):
    return [
        engine
        for engine in _OPENED
        if operation in engine.info.operations
        and not (binary and engine.info.name in WITHOUT_BINARY_FIELDS)
    ]


def on_every_engine(operation, kinds=tuple(EngineKind), binary=False):
    """A mark that gives a test, as `engine`, each engine itself that has the operation."""
    chosen = [engine for engine in _able(operation, binary) if engine.info.kind in kinds]
    return pytest.mark.parametrize("engine", chosen, ids=[engine.info.name for engine in chosen])


def on_every_core(operation, binary=False):
    return on_every_engine(operation, [EngineKind.RTL], binary)


def kem_offers(family=None):
    """Pairs of an engine and a KEM that it does whole, of one family or of all."""
    return [
        (engine, kem)
        for engine in engines_for("keygen")
        for kem in engine.algorithms
        if family in (None, kem.family)
    ]


def by_name(value):
    """For the ids of parameters."""
    return getattr(value, "name", None)


def small_request(engine, operation):
    """The envelope and the item of a quick, valid request: one from the self-test.

    It is one that the engine takes, if the engine has the operation at all.
    """
    opened = next((one for one in _OPENED if one.info.name == engine.name), SOFTWARE)
    item = next(
        item
        for taker in (opened, SOFTWARE)
        for item, _ in known_answers(taker)
        if item.operation == operation and not taker.refusal(item)
    )
    fields = _as_request(item)
    envelope = {"algorithm": fields.pop("algorithm")} if "algorithm" in fields else {}
    return {"engine": engine.name, **envelope}, fields


def _as_request(item):
    """An item's fields have the API's names, but for a ring's shape and a curve's generator."""
    request = {}
    for field in dataclasses.fields(item):
        value = getattr(item, field.name)
        if isinstance(value, Shape):
            request["ring"] = value.label
        elif field.name == "point":
            request["generator"] = value is None
        elif value != field.default:
            request[field.name] = getattr(value, "name", value)
    return request
