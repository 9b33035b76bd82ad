"""Connections to PostgreSQL on which neither side waits for the other for ever."""

import time
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from sqlalchemy import URL, Connection, Engine, create_engine, event

_T = TypeVar("_T")


class _ImpatientConnection(psycopg.Connection[Any]):
    """A frozen server enforces no time-out, and its kernel keeps TCP's from firing."""

    silent_seconds: float

    def wait(self, gen: PQGen[_T], *arguments: Any, **options: Any) -> _T:
        return super().wait(self._until_silent(gen), *arguments, **options)

    def _until_silent(self, exchange: PQGen[_T]) -> PQGen[_T]:
        """psycopg resumes an exchange ten times a second, even if its socket is not ready."""
        heard = time.monotonic()
        try:
            wanted = next(exchange)
            while True:
                if ready := (yield wanted):
                    heard = time.monotonic()
                elif time.monotonic() - heard > self.silent_seconds:
                    self.pgconn.finish()
                    raise psycopg.OperationalError(f"no answer in {self.silent_seconds:g} s")
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: _T = end.value
            return result


def create_postgresql_engine(url: URL, wait_seconds: float, **options: Any) -> Engine:
    """It keeps no state in a session, so it works behind PgBouncer in transaction mode."""
    engine = create_engine(url, isolation_level="READ COMMITTED", pool_pre_ping=True, **options)
    # A stalled client loses its locks before those who wait for them give up.
    time_outs = (
        f"SET LOCAL statement_timeout = {1000 * wait_seconds:.0f}; "
        f"SET LOCAL idle_in_transaction_session_timeout = {600 * wait_seconds:.0f}"
    )

    @event.listens_for(engine, "do_connect")
    def connect(dialect: object, record: object, arguments: Any, parameters: Any) -> object:
        connection = _ImpatientConnection.connect(*arguments, **parameters, prepare_threshold=None)
        connection.silent_seconds = wait_seconds + 1  # A server that can will say why.
        return connection

    @event.listens_for(engine, "begin")
    def set_time_outs(connection: Connection) -> None:
        connection.exec_driver_sql(time_outs)

    return engine
