"""`KeyService`: who may do what to a stored key, and the record of it."""

import asyncio
from collections.abc import Callable
from functools import partial

from ringmill.api.endpoints import Fields
from ringmill.errors import PermissionDeniedError, UnavailableError
from ringmill.keys.schema import State
from ringmill.keys.serving.keyring import Keyring, check_name
from ringmill.keys.store import KeyVersion
from ringmill.server.access.caller import Caller
from ringmill.server.operations.audit import KeyChange
from ringmill.server.operations.context import Context
from ringmill.server.operations.dispatcher import Dispatcher
from ringmill.server.operations.key_lists import Describe, KeyLists, describe_key, describe_version
from ringmill.server.operations.key_sources import KeyGenerator, import_key
from ringmill.server.operations.stored_keys import StoredKeys
from ringmill.server.telemetry.logs import audit
from ringmill_accel import InvalidArgumentError, find_key_algorithm

_STATE_CHANGES = {
    State.DISABLED: ("delete_key", "key_disabled"),
    State.ENABLED: ("restore_key", "key_restored"),
    State.PURGED: ("purge_key", "key_purged"),
}
_VERSION_STATE_CHANGES = {
    State.DISABLED: ("disable_key_version", "key_version_disabled"),
    State.ENABLED: ("restore_key_version", "key_version_restored"),
    State.PURGED: ("purge_key_version", "key_version_purged"),
}
"""The call that leads to each state, and its event in the audit log."""


class KeyService:
    """A method for each call, which takes the request's fields. An optional one may be None."""

    def __init__(self, keyring: Keyring, keys: StoredKeys, dispatcher: Dispatcher) -> None:
        self._keyring = keyring
        self._store = keyring.store
        self._lists = KeyLists(keyring)
        self._generate = KeyGenerator(keys, dispatcher).generate

    async def create_key(
        self,
        context: Context,
        name: str,
        algorithm: str,
        engine: str,
        private_key: bytes | None,
        private_key_pem: str | None,
    ) -> Fields:
        with KeyChange("create_key", context.caller, name) as change:
            _require_manager(context.caller, name)
            if private_key is None and private_key_pem is None:
                event, kind = "key_created", find_key_algorithm(algorithm)
                pair, extra = await self._generate(context, kind, engine)
            elif engine:
                raise InvalidArgumentError(
                    "an import runs on no engine; leave engine out", "engine"
                )
            else:
                event, extra = "key_imported", {}
                kind, pair = await asyncio.to_thread(
                    import_key, algorithm, private_key, private_key_pem
                )
            creation = partial(self._store.create, name, kind, pair)
            return await self._apply(change, event, creation) | extra

    async def list_keys(self, context: Context, page_size: int, page_token: str) -> Fields:
        return await self._lists.keys(context.caller.keys, page_size, page_token)

    async def get_key(self, context: Context, name: str) -> Fields:
        _require_user(context.caller, name)
        return describe_key(await self._keyring.read(self._store.get, name))

    async def list_key_versions(
        self, context: Context, name: str, page_size: int, page_token: str
    ) -> Fields:
        _require_user(context.caller, name)
        return await self._lists.versions(name, page_size, page_token)

    async def get_key_version(self, context: Context, name: str, version: int) -> Fields:
        _require_user(context.caller, name)
        return describe_version(await self._keyring.read(self._store.get, name, version))

    async def rotate_key(
        self, context: Context, name: str, expected_version: int | None, engine: str
    ) -> Fields:
        with KeyChange("rotate_key", context.caller, name) as change:
            _require_manager(context.caller, name)
            kind = (await self._keyring.read(self._store.get, name)).algorithm
            pair, extra = await self._generate(context, kind, engine)
            rotation = partial(self._store.rotate, name, kind, pair, expected_version)
            return await self._apply(change, "key_rotated", rotation) | extra

    async def delete_key(self, context: Context, name: str) -> Fields:
        return await self._set_state(context, name, State.DISABLED)

    async def restore_key(self, context: Context, name: str) -> Fields:
        return await self._set_state(context, name, State.ENABLED)

    async def purge_key(self, context: Context, name: str) -> Fields:
        return await self._set_state(context, name, State.PURGED)

    async def disable_key_version(self, context: Context, name: str, version: int) -> Fields:
        return await self._set_version_state(context, name, version, State.DISABLED)

    async def restore_key_version(self, context: Context, name: str, version: int) -> Fields:
        return await self._set_version_state(context, name, version, State.ENABLED)

    async def purge_key_version(self, context: Context, name: str, version: int) -> Fields:
        return await self._set_version_state(context, name, version, State.PURGED)

    async def reseal_keys(self, context: Context) -> Fields:
        """Other writers get their turn between its short transactions."""
        caller = context.caller
        with KeyChange("reseal_keys", caller) as change:
            caller.require_manager()
            if "*" not in caller.keys:
                raise PermissionDeniedError(
                    f"{caller.name} manages only some keys, so may not reseal"
                )
            total = 0
            while True:
                try:
                    count, master_key_id = await self._keyring.write(self._store.reseal_some)
                except UnavailableError as error:
                    raise UnavailableError(
                        f"resealing stopped after {total} versions, and can be run again. "
                        f"In its last step, {error.message}"
                    ) from None
                total += count
                change.resealed = total
                if not count:
                    audit("keys_resealed", caller.name, resealed=total, master_key_id=master_key_id)
                    return {"resealed": total, "master_key_id": master_key_id}

    async def _set_state(self, context: Context, name: str, state: State) -> Fields:
        operation, event = _STATE_CHANGES[state]
        with KeyChange(operation, context.caller, name) as change:
            _require_manager(context.caller, name)
            return await self._apply(change, event, partial(self._store.set_state, name, state))

    async def _set_version_state(
        self, context: Context, name: str, version: int, state: State
    ) -> Fields:
        operation, event = _VERSION_STATE_CHANGES[state]
        with KeyChange(operation, context.caller, name, version) as change:
            _require_manager(context.caller, name)
            work = partial(self._store.set_version_state, name, version, state)
            return await self._apply(change, event, work, describe_version)

    async def _apply(
        self,
        change: KeyChange,
        event: str,
        work: Callable[[], KeyVersion],
        describe: Describe = describe_key,
    ) -> Fields:
        return describe(await self._keyring.write(partial(change.apply, event, work), change.name))


def _require_user(caller: Caller, name: str) -> None:
    check_name(name, "name")
    caller.require_key(name)


def _require_manager(caller: Caller, name: str) -> None:
    caller.require_manager()
    _require_user(caller, name)
