"""A run that breaks a property, as packets and as a waveform."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ringmill_accel.errors import EngineFaultError
from ringmill_accel.lab.prove.abc import Run
from ringmill_accel.lab.prove.abstraction import HANDSHAKES
from ringmill_accel.lab.prove.miter import Miter
from ringmill_accel.lab.prove.waveform import Signal, Trace


@dataclass(frozen=True)
class Packet:
    cycle: int
    """In which its header was first offered."""
    words: list[int] = field(default_factory=list)
    """As far as they were offered."""


@dataclass(frozen=True)
class Counterexample:
    traces: dict[str, Trace]
    """Of each copy. Cycle 0 is the first reset, and the last cycle shows the failure."""
    from_zero: bool
    """Whether it happens when every register powers up as zero."""

    @property
    def resets(self) -> list[int]:
        levels = next(iter(self.traces.values()))["rst_ni"].values
        return [cycle for cycle, level in enumerate(levels) if not level]

    @property
    def last_cycle(self) -> int:
        return len(next(iter(self.traces.values()))["rst_ni"].values) - 1

    def last_outputs(self, copy: str) -> dict[str, int]:
        trace = self.traces[copy]
        return {pin: trace[pin].values[-1] for pin in (*HANDSHAKES, "out_tdata_o") if pin in trace}

    def packets(self, copy: str) -> Iterator[Packet]:
        pins = ("rst_ni", "in_tvalid_i", "in_tready_o", "in_tlast_i", "in_tdata_i")
        rows = zip(*(self.traces[copy][pin].values for pin in pins), strict=True)
        packet, waiting = None, False
        for cycle, (running, valid, ready, last, word) in enumerate(rows):
            if running and valid and not waiting:
                packet = packet or Packet(cycle)
                packet.words.append(word)
            waiting = running and valid and not ready
            if packet and (not running or (valid and ready and last)):
                yield packet
                packet = None
        if packet:
            yield packet


def replay(miter: Miter, failure: int, run: Run, copies: tuple[str, ...]) -> dict[str, Trace]:
    """Simulates the solver's run, and so checks it too."""
    core = miter.core
    pins = [name for name in (*core.inputs, *core.outputs) if name != "clk_i"]
    (clock,) = core.inputs["clk_i"]
    inside = {name: bits for name, bits in core.wires.items() if clock not in bits}
    wires = {
        copy: {name: miter.signals(copy, bits) for name, bits in inside.items()}
        | {name: miter.pin(copy, name) for name in pins}
        for copy in copies
    }
    cycles = list(miter.circuit.simulate(run))
    if not cycles[-1][failure]:
        raise EngineFaultError("ABC gave a counterexample that does not hold in simulation")
    return {
        copy: {
            name: Signal(len(bits), [_number(bits, c) for c in cycles])
            for name, bits in named.items()
        }
        for copy, named in wires.items()
    }


def _number(bits: list[int], values: bytearray) -> int:
    return sum(values[bit] << place for place, bit in enumerate(bits))
