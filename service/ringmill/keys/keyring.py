"""One worker's view of the store: keys ready for use, and never a second out of date."""

import asyncio
import contextvars
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Self, TypeVar

from ringmill.errors import OverloadedError, UnavailableError
from ringmill.keys.pairs import expand_seed
from ringmill.keys.store import Store, require_enabled
from ringmill_accel import Algorithm, InvalidArgumentError, KeyPair

NAME_PATTERN = "[a-z0-9][a-z0-9._-]{0,127}"

_NAME = re.compile(NAME_PATTERN)
_POLL_SECONDS = 0.25
_TRUSTED_SECONDS = 0.9
_CACHED_KEYS = 4096
_WAITING_CALLS = 512

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class ReadyKey:
    name: str
    version: int
    algorithm: Algorithm
    pair: KeyPair = field(repr=False)


def check_name(name: str, field: str) -> None:
    if not _NAME.fullmatch(name):
        raise InvalidArgumentError(
            f"{field} must have 1 to 128 lower-case letters, digits, '.', '_' or '-', "
            "and start with a letter or a digit",
            field,
        )


class Keyring:
    """Lives on the event loop. Its threads are its own, so a slow database delays nothing else."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._readers = ThreadPoolExecutor(2, "keys-read")
        self._writer = ThreadPoolExecutor(1, "keys-write")
        self._waiting = 0
        self._cache: dict[tuple[str, int | None], ReadyKey] = {}
        self._trusted_until = 0.0

    def __enter__(self) -> Self:
        self._watcher = asyncio.create_task(self._watch())
        return self

    def __exit__(self, *exception: object) -> None:
        self._watcher.cancel()
        self._readers.shutdown(wait=False, cancel_futures=True)
        self._writer.shutdown(wait=False, cancel_futures=True)
        self.store.close()

    async def find(self, name: str, version: int | None) -> ReadyKey:
        """Refusals are not cached, so a key is usable everywhere as soon as it is made."""
        cache = self._cache  # If it is dropped during the read, what was read goes with it.
        key = cache.get((name, version))
        if key is None or time.monotonic() > self._trusted_until:
            key = await self.read(self._load, name, version)
            if len(cache) >= _CACHED_KEYS:
                del cache[next(iter(cache))]
            cache[name, version] = key
        return key

    async def read(self, work: Callable[..., _T], *arguments: object) -> _T:
        return await self._run(self._readers, work, *arguments)

    async def write(self, work: Callable[..., _T], *arguments: object) -> _T:
        try:
            return await self._run(self._writer, work, *arguments)
        finally:
            self._cache = {}

    async def _run(
        self, threads: ThreadPoolExecutor, work: Callable[..., _T], *arguments: object
    ) -> _T:
        if self._waiting >= _WAITING_CALLS:
            raise OverloadedError("too many requests wait for the key store; try again shortly")
        self._waiting += 1
        try:
            call = partial(contextvars.copy_context().run, work, *arguments)  # for the request id
            return await asyncio.get_running_loop().run_in_executor(threads, call)
        finally:
            self._waiting -= 1

    def _load(self, name: str, version: int | None) -> ReadyKey:
        key = self.store.get(name, version)
        require_enabled(name, key.state)
        if len(key.secret) == key.algorithm.seed_size:
            pair = expand_seed(key.algorithm, key.secret)
        else:
            pair = KeyPair(key.public_key, key.secret)
        return ReadyKey(name, key.version, key.algorithm, pair)

    async def _watch(self) -> None:
        seen = None
        while True:
            asked = time.monotonic()
            with suppress(UnavailableError, OverloadedError):  # Trust in the cache just runs out.
                change_id = await self.read(self.store.change_id)
                if change_id != seen:
                    seen, self._cache = change_id, {}
                self._trusted_until = asked + _TRUSTED_SECONDS
            await asyncio.sleep(_POLL_SECONDS)
