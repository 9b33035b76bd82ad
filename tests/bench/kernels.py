"""The software engine's KEMs against the peers, interleaved on one core."""

import os
import statistics
import time
from functools import partial
from itertools import product

import click
from rich.console import Console
from rich.table import Table

from ringmill_accel import Decaps, Encaps, KeyGen, _native, find_algorithm
from ringmill_accel.engines.software import SoftwareEngine
from tests.bench.peers import PEER_NAMES, Peers

OPERATIONS = ("keygen", "encaps", "decaps")
TARGETS = "Targets: ML-KEM-768 at most 1.0, no cell above 1.5, the geometric mean at most 1.0."


def in_a_batch(engine, items):
    return engine.run(items).results


def singly(engine, items):
    return [engine.run([item]).results[0] for item in items]


MODES = {"batch": in_a_batch, "singly": singly}


def exchange(run, algorithm, count):
    """Seconds for `count` key generations, encapsulations and decapsulations."""
    seconds = []

    def timed(items):
        start = time.perf_counter()
        results = run(items)
        seconds.append(time.perf_counter() - start)
        return results

    keys = timed([KeyGen(algorithm)] * count)
    sent = timed([Encaps(algorithm, key.public_key) for key in keys])
    pairs = zip(keys, sent, strict=True)
    received = timed([Decaps(algorithm, key.private_key, one.ciphertext) for key, one in pairs])
    assert received == [one.shared_secret for one in sent], "our secrets differ"
    return seconds


def median_microseconds(contenders, algorithm, count, rounds):
    """For each contender, the median time of each operation. They take turns, round by round."""
    samples = [[contender(algorithm, count) for contender in contenders] for _ in range(rounds)]
    return [
        [statistics.median(times) / count * 1e6 for times in zip(*runs, strict=True)]
        for runs in zip(*samples, strict=True)
    ]


@click.command(help=__doc__)
@click.argument("algorithms", nargs=-1)
@click.option("--batch", default=64, help="Distinct keys in each round.")
@click.option("--rounds", default=51)
def main(algorithms, batch, rounds):
    peers = Peers()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    ours = {
        f"{isa}\n{mode}": partial(exchange, partial(MODES[mode], SoftwareEngine(isa)))
        for isa, mode in product(reversed(_native.instruction_sets()), MODES)
    }

    table = Table("algorithm", "operation", "peer\nµs", *ours, title="Our time ÷ the peer's")
    rows = []
    for algorithm in map(find_algorithm, algorithms or PEER_NAMES):
        medians = median_microseconds([peers.exchange, *ours.values()], algorithm, batch, rounds)
        for operation, peer, *times in zip(OPERATIONS, *medians, strict=True):
            rows.append([us / peer for us in times])
            table.add_row(algorithm.name, operation, f"{peer:.1f}", *map("{:.2f}".format, rows[-1]))
    table.add_section()
    for name, summary in (("worst", max), ("geometric mean", statistics.geometric_mean)):
        table.add_row(name, "", "", *(f"{summary(cells):.2f}" for cells in zip(*rows, strict=True)))
    Console(width=110).print(table, TARGETS)
