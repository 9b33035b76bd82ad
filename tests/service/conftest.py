import httpx
import pytest

from tests.support.servers import running_server


@pytest.fixture(scope="session")
def http(server):
    """For requests whose exact bytes matter."""
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="session")
def strict_server():
    """Refuses test inputs, and lets only one request wait for each engine."""
    with running_server("--queue-size", 1, "--simulation-seconds", "inf") as running:
        yield running
