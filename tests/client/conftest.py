import asyncio
import socket
from contextlib import ExitStack

import pytest

from ringmill import AsyncClient, Client


class Awaited:
    """Awaits each call of an `AsyncClient`, so that one test serves both clients."""

    def __init__(self, client, runner):
        self._client = client
        self._runner = runner

    def __getattr__(self, name):
        method = getattr(self._client, name)
        return lambda *args, **kwargs: self._runner.run(method(*args, **kwargs))


@pytest.fixture(params=[Client, AsyncClient])
def connect(request):
    """Makes clients of each class in turn, and closes them after the test."""
    with ExitStack() as stack:
        runner = stack.enter_context(asyncio.Runner())

        def connect(*args, **kwargs):
            client = request.param(*args, **kwargs)
            if isinstance(client, AsyncClient):
                client = Awaited(client, runner)
            stack.callback(client.close)
            return client

        yield connect


@pytest.fixture
def client(connect, server):
    return connect(server.target, timeout=60)


@pytest.fixture
def held():
    """A loopback port that nothing else can have, and its address."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        yield port, f"127.0.0.1:{port.getsockname()[1]}"
