import os
import tempfile
from pathlib import Path

import pytest

from tests.support.servers import running_server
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
