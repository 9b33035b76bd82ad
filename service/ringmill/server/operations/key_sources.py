"""Where a stored key's new version comes from: an engine, libcrypto, or its owner."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ringmill.api.endpoints import Fields
from ringmill.api.items import KeyGenInputs
from ringmill.api.requests import Request
from ringmill.errors import OverloadedError
from ringmill.keys import files, rsa_and_ec
from ringmill.keys.containers import Half, keys_in_text, only_key
from ringmill.keys.pairs import recover_pair
from ringmill.server.operations.context import Context
from ringmill.server.operations.dispatcher import Dispatcher
from ringmill.server.operations.reports import coarsen
from ringmill.server.operations.stored_keys import StoredKeys
from ringmill.server.telemetry.summaries import Progress
from ringmill_accel import (
    Algorithm,
    InvalidArgumentError,
    KeyAlgorithm,
    KeyPair,
    KeyType,
    Operation,
    UnsupportedError,
    find_key_algorithm,
)
from ringmill_accel.names import fold

_MOST_WAITING = 64
_LONGEST_WAIT_SECONDS = 60


class KeyGenerator:
    def __init__(self, keys: StoredKeys, dispatcher: Dispatcher) -> None:
        self._keys = keys
        self._dispatcher = dispatcher
        # The search for RSA's primes takes seconds, so it gets one processor at most.
        self._thread = ThreadPoolExecutor(1, "key-generator")
        self._waiting = 0

    async def generate(
        self, context: Context, algorithm: KeyAlgorithm, engine: str
    ) -> tuple[KeyPair, Fields]:
        """Also gives the reply's `report`, if an engine did the work."""
        if isinstance(algorithm, Algorithm):
            return await self._on_engine(context, algorithm, engine)
        if fold(engine) not in ("", "software"):
            raise UnsupportedError(
                f"{algorithm.name} keys are made only in software; leave engine out", "engine"
            )
        return await self._by_libcrypto(algorithm), {}

    async def _on_engine(
        self, context: Context, kem: Algorithm, engine: str
    ) -> tuple[KeyPair, Fields]:
        """Routed and queued like any key generation, among the engines that may see the key."""
        engines = self._keys.engines_for(engine, context.caller)
        caller = replace(context.caller, engines=engines, operations=None)
        request = Request(Operation.KEYGEN, [KeyGenInputs()], engine, kem.name)
        # A call on a key is counted under no algorithm and no engine, but its times are logged.
        whole, part = context.progress, Progress(kem.name, engine)
        try:
            reply = await self._dispatcher.dispatch(request, Context(caller, part))
        finally:
            whole.queue_us, whole.engine_us, whole.costs = part.queue_us, part.engine_us, part.costs
        coarsen(reply.report)
        (pair,) = reply.results
        assert isinstance(pair, KeyPair)
        return pair, {"report": reply.report}

    async def _by_libcrypto(self, key_type: KeyType) -> KeyPair:
        busy = OverloadedError("the server is busy making other RSA and EC keys; try again later")
        if self._waiting >= _MOST_WAITING:
            raise busy
        self._waiting += 1
        try:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                job = self._thread.submit(rsa_and_ec.generate_pair, key_type)
                return await asyncio.wrap_future(job)
        except TimeoutError:
            raise busy from None
        finally:
            self._waiting -= 1


def import_key(algorithm: str, bare: bytes | None, pem: str | None) -> tuple[KeyAlgorithm, KeyPair]:
    """It blocks, for as long as it takes to check the key."""
    if pem is None:
        named, field, content = find_key_algorithm(algorithm), "private_key", bare or b""
        if isinstance(named, Algorithm):
            return named, recover_pair(named, content, field)
    else:
        field = "private_key_pem"
        if bare is not None:
            raise InvalidArgumentError(f"give private_key or {field}, but not both", field)
        content = only_key(keys_in_text(pem, field), Half.PRIVATE, field)
    found, pair = files.read_any_pair(content, field)
    files.require_algorithm(found, find_key_algorithm(algorithm) if algorithm else None, field)
    return found, pair
