"""Signing on `software`, against `openssl speed`, which has the same libcrypto."""

import os
import subprocess
import time
from statistics import median

import click
from rich.console import Console
from rich.table import Table

from ringmill_accel import open_engine
from ringmill_accel.workloads import make_cases
from ringmill_accel.workloads.kinds.signatures import EcdhWork, SignWork

ROWS = [
    ("rsa2048", "rsa-pkcs1", SignWork(key_type="RSA-2048", scheme="rsa-pkcs1")),
    ("rsa2048", "rsa-pss", SignWork(key_type="RSA-2048", scheme="rsa-pss")),
    ("ecdsap256", "ecdsa", SignWork(key_type="P-256")),
    ("ecdhp256", "ecdh", EcdhWork(key_type="P-256")),
]


def openssl_seconds(algorithm):
    """Its first line of results is for the private key's operation: `+R1:count:bits:seconds`."""
    command = ["openssl", "speed", "-mr", "-elapsed", "-seconds", "1", algorithm]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    _, count, _, seconds = next(line for line in printed.split() if line[:2] == "+R").split(":")
    return float(seconds) / int(count)


def our_seconds(engine, case):
    """One item in each call, from Python."""
    count, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < 1:
        outcome = engine.run([case.item])
        count += 1
    assert case.accepts(outcome.only())
    return elapsed / count


@click.command(help=__doc__)
@click.option("--rounds", default=5, help="In each, both sides run for a second.")
def main(rounds):
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    engine, table = open_engine("software"), Table("key", "scheme", title="Medians of the rounds")
    for heading in ("µs", "openssl µs", "ratio", "range"):
        table.add_column(heading, justify="right")
    for algorithm, scheme, work in ROWS:
        case = make_cases(work)[0]
        pairs = [(our_seconds(engine, case), openssl_seconds(algorithm)) for _ in range(rounds)]
        ratios = sorted(ours / theirs for ours, theirs in pairs)
        times = [f"{1e6 * median(side):.1f}" for side in zip(*pairs, strict=True)]
        spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
        table.add_row(work.key_type, scheme, *times, f"{median(ratios):.2f}×", spread)
    Console(width=100).print(table)
