"""A core behind a Python driver, and a bare loop that does the same power on the same objects."""

import ctypes
from pathlib import Path

from ringmill_accel import find_design
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.lab.new import write_example
from ringmill_accel.simulation import compiler
from tests.support import ROOT

TEMPLATE = "modexp-bus"
NATIVE = ROOT / "accel" / "native"
BARE_LOOP = Path(__file__).with_name("bare_apb_loop.cpp")


def build(template, item, work):
    write_example(work / "design", template)
    manifest = find_design(str(work / "design" / "manifest.toml"))
    harness, bare = work / "harness.so", work / "bare.so"
    compiler.compile_model(manifest, NATIVE, work, harness)
    compiler.link_model(BARE_LOOP, NATIVE, work, bare)

    numbers = [each.to_bytes(128, "little") for each in (item.modulus, item.base, item.exponent)]
    power, result = ctypes.CDLL(str(bare)).power, ctypes.create_string_buffer(128)
    engine = SimulatedEngine(manifest, harness)
    outcome = engine.run([item])
    assert power(*numbers, result) == outcome.hardware.cycles, "the bare loop's cycles differ"
    assert result.raw[::-1] == outcome.only(), "the bare loop's result differs"
    return engine, lambda: power(*numbers, result)
