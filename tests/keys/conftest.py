"""Every test of a store runs on SQLite and, as a slow test, on PostgreSQL."""

import secrets

import httpx
import pytest

from ringmill import Client
from tests.support.servers import running_server


@pytest.fixture(autouse=True)
def no_inherited_master_key(monkeypatch):
    monkeypatch.delenv("RINGMILL_MASTER_KEY", raising=False)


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
