"""Where the store and its master keys are."""

import os
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, select, union
from sqlalchemy.exc import ArgumentError, StatementError

from ringmill.keys.schema import HOLDS_KEY, STORE, VERSIONS
from ringmill.keys.sealing import MasterKeys, parse_master_keys, read_master_keys
from ringmill_accel import InvalidArgumentError
from ringmill_common.files import home_expanded

MASTER_KEY_VARIABLE = "RINGMILL_MASTER_KEY"

_WAIT_SECONDS = 20
_IDLE_CONNECTIONS = 5
_POSTGRESQL_DEFAULTS = {"connect_timeout": "5", "tcp_user_timeout": "10000"}


@dataclass(frozen=True, slots=True)
class Location:
    """The settings of the same names."""

    data_dir: str | None = None
    database_url: str | None = field(default=None, repr=False)
    master_key_file: str | None = None

    @property
    def folder(self) -> Path:
        if self.data_dir:
            return home_expanded(self.data_dir)
        return platformdirs.user_data_path("ringmill")

    @property
    def sqlite_file(self) -> Path:
        return self.folder / "keys.db"

    @property
    def own_master_key_file(self) -> Path | None:
        """Where the server keeps a master key of its own making, unless it is given one."""
        given = self.master_key_file or MASTER_KEY_VARIABLE in os.environ
        return None if given or self.database_url else self.folder / "master.key"

    @property
    def has_master_keys(self) -> bool:
        own = self.own_master_key_file
        given = self.master_key_file or MASTER_KEY_VARIABLE in os.environ
        return bool(given or (own and os.path.lexists(own)))

    @property
    def master_key_path(self) -> Path | None:
        path = self.master_key_file or self.own_master_key_file
        return home_expanded(path) if path else None

    def master_keys(self) -> MasterKeys:
        if MASTER_KEY_VARIABLE in os.environ:
            if self.master_key_file:
                raise InvalidArgumentError(
                    f"give {MASTER_KEY_VARIABLE} or --master-key-file, but not both"
                )
            return parse_master_keys(os.environ[MASTER_KEY_VARIABLE], MASTER_KEY_VARIABLE)
        if path := self.master_key_path:
            return read_master_keys(path)
        raise InvalidArgumentError(
            f"with PostgreSQL, give every replica the same master key, in {MASTER_KEY_VARIABLE} "
            "or --master-key-file; `openssl rand -base64 32` makes one"
        )

    def connect(self, wait_seconds: float = _WAIT_SECONDS) -> Engine:
        """`wait_seconds` bounds the wait for a lock and, on PostgreSQL, for any statement."""
        # The callers' threads bound the connections, so the pool itself makes nobody wait.
        options = {"hide_parameters": True, "pool_size": _IDLE_CONNECTIONS, "max_overflow": -1}
        if self.database_url:
            # Imported here, so that a server on SQLite does without the driver.
            from ringmill.keys.postgresql import create_postgresql_engine

            url = _postgresql_url(self.database_url)
            return create_postgresql_engine(url, wait_seconds, **options)
        engine = create_engine(
            URL.create("sqlite", database=str(self.sqlite_file)),
            connect_args={"timeout": wait_seconds},
            **options,
        )
        event.listen(engine, "connect", _configure_sqlite)
        return engine


def _configure_sqlite(connection: sqlite3.Connection, record: object) -> None:
    # Removing the journal is the commit, and only EXTRA waits until that is on the disk.
    connection.execute("PRAGMA synchronous = EXTRA")
    connection.execute("PRAGMA secure_delete = ON")


def _postgresql_url(text: str) -> URL:
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name().lower() not in ("postgres", "postgresql"):
        raise InvalidArgumentError(
            "write --database-url as postgresql://USER:PASSWORD@HOST/DATABASE; "
            "for SQLite, leave it out and give --data-dir"
        )
    # The rest of the password would be taken for the host's name, which errors quote.
    if text.partition("?")[0].count("@") > 1 and "@" in f"{url.host}{url.database}":
        raise InvalidArgumentError("in a database's URL, write each @ of the password as %40")
    return url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL_DEFAULTS, **url.query})


def cause(error: StatementError) -> str:
    """The driver's first line. Later ones may quote a row."""
    return str(error.orig).partition("\n")[0]


def master_key_ids(connection: Connection) -> set[str]:
    """Even an empty store has one, so that replicas cannot start with different keys."""
    ids = union(select(STORE.c.master_key_id), select(VERSIONS.c.master_key_id).where(HOLDS_KEY))
    return set(connection.scalars(ids))
