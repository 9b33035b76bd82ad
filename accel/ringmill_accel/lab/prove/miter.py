"""Joins the harness and two copies of a core into one circuit."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Mapping
from functools import partial, reduce
from itertools import starmap

from ringmill_accel.errors import UnsupportedError
from ringmill_accel.lab.prove.aiger import Netlist
from ringmill_accel.lab.prove.circuit import FALSE, TRUE, Circuit, Copy, invert

COPIES = ("first", "second")


class Miter:
    """It holds only what the signals that were asked for depend on: one copy, for most rules."""

    def __init__(
        self,
        harness: Netlist,
        core: Netlist,
        ties: Mapping[str, bool],
        kept: Container[int],
        from_zero: bool = False,
    ) -> None:
        """Both copies power up in the same state, which is any state unless `from_zero`.

        A latch of the core's that is not `kept` becomes an input.
        """
        self.circuit = Circuit()
        self.core = core
        self.latches: dict[str, dict[int, int]] = defaultdict(dict)
        """Of each part, by the latch that each is a copy of."""
        self._harness = harness
        self._ties = ties
        self._power_up: dict[int, int] = defaultdict(int if from_zero else self.circuit.node)
        self._shared: dict[tuple[str, int], int] = defaultdict(self.circuit.node)
        self._unwired: list[tuple[int, str, int]] = []
        self._parts = {
            "harness": self._add("harness", harness, harness.circuit.next, self._harness_input)
        }
        for copy in COPIES:
            self._parts[copy] = self._add(copy, core, kept, partial(self._core_input, copy))

    def output(self, name: str) -> list[int]:
        """One of the harness's."""
        return self.signals("harness", self._harness.outputs[name])

    def pin(self, copy: str, name: str) -> list[int]:
        """One of a copy's."""
        if name in self.core.outputs:
            return self.signals(copy, self.core.outputs[name])
        return self.output(name if name in self._harness.outputs else f"{copy}_{name}")

    def signals(self, part: str, originals: list[int]) -> list[int]:
        copies = self._parts[part].all(originals)
        while self._unwired:
            latch, owner, signal = self._unwired.pop()
            self.circuit.next[latch] = self._parts[owner][signal]
        return copies

    def while_assumed(self, signal: int) -> int:
        """Low from the first cycle in which a copy that is in use breaks an assumption."""
        circuit = self.circuit
        used = [copy for copy in COPIES if self.latches[copy]]
        assumptions = [each for copy in used for each in self.signals(copy, self.core.assumptions)]
        for name in self.core.declassified if len(used) > 1 else ():
            pairs = zip(*(self.pin(copy, name) for copy in COPIES), strict=True)
            assumptions += [invert(circuit.differ(*pair)) for pair in pairs]
        held = circuit.node()
        circuit.start[held] = TRUE
        circuit.next[held] = reduce(circuit.both, assumptions, held)
        return circuit.both(signal, circuit.next[held])

    def in_lockstep(self, latches: Collection[int]) -> int:
        """Gives the second copy the first's latches. Call it before asking for any signal.

        The result is high in a cycle after which the second's own would have differed.
        """
        first, second = (self._parts[copy] for copy in COPIES)
        for latch in latches:
            second.substitute(latch, first[latch])
        following = [self.core.circuit.next[latch] for latch in latches]
        pairs = zip(*(self.signals(copy, following) for copy in COPIES), strict=True)
        return reduce(self.circuit.either, starmap(self.circuit.differ, pairs), FALSE)

    def _add(
        self, part: str, netlist: Netlist, kept: Container[int], drive: Callable[[str, int], int]
    ) -> Copy:
        source = netlist.circuit
        pins = {s: (name, i) for name, bits in netlist.inputs.items() for i, s in enumerate(bits)}

        def leaf(node: int) -> int:
            if node in pins:
                return drive(*pins[node])
            made = self.circuit.node()
            if node in kept:
                known = node in source.start
                self.circuit.start[made] = source.start[node] if known else self._power_up[node]
                self.latches[part][node] = made
                self._unwired.append((made, part, source.next[node]))
            return made

        return Copy(source, self.circuit, leaf)

    def _harness_input(self, name: str, bit: int) -> int:
        copy, _, pin = name.partition("_")
        if copy in COPIES:
            return self._parts[copy][self.core.outputs[pin][bit]]
        if name in self._ties:
            return TRUE if self._ties[name] else FALSE
        return self.circuit.node()

    def _core_input(self, copy: str, name: str, bit: int) -> int:
        if name == "clk_i":
            raise UnsupportedError("a proof needs clk_i to drive only flip-flops' clocks")
        if name in self.core.declassified:
            return self._shared[name, bit]
        outputs = self._harness.outputs
        return self._parts["harness"][(outputs.get(name) or outputs[f"{copy}_{name}"])[bit]]
