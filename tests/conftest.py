import pytest

from tests.servers import running_server


@pytest.fixture(scope="session")
def server():
    """One server with every engine, shared by the tests that leave it as they found it."""
    with running_server("--allow-test-inputs") as running:
        yield running
