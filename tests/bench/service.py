"""The server's CPU time for each item, against its peers, interleaved on one core. Linux only."""

import os
import resource
import sys
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from statistics import median, quantiles

import click
import uvloop
from rich.console import Console
from rich.table import Table

from ringmill import AsyncClient, Client
from tests.bench.traffic import (
    KEM,
    ClientTasks,
    Key,
    Libcrypto,
    Power,
    Record,
    RestCallers,
    RpcCallers,
    cryptography_decrypt,
    cryptography_encaps,
    is_empty_reply,
)
from tests.support.peers import KEMS, PeerKey, header
from tests.support.servers import running_process, running_server

EMPTY_SERVER = (sys.executable, "-m", "tests.bench.empty_server")
TRANSPORTS = {"gRPC": RpcCallers, "REST": RestCallers}
SERVERS_CORE = max(os.sched_getaffinity(0))


@contextmanager
def on_servers_core():
    """Threads and processes that start here stay on that core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {SERVERS_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


async def in_process(work, *arguments):
    with on_servers_core():
        return work(*arguments)


class Bench:
    def __init__(self, running, rounds):
        self._running = running
        self._rounds = rounds
        self._keys = [Key() for _ in range(2000)]
        self._ours = self._start(running_server())
        self.table = Table(
            "ours ÷ the peer", "ours", "peer", "ratio", "quartiles", title="µs an item"
        )

    def _start(self, server):
        with on_servers_core():
            return self._running.enter_context(server)

    async def _compare(self, title, ours, peer, share=1):
        """Each round gives a ratio, so that a slow spell of the machine falls on both sides."""
        await ours(), await peer()  # Connects, and warms both up.
        pairs = []
        for turn in range(max(2, round(share * self._rounds))):
            order = (ours, peer) if turn % 2 else (peer, ours)
            seconds = {contender: await contender() for contender in order}
            pairs.append((seconds[ours], seconds[peer]))
        low, ratio, high = quantiles(mine / theirs for mine, theirs in pairs)
        self.table.add_row(
            title,
            *(f"{1e6 * median(times):.1f}" for times in zip(*pairs, strict=True)),
            f"{ratio:.2f}",
            f"{low:.2f}-{high:.2f}",
        )

    async def unary(self):
        empty = self._start(running_process(EMPTY_SERVER))
        for transport, callers in TRANSPORTS.items():
            for count, keys in ((1, self._keys[:100]), (100, self._keys[:400])):
                async with callers(self._ours, count) as ours, callers(empty, count) as peer:
                    await self._compare(
                        f"{transport} ÷ an empty handler, {count} in flight",
                        partial(ours.encaps, keys),
                        partial(peer.encaps, keys, is_empty_reply),
                    )

    async def batches(self):
        keys = self._keys[: 4 * 256]
        async with RpcCallers(self._ours, 1) as ours:
            await self._compare(
                "gRPC batches of 256 ÷ cryptography",
                partial(ours.batch_encaps, keys, 256),
                partial(in_process, cryptography_encaps, keys),
            )
            await self._compare(
                "gRPC batches of 1,000 ÷ of 100",
                partial(ours.batch_encaps, self._keys[:1000], 1000),
                partial(ours.batch_encaps, self._keys[:1000], 100),
            )

    async def decrypt(self):
        for kem in KEMS:
            peer = PeerKey(kem)
            with Client(self._ours.target) as client:
                key = client.import_key(kem.lower(), kem, private_key=peer.seed)
            records = [Record(peer, header(key.public_key)) for _ in range(512)]
            async with RpcCallers(self._ours, 1) as ours:
                await self._compare(
                    f"Decrypt, {kem}, 256 at once ÷ cryptography",
                    partial(ours.batch_decrypt, key.name, records),
                    partial(in_process, cryptography_decrypt, peer, records),
                    share=1 / 2,
                )

    async def modexp(self):
        powers = [Power() for _ in range(128)]
        async with RpcCallers(self._ours, 1) as ours:
            await self._compare(
                "2048-bit modexp, batches of 128 ÷ libcrypto",
                partial(ours.batch_modexp, powers),
                partial(in_process, Libcrypto(powers).modexp),
                share=1 / 2,
            )

    async def connections(self):
        """The crowd has a server of its own, so that its idle connections cost the few nothing."""
        crowded = self._start(running_server())
        for transport, callers in TRANSPORTS.items():
            await self._crowd(transport, callers, crowded, self._ours, Key.opens)
        empties = [self._start(running_process(EMPTY_SERVER)) for _ in range(2)]
        await self._crowd("Empty gRPC handler", RpcCallers, *empties, is_empty_reply)

    async def _crowd(self, title, callers, crowded, calm, is_right):
        async with callers(crowded, 1000) as many, callers(calm, 100) as few:
            await self._compare(
                f"{title}, 1,000 connections ÷ 100",
                partial(many.encaps, self._keys, is_right),
                partial(few.encaps, self._keys, is_right),
                share=1 / 4,
            )

    async def stored_keys(self):
        for kem in (KEM, "X-Wing"):
            with Client(self._ours.target) as client:
                pair, name = client.keygen(kem), f"stored-{kem.lower()}"
                client.import_key(name, kem, private_key=pair.private_key)
                sent = client.batch_encaps_by_key([name] * 256).results
            secrets = [one.shared_secret for one in sent]
            by_name, by_value = (
                [{**key, "ciphertext": one.ciphertext} for one in sent]
                for key in ({"key": name, "key_version": 1}, {"private_key": pair.private_key})
            )
            async with RpcCallers(self._ours, 1) as ours:
                await self._compare(
                    f"Decaps, {kem}, 256 at once, by name ÷ with the key",
                    partial(ours.batch_decaps, kem, by_name, secrets),
                    partial(ours.batch_decaps, kem, by_value, secrets),
                )

    async def gathering(self):
        keys, target = self._keys[:1000], self._ours.target
        async with AsyncClient(target, gather_seconds=0.001) as ours, AsyncClient(target) as plain:
            await self._compare(
                "AsyncClient, 100 in flight, gathered ÷ unary",
                partial(ClientTasks(self._ours, 100, ours).encaps, keys),
                partial(ClientTasks(self._ours, 100, plain).encaps, keys),
                share=1 / 2,
            )


PARTS = ("unary", "batches", "gathering", "decrypt", "modexp", "connections", "stored_keys")


async def measure(parts, rounds):
    async with AsyncExitStack() as running:
        bench = Bench(running, rounds)
        for part in parts:
            await getattr(bench, part)()
        return bench.table


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--rounds", default=21)
def main(parts, rounds):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores - {SERVERS_CORE} or cores)
    try:
        Console(width=110).print(uvloop.run(measure(parts or PARTS, rounds)))
    finally:
        os.sched_setaffinity(0, cores)


if __name__ == "__main__":
    main()
