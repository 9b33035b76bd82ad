"""The checks of a core that has a Python driver. All of them run whole operations."""

from collections.abc import Callable, Iterator
from typing import Any

from ringmill_accel.command_sets import driver
from ringmill_accel.engines import design_library
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.lab.check import conformance
from ringmill_accel.lab.check.conformance import Group
from ringmill_accel.operations import FieldMultiply, Item, ModExp, Operation, PolyMultiply
from ringmill_accel.workloads import Case
from ringmill_accel.workloads.work import in_software


class DriverChecks:
    """Each check raises `EngineFaultError`, or returns what it covered."""

    def __init__(self, engine: SimulatedEngine, seconds: float) -> None:
        self._design = engine.manifest
        self._library = design_library(self._design)
        self._engine = self._open(power_up=0)
        self._seconds = seconds
        self._groups: list[Group] = []
        self._cycles: list[tuple[str, set[int]]] = []
        self.left_out: list[tuple[str, str]] = []

    def checks(self) -> Iterator[tuple[str, Callable[[], str]]]:
        yield "answers", self._answers
        if Operation.DECAPS in self._engine.info.operations:
            yield "rejection secrets", self._rejection_secrets
        yield "constant cycles", self._constant_cycles
        yield "batches", self._batches
        yield "power-up", self._power_up

    def close(self) -> None:
        """Every simulation has ended with its call."""

    def _open(self, power_up: int) -> SimulatedEngine:
        """The inputs here protect nothing, so a driver's traceback may be shown."""
        return SimulatedEngine(self._design, self._library, shows_output=True, power_up=power_up)

    def _run(self, group: Group) -> None:
        self._cycles.append((group.label, conformance.check_answers(self._engine, group)))

    def _answers(self) -> str:
        offered = [*conformance.suite(self._engine), *_extremes(self._engine)]
        self._groups = conformance.within(self._seconds, self._engine, offered, self.left_out)
        for group in self._groups:
            self._run(group)
        return f"{len(self._groups)} kinds of work"

    def _rejection_secrets(self) -> str:
        groups = [group for group in self._groups if group.operation is Operation.DECAPS]
        for group in groups:
            self._run(conformance.with_tampered(Group(group.label, group.cases[:1])))
        return f"{len(groups)} KEMs"

    def _constant_cycles(self) -> str:
        for label, cycles in self._cycles:
            conformance.require_constant(label, cycles)
        return f"{len(self._cycles)} sets of secrets"

    def _shortest_of_each_operation(self) -> list[Group]:
        return list({group.operation: group for group in reversed(self._groups)}.values())

    def _batches(self) -> str:
        """Each call so far has had a core fresh from reset. The items of a batch share one."""
        groups = self._shortest_of_each_operation()
        for label, cases in groups:
            results = self._engine.run([case.item for case in cases]).results
            for number, (case, result) in enumerate(zip(cases, results, strict=True), 1):
                conformance.require_right(f"{label}, as item {number} of a batch", case, result)
        return ", ".join(group.operation for group in groups)

    def _power_up(self) -> str:
        groups = self._shortest_of_each_operation()
        for turn, (state, name) in enumerate(conformance.POWER_UP_STATES.items()):
            label, cases = groups[turn % len(groups)]
            with conformance.powering_up_as(name):
                conformance.check_answers(self._open(state), Group(label, cases[:1]))
        return f"{len(conformance.POWER_UP_STATES)} states"


def _extremes(engine: SimulatedEngine) -> Iterator[Group]:
    """Operands of one size, from the least to the greatest. Random ones never come near those."""
    assert isinstance(engine.command_set, driver.Commands)
    numbers = engine.command_set.numbers
    groups: dict[str, list[Item[Any]]] = {}
    if numbers.max_bits:
        least, most = 2 ** (numbers.max_bits - 1) + 1, 2**numbers.max_bits - 1
        pairs = [(m, a) for m in (least, most) for a in (0, 1, m - 1)]
        # Its length is that of a secret exponent, but short enough for the widest core.
        bits = min(numbers.max_exponent_bits, 64)
        exponents = [2 ** (bits - 1), 2**bits - 1] if bits > 32 else [3]
        groups["modexp"] = [ModExp(a, e, m) for m, a in pairs for e in exponents]
        groups["field_multiply"] = [FieldMultiply(a, m - 1, m) for m, a in pairs]
    if ring := engine.command_set.ring:
        bound = engine.command_set.declared.small_bound or ring.q // 2
        groups["poly_multiply"] = [
            PolyMultiply(ring.shape, ring.q, [a] * ring.n, [b] * ring.n, bound)
            for a, b in ((0, 0), (ring.q - 1, bound), (ring.q - 1, -bound), (ring.q - 1, -1))
        ]
    for operation, items in groups.items():
        if not any(map(engine.refusal, items)):
            cases = [Case(item, in_software(item)) for item in items]
            yield Group(f"{operation} of extreme operands", cases)
