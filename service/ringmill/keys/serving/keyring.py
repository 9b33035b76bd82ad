"""One worker's view of the store: keys ready for use, and never a second out of date."""

import asyncio
import logging
import re
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Self, TypeVar

from prometheus_client import Counter, Gauge

from ringmill.errors import OverloadedError, UnavailableError
from ringmill.keys.pairs import expand_seed
from ringmill.keys.serving.cache import KeyCache, ReadyKey
from ringmill.keys.serving.calls import Purpose, StoreCalls
from ringmill.keys.store import KeyVersion, Store
from ringmill.keys.versions import Choice
from ringmill_accel import InvalidArgumentError, KeyPair, KeyType, PrivateKey

NAME_PATTERN = "[a-z0-9][a-z0-9._-]{0,127}"

_NAME = re.compile(NAME_PATTERN)
_POLL_SECONDS = 0.25
_TRUSTED_SECONDS = 0.9
_COMPARED_AT_ONCE = 2000

_T = TypeVar("_T")
_log = logging.getLogger("ringmill")


class KeyringMeters(NamedTuple):
    store_up: Gauge
    store_calls: Gauge
    cache_misses: Counter


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def check_name(name: str, field: str) -> None:
    if not is_name(name):
        raise InvalidArgumentError(
            f"{field} must have 1 to 128 lower-case letters, digits, '.', '_' or '-', "
            "and start with a letter or a digit",
            field,
        )


def _prepare(key: KeyVersion) -> ReadyKey:
    ready = partial(ReadyKey, key.name, key.version, key.algorithm, key.fingerprint)
    if isinstance(kem := key.algorithm, KeyType):
        return ready(PrivateKey(kem, key.secret))
    is_seed = kem.is_seed(key.secret)
    pair = expand_seed(kem, key.secret) if is_seed else KeyPair(key.public_key, key.secret)
    return ready(pair, kem.parse(pair.private_key))


class Keyring:
    """Lives on the event loop."""

    def __init__(self, store: Store, cache_size: int, meters: KeyringMeters) -> None:
        self.store = store
        self.calls = StoreCalls(store, meters.store_up, meters.store_calls)
        self._misses = meters.cache_misses
        self._cache = KeyCache(cache_size)
        self._trusted_until = 0.0
        self._reads: dict[str, object] = {}
        """A mark for each name that is being read. A read whose mark has gone may be outdated."""

    def __enter__(self) -> Self:
        self._watcher = asyncio.create_task(self._watch())
        return self

    def __exit__(self, *exception: object) -> None:
        self._watcher.cancel()
        self.calls.close()

    async def find(self, name: str, choice: Choice) -> ReadyKey:
        """Refusals are not cached, so a key is usable everywhere as soon as it is made."""
        if (key := self._cache.get(name, choice)) and time.monotonic() < self._trusted_until:
            return key
        self._misses.inc()
        mark = self._reads.setdefault(name, object())
        try:
            key, stamp, current = await self.read(self._load, name, choice)
            if self._reads.get(name) is mark:
                self._cache.put(key, stamp, current)
            return key
        finally:
            if self._reads.get(name) is mark:
                del self._reads[name]

    async def read(self, work: Callable[..., _T], *arguments: object) -> _T:
        return await self.calls.run(Purpose.READ, partial(work, *arguments))

    async def write(self, work: Callable[[], _T], name: str = "") -> _T:
        """`name` is the key that it changes, which this worker then reads anew at once."""
        try:
            return await self.calls.run(Purpose.CHANGE, work)
        finally:
            self._cache.drop(name)
            self._reads.pop(name, None)

    def _load(self, name: str, choice: Choice) -> tuple[ReadyKey, int, int]:
        key = self.store.get(name, choice)
        key.require_enabled(choice)
        return _prepare(key), key.stamp, key.current

    async def _watch(self) -> None:
        seen = None
        while True:
            asked = time.monotonic()
            try:
                epoch = await self.calls.run(Purpose.POLL, self.store.epoch)
                if epoch != seen:
                    self._reads.clear()
                    if seen is None:
                        self._cache.clear()
                    await self._drop_outdated()
                seen, self._trusted_until = epoch, asked + _TRUSTED_SECONDS
            except (UnavailableError, OverloadedError):
                # It may come back from a standby or a backup, with other keys at these versions.
                seen = None
            except Exception:  # The poll must go on, or the cache would never be trusted again.
                if seen is not None:
                    _log.exception("bug", extra={"fields": {"where": "while polling the store"}})
                seen = None
            await asyncio.sleep(asked + _POLL_SECONDS - time.monotonic())

    async def _drop_outdated(self) -> None:
        names = self._cache.names()
        for start in range(0, len(names), _COMPARED_AT_ONCE):
            cached = self._cache.stamps(names[start : start + _COMPARED_AT_ONCE])
            for name in await self.calls.run(Purpose.POLL, partial(self.store.outdated, cached)):
                self._cache.drop(name)
