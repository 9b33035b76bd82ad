"""The declared methods agree with the protocol buffers, and behave as ordinary methods do."""

import asyncio
import inspect
import pydoc
import re
import subprocess
import sys
from typing import get_args, get_origin
from unittest.mock import create_autospec

import pytest

import ringmill
from ringmill import AsyncClient, Batch, Client
from ringmill.api.endpoints import ENDPOINTS, Kind
from ringmill.client.methods import RemoteMethod
from ringmill.client.replies import BaseReply, output_names
from tests.support import ROOT

METHODS = dict(inspect.getmembers(Client.__base__, lambda each: isinstance(each, RemoteMethod)))
TYPES = {Kind.BYTES: bytes, Kind.BIG_INTEGER: bytes, Kind.FLAG: bool, Kind.COUNT: int}


def test_every_call_of_the_api_has_a_method():
    assert {method.endpoint for method in METHODS.values()} == set(ENDPOINTS.values())


@pytest.mark.parametrize("name", METHODS)
def test_a_method_returns_all_of_its_response(name):
    endpoint = METHODS[name].endpoint
    returns = inspect.signature(getattr(Client, name)).return_annotation
    assert (get_origin(returns) is Batch) == endpoint.batch
    [kind] = get_args(returns) or [returns]
    if get_origin(returns) is list:
        [listed] = (f for f in endpoint.method.output_type.fields if f.name != "next_page_token")
        assert listed.message_type is kind.DESCRIPTOR
    elif issubclass(kind, BaseReply):
        assert getattr(ringmill, kind.__name__) is kind
        assert kind.__name__ in ringmill.__all__
        assert {output: kind.__annotations__[output] for output in output_names(kind)} == {
            output.name: list[TYPES[output.kind]] if output.repeated else TYPES[output.kind]
            for output in endpoint.outputs
        }
    else:
        assert kind is endpoint.response_class


@pytest.mark.parametrize("name", METHODS)
def test_both_clients_have_the_method_with_its_signature_and_help(name):
    blocking, awaiting = getattr(Client, name), getattr(AsyncClient, name)
    assert inspect.signature(blocking) == inspect.signature(awaiting)
    assert "request_id" in inspect.signature(blocking).parameters
    assert not inspect.iscoroutinefunction(blocking)
    assert inspect.iscoroutinefunction(awaiting)
    assert awaiting.__qualname__ == f"AsyncClient.{name}"
    shown = pydoc.plain(pydoc.render_doc(awaiting))
    assert re.search(rf"async {name}\(\s*self, ", shown)
    assert blocking.__doc__.splitlines()[0] in shown


def test_a_subclass_reaches_a_method_through_super(server):
    class Doubling(Client):
        def modexp(self, base, exponent, modulus):
            return 2 * super().modexp(base, exponent, modulus).value

    class AsyncDoubling(AsyncClient):
        async def modexp(self, base, exponent, modulus):
            return 2 * (await super().modexp(base, exponent, modulus)).value

    async def ask():
        async with AsyncDoubling(server.target) as client:
            return await client.modexp(4, 13, 497)

    with Doubling(server.target) as client:
        assert client.modexp(4, 13, 497) == asyncio.run(ask()) == 890


def test_a_mock_has_the_methods_signatures():
    blocking = create_autospec(Client, instance=True)
    blocking.get_key("orders")
    blocking.get_key.assert_called_once_with(name="orders")
    with pytest.raises(TypeError):
        blocking.get_key()

    awaiting = create_autospec(AsyncClient, instance=True)
    asyncio.run(awaiting.get_key("orders"))
    awaiting.get_key.assert_awaited_once_with(name="orders")


TYPED_PROGRAM = """
from typing import assert_type
from ringmill import AsyncClient, Batch, Client, IntegerReply, Key, KeyGenReply

class Logged(AsyncClient):
    async def get_key(self, name: str, *, request_id: str = "") -> Key:
        return await super().get_key(name)

async def use(blocking: Client, awaiting: AsyncClient) -> None:
    assert_type(blocking.keygen("ML-KEM-768", engine="xnet"), KeyGenReply)
    assert_type(Client.list_keys(blocking), list[Key])
    assert_type(await awaiting.batch_modexp([(4, 13, 497)]), Batch[IntegerReply])
    blocking.encaps(public_key="text")  # type: ignore[arg-type]
    await awaiting.get_key(label="orders")  # type: ignore[call-arg]
    await blocking.engines()  # type: ignore[misc]
    awaiting.engines()  # type: ignore[unused-coroutine]
"""


@pytest.mark.slow
def test_mypy_knows_each_clients_arguments_and_results(tmp_path):
    """Being strict, mypy also fails on an `ignore` that has no error to hide."""
    (tmp_path / "program.py").write_text(TYPED_PROGRAM)
    command = [sys.executable, "-m", "mypy", tmp_path / "program.py"]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr
