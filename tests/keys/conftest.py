"""Every test of a store runs on SQLite and, as a slow test, on PostgreSQL."""

import os
import secrets

import httpx
import pytest

from ringmill import Client
from tests.support.servers import running_server
from tests.support.stores import PostgresqlStore, SqliteStore, find_postgresql, running_postgresql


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
    if request.param == "sqlite":
        return lambda: SqliteStore(tmp_path_factory.mktemp("store"))
    cluster = request.getfixturevalue("postgresql")
    return lambda: PostgresqlStore(tmp_path_factory.mktemp("store"), cluster)


@pytest.fixture
def store(new_store):
    return new_store()


@pytest.fixture(scope="session")
def shared_store(new_store):
    return new_store()


@pytest.fixture(scope="session")
def replicas(shared_store):
    """Two servers on one store."""
    flags = shared_store.flags
    with running_server(*flags, "--allow-test-inputs") as one, running_server(*flags) as other:
        yield one, other


@pytest.fixture(scope="session")
def client(replicas):
    with Client(replicas[0].target) as client:
        yield client


@pytest.fixture(scope="session")
def other(replicas):
    with Client(replicas[1].target) as client:
        yield client


@pytest.fixture(scope="session")
def rest(replicas):
    with httpx.Client(base_url=replicas[0].url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def name():
    return f"key-{secrets.token_hex(4)}"
