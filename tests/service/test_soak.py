"""Waves of overload on every engine at once. Run with `-s` to see the figures."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey

from tests.support.offers import ENGINES, SIMULATED
from tests.support.scraping import Scrape, get, wait_for
from tests.support.servers import running_server
from tests.support.wire import Grpc, RefusedError, Rest

WORKERS = 2
QUEUE_SIZE = 3
OVERLOAD = 10
WAVES = 5
# A worker's memory levels off within this many, even where a slow machine gets through little.
WARMING_WAVES = 3
WAVE_SECONDS = 5
REQUEST_SECONDS = 0.1
MEGABYTE = 10**6


class Load(NamedTuple):
    operation: str
    envelope: dict
    cases: list[tuple[dict, dict]]
    """Items, each with the result that it must have."""


def modexp_case(rng, bits):
    base, exponent, modulus = (rng.getrandbits(bits) | 1 << (bits - 1) | 1 for _ in range(3))
    item = {"base": base % modulus, "exponent": exponent, "modulus": modulus}
    return item, {"result": pow(base, exponent, modulus).to_bytes(bits // 8)}


def decaps_case(api, algorithm):
    """From `cryptography` where it has the KEM, and otherwise from the software engine."""
    if algorithm == "ML-KEM-768":
        key = MLKEM768PrivateKey.generate()
        private_key = key.private_bytes_raw()
        secret, ciphertext = key.public_key().encapsulate()
    else:
        pair = api.call("keygen", algorithm=algorithm)
        sent = api.call("encaps", algorithm=algorithm, public_key=pair["public_key"])
        private_key = pair["private_key"]
        secret, ciphertext = sent["shared_secret"], sent["ciphertext"]
    return {"private_key": private_key, "ciphertext": ciphertext}, {"shared_secret": secret}


def load_for(api, engine):
    rng = random.Random(engine.name)
    envelope = {"engine": engine.name}
    if "decaps" in engine.operations and engine.name != "software":
        names = [kem.name for kem in engine.algorithms]
        algorithm = "ML-KEM-768" if "ML-KEM-768" in names else names[0]
        cases = [decaps_case(api, algorithm) for _ in range(8)]
        return Load("decaps", envelope | {"algorithm": algorithm}, cases)
    bits = 2048 if engine.name == "software" else 256
    return Load("modexp", envelope, [modexp_case(rng, bits) for _ in range(8)])


def batch_size(api, load):
    reply = api.call(load.operation, **load.envelope, items=[load.cases[0][0]])
    return max(1, min(32, round(REQUEST_SECONDS * 1e6 / reply["report"]["wall_us"])))


def be_client(api, load, size, seed, end):
    """Any failure but a full queue raises. Returns how its requests ended."""
    rng, endings = random.Random(seed), Counter()
    while time.monotonic() < end:
        items, results = zip(*rng.choices(load.cases, k=size), strict=True)
        try:
            reply = api.call(load.operation, **load.envelope, items=list(items))
        except RefusedError as refused:
            if not refused.overloaded:
                raise
            endings["refused", load.envelope["engine"]] += 1
            time.sleep(rng.uniform(0.1, 0.4))
        else:
            assert reply["results"] == list(results)
            endings["answered", load.envelope["engine"]] += 1
    return endings


def wave(server, clients):
    end = time.monotonic() + WAVE_SECONDS
    with ThreadPoolExecutor(len(clients)) as threads:
        running = [threads.submit(be_client, *client, end) for client in clients]
        while time.monotonic() < end:
            assert get(server, "/readyz").status_code == 200
            time.sleep(0.5)
    wait_for(server, 0, "engine_queue_depth")
    return sum((client.result() for client in running), Counter())


def count(endings, how):
    return sum(number for (ending, _), number in endings.items() if ending == how)


@pytest.mark.slow
def test_waves_at_ten_times_capacity():
    with running_server("--workers", WORKERS, "--queue-size", QUEUE_SIZE) as server:
        rest, at_start = Rest(server), Scrape(server)
        apis = [api for _ in range(16) for api in (rest, Grpc(server))]
        clients = []
        for engine in ENGINES:
            load = load_for(rest, engine)
            size = batch_size(rest, load)
            capacity = at_start.total("engine_instances", engine=engine.name) + WORKERS * QUEUE_SIZE
            for _ in range(OVERLOAD * int(capacity)):
                clients.append((apis[len(clients) % len(apis)], load, size, len(clients)))

        before = Scrape(server)
        memory = [before.by_worker("process_resident_memory_bytes")]
        print(f"\n{len(clients)} clients; MB at first: {megabytes(memory[-1])}")
        endings = Counter()
        for _ in range(WAVES):
            endings += (latest := wave(server, clients))
            memory.append(Scrape(server).by_worker("process_resident_memory_bytes"))
            answered, refused = count(latest, "answered"), count(latest, "refused")
            print(f"{answered} answered, {refused} refused; MB: {megabytes(memory[-1])}")

        after = Scrape(server)
        peaks = {pid: peak_bytes(pid) for pid in memory[0]}
        print(f"Peak MB: {megabytes(peaks)}")
        assert server.log() == ""

    for engine in ENGINES:
        assert endings["answered", engine.name]
        # On a crowded machine, the clients may be too slow to fill a software engine's queue.
        assert endings["refused", engine.name] or engine not in SIMULATED
    for status, ending in (("OK", "answered"), ("RESOURCE_EXHAUSTED", "refused")):
        counted = (scrape.total("requests_total", status=status) for scrape in (after, before))
        assert next(counted) - next(counted) == count(endings, ending)
    assert len(peaks) == WORKERS
    for pid, peak in peaks.items():
        assert peak < 300 * MEGABYTE
        assert memory[-1][pid] - memory[WARMING_WAVES][pid] < 10 * MEGABYTE


def peak_bytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def megabytes(by_worker):
    return [round(by_worker[pid] / MEGABYTE, 1) for pid in sorted(by_worker)]
