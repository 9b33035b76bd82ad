"""`make bench`: the software engine's KEMs against the peers, interleaved on one core."""

import os
import statistics
import time
from functools import partial

import click
from rich.console import Console
from rich.table import Table

from ringmill_accel import Decaps, Encaps, KeyGen, _native, find_algorithm
from ringmill_accel.engines.software import SoftwareEngine
from tests.bench.peers import PEER_NAMES, Peers

OPERATIONS = ("keygen", "encaps", "decaps")


def exchange(engine, algorithm, count):
    """Seconds for one batch each of key generations, encapsulations and decapsulations."""
    seconds = []

    def timed(items):
        start = time.perf_counter()
        results = engine.run(items).results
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
@click.option("--rounds", default=101)
def main(algorithms, batch, rounds):
    peers = Peers()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    engines = {isa: SoftwareEngine(isa) for isa in reversed(_native.instruction_sets())}
    ours = [partial(exchange, engine) for engine in engines.values()]

    table = Table("algorithm", "operation", "peer", *engines, title="µs, and ours ÷ the peer's")
    for algorithm in map(find_algorithm, algorithms or PEER_NAMES):
        medians = median_microseconds([peers.exchange, *ours], algorithm, batch, rounds)
        for operation, peer, *times in zip(OPERATIONS, *medians, strict=True):
            cells = [f"{us:6.1f} {us / peer:5.2f}×" for us in times]
            table.add_row(algorithm.name, operation, f"{peer:6.1f}", *cells)
    Console(width=100).print(table)


if __name__ == "__main__":
    main()
