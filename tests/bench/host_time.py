"""The host's time beside each core, against software's whole operation and against a manifest."""

import time
from contextlib import ExitStack

from rich.table import Table

from ringmill_accel import open_engine
from ringmill_accel.lab.host import PHASES, measure_host, prepare_replay, record
from ringmill_accel.workloads import make_cases
from ringmill_accel.workloads.kinds import WORK_KINDS
from tests.support.manifests import open_as_a_users

REPLAYS_IN_A_TURN = 8


def work(operation, **keys):
    return WORK_KINDS[operation](cases=1, **keys)


def kem(algorithm):
    return [work(operation, algorithm=algorithm) for operation in ("keygen", "encaps", "decaps")]


WORK = {
    "mlkem": kem("ML-KEM-768"),
    "ntt": kem("ML-KEM-768"),
    "xnet": [work("encaps", algorithm=name) for name in ("ML-KEM-768", "Saber", "sntrup761")],
    "ntru": kem("NTRU-HPS-2048-677"),
    "mont-wide": [work("modexp", bits=2048, exponent="crt"), work("point_multiply", curve="P-256")],
    "mont-scalable": [work("modexp", bits=1024)],
    "mont-compact": [work("point_multiply", curve="K-163")],
}


def time_us(replay):
    start = time.perf_counter_ns()
    replay()
    return (time.perf_counter_ns() - start) / 1000


def take_turns(engines, item, seconds):
    """Each engine's quickest replay. Short turns share out the machine's quiet spells."""
    with ExitStack() as stack:
        recordings = [stack.enter_context(record(engine, [item]))[1] for engine in engines]
        replays = [
            prepare_replay(engine, [item], recording)
            for engine, recording in zip(engines, recordings, strict=True)
        ]
        least = [float("inf")] * len(engines)
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            for index, replay in enumerate(replays):
                turn = [time_us(replay) for _ in range(REPLAYS_IN_A_TURN)]
                least[index] = min(least[index], *turn)
    return least


def tabulate(cores, seconds):
    table = Table("core", "operation", title="Host time, in µs")
    for heading in (*PHASES, "host", "software", "÷ software", "manifest ÷ host"):
        table.add_column(heading, justify="right")
    for core in cores:
        engines = [open_engine(core), open_engine("software"), open_as_a_users(core)]
        for kind in WORK[core]:
            (case,) = make_cases(kind)
            host, software, users = take_turns(engines, case.item, seconds / len(WORK[core]))
            shares = measure_host(engines[0], [case.item])
            times = [us * host / shares.us for us in shares.phases.values()] + [host, software]
            ratios = (host / software, users / host)
            cells = [f"{us:.1f}" for us in times] + [f"{ratio:.2f}×" for ratio in ratios]
            table.add_row(core, kind.label, *cells)
    return table
