"""Replays a share of requests on a second engine, after they have been answered."""

import asyncio
import io
import logging
import random
import secrets
from collections.abc import Sequence
from typing import Any

from ringmill.server.scheduling.lane import Lane
from ringmill.server.scheduling.pool import Pool
from ringmill.server.settings.rules import ShadowRule
from ringmill.server.telemetry.metrics import NONE, Metrics, Verdict
from ringmill_accel import (
    Call,
    EngineFaultError,
    Item,
    KeyAlgorithm,
    Operation,
    RingmillError,
    UnsupportedError,
)
from ringmill_accel.operations.item import all_agree

_log = logging.getLogger("ringmill")

_RANDOMISED = (Operation.KEYGEN, Operation.ENCAPS)
"""Those whose draws a shadow repeats. A signature's nonce is never among them."""


class Replay:
    """What one request must keep for its shadows."""

    def __init__(self, shadows: "Shadows", lanes: Sequence[Lane]) -> None:
        self._shadows = shadows
        self._lanes = lanes
        self._drawn: list[bytes] = []
        self.call = Call()
        """For the request itself."""

    def record_draws(self) -> None:
        def draw(size: int) -> bytes:
            self._drawn.append(secrets.token_bytes(size))
            return self._drawn[-1]

        self.call.random = draw

    def start(self, items: Sequence[Item[Any]], results: Sequence[object]) -> None:
        for lane in self._lanes if items else ():
            call = Call(io.BytesIO(b"".join(self._drawn)).read if self._drawn else None)
            self._shadows.replay(lane, items, call, results)


class Shadows:
    def __init__(self, pool: Pool, metrics: Metrics) -> None:
        self._pool = pool
        self._metrics = metrics
        self.rules: list[tuple[ShadowRule, Lane]] = []
        # One replay at a time for each engine, so that they take next to nothing from its queue.
        self._running: dict[Lane, asyncio.Task[None]] = {}

    def sample(
        self,
        operation: Operation,
        within: str,
        algorithm: KeyAlgorithm | None,
        primary: Lane,
        allowed: frozenset[str] | None,
    ) -> Replay | None:
        """None for a request that has no shadow, as most have not."""
        if not self.rules:
            return None
        replayable = operation not in _RANDOMISED or primary.engine.takes_random_source
        lanes = [
            lane
            for rule, lane in self.rules
            if replayable
            and lane is not primary
            and (allowed is None or lane.name in allowed)
            and rule.matches({operation, within}, algorithm)
            and random.random() < rule.share
        ]
        if not lanes:
            return None
        replay = Replay(self, lanes)
        if operation in _RANDOMISED:
            replay.record_draws()
        return replay

    def replay(
        self, lane: Lane, items: Sequence[Item[Any]], call: Call, expected: Sequence[object]
    ) -> None:
        if lane in self._running:
            self._count(lane, items, Verdict.DROPPED)
            return
        self._running[lane] = asyncio.create_task(self._compare(lane, items, call, expected))
        self._running[lane].add_done_callback(lambda _: self._running.pop(lane))

    async def _compare(
        self, lane: Lane, items: Sequence[Item[Any]], call: Call, expected: Sequence[object]
    ) -> None:
        job = await asyncio.to_thread(self._pool.weigh_if_able, lane, items)
        if not job:
            return self._count(lane, items, Verdict.UNABLE)
        if lane.waiting:
            return self._count(lane, items, Verdict.DROPPED)
        try:
            outcome, _ = await lane.run(job, call)
        except RingmillError as error:
            faulty = isinstance(error, EngineFaultError)
            return self._count(lane, items, Verdict.FAULT if faulty else Verdict.DROPPED)

        if any(isinstance(result, UnsupportedError) for result in outcome.results):
            verdict = Verdict.UNABLE
        elif await asyncio.to_thread(all_agree, items, outcome.results, expected):
            verdict = Verdict.MATCH
        else:
            verdict = Verdict.MISMATCH
            _log.warning(
                "engine %s, as a shadow, gave another result in %s", lane.name, items[0].operation
            )
        return self._count(lane, items, verdict, outcome.hardware.cycles if outcome.hardware else 0)

    def _count(
        self, lane: Lane, items: Sequence[Item[Any]], verdict: Verdict, cycles: int = 0
    ) -> None:
        key = getattr(items[0], "key", None)
        algorithm = key.type if key else getattr(items[0], "algorithm", None)
        name = algorithm.name if algorithm else NONE
        self._metrics.count_replay(items[0].operation, name, lane.name, verdict, cycles)
