"""The host's time beside each core, and how fast each simulates against a bare Verilator loop."""

import ctypes
import random
import resource
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import click
from rich.console import Console
from rich.table import Table

from ringmill_accel import Encaps, KeyGen, ModExp, find_algorithm
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.simulation import compiler
from tests.bench import driven, host_time
from tests.support import ROOT
from tests.support.manifests import MANIFESTS

NATIVE = ROOT / "accel" / "native"
BARE_LOOP = Path(__file__).with_name("bare_loop.cpp")
MIN_ROUNDS = 9


def encapsulation(name):
    kem = find_algorithm(name)
    return f"{kem.name} encaps", Encaps(kem, SoftwareEngine().run([KeyGen(kem)]).only().public_key)


def exponentiation(bits):
    base, exponent, modulus = (random.getrandbits(bits) | 1 << bits - 1 | 1 for _ in range(3))
    return f"{bits}-bit modexp", ModExp(base=base % modulus, exponent=exponent, modulus=modulus)


WORK = {
    "mlkem": partial(encapsulation, "ML-KEM-768"),
    "xnet": partial(encapsulation, "ML-KEM-768"),
    "ntt": partial(encapsulation, "ML-KEM-768"),
    "ntru": partial(encapsulation, "ntruhps2048677"),
    "mont-wide": partial(exponentiation, 1024),
    "mont-scalable": partial(exponentiation, 1024),
    "mont-compact": partial(exponentiation, 256),
    driven.TEMPLATE: partial(exponentiation, 1024),
}


def build(core, item, work):
    """The core's engine, and a bare loop that gives the same objects the packets of `item`."""
    manifest, harness, bare = MANIFESTS[core], work / "harness.so", work / "bare.so"
    compiler.compile_model(manifest, NATIVE, work, harness)
    compiler.link_model(BARE_LOOP, NATIVE, work, bare)
    library = ctypes.CDLL(str(bare))
    library.replay.restype = ctypes.c_bool
    library.record_from(bytes(harness))
    SimulatedEngine(manifest, bare).run([item]).only()
    assert library.replay(), "the bare loop's cycles or replies differ"
    return SimulatedEngine(manifest, harness), library.replay


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.thread_time() + children.ru_utime + children.ru_stime


def take_turns(calls, seconds):
    """For each call, the CPU seconds in each round: this thread's, and its children's."""
    times = [[] for _ in calls]
    turns = list(zip(calls, times, strict=True))
    deadline = time.monotonic() + seconds
    while len(times[0]) < MIN_ROUNDS or time.monotonic() < deadline:
        turns.reverse()
        for call, taken in turns:
            start = cpu_seconds()
            call()
            taken.append(cpu_seconds() - start)
    return times


def measure(core, work, seconds):
    operation, item = WORK[core]()
    engine, bare_loop = (driven.build if core == driven.TEMPLATE else build)(core, item, work)
    cycles = engine.run([item]).hardware.cycles
    ours, bare = take_turns([partial(engine.run, [item]), bare_loop], seconds)
    ratio = median(one / other for one, other in zip(ours, bare, strict=True))
    milliseconds = [f"{1e3 * taken:.2f}" for taken in (min(ours), median(ours))]
    return (
        operation,
        f"{cycles:,}",
        f"{cycles / min(ours) / 1e6:.2f}",
        *milliseconds,
        f"{ratio:.2f}×",
    )


@click.command(help=__doc__)
@click.argument("cores", nargs=-1, type=click.Choice(list(WORK)))
@click.option("--seconds", default=5.0, help="Of rounds, for each core.")
@click.option("--host-only", is_flag=True, help="Leave out the bare loops, which take a build.")
def main(cores, seconds, host_only):
    console = Console(width=130)
    if shipped := [core for core in cores or WORK if core in MANIFESTS]:
        console.print(host_time.tabulate(shipped, seconds))
    if host_only:
        return
    table = Table("core", "operation", title=compiler.tool_versions()[0].strip())
    for heading in ("cycles", "million/s", "least ms", "median ms", "÷ bare loop"):
        table.add_column(heading, justify="right")
    with tempfile.TemporaryDirectory(prefix="ringmill-") as work:
        for core in cores or WORK:
            table.add_row(core, *measure(core, Path(work, core), seconds))
    console.print(table)
