"""Puts stored keys in the place of their names, in requests to encapsulate and decapsulate."""

import asyncio
import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ringmill.errors import OverloadedError, UnavailableError
from ringmill.keys.keyring import Keyring, ReadyKey, check_name
from ringmill.server.caller import Caller
from ringmill.server.codec import Codec, Envelope, KeyReference, check_batch_size
from ringmill.server.endpoints import Fields, VersionedEncapsulation
from ringmill.server.logs import audit, log_refusal
from ringmill.server.pool import Pool
from ringmill.server.roster import ships_with_ringmill
from ringmill_accel import (
    Algorithm,
    Encapsulation,
    InvalidArgumentError,
    Operation,
    RingmillError,
    UnsupportedError,
    find_algorithm,
)

_Found = ReadyKey | RingmillError | None
"""An item's stored key, or why it cannot be had, or None if the item brings its own."""


class KeyedRequest(NamedTuple):
    codec: Codec
    envelope: Envelope
    engines: frozenset[str]
    """The only ones that may run or shadow it."""


class KeyUse:
    def __init__(self, keyring: Keyring, pool: Pool, key_engines: Collection[str] | None) -> None:
        self._keyring = keyring
        self._pool = pool
        if key_engines is None:
            self._engines = frozenset(
                lane.name for lane in pool.lanes if ships_with_ringmill(lane.name)
            )
        else:
            self._engines = frozenset(pool.find(name).name for name in key_engines)

    def engines_for(self, named_engine: str, caller: Caller) -> frozenset[str]:
        """The engines that may see a stored key for this caller. Naming another is refused."""
        if named_engine and (name := self._pool.find(named_engine).name) not in self._engines:
            raise UnsupportedError(
                f"stored keys do not run on engine {name}; the server's key_engines are: "
                f"{', '.join(sorted(self._engines)) or 'none'}",
                "engine",
            )
        return self._engines if caller.engines is None else self._engines & caller.engines

    def is_needed(self, codec: Codec, envelope: Envelope) -> bool:
        """Whether the request names a stored key."""
        if not codec.route.endpoint.key_field:
            return False
        check_batch_size(len(envelope.items))
        return any(map(codec.names_key, envelope.items))

    async def bind(self, codec: Codec, envelope: Envelope, caller: Caller) -> KeyedRequest:
        engines = self.engines_for(envelope.engine, caller)
        operation = codec.route.endpoint.operation
        known: dict[KeyReference, _Found] = {}
        keys: list[_Found] = []
        for item in envelope.items:
            try:
                reference = codec.read_key(item) if codec.names_key(item) else None
            except RingmillError as error:
                keys.append(error.with_traceback(None))
                continue
            if reference and reference not in known:
                known[reference] = await self._find(reference, operation, caller)
            keys.append(known[reference] if reference else None)

        algorithm = _algorithm(envelope.algorithm, keys)
        # At the request's first pause: while it is queued, or while its reply is on its way.
        asyncio.get_running_loop().call_soon(_audit_uses, keys, operation, caller)
        if codec.route.batch:  # Its items' errors never reach the front end, which logs the rest.
            for found in known.values():
                if isinstance(found, RingmillError):
                    log_refusal(found, caller)
        items_with_keys = list(zip(envelope.items, keys, strict=True))
        return KeyedRequest(
            _KeyedCodec(codec, algorithm, keys),
            Envelope(envelope.engine, algorithm.name, items_with_keys),
            engines,
        )

    async def _find(self, reference: KeyReference, operation: Operation, caller: Caller) -> _Found:
        name, version = reference
        try:
            if not name:
                raise InvalidArgumentError("key_version needs key, a stored key's name", "key")
            check_name(name, "key")
            caller.require_key(name)
            if version is None and operation is Operation.DECAPS:
                raise InvalidArgumentError(
                    "key needs the key_version that encaps returned: another version would give "
                    "a wrong secret, and no error",
                    "key_version",
                )
            return await self._keyring.find(name, version)
        except (UnavailableError, OverloadedError):
            raise  # The next item would wait as long, and fare no better.
        except RingmillError as error:
            return error.with_traceback(None)


def _audit_uses(keys: Sequence[_Found], operation: Operation, caller: Caller) -> None:
    uses: dict[tuple[str, int], int] = {}
    for key in keys:
        if isinstance(key, ReadyKey):
            uses[key.name, key.version] = uses.get((key.name, key.version), 0) + 1
    for (name, version), items in uses.items():
        audit("key_used", caller, operation=operation, key=name, version=version, items=items)


def _algorithm(named: str, keys: Sequence[_Found]) -> Algorithm:
    """A request that names none has its first key's."""
    if named:
        return find_algorithm(named)
    for key in keys:
        if isinstance(key, ReadyKey):
            return key.algorithm
    raise next(key for key in keys if isinstance(key, RingmillError))


class _KeyedCodec(Codec):
    """One request's codec, as if the request had carried its keys."""

    def __init__(self, wire: Codec, algorithm: Algorithm, keys: Sequence[_Found]) -> None:
        self.route, self.transport, self.has_algorithm = wire.route, wire.transport, True
        self._wire = wire
        self._algorithm = algorithm
        self._keys = keys

    def read_envelope(self, payload: bytes) -> Envelope:
        return self._wire.read_envelope(payload)

    def read_item(self, item: tuple[Any, _Found]) -> list[Any]:
        wire_item, key = item
        values = self._wire.read_item(wire_item)
        if key is None:
            return values
        if isinstance(key, RingmillError):
            raise key
        field = self.route.endpoint.key_field
        if values[0]:
            raise InvalidArgumentError(f"give key or {field}, but not both", "key")
        if key.algorithm is not self._algorithm:
            raise InvalidArgumentError(
                f"the key {key.name} is for {key.algorithm.name}, "
                f"and the request for {self._algorithm.name}",
                "algorithm",
            )
        if field == "public_key":
            return [key.pair.public_key, *values[1:]]
        return [key.pair.private_key, *values[1:], key.pair.seed]

    def write_single(self, result: Any, report: Fields) -> bytes:
        return self._wire.write_single(_versioned(result, self._keys[0]), coarse(report))

    def write_batch(self, results: Sequence[Any | RingmillError], report: Fields) -> bytes:
        if self.route.endpoint.operation is Operation.ENCAPS:
            results = list(map(_versioned, results, self._keys))
        return self._wire.write_batch(results, coarse(report))


def _versioned(result: Any, key: _Found) -> Any:
    if isinstance(result, Encapsulation) and isinstance(key, ReadyKey):
        return VersionedEncapsulation(result.ciphertext, result.shared_secret, key.version)
    return result


def coarse(report: Fields) -> Fields:
    """Rounds times up to a millisecond: callers get no fine clock on a key that is not theirs."""
    for time in report.keys() & {"wall_us", "host_us"}:
        report[time] = 1000.0 * max(1, math.ceil(report[time] / 1000))
    return report
