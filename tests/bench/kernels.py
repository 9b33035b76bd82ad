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
from tests.bench.peers import PEERS, Peers

OPERATIONS = ("keygen", "encaps", "decaps")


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


def compare(title, peer, ours, algorithms, batch, rounds):
    table = Table("algorithm", "operation", "peer\nµs", *ours, title=title)
    rows = []
    for algorithm in algorithms:
        medians = median_microseconds([peer, *ours.values()], algorithm, batch, rounds)
        for operation, theirs, *times in zip(OPERATIONS, *medians, strict=True):
            rows.append([us / theirs for us in times])
            ratios = map("{:.2f}".format, rows[-1])
            table.add_row(algorithm.name, operation, f"{theirs:.1f}", *ratios)
    table.add_section()
    for name, summary in (("worst", max), ("geometric mean", statistics.geometric_mean)):
        table.add_row(name, "", "", *(f"{summary(cells):.2f}" for cells in zip(*rows, strict=True)))
    return table


@click.command(help=__doc__)
@click.argument("algorithms", nargs=-1, type=click.Choice(PEERS["PQClean"], case_sensitive=False))
@click.option("--batch", default=64, help="Distinct keys in each round.")
@click.option("--rounds", default=51)
def main(algorithms, batch, rounds):
    peers = Peers()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    ours = {
        f"{isa}\n{mode}": partial(exchange, partial(MODES[mode], SoftwareEngine(isa)))
        for isa, mode in product(reversed(_native.instruction_sets()), MODES)
    }
    for peer, names in PEERS.items():
        if chosen := [find_algorithm(name) for name in names if name in (algorithms or names)]:
            theirs = partial(peers.exchange, peer)
            table = compare(f"Our time ÷ {peer}'s", theirs, ours, chosen, batch, rounds)
            Console(width=110).print(table)
