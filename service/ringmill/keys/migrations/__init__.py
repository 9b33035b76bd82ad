"""Runs Alembic's scripts, in `versions`. One that has been released never changes."""

from pathlib import Path

from sqlalchemy import Connection, func, select

from ringmill.errors import UnavailableError

_LOCK = int.from_bytes(b"ringmill")


def lock_tables(connection: Connection) -> None:
    """Until the transaction ends, nobody else makes, migrates or replaces the tables."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))


def migrate(connection: Connection, revision: str = "head") -> None:
    # Imported here, so that workers do without it.
    from alembic import command, config, util

    scripts = config.Config(attributes={"connection": connection})
    scripts.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    try:
        command.upgrade(scripts, revision)
    except util.CommandError as error:
        raise UnavailableError(
            f"the key store is from a later release of Ringmill; upgrade this one ({error})"
        ) from None
