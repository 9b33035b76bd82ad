"""What a store of many keys costs one worker: its pages, its cache and a whole list. Linux only."""

import secrets
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles

import click
import httpx

from ringmill import Client
from ringmill.constants import MAX_PAGE_SIZE
from tests.keys.databases import store_keys
from tests.support.access import token_table
from tests.support.processes import cpu_seconds, peak_bytes
from tests.support.scraping import Scrape
from tests.support.servers import running_server
from tests.support.stores import PostgresqlStore, SqliteStore, find_postgresql, running_postgresql

CACHE_SIZE = 10_000
BATCH = 100


class Bench:
    def __init__(self, server, client, names):
        self._server, self._client, self._names = server, client, names

    def _cpu_seconds(self):
        return cpu_seconds(self._server.process.pid)

    def _cost(self, work, *arguments):
        before = self._cpu_seconds()
        work(*arguments)
        return self._cpu_seconds() - before

    def _use(self, names):
        for start in range(0, len(names), BATCH):
            self._client.batch_encaps_by_key(names[start : start + BATCH])

    def _misses(self):
        return Scrape(self._server).total("key_cache_misses_total")

    def pages(self, tokens):
        for token in tokens:
            costs = []
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=self._server.url, headers=headers, trust_env=False) as rest:
                query = {"page_size": MAX_PAGE_SIZE}
                for _ in range(40):
                    before = self._cpu_seconds()
                    page = rest.get("/v1/keys", params=query).json()
                    costs.append(1000 * (self._cpu_seconds() - before))
                    query["page_token"] = page["next_page_token"]
            print(f"a page for {token}: {median(costs):.1f} ms of CPU, at most {max(costs):.1f}")

    def cycles(self):
        for share in (0.95, 1.025, 1.1, 2):
            names = self._names[: round(share * CACHE_SIZE)]
            self._use(names * 2)
            before = self._misses()
            cost = 1e6 * self._cost(self._use, names) / len(names)
            missed = (self._misses() - before) / len(names)
            print(f"a cycle of {len(names):,} keys: {cost:.0f} µs a use, {missed:.1%} missed")
        names = self._names[-2000:]
        print(f"keys never used before: {1e6 * self._cost(self._use, names) / len(names):.0f} µs")

    def change(self):
        def rotate():
            self._client.rotate_key(self._names[0])
            time.sleep(0.5)

        costs = [self._cost(rotate) - self._cost(time.sleep, 0.5) for _ in range(7)]
        print(f"a rotation, with the cache full: {1000 * median(costs):.0f} ms of CPU")

    def whole_list(self, lister):
        unused = iter(self._names[len(self._names) // 2 :])

        def delays(title, go_on):
            cached, uncached = [], []
            while go_on():
                for times, name in ((cached, self._names[0]), (uncached, next(unused))):
                    start = time.perf_counter()
                    self._client.encaps(key=name)
                    times.append(1000 * (time.perf_counter() - start))
                time.sleep(0.005)
            for kind, times in (("cached", cached), ("uncached", uncached)):
                middle, tail = median(times), quantiles(times, n=100)[-1]
                print(f"  {kind}, {title}: {middle:.1f} ms, p99 {tail:.1f}, most {max(times):.1f}")

        end = time.monotonic() + 3
        delays("with no list", lambda: time.monotonic() < end)
        for fetch in (list_over_rest, list_over_grpc):
            before = self._cpu_seconds()
            listing = lister.submit(fetch, self._server.url, self._server.target)
            delays(fetch.__name__, lambda listing=listing: not listing.done())
            peak = peak_bytes(self._server.process.pid) / 1e6
            cost, size = self._cpu_seconds() - before, listing.result() / 1e6
            print(f"{fetch.__name__}: {size:.0f} MB, {cost:.1f} s of CPU, peak {peak:.0f} MB")


def list_over_rest(url, target):
    headers = {"Authorization": "Bearer all"}
    reply = httpx.get(f"{url}/v1/keys", headers=headers, trust_env=False, timeout=300)
    return len(reply.raise_for_status().content)


def list_over_grpc(url, target):
    with Client(target, token="all") as client:
        return sum(key.ByteSize() for key in client.list_keys())


@click.command(help=__doc__)
@click.option("--postgresql", is_flag=True, help="Use PostgreSQL, whose own CPU is not counted.")
def main(postgresql):
    names = [f"key-{secrets.token_hex(6)}" for _ in range(100_000)]
    tokens = {
        "all": ["*"],
        "one-name": [names[0]],
        "three-prefixes": ["key-00*", "key-80*", "key-ff*"],
        "three-suffixes": ["*00", "*80", "*ff"],
    }
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
        if postgresql:
            cluster = running.enter_context(running_postgresql(find_postgresql()))
        store = PostgresqlStore(folder, cluster) if postgresql else SqliteStore(folder)
        store_keys(store, names)
        config = folder / "ringmill.toml"
        tables = (token_table(name, name, role="manage", keys=tokens[name]) for name in tokens)
        config.write_text(f"key_cache_size = {CACHE_SIZE}\n" + "".join(tables))
        server = running.enter_context(running_server(*store.flags, "--config", config))
        bench = Bench(server, running.enter_context(Client(server.target, token="all")), names)
        bench.pages(tokens)
        bench.cycles()
        bench.change()
        bench.whole_list(running.enter_context(ProcessPoolExecutor(1, get_context("spawn"))))
