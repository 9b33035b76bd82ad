"""What must hold before a server uses a store, and how a first start makes one."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ringmill.errors import UnavailableError
from ringmill.keys import disk
from ringmill.keys.damage import (
    DamageError,
    check_file,
    check_pages,
    check_tables,
    holds_keys,
    table_names,
)
from ringmill.keys.database import MASTER_KEY_VARIABLE, Location, cause, master_key_ids
from ringmill.keys.migrations import lock_tables, migrate
from ringmill.keys.places import Place, is_corruption, open_file, transaction
from ringmill.keys.schema import STORE
from ringmill.keys.sealing import make_master_key
from ringmill_accel import InvalidArgumentError

_log = logging.getLogger("ringmill.keys")

_MARKER = "store.marker"
"""An empty file, which says that the folder has had a store."""
_DRAFT = ".keys.db.new"
"""A new store, until it is whole. If it is there, a first start was cut short."""


def prepare_store(location: Location, required: bool = False) -> bool:
    """Migrates the store and checks its master keys: all of it or none. True if it is new."""
    return _open(location, required, commits=True)


def check_store(location: Location, required: bool = False) -> bool:
    """Does what `prepare_store` does, in a transaction that is undone."""
    return _open(location, required, commits=False)


def _open(location: Location, required: bool, commits: bool) -> bool:
    if not location.own_master_key_file:
        location.master_keys()  # A bad one is refused before any file is made.
    place = Place.of(location)
    try:
        if location.database_url:
            _warn_of_passed_over_keys(location)
            return _prepare_postgresql(location, required, commits)
        return _prepare_sqlite(location, required, commits)
    except DamageError as damage:
        raise _refusal(location, str(damage), required) from None
    except OSError as error:
        raise UnavailableError(
            f"cannot keep keys in {location.folder}: {error.strerror}; choose another --data-dir"
        ) from None
    except DBAPIError as error:
        if is_corruption(error):
            raise _refusal(location, cause(error), required) from None
        raise UnavailableError(f"cannot open the key store in {place}: {cause(error)}") from None


def _prepare_postgresql(location: Location, required: bool, commits: bool) -> bool:
    with transaction(location.connect(), commits) as connection:
        lock_tables(connection)
        is_new = not required and not table_names(connection)
        (_create if is_new else _upgrade)(connection, location)
    return is_new


def _prepare_sqlite(location: Location, required: bool, commits: bool) -> bool:
    file = location.sqlite_file
    is_new = not required and not os.path.lexists(file)
    if is_new and not commits and not _traces_of_store(location):
        disk.require_writable(location.folder)
        return True
    is_new = is_new and commits and _create_file(location)
    check_file(file)
    with transaction(location.connect(), commits) as connection:
        lock_tables(connection)
        check_pages(file, connection.exec_driver_sql("PRAGMA page_size").scalar_one())
        _upgrade(connection, location)
    if commits and not (marker := location.folder / _MARKER).exists():
        (location.folder / _DRAFT).unlink(missing_ok=True)
        marker.touch(0o600)
        disk.sync_folder(location.folder)
    return is_new


def _create_file(location: Location) -> bool:
    """Does nothing if another server was first, or if the folder has had a store."""
    disk.make_folder(location.folder)
    draft = location.folder / _DRAFT
    with disk.locked(location.folder):
        if _traces_of_store(location):
            return False
        # An earlier draft is emptied, and not removed, so that it still explains the master key.
        draft.touch(0o600)
        os.truncate(draft, 0)
        disk.sync_folder(location.folder)
        with transaction(open_file(draft, is_draft=True)) as connection:
            _create(connection, location)
        disk.publish(draft, location.sqlite_file)
    return True


def _traces_of_store(location: Location) -> set[Path]:
    """Without a master key that was made for a draft."""
    for_draft = {location.own_master_key_file} if (location.folder / _DRAFT).exists() else set()
    return _traces(location) - for_draft


def _traces(location: Location) -> set[Path]:
    """The files that show that the data folder has, or has had, a store."""
    file = location.sqlite_file
    paths = file, *disk.journals(file), location.folder / _MARKER, location.own_master_key_file
    return {path for path in paths if path and os.path.lexists(path)}


def _create(connection: Connection, location: Location) -> None:
    if (own := location.own_master_key_file) and not own.exists():
        make_master_key(own)
    migrate(connection)
    sealing_id = location.master_keys().sealing_id
    connection.execute(STORE.insert().values(id=1, change_id="", master_key_id=sealing_id))


def _upgrade(connection: Connection, location: Location) -> None:
    check_tables(connection)
    migrate(connection)
    if (own := location.own_master_key_file) and not own.exists():
        raise InvalidArgumentError(
            f"the key store needs its master key, and {own} is missing; put it back, or give "
            f"it in {MASTER_KEY_VARIABLE} or --master-key-file. Nothing was changed"
        )
    masters = location.master_keys()
    if lacking := master_key_ids(connection).difference(masters.ids):
        raise InvalidArgumentError(
            f"wrong master key: the key store needs {', '.join(sorted(lacking))}, and was given "
            f"{', '.join(masters.ids)}; list the old master key after the new one until "
            "`ringmill keys reseal` has run. Nothing was changed"
        )


def _refusal(location: Location, damage: str, required: bool) -> UnavailableError:
    if location.database_url:
        clear, afresh = "give --database-url an empty database, and ", "an empty database"
    else:
        clear = "move that file aside, and " if os.path.lexists(location.sqlite_file) else ""
        afresh = "an empty --data-dir"
        if names := sorted(path.name for path in _traces(location)):
            afresh += f", or move {', '.join(names)} out of this one"
    if required:
        afresh += ", and leave out --require-store"
    return UnavailableError(
        f"the key store in {Place.of(location)} is lost or damaged: {damage}. Nothing was changed. "
        f"To restore it, {clear}run `ringmill keys copy --from BACKUP` with this server's "
        f"settings. To start afresh with no keys, use {afresh}"
    )


def _warn_of_passed_over_keys(location: Location) -> None:
    # The file is not in use, so no fault stops the server: not even a user without a home folder.
    with (
        suppress(OSError, RuntimeError, DBAPIError),
        transaction(open_file(file := location.sqlite_file)) as connection,
    ):
        if holds_keys(connection):
            _log.warning(
                f"{file} holds keys, which this server does not use because it was given "
                f"--database-url. `ringmill keys copy --from {file}` copies them to a database "
                "that has none. Move the file away to end this warning"
            )
