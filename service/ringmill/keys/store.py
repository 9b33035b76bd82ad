"""The keys in their database. Every method blocks, and is one transaction."""

import re
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, String, func, select
from sqlalchemy.exc import DBAPIError

from ringmill.envelope import fingerprint_of
from ringmill.errors import (
    AbortedError,
    AlreadyExistsError,
    DataLossError,
    KeyStateError,
    UnavailableError,
)
from ringmill.keys import versions
from ringmill.keys.damage import DamageError, Guard, give_store_id
from ringmill.keys.database import Location, cause, master_key_ids
from ringmill.keys.paging import find_names
from ringmill.keys.schema import HOLDS_KEY, KEYS, STORE, VERSIONS, State
from ringmill.keys.sealing import Binding, MasterKeys
from ringmill.keys.versions import Choice
from ringmill.watched import Watched
from ringmill_accel import InvalidArgumentError, KeyAlgorithm, KeyPair, find_key_algorithm

NOTHING_CHANGED = "nothing was changed"
UNKNOWN_OUTCOME = "the change may or may not take effect, so look at the key before you repeat it"

_WAIT_SECONDS = 5
_RESEALED_AT_ONCE = 100
_ID_DIGITS = 16
"""Of each half of `change_id`."""

_EPOCH = func.substr(STORE.c.change_id, 1, _ID_DIGITS, type_=String)
_READ_EPOCH = select(_EPOCH)


class StoreFailedError(UnavailableError):
    def __init__(self, cause: str, outcome: str = "") -> None:
        message = "the key store failed, and the server's log says why"
        super().__init__(f"{message}; {outcome}" if outcome else message)
        self.cause = cause
        """For the log alone."""


@dataclass(frozen=True, slots=True)
class KeyVersion:
    name: str
    version: int
    algorithm: KeyAlgorithm
    state: State
    """The version's own."""
    key_state: State
    current: int
    """The key's newest enabled version or, if it has none, its newest."""
    stamp: int
    """It grows whenever the key gains a version, or one changes its state."""
    created: int
    fingerprint: bytes
    public_key: bytes
    secret: bytes = field(repr=False)
    """The seed where there is one, and otherwise the private key."""

    def require_enabled(self, choice: Choice) -> None:
        _require_enabled(self.name, self.key_state)
        if self.state is State.ENABLED:
            return
        if choice is None:
            problem = f"the key {self.name} has no enabled version; rotate it, or restore a version"
        else:
            problem = (
                f"version {self.version} of the key {self.name} is disabled; restore it to use it"
            )
        raise KeyStateError(problem, "key")


class Page(NamedTuple):
    keys: Iterator[KeyVersion]
    """Each is opened only when it is taken, so that the work can be spread out."""
    next_token: str
    """Empty on the last page."""


class Store:
    def __init__(self, location: Location) -> None:
        self._engine = location.connect(_WAIT_SECONDS)
        self._guard = Guard(None if location.database_url else location.sqlite_file)
        self.masters = Watched("master_keys", [location.master_key_path], location.master_keys)

    def close(self) -> None:
        self._engine.dispose()

    def epoch(self) -> str:
        """Differs after any change, by any server, that could outdate a cached key."""
        with self._transaction() as connection:
            self._master_keys(connection)  # So that an idle server follows the file too.
            return str(connection.scalar(_READ_EPOCH))

    def outdated(self, stamps: Mapping[str, int]) -> Sequence[str]:
        """Those of the names that are no longer enabled with that stamp."""
        with self._transaction() as connection:
            return versions.outdated(connection, stamps)

    def probe(self, changes_too: bool) -> None:
        """Fails unless every table can be read and, if asked, written. It changes no key."""
        with self._change() if changes_too else self._transaction() as connection:
            versions.fetch(connection, "", None)
            if changes_too:
                for table in (KEYS, VERSIONS):
                    connection.execute(table.delete().where(table.c.name == ""))

    def get(self, name: str, choice: Choice = None) -> KeyVersion:
        with self._transaction(census=False) as connection:
            # This is every cache miss. A row of the right store shows that it is not lost.
            row, masters = versions.fetch(connection, name, choice), self.masters.value
            if not (row and self._guard.knows(row.store_id) and row.master_key_id in masters.ids):
                self._guard.check_rows(connection)
                row, masters = (
                    versions.find(connection, name, choice),
                    self._master_keys(connection),
                )
        return self._open(row, masters)

    def page(self, patterns: Sequence[str], size: int, token: str = "") -> Page:
        """The current versions of up to `size` keys whose names match, in the order of the names.

        A key that does not open is listed with no public key, since nothing vouches for it.
        """
        with self._transaction() as connection:
            masters = self._master_keys(connection)
            start = masters.open_page_token(token) if token else ""
            names, rest = find_names(connection, patterns, start, size)
            rows = versions.current_of(connection, names)
        keys = (self._open_or_blank(row, masters) for row in rows)
        return Page(keys, masters.seal_page_token(rest) if rest else "")

    def page_of_versions(self, name: str, size: int, token: str = "") -> Page:
        """Up to `size` versions of one key, oldest first. A token is a version's number."""
        if not re.fullmatch("[0-9]{0,10}", token):
            raise InvalidArgumentError(
                "page_token is no next_page_token of this list; leave it out to start again",
                "page_token",
            )
        with self._transaction() as connection:
            masters = self._master_keys(connection)
            versions.find(connection, name)
            rows = versions.from_number(connection, name, int(token or 0), size + 1)
        keys = (self._open_or_blank(row, masters) for row in rows[:size])
        return Page(keys, str(rows[size].version) if rows[size:] else "")

    def create(self, name: str, algorithm: KeyAlgorithm, pair: KeyPair) -> KeyVersion:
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
        self, name: str, algorithm: KeyAlgorithm, pair: KeyPair, expected_version: int | None
    ) -> KeyVersion:
        with self._change(outdates=True) as connection:
            key = versions.find(connection, name)
            _require_enabled(name, key.key_state)
            # A description gives the current version, so a caller may know either.
            if expected_version not in (None, key.latest, key.current):
                raise AbortedError(
                    f"the key {name} is at version {key.latest}, not {expected_version}, "
                    "so it was not rotated",
                    "expected_version",
                )
            if key.algorithm != algorithm.name:
                raise AbortedError(f"the key {name} was replaced meanwhile, so it was not rotated")
            return self._add(connection, name, key.latest + 1, algorithm, pair)

    def set_state(self, name: str, state: State) -> KeyVersion:
        """Returns the current version. A key that does not open can be disabled and purged."""
        with self._change(outdates=True) as connection:
            key = self._find_for_change(connection, name, None)
            if state is State.PURGED and key.key_state is not State.DISABLED:
                raise KeyStateError(f"the key {name} is in use; disable it before you purge it")
            connection.execute(KEYS.update().where(KEYS.c.name == name).values(state=state))
            if state is State.PURGED:
                connection.execute(VERSIONS.delete().where(VERSIONS.c.name == name))
            return replace(key, key_state=state)

    def set_version_state(self, name: str, version: int, state: State) -> KeyVersion:
        with self._change(outdates=True) as connection:
            key = self._find_for_change(connection, name, version)
            update = VERSIONS.update().where(VERSIONS.c.name == name, VERSIONS.c.version == version)
            if state is State.PURGED:
                if key.state is not State.DISABLED:
                    raise KeyStateError(
                        f"version {version} of the key {name} is in use; "
                        "disable it before you purge it"
                    )
                update = update.values(
                    public_key=b"", master_key_id="", sealed=b"", fingerprint=key.fingerprint
                )
            connection.execute(update.values(state=state))
            counted = KEYS.update().values(version_changes=KEYS.c.version_changes + 1)
            connection.execute(counted.where(KEYS.c.name == name))
            return replace(key, state=state)

    def reseal_some(self) -> tuple[int, str]:
        """Seals a few more versions under the first master key: how many, and that key's id."""
        with self._change() as connection:
            masters = self._master_keys(connection, strict=True)
            sealing_id = masters.sealing_id
            stale = VERSIONS.select().where(HOLDS_KEY, VERSIONS.c.master_key_id != sealing_id)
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
        self,
        connection: Connection,
        name: str,
        version: int,
        algorithm: KeyAlgorithm,
        pair: KeyPair,
    ) -> KeyVersion:
        masters = self._master_keys(connection)
        if connection.scalar(select(STORE.c.master_key_id)) not in masters.ids:
            raise UnavailableError(
                "the store was resealed under a master key that this server lacks"
            )
        binding = Binding(name, version, algorithm.name, pair.public_key)
        connection.execute(
            VERSIONS.insert().values(
                **binding._asdict(),
                master_key_id=masters.sealing_id,
                sealed=masters.seal(pair.seed or pair.private_key, binding),
                created=int(time.time()),
                state=State.ENABLED,
                fingerprint=fingerprint_of(pair.public_key),
            )
        )
        connection.execute(
            KEYS.update().where(KEYS.c.name == name).values(version=version, state=State.ENABLED)
        )
        return self._open(versions.fetch(connection, name, version), masters)

    def _find_for_change(self, connection: Connection, name: str, choice: Choice) -> KeyVersion:
        row = versions.find(connection, name, choice)
        return self._open_or_blank(row, self._master_keys(connection))

    def _open(self, row: Any, masters: MasterKeys) -> KeyVersion:
        if row.state == State.PURGED:
            return _key_version(row, b"", b"")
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
    def _transaction(self, census: bool = True) -> Iterator[Connection]:
        try:
            self._guard.check_file()
            with self._engine.begin() as connection:
                if census:
                    self._guard.check_rows(connection)
                yield connection
        except DamageError as damage:
            lost = f"the key store is lost: {damage}; restore it, and restart the server"
            raise StoreFailedError(lost) from None
        except DBAPIError as error:
            raise StoreFailedError(cause(error)) from None

    @contextmanager
    def _change(self, outdates: bool = False) -> Iterator[Connection]:
        """Every writer first updates the same row, so writers take turns on either database.

        The first half of `change_id` is the epoch. Release 0.1.0 draws and compares all of it.
        """
        epoch = _random_id() if outdates else _EPOCH
        outcome = NOTHING_CHANGED
        try:
            with self._transaction() as connection:
                connection.execute(STORE.update().values(change_id=epoch + _random_id()))
                yield connection
                outcome = UNKNOWN_OUTCOME  # Only the commit is left.
        except StoreFailedError as error:
            raise StoreFailedError(error.cause, outcome) from None


def _require_enabled(name: str, state: str) -> None:
    if state != State.ENABLED:
        raise KeyStateError(f"the key {name} is disabled; restore it to use it", "key")


def _random_id() -> str:
    return secrets.token_hex(_ID_DIGITS // 2)


def _binding(row: Any) -> Binding:
    return Binding(row.name, row.version, row.algorithm, row.public_key)


def _key_version(row: Any, public_key: bytes, secret: bytes) -> KeyVersion:
    return KeyVersion(
        name=row.name,
        version=row.version,
        algorithm=find_key_algorithm(row.algorithm),
        state=State(row.state),
        key_state=State(row.key_state),
        current=row.current,
        stamp=row.stamp,
        created=row.created,
        fingerprint=versions.fingerprint_in(row),
        public_key=public_key,
        secret=secret,
    )
