"""`KeyService`: who may do what to a stored key, and the record of it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ringmill.errors import PermissionDeniedError
from ringmill.keys import files
from ringmill.keys.keyring import Keyring, check_name
from ringmill.keys.pairs import recover_pair
from ringmill.keys.store import KeyVersion, State
from ringmill.server.caller import Caller
from ringmill.server.codec import Codec, Envelope, Transport
from ringmill.server.dispatcher import Dispatcher
from ringmill.server.endpoints import ROUTES, Fields
from ringmill.server.key_use import KeyUse, coarse
from ringmill.server.logs import audit
from ringmill_accel import (
    Algorithm,
    InvalidArgumentError,
    KeyPair,
    Operation,
    RingmillError,
    find_algorithm,
)

_KEYGEN = next(route for route in ROUTES if route.endpoint.operation is Operation.KEYGEN)


class Origin(NamedTuple):
    caller: Caller
    transport: Transport


class KeyService:
    """Each method takes its request's fields, which are None when absent."""

    def __init__(self, keyring: Keyring, use: KeyUse, dispatcher: Dispatcher) -> None:
        self._keyring = keyring
        self._store = keyring.store
        self._use = use
        self._dispatcher = dispatcher

    async def create(
        self,
        origin: Origin,
        name: str,
        algorithm: str,
        engine: str,
        private_key: bytes | None,
        private_key_pem: str | None,
    ) -> Fields:
        _require_manager(origin.caller, name)
        if private_key is None and private_key_pem is None:
            event, kem = "key_created", find_algorithm(algorithm)
            pair, extra = await self._generate(origin, kem, engine)
        elif engine:
            raise InvalidArgumentError("an import runs on no engine; leave engine out", "engine")
        else:
            event, extra = "key_imported", {}
            kem, pair = await asyncio.to_thread(_import, algorithm, private_key, private_key_pem)
        return await self._change(event, origin, self._store.create, name, kem, pair) | extra

    async def list_keys(self, origin: Origin) -> Fields:
        def describe_all() -> Fields:
            keys = self._store.latest_versions()
            return {"keys": [_describe(key) for key in keys if origin.caller.may_use_key(key.name)]}

        return await self._keyring.read(describe_all)

    async def get(self, origin: Origin, name: str) -> Fields:
        check_name(name, "name")
        origin.caller.require_key(name)
        return _describe(await self._keyring.read(self._store.get, name))

    async def rotate(
        self, origin: Origin, name: str, expected_version: int | None, engine: str
    ) -> Fields:
        _require_manager(origin.caller, name)
        kem = (await self._keyring.read(self._store.get, name)).algorithm
        pair, extra = await self._generate(origin, kem, engine)
        rotation = self._store.rotate, name, kem, pair, expected_version
        return await self._change("key_rotated", origin, *rotation) | extra

    async def disable(self, origin: Origin, name: str) -> Fields:
        return await self._set_state("key_disabled", origin, name, State.DISABLED)

    async def restore(self, origin: Origin, name: str) -> Fields:
        return await self._set_state("key_restored", origin, name, State.ENABLED)

    async def purge(self, origin: Origin, name: str) -> Fields:
        return await self._set_state("key_purged", origin, name, State.PURGED)

    async def reseal(self, origin: Origin) -> Fields:
        """Other writers get their turn between its short transactions."""
        caller = origin.caller
        caller.require_manager()
        if "*" not in caller.keys:
            raise PermissionDeniedError(f"{caller.name} manages only some keys, so may not reseal")
        total = 0
        while True:
            count, master_key_id = await self._keyring.write(self._store.reseal_some)
            total += count
            if not count:
                audit("keys_resealed", caller, resealed=total, master_key_id=master_key_id)
                return {"resealed": total, "master_key_id": master_key_id}

    async def _set_state(self, event: str, origin: Origin, name: str, state: State) -> Fields:
        _require_manager(origin.caller, name)
        return await self._change(event, origin, self._store.set_state, name, state)

    async def _change(self, event: str, origin: Origin, *change: Any) -> Fields:
        def change_and_record() -> KeyVersion:
            """On the store's thread, so that a caller who hangs up is recorded all the same."""
            key: KeyVersion = change[0](*change[1:])
            audit(event, origin.caller, key=key.name, version=key.version)
            return key

        return _describe(await self._keyring.write(change_and_record))

    async def _generate(
        self, origin: Origin, kem: Algorithm, engine: str
    ) -> tuple[KeyPair, Fields]:
        """A request like any other: routed, queued and counted."""
        caller = replace(origin.caller, engines=self._use.engines_for(engine, origin.caller))
        codec = _KeyGenCodec(origin.transport, Envelope(engine, kem.name, [None]))
        await self._dispatcher.dispatch(codec, b"", caller)
        return codec.pair, {"report": coarse(codec.report)}


class _KeyGenCodec(Codec):
    """Keeps the key pair, where a wire's codec would send it."""

    pair: KeyPair
    report: Fields

    def __init__(self, transport: Transport, envelope: Envelope) -> None:
        super().__init__(_KEYGEN)
        self.transport = transport
        self._envelope = envelope

    def read_envelope(self, payload: bytes) -> Envelope:
        return self._envelope

    def read_item(self, item: None) -> list[Any]:
        return []

    def write_single(self, result: KeyPair, report: Fields) -> bytes:
        self.pair, self.report = result, report
        return b""

    def write_batch(self, results: Sequence[Any | RingmillError], report: Fields) -> bytes:
        raise NotImplementedError("stored keys are generated one at a time")


def _require_manager(caller: Caller, name: str) -> None:
    caller.require_manager()
    check_name(name, "name")
    caller.require_key(name)


def _import(algorithm: str, bare: bytes | None, pem: str | None) -> tuple[Algorithm, KeyPair]:
    if pem is None:
        kem = find_algorithm(algorithm)
        return kem, recover_pair(kem, bare or b"", "private_key")
    field = "private_key_pem"
    if bare is not None:
        raise InvalidArgumentError(f"give private_key or {field}, but not both", field)
    file = files.read_private_key(files.read_pem(pem, files.PRIVATE_LABEL, field), field)
    files.require_algorithm(file, find_algorithm(algorithm) if algorithm else None, field)
    return file.algorithm, recover_pair(file.algorithm, file.key, field)


def _describe(key: KeyVersion) -> Fields:
    description = {
        "name": key.name,
        "algorithm": key.algorithm.name,
        "version": key.version,
        "public_key": key.public_key,
        "state": key.state,
        "created": f"{datetime.fromtimestamp(key.created, UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
    pem = files.public_key_pem(key.algorithm, key.public_key)
    return description | {"public_key_pem": pem} if pem else description
