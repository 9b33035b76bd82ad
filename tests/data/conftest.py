import pytest

from ringmill import Client


@pytest.fixture(scope="session")
def client(server):
    with Client(server.target, timeout=60) as client:
        yield client


@pytest.fixture
def key(client, key_names):
    """The name of a stored key of ML-KEM-768."""
    return client.create_key(next(key_names), "ML-KEM-768").name
