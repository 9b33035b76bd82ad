"""Tells a store that has lost its keys from one that never had any, at any revision.

A lost store must not pass for a new one. An application would make its keys again, under the same
names and versions, and a KEM answers an old ciphertext with a wrong secret and no error.
"""

import os
import secrets
from pathlib import Path

from sqlalchemy import Connection, inspect, select, text

from ringmill.keys.schema import KEYS, REVISION_TABLE, STORE, TABLE_PREFIX, VERSIONS

_FIRST_TABLES = {REVISION_TABLE, STORE.name, KEYS.name, VERSIONS.name}
# One statement sees one moment. The first revision has no `store_id`, so it is not named.
_CENSUS = text("""
    SELECT *, EXISTS (SELECT 1 FROM ringmill_keys) AS has_names,
        CASE WHEN EXISTS (SELECT 1 FROM ringmill_key_versions)
            THEN NOT EXISTS (SELECT 1 FROM ringmill_keys)
            ELSE EXISTS (SELECT 1 FROM ringmill_keys WHERE state <> 'purged')
        END AS is_lopsided
    FROM ringmill_store
""")


class DamageError(Exception):
    """Its text says what is wrong with the store: "it has no tables"."""


def table_names(connection: Connection) -> set[str]:
    """Ringmill's own. A PostgreSQL database may have others."""
    return {name for name in inspect(connection).get_table_names() if name.startswith(TABLE_PREFIX)}


def holds_keys(connection: Connection) -> bool:
    """Purged names count, since they keep version numbers from being given out again."""
    tables = table_names(connection)
    return any(
        connection.execute(select(table.c.name).limit(1)).first()
        for table in (KEYS, VERSIONS)
        if table.name in tables
    )


def check_file(path: Path) -> os.stat_result:
    """Comes first, because SQLite takes a missing or empty file for a new database."""
    try:
        found = path.stat()
    except FileNotFoundError:
        raise DamageError("the file is missing") from None
    if not found.st_size:
        raise DamageError("the file is empty")
    return found


def check_pages(path: Path, page_size: int) -> None:
    """SQLite notices pages that are missing, but fills part of one with zeros."""
    if path.stat().st_size % page_size:
        raise DamageError("the file is cut short")


def check_tables(connection: Connection) -> None:
    found = table_names(connection)
    if not found:
        raise DamageError("it has none of Ringmill's tables")
    if missing := _FIRST_TABLES - found:
        raise DamageError(f"it lacks {', '.join(sorted(missing))}")
    if revision_of(connection) is None:
        raise DamageError(f"{REVISION_TABLE} was emptied")
    _check_rows(connection)


def revision_of(connection: Connection) -> str | None:
    revision: str | None = connection.scalar(text(f"SELECT version_num FROM {REVISION_TABLE}"))
    return revision


def give_store_id(connection: Connection) -> None:
    """Goes with each new key. From the first on, a store without keys has lost them."""
    nameless = STORE.update().where(STORE.c.store_id.is_(None))
    connection.execute(nameless.values(store_id=secrets.token_hex(16)))


def _check_rows(connection: Connection) -> str | None:
    """Returns the store's id, which it has had since its first key."""
    census = connection.execute(_CENSUS).mappings().first()
    if census is None:
        raise DamageError(f"{STORE.name} was emptied")
    store_id: str | None = census.get("store_id")
    # Even a purge leaves the key's name.
    if census["is_lopsided"] or (store_id and not census["has_names"]):
        raise DamageError("it held keys, and their rows are gone")
    return store_id


class Guard:
    """Notices when the store that a running server uses is emptied or replaced."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._opened: os.stat_result | None = None
        self._store_id: str | None = None

    def check_file(self) -> None:
        """Open connections would go on reading a file that was removed or replaced."""
        if not self._file:
            return
        try:
            found = check_file(self._file)
        except OSError as error:
            raise DamageError(f"the file is out of reach ({error.strerror})") from None
        self._opened = self._opened or found
        if not os.path.samestat(self._opened, found):
            raise DamageError("another file has taken its place")

    def knows(self, store_id: str | None) -> bool:
        return store_id is not None and store_id == self._store_id

    def check_rows(self, connection: Connection) -> None:
        known = self._store_id  # Read first: another thread may see the first key meanwhile.
        found = _check_rows(connection)
        if known not in (None, found):
            raise DamageError("another store has taken its place")
        if found:
            self._store_id = found
