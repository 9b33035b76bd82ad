"""Marks that run a test on each engine that has an operation."""

import pytest

from ringmill_accel import EngineKind, default_engine_names, open_engine

_ENGINES = list(map(open_engine, default_engine_names()))
SOFTWARE = _ENGINES[0]


def engines_for(operation, kinds=tuple(EngineKind)):
    chosen = [e for e in _ENGINES if operation in e.info.operations and e.info.kind in kinds]
    return pytest.mark.parametrize("engine", chosen, ids=[engine.info.name for engine in chosen])


def cores_for(operation):
    return engines_for(operation, [EngineKind.RTL])
