"""Copies a store and checks the copy. That is a backup, a restore, or a move to PostgreSQL."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, MetaData, Row, Select, Table, func, inspect, select
from sqlalchemy.exc import DBAPIError, StatementError

from ringmill.errors import AlreadyExistsError, DataLossError, UnavailableError
from ringmill.keys import disk
from ringmill.keys.backup.snapshot import snapshot
from ringmill.keys.damage import DamageError, check_tables, holds_keys, revision_of, table_names
from ringmill.keys.database import Location, cause, master_key_ids
from ringmill.keys.migrations import lock_tables, migrate
from ringmill.keys.places import Place, open_file, transaction
from ringmill.keys.schema import HOLDS_KEY, TABLE_NAMES, VERSIONS
from ringmill.keys.sealing import Binding, MasterKeys
from ringmill_accel import InvalidArgumentError

_ROWS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Copy:
    keys: int
    versions: int
    rows: dict[str, int]
    """By table."""
    master_key_ids: list[str]
    """Those that the copy needs."""
    opened: bool
    """Whether every version was opened under them."""


def copy_store(
    source: Place, target: Place, masters: MasterKeys | None, make_folder: bool = False
) -> Copy:
    """The target gets all of it or none, at the source's revision."""
    try:
        if make_folder and target.file:
            disk.make_folder(target.file.parent)
        with _scratch_for(target) as scratch, snapshot(source, scratch) as old:
            check_tables(old)
            with _new_file(target.file, scratch) if target.file else _new_tables(target) as new:
                rows = _copy_tables(old, new)
                return _check(new, rows, masters)
    except DamageError as damage:
        problem = f"the source is no whole key store: {damage}"
    except OSError as error:
        problem = str(error.strerror)
    except StatementError as error:
        problem = cause(error)
    except sqlite3.Error as error:
        problem = str(error)
    raise UnavailableError(f"cannot copy {source} to {target}: {problem}")


@contextmanager
def _scratch_for(target: Place) -> Iterator[Path]:
    """Beside a file, because a rename cannot cross file systems."""
    if target.file and not target.file.parent.is_dir():
        raise InvalidArgumentError(
            f"cannot write {target}: there is no folder {target.file.parent}"
        )
    with TemporaryDirectory(prefix=".ringmill-", dir=target.file and target.file.parent) as folder:
        yield Path(folder)


@contextmanager
def _new_file(path: Path, scratch: Path) -> Iterator[Connection]:
    with _vacant(path):
        pass  # A file that is in the way is noticed before the work.
    draft = scratch / "draft.db"
    draft.touch(0o600)
    with transaction(open_file(draft, is_draft=True)) as connection:
        yield connection
    with disk.locked(path.parent), _vacant(path):
        disk.publish(draft, path)


@contextmanager
def _vacant(path: Path) -> Iterator[None]:
    """Nothing is at the path but an empty file or a store with no keys, and it gains none."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise AlreadyExistsError(f"{path} is not a regular file; choose another target")
    with ExitStack() as held:
        if path.exists() and path.stat().st_size:
            try:
                connection = held.enter_context(transaction(open_file(path)))
                lock_tables(connection)
                tables = set(inspect(connection).get_table_names())
                is_free = bool(tables) and tables <= TABLE_NAMES and not holds_keys(connection)
            except DBAPIError:
                is_free = False
            in_the_way = [] if is_free else [path]
        else:
            in_the_way = [journal for journal in disk.journals(path) if os.path.lexists(journal)]
        if in_the_way:
            raise AlreadyExistsError(
                f"{in_the_way[0]} exists, and may hold keys; "
                "move it aside, or choose another target"
            )
        yield


@contextmanager
def _new_tables(target: Place) -> Iterator[Connection]:
    """A store with no keys gives way, since a server that started too soon leaves one."""
    with transaction(Location(database_url=target.url).connect()) as connection:
        lock_tables(connection)
        _refuse_keys(connection)  # Without holding up the servers that use them.
        if tables := _reflect(connection):
            names = ", ".join(map(connection.dialect.identifier_preparer.format_table, tables))
            connection.exec_driver_sql("SET LOCAL lock_timeout = '10s'")
            connection.exec_driver_sql(f"LOCK TABLE {names}")
            _refuse_keys(connection)
            connection.exec_driver_sql(f"DROP TABLE {names}")
        yield connection


def _refuse_keys(connection: Connection) -> None:
    if holds_keys(connection):
        raise AlreadyExistsError("the target database holds keys; choose an empty one")
    if unknown := table_names(connection) - TABLE_NAMES:
        raise AlreadyExistsError(
            f"the target database has the table {min(unknown)}, which may hold keys; "
            "choose an empty one"
        )


def _reflect(connection: Connection) -> list[Table]:
    """The tables as they are in this store, each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(connection, only=sorted(table_names(connection)))
    return metadata.sorted_tables


def _copy_tables(old: Connection, new: Connection) -> dict[str, int]:
    revision = str(revision_of(old))
    migrate(new, revision)
    tables = _reflect(new)
    if odd := _columns(_reflect(old)) ^ _columns(tables):
        raise DamageError(f"it differs from revision {revision} in {', '.join(sorted(odd))}")
    for table in reversed(tables):
        new.execute(table.delete())  # What the migrations put there.
    rows = {}
    for table in tables:
        read = _Tally()
        for batch in _batches(old, table.select()):
            new.execute(table.insert(), [row._asdict() for row in batch])
            read.add(batch)
        written = _Tally()
        for batch in _batches(new, table.select()):
            written.add(batch)
        if written != read:
            raise UnavailableError(f"the rows of {table.name} changed on the way; no copy was made")
        rows[table.name] = read.count
    return rows


def _columns(tables: Sequence[Table]) -> set[str]:
    return {f"{table.name}.{column.name}" for table in tables for column in table.columns}


def _batches(connection: Connection, query: Select[Any]) -> Iterator[Sequence[Row[Any]]]:
    with connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as result:
        yield from result.partitions()


@dataclass(slots=True)
class _Tally:
    """The same for the same rows in any order, since databases sort names differently."""

    count: int = 0
    digests: int = 0

    def add(self, rows: Sequence[Row[Any]]) -> None:
        self.count += len(rows)
        for row in rows:
            self.digests += int.from_bytes(hashlib.sha256(repr(tuple(row)).encode()).digest())


def _check(new: Connection, rows: dict[str, int], masters: MasterKeys | None) -> Copy:
    check_tables(new)  # PostgreSQL's snapshots do not hide a TRUNCATE.
    needed = master_key_ids(new)
    if masters:
        if lacking := needed.difference(masters.ids):
            raise DataLossError(
                f"wrong master key: the store needs {', '.join(sorted(lacking))}, and was given "
                f"{', '.join(masters.ids)}"
            )
        columns = VERSIONS.c["master_key_id", "sealed", *Binding._fields]
        for batch in _batches(new, select(*columns).where(HOLDS_KEY)):
            for row in batch:
                binding = Binding(row.name, row.version, row.algorithm, row.public_key)
                masters.open(row.master_key_id, row.sealed, binding)
    keys = new.execute(select(func.count(VERSIONS.c.name.distinct()))).scalar_one()
    versions = new.execute(select(func.count()).where(HOLDS_KEY)).scalar_one()
    return Copy(keys, versions, rows, sorted(needed), opened=masters is not None)
