"""Finds the stored keys that a request's items name."""

from collections.abc import Collection, Sequence
from typing import Any

from ringmill.api.data_items import AnyOperation, DataOperation, unfit_key
from ringmill.api.items import KeyedInputs, RequestItem
from ringmill.api.requests import Request
from ringmill.errors import OverloadedError, PermissionDeniedError, UnavailableError
from ringmill.keys.serving.cache import ReadyKey
from ringmill.keys.serving.keyring import Keyring, check_name
from ringmill.server.access.caller import Caller
from ringmill.server.roster import ships_with_ringmill
from ringmill.server.scheduling.pool import Pool
from ringmill.server.telemetry.logs import log_refusal
from ringmill_accel import (
    InvalidArgumentError,
    Item,
    KeyAlgorithm,
    RingmillError,
    UnsupportedError,
)

FoundKey = ReadyKey | RingmillError | None
"""An item's stored key, or why it cannot be had, or None if the item names none."""


def engines_for_keys(pool: Pool, key_engines: Collection[str] | None) -> frozenset[str]:
    if key_engines is None:
        return frozenset(lane.name for lane in pool.lanes if ships_with_ringmill(lane.name))
    return frozenset(pool.find(name).name for name in key_engines)


class StoredKeys:
    def __init__(self, keyring: Keyring, pool: Pool, key_engines: Collection[str] | None) -> None:
        self._keyring = keyring
        self._pool = pool
        self._engines = engines_for_keys(pool, key_engines)

    def engines_for(self, named_engine: str, caller: Caller) -> frozenset[str]:
        """The engines that may see a stored key for this caller. Naming another is refused."""
        if named_engine and (name := self._pool.find(named_engine).name) not in self._engines:
            raise UnsupportedError(
                f"stored keys do not run on engine {name}; the server's key_engines are: "
                f"{', '.join(sorted(self._engines)) or 'none'}",
                "engine",
            )
        return self._engines if caller.engines is None else self._engines & caller.engines

    async def find_all(
        self, request: Request, items: Sequence[object], caller: Caller
    ) -> list[FoundKey]:
        """One for each item, which is the request's own or the inputs of its next step."""
        known: dict[tuple[str, int | None, bytes], FoundKey] = {}
        keys: list[FoundKey] = []
        for item in items:
            if isinstance(item, KeyedInputs) and item.names_key:
                if (reference := (item.key, item.key_version, item.fingerprint)) not in known:
                    known[reference] = await self._find(request.operation, item, caller)
                keys.append(known[reference])
            else:
                keys.append(None)
        if not caller.may_run(DataOperation.DECRYPT):
            keys = _without_ways_to_decrypt(items, keys, caller)
        if request.batch:  # Its items' errors never reach its record, which logs the rest.
            for error in dict.fromkeys(key for key in keys if isinstance(key, RingmillError)):
                log_refusal(error, caller.name)
        return keys

    async def _find(self, operation: AnyOperation, item: KeyedInputs, caller: Caller) -> FoundKey:
        try:
            if not item.key:
                given = "fingerprint" if item.key_version is None else "key_version"
                raise InvalidArgumentError(f"{given} needs key, a stored key's name", "key")
            check_name(item.key, "key")
            caller.require_key(item.key)
            choice = (item.fingerprint or None) if item.key_version is None else item.key_version
            if choice is None and item.needs_version:
                raise InvalidArgumentError(
                    "key needs the key_version that encaps returned: another version would give "
                    "a wrong secret, and no error",
                    "key_version",
                )
            key = await self._keyring.find(item.key, choice)
            if item.fingerprint and item.fingerprint != key.fingerprint:
                raise InvalidArgumentError(
                    f"version {key.version} of the key {key.name} has the fingerprint "
                    f"{key.fingerprint.hex()}, not {item.fingerprint.hex()}; the version is "
                    "wrong, or the key store was restored from a backup and the key made anew",
                    "fingerprint",
                )
            return unfit_key(operation, key.name, key.algorithm) or key
        except (UnavailableError, OverloadedError):
            raise  # The next item would wait as long, and fare no better.
        except RingmillError as error:
            return error.detached()


def _without_ways_to_decrypt(
    items: Sequence[Any], keys: Sequence[FoundKey], caller: Caller
) -> list[FoundKey]:
    refusal = PermissionDeniedError(
        f"{caller.name} may not run decrypt, and this would open what encrypt protects with the "
        "key; add decrypt to the token's operations"
    )
    return [
        refusal if isinstance(key, ReadyKey) and item.could_decrypt(key) else key
        for item, key in zip(items, keys, strict=True)
    ]


def names_a_key(request: Request) -> bool:
    for item in request.items:  # noqa: SIM110 (a generator would double the cost of one item)
        if isinstance(item, KeyedInputs) and item.names_key:
            return True
    return False


def implied_algorithm(keys: Sequence[FoundKey]) -> KeyAlgorithm:
    """A request that names no algorithm has that of its first key."""
    for key in keys:
        if isinstance(key, ReadyKey):
            return key.algorithm
    raise next(key for key in keys if isinstance(key, RingmillError))


def item_with_key(
    given: RequestItem, key: ReadyKey | RingmillError, kem: KeyAlgorithm
) -> Item[Any]:
    assert isinstance(given, KeyedInputs)
    if isinstance(key, RingmillError):
        raise key
    item = given.item_with(key)
    if key.algorithm is not kem:
        raise InvalidArgumentError(
            f"the key {key.name} is for {key.algorithm.name}, and the request for {kem.name}",
            "algorithm",
        )
    return item


def finished(items: Sequence[Any], keys: Sequence[FoundKey], results: Sequence[Any]) -> list[Any]:
    """What the inputs that named stored keys make of the engine's results."""
    outcomes = list(results)
    for place, (item, key, result) in enumerate(zip(items, keys, results, strict=True)):
        if isinstance(key, ReadyKey) and not isinstance(result, RingmillError):
            try:
                outcomes[place] = item.finish(key, result)
            except RingmillError as error:
                outcomes[place] = error.detached()
    return outcomes
