"""Whether an engine is in service: it must pass its self-test at start-up, and after each fault."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ringmill.errors import UnavailableError
from ringmill.server.telemetry.logs import log_bug
from ringmill.server.telemetry.metrics import EngineMeters
from ringmill_accel import Call, Engine, EngineFaultError, RingmillError
from ringmill_accel.self_test import self_test

_T = TypeVar("_T")
_log = logging.getLogger("ringmill")

_TEST_SECONDS = 120
_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 30


class Health:
    def __init__(
        self, engine: Engine, meters: EngineMeters, prepare_thread: Callable[[], None] | None
    ) -> None:
        self._engine = engine
        self._name = engine.info.name
        self._thread = ThreadPoolExecutor(1, f"{self._name}-test", prepare_thread)
        self._meters = meters
        self._recovery: asyncio.Task[None] | None = None
        self._verdict_is_in = asyncio.Event()
        self.fault = engine.fault or "it has not been tested yet"
        meters.healthy.set(0)

    async def start(self) -> None:
        """Returns after the first test, whether or not it passed."""
        if self._engine.fault:
            self._verdict_is_in.set()  # A plug-in that did not load never will.
        else:
            self._recovery = asyncio.create_task(self._test_until_passed())
        await self._verdict_is_in.wait()

    def close(self) -> None:
        if self._recovery:
            self._recovery.cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def require_sound(self) -> None:
        """Waits for the first test after a fault, so a passing fault fails only one request."""
        if self.fault:
            await self._verdict_is_in.wait()
        if self.fault:
            raise UnavailableError(
                f"engine {self._name} is out of service until it passes a self-test: {self.fault}",
                "engine",
            )

    def take_out(self, error: EngineFaultError) -> None:
        """On the event loop."""
        if not self.fault:
            self._set_fault(error.message)
            self._verdict_is_in.clear()
            self._recovery = asyncio.create_task(self._test_until_passed())

    def contain_bugs(self, work: Callable[..., _T], *arguments: object) -> _T:
        """On any thread: turns whatever an engine raises into a fault."""
        try:
            return work(*arguments)
        except RingmillError:
            raise
        except (Exception, SystemExit) as bug:
            log_bug(bug, f"in engine {self._name}")
            raise EngineFaultError(
                f"engine {self._name} raised {type(bug).__name__}; the log says where"
            ) from None

    async def _test_until_passed(self) -> None:
        pause = _FIRST_PAUSE_SECONDS
        while True:
            fault = await self._test()
            self._meters.self_tests["failed" if fault else "passed"].inc()
            self._set_fault(fault)
            self._verdict_is_in.set()
            if not fault:
                return
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def _test(self) -> str:
        call = Call()
        try:
            async with asyncio.timeout(_TEST_SECONDS):
                await asyncio.get_running_loop().run_in_executor(
                    self._thread, self.contain_bugs, self_test, self._engine, call
                )
        except RingmillError as error:
            return error.message
        except TimeoutError:
            return f"its self-test took more than {_TEST_SECONDS} s"
        finally:
            call.cancellation.cancel()
        return ""

    def _set_fault(self, fault: str) -> None:
        if fault and fault != self.fault:
            _log.error("engine %s is out of service: %s", self._name, fault)
        self.fault = fault
        self._meters.healthy.set(not fault)
