"""Circuits of AND gates, inverters and latches, which is what a model checker reads.

As in the AIGER format, a signal is a number. An even one is a node, and the next is its inverse.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import count

FALSE, TRUE = 0, 1


def invert(signal: int) -> int:
    return signal ^ 1


class Circuit:
    """A node that is neither a gate nor a latch is an input. A gate is made after its operands."""

    def __init__(self) -> None:
        self.size = 2
        """All its signals are below this."""
        self.gates: dict[int, tuple[int, int]] = {}
        self.next: dict[int, int] = {}
        """What each latch takes at the clock's edge."""
        self.start: dict[int, int] = {}
        """What each latch powers up with: a constant or an input. Any value, if it is absent."""
        self._made: dict[tuple[int, int], int] = {}

    def node(self) -> int:
        self.size += 2
        return self.size - 2

    def both(self, a: int, b: int) -> int:
        low, high = operands = (a, b) if a < b else (b, a)
        if low in (FALSE, invert(high)):
            return FALSE
        if low in (TRUE, high):
            return high
        if operands not in self._made:
            self._made[operands] = gate = self.node()
            self.gates[gate] = operands
        return self._made[operands]

    def either(self, a: int, b: int) -> int:
        return invert(self.both(invert(a), invert(b)))

    def choose(self, condition: int, if_so: int, if_not: int) -> int:
        return self.either(self.both(condition, if_so), self.both(invert(condition), if_not))

    def differ(self, a: int, b: int) -> int:
        return self.choose(a, invert(b), b)

    def latches_behind(self, signals: Iterable[int], cycles: int | None = None) -> set[int]:
        """Those that can affect the signals within so many cycles, or at any time."""
        seen: set[int] = set()
        waiting = list(signals)
        for _ in count() if cycles is None else range(cycles):
            earlier = []
            while waiting:
                if (node := waiting.pop() & ~1) not in seen:
                    seen.add(node)
                    waiting += self.gates.get(node, ())
                    earlier += [self.next[node]] if node in self.next else []
            if not (waiting := earlier):
                break
        return seen & self.next.keys()

    def simulate(self, cycles: Sequence[Set[int]]) -> Iterator[bytearray]:
        """Every signal's value in each cycle, given the inputs that are high in it."""
        state = {latch for latch, start in self.start.items() if start in {TRUE, *cycles[0]}}
        for high in cycles:
            values = bytearray((0, 1)) * (self.size // 2)
            for node in (*high, *state):
                values[node : node + 2] = (1, 0)
            for gate, (a, b) in self.gates.items():
                if values[a] and values[b]:
                    values[gate], values[gate + 1] = 1, 0
            yield values
            state = {latch for latch, signal in self.next.items() if values[signal]}


class Copy:
    """Copies as much of one circuit into another as the signals that are asked for depend on."""

    def __init__(self, source: Circuit, target: Circuit, leaf: Callable[[int], int]) -> None:
        """`leaf` gives what stands for each of the source's inputs and latches."""
        self._source = source
        self._target = target
        self._leaf = leaf
        self._copies = {FALSE: FALSE}

    def __getitem__(self, signal: int) -> int:
        copies, gates = self._copies, self._source.gates
        waiting = [signal & ~1]
        while waiting:
            node = waiting[-1]
            if node in copies:
                waiting.pop()
            elif node not in gates:
                copies[node] = self._leaf(node)
            else:
                a, b = gates[node]
                if a & ~1 not in copies:
                    waiting.append(a & ~1)
                elif b & ~1 not in copies:
                    waiting.append(b & ~1)
                else:
                    copies[node] = self._target.both(copies[a & ~1] ^ a & 1, copies[b & ~1] ^ b & 1)
        return copies[signal & ~1] ^ signal & 1

    def substitute(self, leaf: int, signal: int) -> None:
        self._copies[leaf] = signal

    def all(self, signals: Iterable[int]) -> list[int]:
        return [self[signal] for signal in signals]


class AfterReset:
    """The same behaviour, from its second cycle on, with every latch starting at zero.

    A register that the first cycle resets thus has a known start, which induction needs. The first
    cycle's inputs, and the values at power-up, become further inputs.
    """

    def __init__(self, source: Circuit, outputs: Sequence[int]) -> None:
        self.circuit = circuit = Circuit()
        self._source = source
        self._early_inputs: dict[int, int] = {}
        self._inputs: dict[int, int] = {}
        self._unwired: list[tuple[int, int, int]] = []
        self._started = circuit.node()
        circuit.next[self._started] = TRUE
        self._first_cycle = Copy(source, circuit, self._early_leaf)
        later_cycles = Copy(source, circuit, self._leaf)
        self.outputs = later_cycles.all(outputs)
        while self._unwired:
            latch, signal, inverted = self._unwired.pop()
            circuit.next[latch] = later_cycles[signal] ^ inverted

    def _early_leaf(self, node: int) -> int:
        if node in self._source.next:
            return self._first_cycle[self._source.start[node]]
        self._early_inputs[made := self.circuit.node()] = node
        return made

    def _leaf(self, node: int) -> int:
        made = self.circuit.node()
        if node not in self._source.next:
            self._inputs[made] = node
            return made
        signal = self._source.next[node]
        start = self._first_cycle[signal]
        inverted = int(start == TRUE)
        self._unwired.append((made, signal, inverted))
        if start in (FALSE, TRUE):
            return made ^ inverted
        return self.circuit.choose(self._started, made, start)

    def restore(self, cycles: Sequence[Set[int]]) -> list[set[int]]:
        """The source's inputs that are high in each cycle, given this circuit's."""
        first = {self._early_inputs[node] for node in cycles[0] & self._early_inputs.keys()}
        later = ({self._inputs[node] for node in high & self._inputs.keys()} for high in cycles)
        return [first, *later]
