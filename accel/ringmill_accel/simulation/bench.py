"""Drives a core's port from Python, clock by clock. It shares no code with the C++ harness."""

import random
import subprocess
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyverilator import PyVerilator  # type: ignore[import-untyped]

from ringmill_accel.errors import EngineFaultError, UnsupportedError
from ringmill_accel.simulation import compiler, verilator
from ringmill_accel.simulation.cache import build_once, cache_folder, design_digest
from ringmill_accel.simulation.manifest import Manifest


class Reply(NamedTuple):
    words: list[int]
    """The results, then the status word."""
    cycles: int


def build_bench(manifest: Manifest, cache: Path | None = None) -> Path:
    """Compiles a design for `Bench`, unless `cache`, or else the user's, already holds it."""
    if manifest.wiring:
        raise UnsupportedError(f"the bench drives Ringmill's port, which {manifest.name} lacks")
    cache = cache or cache_folder() / "benches"
    name = f"{manifest.top}_{design_digest(manifest)}"
    return build_once(cache / f"{name}.so", lambda work: _compile(manifest, work, name))


def _compile(manifest: Manifest, work: Path, name: str) -> Path:
    # pyverilator keeps none of Verilator's errors, so a trial run finds them, and their remedies.
    (trial := work / "trial").mkdir()
    arguments = verilator.verilate(manifest, [], trial).arguments

    # pyverilator names the model after a source file. Each design needs a name of its own, because
    # the dynamic linker merges the constant tables of models that share one.
    namesake = work / f"{name}.sv"
    namesake.touch()
    model = f"V{name}"
    try:
        PyVerilator.build(
            str(namesake),
            args=[*arguments, "--prefix", model, "--trace-depth", "1"],
            # pyverilator insists on one argument here, and on tracing, which is slow to compile.
            preceding_files="--no-trace-params",
            cargs="-std=c++17",
            build_dir=str(work),
            gen_only=True,  # Otherwise it would also load the model into this process.
        )
    except subprocess.CalledProcessError:
        raise EngineFaultError(
            f"{manifest.name} does not compile for the bench; Verilator's errors are above"
        ) from None
    compiler.make(work / f"{model}.mk", "LDFLAGS=-fPIC -shared")
    return work / model


class Bench:
    """One instance of a design, fresh from reset.

    In each cycle, each stream stalls with probability `back_pressure`. A core that hangs or breaks
    a rule of the port raises `EngineFaultError`. `pins` has the port's signals, by name.
    """

    def __init__(
        self,
        manifest: Manifest,
        cache: Path | None = None,
        *,
        back_pressure: float = 0,
        seed: int = 0,
    ) -> None:
        self._watchdog_cycles = manifest.watchdog_cycles
        self._back_pressure = back_pressure
        self._random = random.Random(seed)
        self.pins = PyVerilator(str(build_bench(manifest, cache)), auto_eval=False)
        self.reset()

    def reset(self) -> None:
        """Holds `rst_ni` low for one cycle, and forgets any packet in flight."""
        self._unsent: deque[int] = deque()
        self._offering = False
        self._stalled_output: tuple[int, int] | None = None
        self.pins["in_tvalid_i"] = 0
        self.pins["rst_ni"] = 0
        self._set_clock(0)
        self._set_clock(1)
        self.pins["rst_ni"] = 1
        if self.pins["out_tvalid_o"]:
            raise EngineFaultError("the core offers a word straight after reset")

    def exchange(self, packet: Sequence[int]) -> Reply:
        """Sends one command packet and returns its reply."""
        self._start(packet)
        words = []
        # The bench's own stalls must not count against the core.
        slowdown = 4 / (1 - self._back_pressure) if self._back_pressure else 1
        while self._cycles < self._watchdog_cycles * slowdown:
            if output := self._cycle():
                word, last = output
                words.append(word)
                if last and self._unsent:
                    raise self._broken("ended its reply before it had read its packet")
                if last:
                    return Reply(words, self._cycles)
        raise EngineFaultError(
            f"the command with header {packet[0]:#x} tripped the watchdog: in {self._cycles:,} "
            f"cycles the core took {len(packet) - len(self._unsent)} of its {len(packet)} words, "
            f"and gave {len(words)}. Does out_tvalid_o wait for out_tready_i?"
        )

    def interrupt(self, packet: Sequence[int], cycles: int) -> None:
        """Starts to send a packet, and resets the core after that many cycles."""
        self._start(packet)
        for _ in range(cycles):
            self._cycle()
        self.reset()

    def _start(self, packet: Sequence[int]) -> None:
        self._unsent = deque(packet)
        self._header, self._cycles = packet[0], 0
        # A receiver may wait for `tvalid`, which hangs a core that waits for `tready`.
        self._waits_for_valid = self._stalls()

    def _cycle(self) -> tuple[int, int] | None:
        """Drives one clock cycle. Returns the word and `tlast` that left the core, if any did."""
        pins = self.pins
        self._cycles += 1
        self._offer_input()
        waits = self._waits_for_valid and self._stalled_output is None
        ready = not (waits or self._stalls())
        pins["out_tready_i"] = ready
        self._set_clock(0)

        if self._offering and pins["in_tready_o"]:
            self._unsent.popleft()
            self._offering = False
        output = (pins["out_tdata_o"], pins["out_tlast_o"]) if pins["out_tvalid_o"] else None
        if self._stalled_output not in (None, output):
            raise self._broken("changed or withdrew an output word while out_tready_i was low")
        self._stalled_output = None if ready else output
        self._set_clock(1)
        if pins.lib.get_finished() & 1:  # Reading `pins.finished` would stop a waveform.
            pins.finished = False
            raise self._broken("called $finish")
        return output if ready else None

    def _offer_input(self) -> None:
        """A word, once offered, stays until it is taken. In between, the wires carry noise."""
        if self._offering:
            return
        self._offering = bool(self._unsent) and not self._stalls()
        self.pins["in_tvalid_i"] = self._offering
        if self._offering:
            self.pins["in_tdata_i"] = self._unsent[0]
            self.pins["in_tlast_i"] = len(self._unsent) == 1
        elif self._back_pressure:
            self.pins["in_tdata_i"] = self._random.getrandbits(64)
            self.pins["in_tlast_i"] = self._random.getrandbits(1)

    def _broken(self, deed: str) -> EngineFaultError:
        return EngineFaultError(
            f"in cycle {self._cycles} of the command with header {self._header:#x}, the core {deed}"
        )

    def _stalls(self) -> bool:
        return self._random.random() < self._back_pressure

    def _set_clock(self, level: int) -> None:
        self.pins["clk_i"] = level
        self.pins.eval()
