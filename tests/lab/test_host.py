"""The host's time: its recordings, their replays, and its phases. No test bounds a time."""

from dataclasses import replace
from functools import cache
from itertools import chain, repeat

import pytest

from ringmill_accel import (
    Encaps,
    EngineFaultError,
    InvalidArgumentError,
    KeyGen,
    find_algorithm,
    open_engine,
)
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.lab import host
from ringmill_accel.lab.host import measure_host, prepare_replay, record
from ringmill_accel.workloads import make_cases
from ringmill_accel.workloads.kinds import WORK_KINDS
from tests.support.builds import needs_rtl
from tests.support.manifests import open_as_a_users

engine_named = cache(open_engine)
ML_KEM = find_algorithm("ML-KEM-512")

ALL = {"hashing", "sampling", "packing", "arithmetic", "driver"}
NUMBERS = {"packing", "arithmetic", "driver"}


def cases_of(operation, count=1, **keys):
    return make_cases(WORK_KINDS[operation](cases=count, **keys))


def items_of(operation, count=1, **keys):
    return [case.item for case in cases_of(operation, count, **keys)]


def row(engine, operation, phases, **keys):
    marks = () if engine == "software" else needs_rtl
    label = "-".join(map(str, (engine, operation, *keys.values())))
    return pytest.param(engine, operation, keys, phases, marks=marks, id=label)


@pytest.mark.parametrize(
    ("engine", "operation", "keys", "phases"),
    [
        row("software", "keygen", ALL, algorithm="sntrup653"),
        row("software", "encaps", ALL, algorithm="ML-KEM-768"),
        row("software", "decaps", ALL, algorithm="ntrulpr653"),
        row("software", "modexp", NUMBERS, bits=256),
        row("software", "point_multiply", NUMBERS, curve="P-256"),
        row("ntt", "keygen", ALL, algorithm="ML-KEM-768"),
        row("ntt", "encaps", ALL, algorithm="ML-KEM-768"),
        row("ntt", "decaps", ALL, algorithm="ML-KEM-768"),
        row("ntt", "poly_multiply", NUMBERS, ring="negacyclic", n=256, q=10753),
        row("xnet", "encaps", ALL, algorithm="LightSaber"),
        row("ntru", "decaps", ALL - {"sampling"}, algorithm="NTRU-HPS-2048-509"),
        row("mont-scalable", "modexp", NUMBERS, bits=128),
        row("mont-compact", "field_multiply", NUMBERS, field="P-256"),
        row("mont-compact", "point_multiply", NUMBERS, curve="K-163"),
        row("mont-compact", "poly_multiply", NUMBERS, ring="cyclic", n=11, q=256),
    ],
)
def test_the_phases_add_up_and_the_outcome_is_a_real_runs(engine, operation, keys, phases):
    engine = engine_named(engine)
    (case,) = cases_of(operation, **keys)
    measured = measure_host(engine, [case.item], seconds=0)

    assert list(measured.phases) == ["hashing", "sampling", "packing", "arithmetic", "driver"]
    assert sum(measured.phases.values()) == pytest.approx(measured.us)
    assert {name for name, us in measured.phases.items() if us > 0} == phases
    assert case.accepts(measured.outcome.only())
    assert bool(measured.outcome.hardware) == (engine.info.kind == "rtl")


@needs_rtl
def test_a_users_core_runs_once_and_costs_the_same_cycles():
    engine, items = open_as_a_users("ntt"), [KeyGen(ML_KEM, bytes(range(64)))]
    shipped = measure_host(engine_named("ntt"), items, seconds=0).outcome

    with record(engine, items) as (outcome, recording):
        replay = prepare_replay(engine, items, recording)
        assert replay() == outcome.results == shipped.results
    assert outcome.hardware.cycles == shipped.hardware.cycles
    assert replay.args[1].run.cost.cycles == 0
    assert set(measure_host(engine, items, seconds=0).phases) == ALL


@pytest.mark.parametrize("engine", ["software", pytest.param("ntt", marks=needs_rtl)])
def test_every_replay_gives_the_recorded_answers(engine):
    engine, items = engine_named(engine), [KeyGen(ML_KEM)] * 3
    with record(engine, items) as (outcome, recording):
        replay = prepare_replay(engine, items, recording)
        assert replay() == replay() == outcome.results
        assert len(set(outcome.results)) == 3
        assert recording.size_bytes > 0
    assert recording.size_bytes == 0


@needs_rtl
def test_a_replay_that_diverges_is_an_error():
    engine = engine_named("mont-scalable")
    first, second = items_of("modexp", 2, bits=64)
    others = {
        "sent other operands": [second],
        "sent another command": [replace(first, exponent=3)],
        "sent more commands": [first, first],
    }
    with record(engine, [first]) as (_, recording):
        for fault, items in others.items():
            with pytest.raises(EngineFaultError, match=f"diverged .* the host {fault}"):
                prepare_replay(engine, items, recording)()
    with record(engine, [first, first]) as (_, recording):
        replay = prepare_replay(engine, [first], recording)
        with pytest.raises(EngineFaultError, match="finished early"):
            replay()


def test_a_replay_in_software_that_diverges_is_an_error(monkeypatch):
    engine = SoftwareEngine()
    with record(engine, [KeyGen(ML_KEM)]) as (_, recording):
        replay = prepare_replay(engine, [KeyGen(ML_KEM)] * 2, recording)
        with pytest.raises(EngineFaultError, match="drew more random bytes"):
            replay()

    monkeypatch.setattr(engine, "modexp", lambda items, call: [b"other"])
    with pytest.raises(EngineFaultError, match="gave other answers"):
        measure_host(engine, items_of("modexp", bits=64))


@needs_rtl
def test_a_recording_has_a_bound(monkeypatch):
    monkeypatch.setattr(host, "MAX_RECORDING_BYTES", 1000)
    with pytest.raises(EngineFaultError, match="limit of 1000 bytes; measure a smaller batch"):
        measure_host(engine_named("ntt"), [KeyGen(ML_KEM)])


@pytest.mark.parametrize("engine", ["software", pytest.param("ntt", marks=needs_rtl)])
def test_refused_items_keep_their_errors(engine):
    (good,) = cases_of("encaps", algorithm=ML_KEM.name)
    too_short = Encaps(ML_KEM, b"")
    damaged = Encaps(ML_KEM, b"\xff" * ML_KEM.public_key_size)  # Only native code sees this.

    measured = measure_host(engine_named(engine), [too_short, damaged, good.item], seconds=0)
    *errors, result = measured.outcome.results
    assert [type(error) for error in errors] == [InvalidArgumentError] * 2
    assert good.accepts(result)
    assert measure_host(engine_named(engine), [too_short]).us == 0


def test_a_plugin_gets_its_least_wall_time_and_no_phases():
    class Crowded(SoftwareEngine):
        times = chain([900, 700, 40], repeat(800))

        def run(self, items, call=None):
            return replace(super().run(items, call), wall_us=next(self.times))

    (case,) = cases_of("modexp", bits=64)
    measured = measure_host(Crowded(), [case.item], seconds=0)
    assert (measured.us, measured.phases) == (40, {})
    assert case.accepts(measured.outcome.only())
