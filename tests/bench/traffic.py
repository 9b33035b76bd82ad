"""The service benchmark's contenders. Each does a round of work, and gives its seconds an item.

Requests are made before the clock is read, and replies are checked after it.
"""

import asyncio
import base64
import ctypes
import ctypes.util
import json
import secrets
import time
from contextlib import AsyncExitStack
from functools import partial

import aiohttp
import grpc
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey, MLKEM768PublicKey

from ringmill.channel import CHANNEL_OPTIONS
from ringmill.v1 import (
    arithmetic_pb2,
    arithmetic_pb2_grpc,
    data_pb2,
    data_pb2_grpc,
    kem_pb2,
    kem_pb2_grpc,
)
from tests.bench.empty_server import SECRETS
from tests.support.processes import cpu_seconds

KEM = "ML-KEM-768"
MODULUS_BYTES = 256
RECORDS_IN_A_BATCH = 256


class Key:
    def __init__(self):
        self.private = MLKEM768PrivateKey.generate()
        self.public = self.private.public_key().public_bytes_raw()

    def opens(self, ciphertext, shared_secret):
        return self.private.decapsulate(ciphertext) == shared_secret


def is_empty_reply(key, *reply):
    return reply == tuple(SECRETS.values())


class Callers:
    """So many connections, each with one request in flight. The server's CPU is timed."""

    def __init__(self, server, count):
        self._server = server
        self._count = count
        self._clock = partial(cpu_seconds, server.process.pid)
        self._open = AsyncExitStack()

    async def __aenter__(self):
        self._connections = [
            await self._open.enter_async_context(self._connect()) for _ in range(self._count)
        ]
        return self

    async def __aexit__(self, *exception):
        await self._open.aclose()

    async def _time(self, bind, requests):
        """The seconds, and the replies. `bind` gives a connection's method."""
        replies = [None] * len(requests)

        async def call_in_turn(first, send):
            for index in range(first, len(requests), self._count):
                replies[index] = await send(requests[index])

        senders = list(map(bind, self._connections))
        start = self._clock()
        await asyncio.gather(*(call_in_turn(*sender) for sender in enumerate(senders)))
        return self._clock() - start, replies


class ClientTasks(Callers):
    """So many tasks that share one of our clients."""

    def __init__(self, server, count, client):
        super().__init__(server, count)
        self._connections = [client] * count

    async def encaps(self, keys):
        public_keys = [key.public for key in keys]
        seconds, replies = await self._time(lambda each: partial(each.encaps, KEM), public_keys)
        for key, reply in zip(keys, replies, strict=True):
            assert key.opens(reply.ciphertext, reply.shared_secret)
        return seconds / len(keys)


class RestCallers(Callers):
    def _connect(self):
        return aiohttp.ClientSession(
            self._server.url,
            # Or a slow round would send its request just as the server drops an idle connection.
            connector=aiohttp.TCPConnector(keepalive_timeout=3),
            headers={"Content-Type": "application/json"},
            raise_for_status=True,
        )

    async def encaps(self, keys, is_right=Key.opens):
        async def post(session, body):
            async with session.post("/v1/kem/encaps", data=body) as response:
                return await response.read()

        bodies = [
            json.dumps({"algorithm": KEM, "public_key": base64.b64encode(key.public).decode()})
            for key in keys
        ]
        seconds, replies = await self._time(lambda session: partial(post, session), bodies)
        for key, reply in zip(keys, map(json.loads, replies), strict=True):
            assert is_right(key, *(base64.b64decode(reply[field]) for field in SECRETS))
        return seconds / len(keys)


class RpcCallers(Callers):
    def _connect(self):
        # Channels to one address would otherwise share a connection.
        options = [*CHANNEL_OPTIONS, ("grpc.use_local_subchannel_pool", 1)]
        return grpc.aio.insecure_channel(self._server.target, options)

    async def _call(self, method, requests, stub=kem_pb2_grpc.KemServiceStub):
        return await self._time(lambda channel: getattr(stub(channel), method), requests)

    async def encaps(self, keys, is_right=Key.opens):
        requests = [kem_pb2.EncapsRequest(algorithm=KEM, public_key=key.public) for key in keys]
        seconds, replies = await self._call("Encaps", requests)
        for key, reply in zip(keys, replies, strict=True):
            assert is_right(key, reply.ciphertext, reply.shared_secret)
        return seconds / len(keys)

    async def batch_encaps(self, keys, size):
        items = [{"public_key": key.public} for key in keys]
        requests = [
            kem_pb2.BatchEncapsRequest(algorithm=KEM, items=items[first : first + size])
            for first in range(0, len(items), size)
        ]
        seconds, replies = await self._call("BatchEncaps", requests)
        results = [result for reply in replies for result in reply.results]
        for key, result in zip(keys, results, strict=True):
            assert key.opens(result.ciphertext, result.shared_secret)
        return seconds / len(keys)

    async def batch_decaps(self, kem, items, shared_secrets):
        """Several in a row, so that each one's audit line, which follows its reply, is counted."""
        requests = [kem_pb2.BatchDecapsRequest(algorithm=kem, items=items)] * 4
        seconds, replies = await self._call("BatchDecaps", requests)
        for reply in replies:
            assert [result.shared_secret for result in reply.results] == shared_secrets
        return seconds / len(items) / len(requests)

    async def batch_decrypt(self, key, records):
        items = [
            {"key": key, "ciphertext": one.ciphertext, "context": one.context} for one in records
        ]
        requests = [
            data_pb2.BatchDecryptRequest(items=items[first : first + RECORDS_IN_A_BATCH])
            for first in range(0, len(items), RECORDS_IN_A_BATCH)
        ]
        seconds, replies = await self._call("BatchDecrypt", requests, data_pb2_grpc.DataServiceStub)
        opened = [result.plaintext for reply in replies for result in reply.results]
        assert opened == [record.plaintext for record in records]
        return seconds / len(records)

    async def batch_modexp(self, powers):
        items = [power.operands for power in powers]
        seconds, (reply,) = await self._call(
            "BatchModExp",
            [arithmetic_pb2.BatchModExpRequest(items=items)],
            arithmetic_pb2_grpc.ArithmeticServiceStub,
        )
        assert [row.result for row in reply.results] == [power.result for power in powers]
        return seconds / len(powers)


def cryptography_encaps(keys):
    start = time.thread_time()
    sent = [MLKEM768PublicKey.from_public_bytes(key.public).encapsulate() for key in keys]
    seconds = time.thread_time() - start
    for key, (shared_secret, ciphertext) in zip(keys, sent, strict=True):
        assert key.opens(ciphertext, shared_secret)
    return seconds / len(keys)


class Record:
    """100 bytes, with a context of their own."""

    def __init__(self, peer, header):
        self.plaintext, self.context = secrets.token_bytes(100), secrets.token_bytes(16)
        self.message = peer.seal(self.plaintext, self.context)
        self.ciphertext = header + self.message


def cryptography_decrypt(peer, records):
    """Its key is loaded, and its suite made, before the clock is read."""
    suite, key = peer.suite(), peer.private
    start = time.thread_time()
    opened = [suite.decrypt(record.message, key, record.context) for record in records]
    seconds = time.thread_time() - start
    assert opened == [record.plaintext for record in records]
    return seconds / len(records)


class Power:
    """An exponentiation with a full-length exponent, and an odd modulus of its own."""

    def __init__(self):
        bits = 8 * MODULUS_BYTES
        modulus, exponent = (secrets.randbits(bits) | 1 << (bits - 1) | 1 for _ in range(2))
        base = secrets.randbelow(modulus)
        self.operands = {
            "base": base.to_bytes(MODULUS_BYTES),
            "exponent": exponent.to_bytes(MODULUS_BYTES),
            "modulus": modulus.to_bytes(MODULUS_BYTES),
        }
        self.result = pow(base, exponent, modulus).to_bytes(MODULUS_BYTES)


class Libcrypto:
    """The system's, which the software engine links. Only the exponentiations are timed."""

    def __init__(self, powers):
        self._powers = powers
        self._library = library = ctypes.CDLL(ctypes.util.find_library("crypto"))
        for constructor in (library.BN_new, library.BN_bin2bn, library.BN_CTX_new):
            constructor.restype = ctypes.c_void_p
        self._scratch = ctypes.c_void_p(library.BN_CTX_new())
        self._rows = [
            [ctypes.c_void_p(library.BN_new()), *map(self._number, power.operands.values())]
            for power in powers
        ]

    def _number(self, digits):
        return ctypes.c_void_p(self._library.BN_bin2bn(digits, len(digits), None))

    def modexp(self):
        start = time.thread_time()
        for row in self._rows:
            self._library.BN_mod_exp_mont_consttime(*row, self._scratch, None)
        seconds = time.thread_time() - start
        digits = ctypes.create_string_buffer(MODULUS_BYTES)
        for power, (result, *_) in zip(self._powers, self._rows, strict=True):
            self._library.BN_bn2binpad(result, digits, MODULUS_BYTES)
            assert digits.raw == power.result
        return seconds / len(self._powers)
