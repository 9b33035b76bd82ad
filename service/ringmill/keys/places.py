"""A store by its address alone: any SQLite file, or any PostgreSQL database."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from ringmill.keys.database import Location
from ringmill_accel import InvalidArgumentError
from ringmill_common.files import home_expanded

_WAIT_SECONDS = 10
# Whatever was meant for a database must not become a file's name, password and all.
_MEANT_AS_URL = re.compile(r"://|^\s*postgres[\w+]*:|(^|\s)(host|dbname|user|password)\s*=", re.I)
_URL = re.compile(r"\s*postgres(ql)?(\+\w+)?://", re.I)


@dataclass(frozen=True, slots=True)
class Place:
    """It has a file or a URL."""

    file: Path | None = None
    url: str | None = field(default=None, repr=False)
    label: str = ""
    """What messages call a file that stands in for something else."""

    @classmethod
    def of(cls, location: Location) -> Self:
        url = location.database_url
        return cls(url=url) if url else cls(location.sqlite_file)

    @classmethod
    def parse(cls, text: str, flag: str) -> Self:
        """A folder stands for the store in it."""
        if _URL.match(text):
            return cls(url=text)
        if not text.strip() or _MEANT_AS_URL.search(text):
            raise InvalidArgumentError(
                f"give {flag} a file, or postgresql://USER:PASSWORD@HOST/DATABASE"
            )
        path = home_expanded(text)
        return cls.of(Location(text)) if text.endswith("/") or path.is_dir() else cls(path)

    def __str__(self) -> str:
        return str(self.label or self.file or "PostgreSQL")


def connect_file(path: Path, timeout: float = _WAIT_SECONDS) -> sqlite3.Connection:
    """It never makes the file. It may write, so that it can undo a killed server's last change."""
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", timeout=timeout, uri=True)


def connect_draft(path: Path) -> sqlite3.Connection:
    """Nobody uses a draft until it is whole and synced, so it needs no journal on the disk."""
    connection = connect_file(path)
    connection.execute("PRAGMA journal_mode = MEMORY")
    connection.execute("PRAGMA synchronous = OFF")
    connection.execute("PRAGMA secure_delete = ON")
    return connection


def open_file(path: Path, is_draft: bool = False) -> Engine:
    connect = connect_draft if is_draft else connect_file
    return create_engine(
        "sqlite://", creator=lambda: connect(path), poolclass=NullPool, hide_parameters=True
    )


@contextmanager
def transaction(engine: Engine, commits: bool = True) -> Iterator[Connection]:
    """The only one that the engine runs."""
    try:
        with engine.begin() as connection:
            yield connection
            if not commits:
                connection.rollback()
    finally:
        engine.dispose()


def is_corruption(error: DBAPIError) -> bool:
    code = getattr(error.orig, "sqlite_errorcode", None)
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
