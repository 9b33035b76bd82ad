"""The host's time beside each core, against software's whole operation and against a manifest."""

from rich.table import Table

from ringmill_accel import open_engine
from ringmill_accel.lab.host import PHASES, measure_host
from ringmill_accel.workloads import make_cases
from ringmill_accel.workloads.kinds import WORK_KINDS
from tests.support.manifests import open_as_a_users

ROUNDS = 5


def work(operation, **keys):
    return WORK_KINDS[operation](cases=1, **keys)


def kem(algorithm):
    return [work(operation, algorithm=algorithm) for operation in ("keygen", "encaps", "decaps")]


WORK = {
    "ntt": kem("ML-KEM-768"),
    "xnet": [work("encaps", algorithm=name) for name in ("ML-KEM-768", "Saber", "sntrup761")],
    "ntru": kem("NTRU-HPS-2048-677"),
    "mont-scalable": [work("modexp", bits=1024)],
    "mont-compact": [work("point_multiply", curve="K-163")],
}


def take_turns(engines, item, seconds):
    """Each engine's least time. Turns spread a busy spell of the machine over all of them."""
    each = seconds / ROUNDS / len(engines)
    rounds = [[measure_host(engine, [item], each) for engine in engines] for _ in range(ROUNDS)]
    return [min(times, key=lambda time: time.us) for times in zip(*rounds, strict=True)]


def tabulate(cores, seconds):
    table = Table("core", "operation", title="Host time, in µs")
    for heading in (*PHASES, "host", "software", "÷ software", "manifest ÷ host"):
        table.add_column(heading, justify="right")
    for core in cores:
        engines = [open_engine(core), open_engine("software"), open_as_a_users(core)]
        for kind in WORK[core]:
            (case,) = make_cases(kind)
            host, software, users = take_turns(engines, case.item, seconds / len(WORK[core]))
            times = (*host.phases.values(), host.us, software.us)
            ratios = (host.us / software.us, users.us / host.us)
            cells = [f"{us:.1f}" for us in times] + [f"{ratio:.2f}×" for ratio in ratios]
            table.add_row(core, kind.label, *cells)
    return table
