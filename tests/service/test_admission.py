"""Deciding whether to run a request takes little work, however large the request is."""

import asyncio
import tracemalloc

import pytest

from ringmill.api.codec import OperationCodec
from ringmill.api.endpoints import OPERATIONS
from ringmill.api.proto_wire import ProtoWire
from ringmill.server.access.caller import ANYONE
from ringmill.server.operations.context import Context
from ringmill.server.operations.dispatcher import Dispatcher
from ringmill.server.operations.steps import Steps
from ringmill.server.scheduling.pool import Pool
from ringmill.server.scheduling.routing import Router
from ringmill.server.settings import Settings
from ringmill.server.telemetry.metrics import Metrics
from ringmill.server.telemetry.summaries import Progress
from ringmill.v1 import arithmetic_pb2 as messages
from ringmill_accel import (
    ModExp,
    RingmillError,
    TooLargeError,
    default_engine_names,
    open_engine,
)

MANY = 500_000
POWER = {"base": b"\2", "exponent": b"\3", "modulus": b"\5"}


def codec(path):
    return OperationCodec(ProtoWire(next(each for each in OPERATIONS if each.path == path)))


@pytest.fixture(scope="module")
def engines():
    return list(map(open_engine, default_engine_names()))


@pytest.fixture
def dispatch(engines):
    metrics = Metrics()
    pool = Pool(engines, Settings(), metrics)
    dispatcher = Dispatcher(
        pool, Steps(pool, Router(pool, Settings(), metrics), metrics, Settings()), keys=None
    )
    with asyncio.Runner() as loop:
        loop.run(pool.start())
        yield lambda path, payload: loop.run(
            dispatcher.dispatch(codec(path).read(payload), Context(ANYONE, Progress("", "")))
        )
        pool.close()


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("/v1/poly/multiply", {"q": 3, "a": [1] * MANY}, f"a has {MANY} coefficients"),
        ("/v1/poly/multiply", {"q": 3, "a": [1], "b": [1] * MANY}, f"b has {MANY} coefficients"),
        ("/v1/modexp", {**POWER, "factors": [b"1"] * MANY}, "more than the limit of 65536 values"),
        ("/v1/modexp", {"engine": "ab " * MANY}, f"engine of {3 * MANY} characters"),
    ],
)
def test_a_huge_field_is_refused_without_being_taken_apart(dispatch, path, fields, message):
    kind = messages.ModExpRequest if path == "/v1/modexp" else messages.PolyMultiplyRequest
    payload = kind(**fields).SerializeToString()
    tracemalloc.start()
    try:
        with pytest.raises(RingmillError, match=message):
            dispatch(path, payload)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 * MANY  # less than a pointer for each element


def test_a_huge_batch_is_counted_before_its_items_are_parsed():
    number = messages.BatchModExpRequest.ITEMS_FIELD_NUMBER
    unparsable_item = bytes([number << 3 | 2, 1, 0xFF])
    with pytest.raises(TooLargeError, match="a batch takes at most 1024 items"):
        codec("/v1/modexp/batch").read(unparsable_item * MANY)


def test_each_item_is_checked_once(engines, dispatch, monkeypatch):
    checked = []
    monkeypatch.setattr(ModExp, "check", lambda item: checked.append(item.modulus))
    items = [{"base": b"\2", "exponent": b"\3", "modulus": bytes([m])} for m in (10, 11)]
    names = [engine.info.name for engine in engines if "modexp" in engine.info.operations]
    for name in names:
        request = messages.BatchModExpRequest(engine=name, items=items)
        dispatch("/v1/modexp/batch", request.SerializeToString())
    assert checked == [10, 11] * len(names)


def test_a_long_public_exponent_counts_towards_softwares_estimate(engines):
    short, long = (ModExp(2, 1, 77, (7, 11), e) for e in (1, 1 + 60 * 2**16000))
    assert engines[0].estimate_seconds([long]) > 100 * engines[0].estimate_seconds([short])
