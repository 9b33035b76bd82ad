"""A store as it was at one moment, read without keeping its servers waiting."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection

from ringmill.errors import UnavailableError
from ringmill.keys.damage import check_file, check_pages
from ringmill.keys.database import Location
from ringmill.keys.places import Place, connect_draft, connect_file, open_file, transaction

_WAIT_SECONDS = 60
_RETRY_SECONDS = 0.001


@contextmanager
def snapshot(place: Place, scratch: Path) -> Iterator[Connection]:
    if place.file:
        # A reader holds up SQLite's writers, so the slow work is done on a copy of the pages.
        pages = scratch / "snapshot.db"
        _copy_pages(place.file, pages)
        with transaction(open_file(pages)) as connection:
            yield connection
    else:
        with transaction(Location(database_url=place.url).connect()) as connection:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            # It is idle while the copy is checked, and holds no lock that a writer waits for.
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '1h'")
            yield connection


def _copy_pages(source: Path, target: Path) -> None:
    """Busy writers leave only short gaps, which SQLite's own ever longer pauses would miss."""
    deadline = time.monotonic() + _WAIT_SECONDS

    def give_up_when_late(status: int, remaining: int, total: int) -> None:
        if status != sqlite3.SQLITE_DONE and time.monotonic() > deadline:
            raise UnavailableError(f"another process has locked {source} for {_WAIT_SECONDS} s")

    check_file(source)
    target.touch(0o600)
    with closing(connect_file(source, timeout=0)) as old, closing(connect_draft(target)) as new:
        old.backup(new, progress=give_up_when_late, sleep=_RETRY_SECONDS)
        [page_size] = new.execute("PRAGMA page_size").fetchone()
    check_pages(source, page_size)
