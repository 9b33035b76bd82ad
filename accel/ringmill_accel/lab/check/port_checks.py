"""Holds a core to docs/engines/port.md, on the bench. A failed check raises `EngineFaultError`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from ringmill_accel.command_sets.port import (
    BAD_LENGTH,
    DESCRIBE,
    OK,
    UNKNOWN_COMMAND,
    WIPE,
    Command,
    Programs,
    status_word,
)
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.simulation.bench import Bench, Reply
from ringmill_accel.simulation.manifest import Manifest


def describe(bench: Bench) -> list[int]:
    return bench.exchange([DESCRIBE]).words[:-1]


def check_program(bench: Bench, program: Sequence[Command]) -> list[int]:
    """Runs the commands, checks each reply, and returns each one's cycles."""
    cycles = []
    for command in program:
        reply = bench.exchange(command.packet)
        command.require(reply.words)
        cycles.append(reply.cycles)
    return cycles


def one_of_each_opcode(program: Sequence[Command]) -> dict[int, int]:
    """Indices into the program."""
    return {command.opcode: index for index, command in enumerate(program) if command.status == OK}


class PortChecks:
    def __init__(self, design: Manifest, programs: Programs, cache: Path | None = None) -> None:
        self.design = design
        self.programs = programs
        self._cache = cache
        self.description = describe(self.bench())

    def bench(self, back_pressure: float = 0, seed: int = 0) -> Bench:
        return Bench(self.design, self._cache, back_pressure=back_pressure, seed=seed)

    def program(self, seed: int = 0) -> list[Command]:
        sample = self.programs.sample_program(self.description, Random(seed))
        return [Command([DESCRIBE], self.description), Command([WIPE]), *sample]

    def back_pressure(self) -> None:
        for seed, share in enumerate((0.1, 0.5, 0.8)):
            check_program(self.bench(share, seed), self.program(seed))

    def resets(self) -> None:
        rng = Random(1)
        bench = self.bench(0.2)
        program = self.program()
        cycles = check_program(bench, program)
        for index in one_of_each_opcode(program).values():
            check_program(bench, program[:index])
            moment = rng.randrange(1, max(2, cycles[index]))
            try:
                bench.interrupt(program[index].packet, moment)
                # Without the wipe, which could hide what the reset missed.
                check_program(bench, program[2:])
            except EngineFaultError as fault:
                raise EngineFaultError(
                    f"after a reset {moment} cycles into {program[index].label}, {fault.message}"
                ) from None

    def unknown_commands(self) -> None:
        rng = Random(2)
        bench = self.bench(0.2)
        for opcode in sorted(set(range(256)) - {DESCRIBE, WIPE, *self.programs.OPCODES}):
            operands = [rng.getrandbits(64) for _ in range(rng.randrange(4))]
            packet = [rng.getrandbits(56) << 8 | opcode, *operands]
            check_program(bench, [Command(packet, status=UNKNOWN_COMMAND)])
        check_program(bench, self.program())

    def wrong_lengths(self) -> None:
        bench = self.bench(0.2)
        program = self.program()
        for change in (-(2**16), -1, 1, 3):
            for command in (command for command in program if command.status == OK):
                length = max(1, len(command.packet) + change)
                packet = [*command.packet, WIPE, WIPE, WIPE][:length]
                right = status_word(packet, OK if length == len(command.packet) else BAD_LENGTH)
                if (given := bench.exchange(packet).words[-1]) != right:
                    raise EngineFaultError(
                        f"with {length} words in place of {len(command.packet)}, {command.label} "
                        f"got the status word {given:#x}, and should get {right:#x}"
                    )
            check_program(bench, program)

    def wipe(self) -> None:
        packets = self.programs.read_back(self.description)

        def read_back_after(program: Sequence[Command], *, reset: bool, wipe: bool) -> list[Reply]:
            bench = self.bench()
            check_program(bench, program)
            if reset:
                bench.reset()
            check_program(bench, [Command([WIPE])] * wipe)
            return [bench.exchange(packet) for packet in packets]

        blank = [words for words, _ in read_back_after([], reset=False, wipe=True)]
        # A core may sweep only what was used since the last wipe, and forget that in a reset.
        filled = [Command([WIPE]), *self.programs.fill(self.description, Random(3))]
        kept = [words for words, _ in read_back_after(filled, reset=False, wipe=False)]
        if packets and kept == blank:
            raise EngineFaultError("the core gives no operand back, even before a wipe")
        for program, reset in [(self.program(), False), (filled, False), (filled, True)]:
            about = f"after {'a reset and ' * reset}a wipe, as on an unused core"
            wiped = read_back_after(program, reset=reset, wipe=True)
            for packet, right, (given, _) in zip(packets, blank, wiped, strict=True):
                Command(packet, right[:-1], right[-1] & 0xFF, about).require(given)


PORT_CHECKS: dict[str, Callable[[PortChecks], None]] = {
    "back-pressure": PortChecks.back_pressure,
    "wipe": PortChecks.wipe,  # Those below rely on it, between one program and the next.
    "resets": PortChecks.resets,
    "unknown commands": PortChecks.unknown_commands,
    "wrong lengths": PortChecks.wrong_lengths,
}
