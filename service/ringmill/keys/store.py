"""The keys in their database. Every method blocks, and is one transaction."""

import json
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, String, bindparam, func, select, text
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
from ringmill.keys.paging import find_names
from ringmill.keys.schema import KEYS, STORE, VERSIONS, State
from ringmill.keys.sealing import Binding, MasterKeys
from ringmill.watched import Watched
from ringmill_accel import Algorithm, KeyPair, find_algorithm

NOTHING_CHANGED = "nothing was changed"
UNKNOWN_OUTCOME = "the change may or may not take effect, so look at the key before you repeat it"

_WAIT_SECONDS = 5
_RESEALED_AT_ONCE = 100
_ID_DIGITS = 16
"""Of each half of `change_id`."""

# Building a statement costs more than running it, so those of reads are built once.
_EPOCH = func.substr(STORE.c.change_id, 1, _ID_DIGITS, type_=String)
_READ_EPOCH = select(_EPOCH)
_ALL_VERSIONS = select(
    VERSIONS,
    KEYS.c.state,
    KEYS.c.version.label("latest"),
    select(STORE.c.store_id).label("store_id"),
).join(KEYS, KEYS.c.name == VERSIONS.c.name)
_LATEST_VERSIONS = _ALL_VERSIONS.where(VERSIONS.c.version == KEYS.c.version)
_ONE_LATEST = _LATEST_VERSIONS.where(KEYS.c.name == bindparam("name"))
_ONE_VERSION = _ALL_VERSIONS.where(
    KEYS.c.name == bindparam("name"), VERSIONS.c.version == bindparam("version")
)
_SOME_LATEST = _LATEST_VERSIONS.where(KEYS.c.name.in_(bindparam("names")))
# The database compares, so that Python handles only the few names that differ.
_OUTDATED = {
    dialect: text(
        f"SELECT held.key FROM {rows} AS held WHERE CAST(held.value AS BIGINT) != coalesce("
        "(SELECT version FROM ringmill_keys WHERE name = held.key AND state = 'enabled'), 0)"
    )
    for dialect, rows in {
        "sqlite": "json_each(:held)",
        "postgresql": "json_each_text(CAST(:held AS JSON))",
    }.items()
}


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
    algorithm: Algorithm
    state: State
    latest: int
    """The name's newest version."""
    created: int
    public_key: bytes
    secret: bytes = field(repr=False)
    """The seed where there is one, and otherwise the private key."""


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

    def outdated(self, latest_versions: Mapping[str, int]) -> Sequence[str]:
        """Those of the names that are no longer enabled and at that version."""
        with self._transaction() as connection:
            query = _OUTDATED[connection.dialect.name]
            return connection.scalars(query, {"held": json.dumps(latest_versions)}).all()

    def probe(self, changes_too: bool) -> None:
        """Fails unless every table can be read and, if asked, written. It changes no key."""
        with self._change() if changes_too else self._transaction() as connection:
            _fetch(connection, "", None)
            if changes_too:
                for table in (KEYS, VERSIONS):
                    connection.execute(table.delete().where(table.c.name == ""))

    def get(self, name: str, version: int | None = None) -> KeyVersion:
        """By default, the latest version."""
        with self._transaction(census=False) as connection:
            # This is every cache miss. A row of the right store shows that it is not lost.
            row, masters = _fetch(connection, name, version), self.masters.value
            if not (row and self._guard.knows(row.store_id) and row.master_key_id in masters.ids):
                self._guard.check_rows(connection)
                row, masters = _find(connection, name, version), self._master_keys(connection)
        return self._open(row, masters)

    def page(self, patterns: Sequence[str], size: int, token: str = "") -> Page:
        """The latest versions of up to `size` keys whose names match, in the order of the names.

        A key that does not open is listed with no public key, since nothing vouches for it.
        """
        with self._transaction() as connection:
            masters = self._master_keys(connection)
            start = masters.open_page_token(token) if token else ""
            names, rest = find_names(connection, patterns, start, size)
            rows = connection.execute(_SOME_LATEST, {"names": names}).all() if names else []
        keys = (self._open_or_blank(row, masters) for row in sorted(rows, key=lambda row: row.name))
        return Page(keys, masters.seal_page_token(rest) if rest else "")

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
        with self._change(outdates=True) as connection:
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
        with self._change(outdates=True) as connection:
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
        return KeyVersion(
            name, version, algorithm, State.ENABLED, version, created, pair.public_key, secret
        )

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


def require_enabled(name: str, state: str) -> None:
    if state != State.ENABLED:
        raise KeyStateError(f"the key {name} is disabled; restore it to use it", "key")


def _fetch(connection: Connection, name: str, version: int | None) -> Any:
    query = _ONE_LATEST if version is None else _ONE_VERSION
    return connection.execute(query, {"name": name, "version": version}).first()


def _find(connection: Connection, name: str, version: int | None = None) -> Any:
    if version is not None and (row := _fetch(connection, name, version)):
        return row
    latest = _fetch(connection, name, None)
    if latest is None:
        raise NotFoundError(f"there is no key named {name}", "key")
    if version not in (None, latest.version):
        raise NotFoundError(
            f"the key {name} has no version {version}; its latest is {latest.version}",
            "key_version",
        )
    return latest


def _random_id() -> str:
    return secrets.token_hex(_ID_DIGITS // 2)


def _binding(row: Any) -> Binding:
    return Binding(row.name, row.version, row.algorithm, row.public_key)


def _key_version(row: Any, public_key: bytes, secret: bytes) -> KeyVersion:
    algorithm, state = find_algorithm(row.algorithm), State(row.state)
    return KeyVersion(
        row.name, row.version, algorithm, state, row.latest, row.created, public_key, secret
    )
