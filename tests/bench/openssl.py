"""RSA and the curves on `software`, against `openssl speed`, which has the same libcrypto."""

import os
import subprocess
import time
from statistics import median

import click
from rich.console import Console
from rich.table import Table

from ringmill_accel import open_engine
from ringmill_accel.workloads import make_cases
from ringmill_accel.workloads.kinds.modular import ModExpWork
from ringmill_accel.workloads.kinds.points import PointWork
from ringmill_accel.workloads.kinds.signatures import EcdhWork, SignWork

# For each of OpenSSL's runs, our work, and which of the run's results it stands beside.
ROWS = {
    "rsa2048": [
        ("RSA-2048, sign, PKCS#1", SignWork(key_type="RSA-2048", scheme="rsa-pkcs1"), 0),
        ("RSA-2048, sign, PSS", SignWork(key_type="RSA-2048", scheme="rsa-pss"), 0),
        ("RSA-2048, modexp with factors", ModExpWork(bits=2048, exponent="crt"), 0),
        ("RSA-2048, public modexp", ModExpWork(bits=2048, exponent="public"), 1),
    ]
}
for bits in (256, 384):
    curve = f"P-{bits}"
    ROWS[f"ecdsap{bits}"] = [(f"{curve}, sign", SignWork(key_type=curve), 0)]
    ROWS[f"ecdhp{bits}"] = [
        (f"{curve}, ecdh", EcdhWork(key_type=curve), 0),
        (f"{curve}, point_multiply", PointWork(curve=curve), 0),
    ]
BATCH = 64
SECONDS = 0.25


def openssl_seconds(algorithm):
    """It prints `+R1:count:bits:seconds` for the private key's operation, and then the public's."""
    command = ["openssl", "speed", "-mr", "-elapsed", "-seconds", "1", algorithm]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    results = (line.split(":") for line in printed.split() if line[:2] == "+R")
    return [float(seconds) / int(count) for _, count, _, seconds in results]


def our_seconds(engine, case, batch):
    count, start, items = 0, time.perf_counter(), [case.item] * batch
    while (elapsed := time.perf_counter() - start) < SECONDS:
        outcome = engine.run(items)
        count += batch
    assert case.accepts(outcome.results[-1])
    return elapsed / count


def ratio(ours, theirs):
    ratios = sorted(mine / other for mine, other in zip(ours, theirs, strict=True))
    return f"{median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"


@click.command(help=__doc__)
@click.argument("runs", nargs=-1, type=click.Choice(ROWS))
@click.option("--rounds", default=9)
def main(runs, rounds):
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    engine = open_engine("software")
    table = Table("work", "OpenSSL, µs", f"{BATCH} at once", "singly", title="Our time ÷ OpenSSL's")
    for run in runs or ROWS:
        cases = [(title, make_cases(work)[0], result) for title, work, result in ROWS[run]]
        samples = {title: [] for title, _, _ in cases}
        for _ in range(rounds):
            theirs = openssl_seconds(run)
            for title, case, result in cases:
                ours = (our_seconds(engine, case, batch) for batch in (BATCH, 1))
                samples[title].append((theirs[result], *ours))
        for title, rows in samples.items():
            theirs, *modes = zip(*rows, strict=True)
            ratios = (ratio(ours, theirs) for ours in modes)
            table.add_row(title, f"{1e6 * median(theirs):.1f}", *ratios)
    Console(width=100).print(table)
