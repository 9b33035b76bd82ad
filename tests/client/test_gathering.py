"""`AsyncClient(gather_seconds=...)`, against a real server."""

import asyncio

import pytest

from ringmill import AsyncClient, CancelledError, InvalidArgumentError, last_request_id
from ringmill.api.endpoints import ENDPOINTS
from ringmill.errors import ArgumentError, UnavailableError


def gathered(target, calls, **options):
    """`calls` gives coroutines, which run at once. An error is returned, not raised."""

    async def run():
        async with AsyncClient(target, timeout=60, gather_seconds=0.01, **options) as client:
            return await asyncio.gather(*await calls(client), return_exceptions=True)

    return asyncio.run(run())


def requests_behind(replies):
    return len({reply.request_id for reply in replies})


def test_calls_share_requests_and_each_has_its_own_answer(server):
    async def calls(client):
        return [client.modexp(base, 3, 1009) for base in range(300)]

    replies = gathered(server.target, calls)
    assert [reply.value for reply in replies] == [pow(base, 3, 1009) for base in range(300)]
    assert requests_behind(replies) == 2


def test_a_refusal_reaches_only_its_own_caller(server):
    async def noting(call):
        reply = await call
        assert last_request_id() == reply.request_id
        return reply

    async def calls(client):
        return [noting(client.modexp(2, 5, modulus)) for modulus in (7, 0, 11)]

    first, refusal, last = gathered(server.target, calls)
    assert (first.value, last.value) == (4, 10)
    assert (type(refusal), refusal.field) == (InvalidArgumentError, "modulus")
    assert requests_behind([first, refusal, last]) == 1


def test_only_calls_that_can_share_a_batch_do(server):
    kems = ["ML-KEM-512", "X-Wing"]

    async def calls(client):
        for kem in kems:
            await client.create_key(f"gathered-{kem.lower()}", kem)
        return [
            *(client.encaps(key=f"gathered-{kem.lower()}") for kem in kems * 2),
            *(client.keygen(kem) for kem in kems * 2),
            *(client.encrypt(f"gathered-{kem.lower()}", b"text") for kem in kems),
            client.encaps(kems[0], key="gathered-ml-kem-512"),
            client.encaps(kems[0], bytes(800)),
            client.keygen(kems[0], request_id="mine"),
            client.keygen(kems[0], engine="pyca-or-not"),
        ]

    *replies, named, refusal = gathered(server.target, calls)
    assert [len(reply.ciphertext) for reply in replies[:4]] == [768, 1120] * 2
    assert [len(reply.public_key) for reply in replies[4:8]] == [800, 1216] * 2
    assert requests_behind(replies) == 7
    assert (named.request_id, refusal.field) == ("mine", "engine")


def test_a_batch_that_is_refused_whole_is_sent_again_singly(server):
    async def calls(client):
        return [client.keygen("no such KEM") for _ in range(2)]

    refusals = gathered(server.target, calls)
    assert [refusal.field for refusal in refusals] == ["algorithm"] * 2
    assert requests_behind(refusals) == 2


def test_a_call_that_has_no_batch_form_goes_alone(server):
    async def calls(client):
        return [client.poly_multiply("cyclic", 7, [1, 2], [0, 1]) for _ in range(2)]

    assert [reply.result for reply in gathered(server.target, calls)] == [[2, 1]] * 2


def test_a_failed_batch_fails_every_call(held):
    async def calls(client):
        return [client.modexp(2, 5, 7) for _ in range(2)]

    assert list(map(type, gathered(held[1], calls))) == [UnavailableError] * 2


def test_a_cancelled_call_and_a_closed_client(server):
    async def run():
        client = AsyncClient(server.target, gather_seconds=0.01)
        first, *rest = (asyncio.create_task(client.modexp(2, n, 101)) for n in range(3))
        await asyncio.sleep(0)
        first.cancel()
        assert [reply.value for reply in await asyncio.gather(*rest)] == [2, 4]

        waiting = [asyncio.create_task(client.modexp(2, n, 101)) for n in range(2)]
        await asyncio.sleep(0)
        await client.close()
        return await asyncio.gather(*waiting, return_exceptions=True)

    assert list(map(type, asyncio.run(run()))) == [CancelledError] * 2


@pytest.mark.parametrize("seconds", [-1, 2, float("nan"), "0.1"])
def test_a_bad_wait_is_refused(seconds):
    with pytest.raises(ArgumentError, match="gather_seconds"):
        AsyncClient(gather_seconds=seconds)


def test_every_field_of_a_call_has_a_place_in_its_batch():
    for name, single in ENDPOINTS.items():
        if f"Batch{name}" in ENDPOINTS:
            in_item = {field.name for field in ENDPOINTS[f"Batch{name}"].inputs}
            assert {field.name for field in single.inputs} - in_item <= {"engine", "algorithm"}
