"""Waves of overload on every engine at once, and a long run that would show a leak.

Run with `-s` to see the figures.
"""

import asyncio
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import aiohttp
import pytest
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey

from ringmill import AsyncClient, Client, RingmillError
from tests.support.offers import ENGINES, SIMULATED
from tests.support.processes import peak_bytes, resident_bytes
from tests.support.scraping import Scrape, get, wait_for
from tests.support.servers import running_server
from tests.support.wire import Grpc, RefusedError, Rest

WORKERS = 2
QUEUE_SIZE = 3
OVERLOAD = 10
WAVES = 3
WAVE_SECONDS = 5
REQUEST_SECONDS = 0.1
MEGABYTE = 10**6
WARMING_REQUESTS = 10_000
JUDGED_REQUESTS = 50_000
LEAK_BYTES = 100
"""For each request: less than one leaked exception, task or message."""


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


def be_client(api, load, size, seed, start):
    """Any failure but a full queue raises. Returns how its requests ended: at least one."""
    rng, endings = random.Random(seed), Counter()
    start.wait()
    end = time.monotonic() + WAVE_SECONDS
    while not endings or time.monotonic() < end:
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
    # Beside hundreds of busy threads, the last ones would start too late for the wave.
    start = threading.Barrier(len(clients), timeout=60)
    with ThreadPoolExecutor(len(clients)) as threads:
        running = [threads.submit(be_client, *client, start) for client in clients]
        while not all(client.done() for client in running):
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
    assert max(peaks.values()) < 300 * MEGABYTE


def megabytes(by_worker):
    return [round(by_worker[pid] / MEGABYTE, 1) for pid in sorted(by_worker)]


async def mixed_traffic(server, requests):
    """Short requests of every sort, on both protocols. Returns how they ended."""
    endings, power = Counter(), {"base": 3, "exponent": 65537, "modulus": 2**127 - 1}
    queued = {"base": 3, "exponent": hex(2**512 - 1), "modulus": hex(2**1024 - 105)}
    async with AsyncClient(server.target) as client, aiohttp.ClientSession(server.url) as http:
        sent = await client.encaps(key="soak")

        async def post(path, body):
            async with http.post(path, json=body) as response:
                await response.read()
            if response.status != 200:
                raise RingmillError(f"HTTP {response.status}")

        sorts = [
            lambda: client.modexp(**power),
            lambda: client.decaps(key="soak", key_version=1, ciphertext=sent.ciphertext),
            lambda: client.batch_encaps_by_key(["soak", "Bad name"] * 8),
            lambda: client.encaps("ML-KEM-768", bytes(1000)),
            lambda: client.modexp(3, 5, 7, engine="no-such-engine"),
            lambda: post("/v1/kem/keygen", {"algorithm": "ML-KEM-512"}),
            lambda: post("/v1/modexp", queued),
            lambda: post("/v1/modexp/batch", {"items": [queued, {"base": "*"}]}),
            lambda: post("/v1/kem/encaps", {"algorithm": "Saber", "public_key": "*" * 1000}),
            lambda: post("/v1/kem/encaps", {"key": "absent"}),
        ]
        numbers = iter(range(requests))

        async def call_in_turn():
            for number in numbers:
                try:
                    await sorts[number % len(sorts)]()
                    endings["answered"] += 1
                except RingmillError as error:
                    full = "429" in error.message or "queue is full" in error.message
                    endings["overloaded" if full else "refused"] += 1

        await asyncio.gather(*(call_in_turn() for _ in range(32)))
    return endings


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_fifty_thousand_requests_leak_nothing():
    with running_server("--queue-size", 1) as server:
        with Client(server.target) as client:
            client.create_key("soak", "ML-KEM-768")
        asyncio.run(mixed_traffic(server, WARMING_REQUESTS))
        before = resident_bytes(server.process.pid)
        endings = asyncio.run(mixed_traffic(server, JUDGED_REQUESTS))
        growth = resident_bytes(server.process.pid) - before
        print(f"\n{dict(endings)}; {before / MEGABYTE:.1f} MB grew by {growth / MEGABYTE:.1f}")
        assert Scrape(server).total("requests_total", status="INTERNAL") == 0
    assert endings["refused"] == JUDGED_REQUESTS * 4 // 10
    assert endings["answered"] >= JUDGED_REQUESTS * 3 // 10
    assert endings["overloaded"]
    assert growth < JUDGED_REQUESTS * LEAK_BYTES
