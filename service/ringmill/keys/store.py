"""The keys in their database. Every method blocks, and is one transaction."""

import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy.exc import DBAPIError

from ringmill.errors import (
    AbortedError,
    AlreadyExistsError,
    DataLossError,
    KeyStateError,
    NotFoundError,
    UnavailableError,
)
from ringmill.keys.damage import DamageError, Guard, give_store_id
from ringmill.keys.database import Location, cause, master_key_ids
from ringmill.keys.schema import KEYS, STORE, VERSIONS
from ringmill.keys.sealing import Binding, MasterKeys
from ringmill.watched import Watched
from ringmill_accel import Algorithm, KeyPair, find_algorithm

_log = logging.getLogger("ringmill.keys")

_RESEALED_AT_ONCE = 100
_ALL_VERSIONS = select(VERSIONS, KEYS.c.state).join(KEYS, KEYS.c.name == VERSIONS.c.name)
_LATEST_VERSIONS = _ALL_VERSIONS.where(VERSIONS.c.version == KEYS.c.version)


class State(StrEnum):
    ENABLED = "enabled"
    DISABLED = "disabled"
    PURGED = "purged"
    """Only the name and its last version number are left, so that no number is used again."""


@dataclass(frozen=True, slots=True)
class KeyVersion:
    name: str
    version: int
    algorithm: Algorithm
    state: State
    created: int
    public_key: bytes
    secret: bytes = field(repr=False)
    """The seed where there is one, and otherwise the private key."""


class Store:
    def __init__(self, location: Location) -> None:
        self._engine = location.connect()
        self._guard = Guard(None if location.database_url else location.sqlite_file)
        self.masters = Watched("master_keys", [location.master_key_path], location.master_keys)
        self._last_failure = ""

    def close(self) -> None:
        self._engine.dispose()

    def change_id(self) -> str:
        """Differs after any change, by any server."""
        with self._transaction() as connection:
            self._master_keys(connection)  # So that an idle server follows the file too.
            return str(connection.scalar(select(STORE.c.change_id)))

    def get(self, name: str, version: int | None = None) -> KeyVersion:
        """By default, the latest version."""
        with self._transaction() as connection:
            return self._open(_find(connection, name, version), self._master_keys(connection))

    def latest_versions(self) -> list[KeyVersion]:
        """A key that does not open is listed with no public key, since nothing vouches for it."""
        with self._transaction() as connection:
            rows = connection.execute(_LATEST_VERSIONS).all()
            masters = self._master_keys(connection)
        return sorted((self._open_or_blank(row, masters) for row in rows), key=lambda key: key.name)

    def create(self, name: str, algorithm: Algorithm, pair: KeyPair) -> KeyVersion:
        with self._change() as connection:
            old = connection.execute(KEYS.select().where(KEYS.c.name == name)).first()
            if old is None:
                connection.execute(KEYS.insert().values(name=name, version=1, state=State.ENABLED))
                give_store_id(connection)
            elif old.state != State.PURGED:
                raise AlreadyExistsError(
                    f"the key {name} exists, and is {old.state}; rotate it, or choose another name",
                    "name",
                )
            return self._add(connection, name, old.version + 1 if old else 1, algorithm, pair)

    def rotate(
        self, name: str, algorithm: Algorithm, pair: KeyPair, expected_version: int | None
    ) -> KeyVersion:
        with self._change() as connection:
            latest = _find(connection, name)
            require_enabled(name, latest.state)
            if expected_version not in (None, latest.version):
                raise AbortedError(
                    f"the key {name} is at version {latest.version}, not {expected_version}, "
                    "so it was not rotated",
                    "expected_version",
                )
            if latest.algorithm != algorithm.name:
                raise AbortedError(f"the key {name} was replaced meanwhile, so it was not rotated")
            return self._add(connection, name, latest.version + 1, algorithm, pair)

    def set_state(self, name: str, state: State) -> KeyVersion:
        """Returns the latest version. A key that does not open can still be disabled and purged."""
        with self._change() as connection:
            latest = self._open_or_blank(_find(connection, name), self._master_keys(connection))
            if state is State.PURGED and latest.state is not State.DISABLED:
                raise KeyStateError(f"the key {name} is in use; disable it before you purge it")
            connection.execute(KEYS.update().where(KEYS.c.name == name).values(state=state))
            if state is State.PURGED:
                connection.execute(VERSIONS.delete().where(VERSIONS.c.name == name))
            return replace(latest, state=state)

    def reseal_some(self) -> tuple[int, str]:
        """Seals a few more versions under the first master key: how many, and that key's id."""
        with self._change() as connection:
            masters = self._master_keys(connection, strict=True)
            sealing_id = masters.sealing_id
            stale = VERSIONS.select().where(VERSIONS.c.master_key_id != sealing_id)
            rows = connection.execute(stale.limit(_RESEALED_AT_ONCE)).all()
            for row in rows:
                secret = masters.open(row.master_key_id, row.sealed, _binding(row))
                connection.execute(
                    VERSIONS.update()
                    .where(VERSIONS.c.name == row.name, VERSIONS.c.version == row.version)
                    .values(master_key_id=sealing_id, sealed=masters.seal(secret, _binding(row)))
                )
            connection.execute(STORE.update().values(master_key_id=sealing_id))
            return len(rows), sealing_id

    def _add(
        self, connection: Connection, name: str, version: int, algorithm: Algorithm, pair: KeyPair
    ) -> KeyVersion:
        masters = self._master_keys(connection)
        if connection.scalar(select(STORE.c.master_key_id)) not in masters.ids:
            raise UnavailableError(
                "the store was resealed under a master key that this server lacks"
            )
        binding = Binding(name, version, algorithm.name, pair.public_key)
        secret, created = pair.seed or pair.private_key, int(time.time())
        connection.execute(
            VERSIONS.insert().values(
                **binding._asdict(),
                master_key_id=masters.sealing_id,
                sealed=masters.seal(secret, binding),
                created=created,
            )
        )
        connection.execute(
            KEYS.update().where(KEYS.c.name == name).values(version=version, state=State.ENABLED)
        )
        return KeyVersion(name, version, algorithm, State.ENABLED, created, pair.public_key, secret)

    def _open(self, row: Any, masters: MasterKeys) -> KeyVersion:
        secret = masters.open(row.master_key_id, row.sealed, _binding(row))
        return _key_version(row, row.public_key, secret)

    def _open_or_blank(self, row: Any, masters: MasterKeys) -> KeyVersion:
        with suppress(DataLossError):
            return self._open(row, masters)
        return _key_version(row, b"", b"")

    def _master_keys(self, connection: Connection, strict: bool = False) -> MasterKeys:
        """Follows the file as it is edited, unless it would no longer open the whole store."""

        def objection(fresh: MasterKeys) -> str:
            if fresh.ids == self.masters.value.ids:
                return ""
            lacking = master_key_ids(connection).difference(fresh.ids)
            return f"the store still needs {', '.join(sorted(lacking))}" if lacking else ""

        masters = self.masters.refresh(objection)
        if strict and (failure := self.masters.failure):
            raise KeyStateError(f"the master key file is unusable: {failure}")
        return masters

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        try:
            self._guard.check_file()
            with self._engine.begin() as connection:
                self._guard.check_rows(connection)
                yield connection
        except DamageError as damage:
            self._log_failure(
                f"the key store is lost: {damage}; restore it, and restart the server"
            )
            raise UnavailableError("the key store failed; the server's log says why") from None
        except DBAPIError as error:
            self._log_failure(f"the key store failed: {cause(error)}")
            raise UnavailableError("the key store failed; the server's log says why") from None

    @contextmanager
    def _change(self) -> Iterator[Connection]:
        """Every writer first updates the same row, so writers take turns on either database."""
        with self._transaction() as connection:
            connection.execute(STORE.update().values(change_id=secrets.token_hex(16)))
            yield connection

    def _log_failure(self, message: str) -> None:
        if message != self._last_failure:
            _log.error(message)
        self._last_failure = message


def require_enabled(name: str, state: str) -> None:
    if state != State.ENABLED:
        raise KeyStateError(f"the key {name} is disabled; restore it to use it", "key")


def _find(connection: Connection, name: str, version: int | None = None) -> Any:
    if version is not None:
        wanted = _ALL_VERSIONS.where(KEYS.c.name == name, VERSIONS.c.version == version)
        if row := connection.execute(wanted).first():
            return row
    latest = connection.execute(_LATEST_VERSIONS.where(KEYS.c.name == name)).first()
    if latest is None:
        raise NotFoundError(f"there is no key named {name}", "key")
    if version not in (None, latest.version):
        raise NotFoundError(
            f"the key {name} has no version {version}; its latest is {latest.version}",
            "key_version",
        )
    return latest


def _binding(row: Any) -> Binding:
    return Binding(row.name, row.version, row.algorithm, row.public_key)


def _key_version(row: Any, public_key: bytes, secret: bytes) -> KeyVersion:
    algorithm, state = find_algorithm(row.algorithm), State(row.state)
    return KeyVersion(row.name, row.version, algorithm, state, row.created, public_key, secret)
