"""Closing a client, cancelling a call, and event loops."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from ringmill import AsyncClient, CancelledError, Client, InvalidArgumentError


@pytest.fixture
def silent(held):
    """A port that takes connections and never answers, and its address."""
    held[0].listen()
    held[0].settimeout(30)
    return held


def test_a_closed_client_says_so(client):
    client.close()
    with pytest.raises(ValueError, match="the client is closed"):
        client.engines()


@pytest.mark.parametrize("retries", [0, 10**6])
def test_closing_ends_a_threads_call(silent, retries):
    port, target = silent
    with ThreadPoolExecutor(1) as pool, Client(target, retries=retries) as client:
        call = pool.submit(client.engines)
        with port.accept()[0]:
            client.close()
            assert isinstance(call.exception(30), CancelledError)


@pytest.mark.parametrize(
    ("how", "raised"), [("close", CancelledError), ("cancel", asyncio.CancelledError)]
)
def test_only_a_task_that_was_cancelled_ends_as_cancelled(silent, how, raised):
    port, target = silent

    async def interrupt():
        async with AsyncClient(target, retries=10**6) as client:
            call = asyncio.create_task(client.engines())
            with (await asyncio.to_thread(port.accept))[0]:
                if how == "cancel":
                    call.cancel()
                await client.close()
                with pytest.raises(raised):
                    await call

    asyncio.run(interrupt())


def test_tasks_share_a_client_that_was_made_before_their_loop(server):
    client = AsyncClient(server.target)

    async def powers():
        replies = await asyncio.gather(*(client.modexp(base, 13, 497) for base in range(100)))
        return [reply.value for reply in replies]

    with asyncio.Runner() as runner:
        assert runner.run(powers()) == [pow(base, 13, 497) for base in range(100)]
        with pytest.raises(InvalidArgumentError, match="another event loop"):
            asyncio.run(client.engines())
        runner.run(client.close())
