"""A request's id reaches the server's log, and comes back from every kind of call."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from ringmill import (
    AsyncClient,
    Client,
    InvalidArgumentError,
    NotFoundError,
    UnavailableError,
    last_request_id,
)
from tests.support.access import events

KEM = "ML-KEM-768"


def test_a_reply_a_batch_and_its_items_have_the_id(client):
    longest = "aZ09._:=-".ljust(128, "x")
    assert client.modexp(2, 3, 5, request_id=longest).request_id == longest
    batch = client.batch_modexp([(2, 3, 5), (2, 3, 0)], request_id="order-7")
    assert [each.request_id for each in (batch, *batch.results)] == ["order-7"] * 3


def test_the_id_is_in_the_servers_log(client, server, key_names):
    name = next(key_names)
    client.create_key(name, KEM, request_id=f"create:{name}")
    assert events(server, "key_created", 1, key=name)[0]["request_id"] == f"create:{name}"


def test_without_one_the_servers_own_id_comes_back(client, key_names):
    sent = client.keygen(KEM)
    assert re.fullmatch("[0-9a-f]{16}", sent.request_id)
    with pytest.raises(NotFoundError) as refusal:
        client.get_key(next(key_names))
    assert re.fullmatch("[0-9a-f]{16}", refusal.value.request_id)
    assert refusal.value.request_id != sent.request_id


def test_an_unanswered_call_has_the_id_that_it_sent(connect, held):
    with pytest.raises(UnavailableError) as failure:
        connect(held[1]).engines(request_id="order-7")
    assert failure.value.request_id == "order-7"


@pytest.mark.parametrize("request_id", ["two words", "x" * 129, "é", "line\n", 7, b"id"])
def test_an_id_that_the_server_would_ignore_is_refused(client, request_id):
    with pytest.raises(InvalidArgumentError, match="request_id must be"):
        client.engines(request_id=request_id)


def test_each_thread_and_task_reads_the_id_of_its_own_key_call(server, key_names):
    names = [next(key_names) for _ in range(6)]

    def create(client, name):
        client.create_key(name, KEM)
        return last_request_id()

    async def create_all():
        together = asyncio.Barrier(3)

        async def create(client, name):
            await client.create_key(name, KEM)
            await together.wait()
            return last_request_id()

        async with AsyncClient(server.target) as client:
            return await asyncio.gather(*(create(client, name) for name in names[3:]))

    with Client(server.target) as client, ThreadPoolExecutor(3) as pool:
        ids = [*pool.map(create, [client] * 3, names[:3]), *asyncio.run(create_all())]
    assert ids == [events(server, "key_created", 1, key=name)[0]["request_id"] for name in names]
