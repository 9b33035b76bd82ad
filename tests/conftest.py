import os
import tempfile
import uuid
from pathlib import Path

import pytest

from ringmill import Client
from tests.support.servers import running_server
from tests.support.stores import PostgresqlStore, SqliteStore, find_postgresql, running_postgresql
from tests.support.wire import TRANSPORTS

# Variants that tests build stay with the other build products, out of the user's own cache.
os.environ["RINGMILL_CACHE_DIR"] = str(Path(__file__).resolve().parents[1] / "build" / "cache")
# However a test starts a server, its keys stay out of the user's own data folder.
_DATA_HOME = tempfile.TemporaryDirectory()
os.environ["XDG_DATA_HOME"] = _DATA_HOME.name


@pytest.fixture(scope="session")
def server():
    """One server with every engine, shared by the tests that leave it as they found it."""
    with running_server("--allow-test-inputs") as running:
        yield running


@pytest.fixture(scope="session", params=TRANSPORTS)
def api(request, server):
    """That server, over each transport."""
    return TRANSPORTS[request.param](server)


@pytest.fixture
def key_names(server):
    """Gives names for stored keys, and afterwards takes those keys off the shared server."""
    prefix = uuid.uuid4().hex
    yield (f"{prefix}-{number}" for number in range(100))
    with Client(server.target) as client:
        for key in client.list_keys():
            if key.name.startswith(prefix):
                client.delete_key(key.name)
                client.purge_key(key.name)


@pytest.fixture(scope="session")
def postgresql():
    programs = find_postgresql()
    if not programs:
        assert os.environ.get("POSTGRESQL", "0") == "0", "PostgreSQL is required, and missing"
        pytest.skip("PostgreSQL is not installed")
    with running_postgresql(programs) as cluster:
        yield cluster


@pytest.fixture(
    scope="session",
    params=[
        pytest.param("sqlite", marks=pytest.mark.xdist_group("sqlite")),
        pytest.param("postgresql", marks=[pytest.mark.slow, pytest.mark.xdist_group("postgresql")]),
    ],
)
def new_store(request, tmp_path_factory):
    """Makes empty key stores: on SQLite and, as a slow test, on PostgreSQL."""
    if request.param == "sqlite":
        return lambda: SqliteStore(tmp_path_factory.mktemp("store"))
    cluster = request.getfixturevalue("postgresql")
    return lambda: PostgresqlStore(tmp_path_factory.mktemp("store"), cluster)
