"""What must hold before a server uses a store."""

from pathlib import Path

from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from ringmill.errors import UnavailableError
from ringmill.keys.database import MASTER_KEY_VARIABLE, Location, cause, master_key_ids
from ringmill.keys.schema import STORE
from ringmill.keys.sealing import make_master_key
from ringmill_accel import InvalidArgumentError

_MIGRATION_LOCK = int.from_bytes(b"ringmill")


def prepare_store(location: Location) -> None:
    """Migrates the store and checks its master keys, in one transaction: all of it or none."""
    if not location.own_master_key_file:
        location.master_keys()  # A bad one is refused before any file is made.
    engine = location.connect()
    where = "PostgreSQL" if location.database_url else location.sqlite_file
    try:
        if not location.database_url:
            location.folder.mkdir(0o700, parents=True, exist_ok=True)
            if not location.sqlite_file.exists():
                location.sqlite_file.touch(0o600)
        with engine.begin() as connection:
            _migrate(connection)
            _adopt_master_keys(connection, location)
    except OSError as error:
        raise UnavailableError(
            f"cannot keep keys in {location.folder}: {error.strerror}; choose another --data-dir"
        ) from None
    except DBAPIError as error:
        raise UnavailableError(f"cannot open the key store in {where}: {cause(error)}") from None
    finally:
        engine.dispose()


def _migrate(connection: Connection) -> None:
    # Imported here, so that workers do without it.
    from alembic import command, config, util

    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    scripts = config.Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    scripts.set_main_option("script_location", folder.replace("%", "%%"))
    try:
        command.upgrade(scripts, "head")
    except util.CommandError as error:
        raise UnavailableError(
            f"the key store is from a later release of Ringmill; upgrade this one ({error})"
        ) from None


def _adopt_master_keys(connection: Connection, location: Location) -> None:
    in_use = master_key_ids(connection)
    if (own := location.own_master_key_file) and not own.exists():
        if in_use:
            raise InvalidArgumentError(
                f"the key store needs its master key, and {own} is missing; put it back, or give "
                f"it in {MASTER_KEY_VARIABLE} or --master-key-file. Nothing was changed"
            )
        make_master_key(own)
    masters = location.master_keys()
    if lacking := in_use.difference(masters.ids):
        raise InvalidArgumentError(
            f"wrong master key: the key store needs {', '.join(sorted(lacking))}, and was given "
            f"{', '.join(masters.ids)}; list the old master key after the new one until "
            "`ringmill keys reseal` has run. Nothing was changed"
        )
    if not in_use:
        first_row = STORE.insert().values(id=1, change_id="", master_key_id=masters.sealing_id)
        connection.execute(first_row)
