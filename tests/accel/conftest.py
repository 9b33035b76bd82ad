from functools import cache

import pytest

from ringmill_accel import EngineKind, _native, default_engine_names, open_engine
from ringmill_accel.engines.software import SoftwareEngine


@cache
def _software(instruction_set):
    return SoftwareEngine(instruction_set)


@cache
def _kem_engines():
    engines = {isa: _software(isa) for isa in _native.instruction_sets()}
    shipped = map(open_engine, default_engine_names())
    return engines | {one.info.name: one for one in shipped if one.info.kind is EngineKind.RTL}


def pytest_generate_tests(metafunc):
    """`kem_engine` and `kem`: each instruction set and each core, with each KEM that it offers."""
    if "kem_engine" not in metafunc.fixturenames:
        return
    marker = metafunc.definition.get_closest_marker("kems")
    pairs = [
        pytest.param(engine, kem, id=f"{label}-{kem.name}")
        for label, engine in _kem_engines().items()
        for kem in engine.info.algorithms
        if not marker or kem.family in marker.args or kem.name in marker.args
    ]
    metafunc.parametrize(("kem_engine", "kem"), pairs)


@pytest.fixture(scope="session", params=_native.instruction_sets())
def every_isa(request):
    """The software engine, on each instruction set that this machine has."""
    return _software(request.param)
