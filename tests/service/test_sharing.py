"""Short work does not wait for a long batch, and a batch that pauses loses nothing."""

import asyncio
import time

import pytest

from ringmill import Client
from ringmill.server.scheduling.turns import Ticket, Turns
from ringmill_accel import Call, KeyGen, ModExp, find_algorithm, open_engine
from ringmill_accel.engine import Pause, PauseFlag
from tests.support.builds import needs_rtl
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import running_server
from tests.support.wire import Grpc

HUGE = {"base": 3, "exponent": 2**16384 - 1, "modulus": 2**16384 - 3}
RSA = (3, 2**2048 - 5, 2**2048 - 3)


def test_short_work_passes_the_longest_legal_batches():
    """Each takes twenty minutes, so the client's time-out shows any waiting for one."""
    with running_server() as server, Client(server.target, timeout=60) as client:
        hogs = [Grpc(server).start("modexp", items=[HUGE] * 1024) for _ in range(2)]
        wait_for(server, 1, "engine_queue_depth", engine="software")
        assert client.modexp(*RSA).value == pow(*RSA)
        assert not client.point_multiply("P-256", 5).infinity
        assert all(pair.public_key for pair in client.batch_keygen("ML-KEM-768", 16).results)
        assert Scrape(server).total("engine_queue_depth", engine="software") == 1
        for hog in hogs:
            hog.abandon()
        wait_for(server, 2, "requests_total", status="CANCELLED")
        assert client.modexp(*RSA).value == pow(*RSA)


@pytest.mark.parametrize(
    ("engine", "bits"), [("software", 4096), pytest.param("mont-scalable", 256, marks=needs_rtl)]
)
def test_a_batch_that_was_overtaken_has_the_same_answers_and_cycles(server, engine, bits):
    api, modulus = Grpc(server), 2**bits - 1
    items = [{"base": 2, "exponent": modulus - shift, "modulus": modulus} for shift in range(64)]
    alone = api.call("modexp", engine=engine, items=items)

    batch, overtakers = api.start("modexp", engine=engine, items=items), 0
    while not batch.is_done():
        api.call("modexp", engine=engine, **items[0])
        overtakers += not batch.is_done()
    shared = batch.result()

    assert overtakers > 2
    assert shared["results"] == alone["results"]
    assert shared["results"][1]["result"] == pow(2, modulus - 1, modulus).to_bytes(bits // 8)
    for exact in ("cycles", "steps", "units"):
        assert shared["report"].get(exact) == alone["report"].get(exact)


@pytest.mark.parametrize(
    "items",
    [[ModExp(2, 5, 7)] * 3, [KeyGen(find_algorithm("ML-KEM-512"))] * 64],
    ids=["singly", "in groups"],
)
def test_an_engine_pauses_whenever_it_is_asked(items):
    wanted, pauses = PauseFlag(), []

    def wait():
        pauses.append(None)
        if len(pauses) < 2:
            wanted.set()

    wanted.set()
    outcome = open_engine("software").run(items, Call(pause=Pause(wanted, wait)))
    assert (len(pauses), len(outcome.results)) == (2, len(items))


class Order:
    """Turns on one instance, with jobs that do nothing but note when theirs come."""

    def __init__(self):
        self.turns, self.begun, self.asked, self.tickets = Turns(1), [], asyncio.Event(), {}

    def arrive(self, name, seconds):
        self.tickets[name] = Ticket(seconds, lambda: self.begun.append(name), self.asked.set)
        self.turns.wait(self.tickets[name])

    def end(self):
        self.turns.leave(self.tickets[self.begun[-1]])


def test_only_much_shorter_work_overtakes():
    async def run():
        order = Order()
        for name, seconds in [("first", 10), ("alike", 4), ("short", 0.5), ("tiny", 0.01)]:
            order.arrive(name, seconds)
        await order.asked.wait()
        order.turns.wait(order.tickets["first"])
        for _ in range(4):
            order.end()
        return order.begun

    assert asyncio.run(run()) == ["first", "tiny", "short", "first", "alike"]


def test_endless_short_work_does_not_starve_a_long_job():
    async def run():
        order, deadline = Order(), time.monotonic() + 30
        order.arrive("long", 0.05)
        order.arrive(0, 0.001)
        order.turns.wait(order.tickets["long"])
        while order.begun[-1] != "long":
            assert time.monotonic() < deadline
            order.arrive(len(order.tickets), 0.001)
            order.end()
        return order.begun

    assert asyncio.run(run())[:3] == ["long", 0, 2]


def test_short_work_passes_a_batch_that_has_overtaken_a_longer_one():
    async def run():
        order = Order()
        order.arrive("longest", 0.02)
        order.arrive("long", 0.004)
        order.turns.wait(order.tickets["longest"])
        await asyncio.sleep(0.03)  # Past the time for which the longest lets others pass.
        order.arrive("short", 0.0001)
        for _ in range(2):
            order.turns.wait(order.tickets[order.begun[-1]])
        return order.begun

    assert asyncio.run(run()) == ["longest", "long", "longest", "short"]
