"""The commands of docs/engines/montgomery-commands.md, modelled with Python's integers."""

from collections.abc import Sequence
from itertools import pairwise, product
from random import Random
from typing import Any

from ringmill_accel.command_sets.port import WIPE, Command, Trial, Trials, refused
from ringmill_accel.rings import Shape, ring_product

OPCODES = SET_MODULUS, LOAD, STORE, MULTIPLY, ADD, SUBTRACT, SELECT = range(0x10, 0x17)
PRIME, BINARY, CYCLIC, TERNARY = range(4)
CAN_OVERLAP, TAKES_INVERSE = 32, 33
"""Bits of the description's fourth word, beside those of the modes."""
SECOND_MODULUS, MAY_OVERLAP = 1 << 50, 1 << 51
"""Bits of a header, on a core that can overlap."""
_NAMES = {MULTIPLY: "multiply", ADD: "add", SUBTRACT: "subtract"}


def header(
    opcode: int,
    to: int = 0,
    a: int = 0,
    b: int = 0,
    size: int = 0,
    mode: int = PRIME,
    reserved: int = 0,
) -> int:
    return opcode | to << 8 | a << 16 | b << 24 | size << 32 | mode << 48 | reserved << 50


def _has(description: Sequence[int], ability: int) -> bool:
    return bool(description[3] >> ability & 1)


def _field_mode(description: Sequence[int]) -> int:
    return PRIME if _has(description, PRIME) else BINARY


def _longest_cyclic_bits(description: Sequence[int]) -> int:
    return description[3] >> 16 & 0xFFFF


def _words(value: int, bits: int) -> list[int]:
    return [value >> bit & 2**64 - 1 for bit in range(0, bits, 64)]


def _refusal(opcode: int, **arguments: int) -> Command:
    about = ", ".join(f"{field} = {value}" for field, value in arguments.items())
    return refused([header(opcode, **arguments)], about)


def _binary_montgomery_product(x: int, y: int, modulus: int, radix_bits: int) -> int:
    """The whole carry-less product, then divided by x^radix_bits."""
    product = 0
    for bit in range(x.bit_length()):
        product ^= (x >> bit & 1) * y << bit
    for _ in range(radix_bits):
        product = (product ^ (product & 1) * modulus) >> 1
    return product


def random_modulus(rng: Random, bits: int, mode: int = PRIME) -> int:
    return 1 << (bits if mode == BINARY else bits - 1) | rng.getrandbits(bits) | 1


class Program(list[Command]):
    """Commands under one modulus, each with the reply that it must get.

    A binary modulus is given with its top term. The residues are `range(self.residues)`.
    """

    flags = 0
    """Added to each header."""

    def __init__(
        self, description: Sequence[int], modulus: int, mode: int = PRIME, flags: int = 0
    ) -> None:
        self.modulus, self.mode, self.flags = modulus, mode, flags
        self.bits = modulus.bit_length() - (mode == BINARY)
        self.residues = 2**self.bits if mode == BINARY else modulus
        self.radix_bits = self.bits + -self.bits % description[2]
        self.slots: dict[int, Any] = {}
        operands = self._words(modulus % 2**self.bits)
        if _has(description, TAKES_INVERSE) and mode == PRIME:
            operands += _words(pow(-modulus, -1, 2**self.radix_bits), self.radix_bits)
        self.append(Command([header(SET_MODULUS, size=self.bits, mode=mode) | flags, *operands]))

    def load(self, to: int, value: Any) -> None:
        self.slots[to] = value
        self.append(Command([header(LOAD, to) | self.flags, *self._words(value)]))

    def store(self, a: int, about: str = "") -> None:
        packet = [header(STORE, a=a) | self.flags]
        self.append(Command(packet, self._words(self.slots[a]), about=about))

    def start(self, opcode: int, to: int, a: int, b: int, size: int = 0, flags: int = 0) -> None:
        """Arithmetic or a select, whose result is left unchecked."""
        if opcode == SELECT:
            self.slots[to] = self.slots[a + b] if b < size else 0
        else:
            self.slots[to] = self._result(opcode, self.slots[a], self.slots[b])
        packet = [header(opcode, to, a, b, size) | self.flags | flags]
        self.append(Command(packet, about=_NAMES.get(opcode, "select")))

    def compute(self, opcode: int, to: int, a: int, b: int) -> None:
        """Also stores the result, so that it is checked."""
        about = f"{_NAMES[opcode]}, {self._describe(self.slots[a], self.slots[b])}"
        self.start(opcode, to, a, b)
        self.store(to, f"store after {about}")

    def select(self, to: int, first: int, count: int, index: int) -> None:
        self.start(SELECT, to, first, index, count)
        self.store(to, "store after select")

    def refuse(self, opcode: int, **arguments: int) -> None:
        self.append(_refusal(opcode, **arguments))

    def _describe(self, x: Any, y: Any) -> str:
        radix = f"{'x' if self.mode == BINARY else 2}^{self.radix_bits}"
        return f"of {x:#x} and {y:#x}, with M = {self.modulus:#x} and R = {radix}"

    def _result(self, opcode: int, x: Any, y: Any) -> Any:
        if self.mode == BINARY:
            if opcode == MULTIPLY:
                return _binary_montgomery_product(x, y, self.modulus, self.radix_bits)
            return x ^ y
        if opcode == MULTIPLY:
            return x * y * pow(2**self.radix_bits, -1, self.modulus) % self.modulus
        return (x + y if opcode == ADD else x - y) % self.modulus

    def _words(self, value: Any) -> list[int]:
        return _words(value, self.bits)


class CyclicProgram(Program):
    """The same modulo x^n - 1 and q. A slot holds a list of coefficients."""

    def __init__(self, description: Sequence[int], n: int, q: int) -> None:
        self.q, self.width, self.bits = q, description[2], n * description[2]
        self.slots = {}
        mode = TERNARY if q == 3 else CYCLIC
        self.append(
            Command([header(SET_MODULUS, size=self.bits, mode=mode), *self._words([q - 1])])
        )

    def _describe(self, x: Any, y: Any) -> str:
        return f"of {x} and {y}, with q = {self.q}"

    def _result(self, opcode: int, x: Any, y: Any) -> Any:
        return ring_product(Shape.CYCLIC, self.q, x, y)

    def _words(self, value: Any) -> list[int]:
        return super()._words(sum(c << i * self.width for i, c in enumerate(value)))


def overlapping(
    description: Sequence[int], sizes: Sequence[int], length: int, order: Random, secrets: Random
) -> list[Command]:
    """Arithmetic under two moduli that need not wait, on so few slots that much of it must."""
    lanes = [
        (Program(description, random_modulus(secrets, bits), flags=flags), range(first, first + 4))
        for bits, flags, first in zip(sizes, (0, SECOND_MODULUS), (0, 4), strict=True)
    ]
    for program, slots in lanes:
        for slot in slots:
            program.load(slot, secrets.randrange(program.residues))
    commands = [command for program, _ in lanes for command in program]
    for _ in range(length):
        program, slots = order.choice(lanes)
        opcode, (to, a, b) = order.choice([MULTIPLY, *_NAMES, SELECT]), order.choices(slots, k=3)
        if opcode == SELECT:
            program.start(
                SELECT, to, a, secrets.randrange(slots.stop - a), slots.stop - a, MAY_OVERLAP
            )
        else:
            program.start(opcode, to, a, b, flags=MAY_OVERLAP)
        commands.append(program[-1])
        if order.random() < 1 / 16:  # Otherwise a later result could hide a wrong one.
            program.store(to, "store after commands that overlap")
            commands.append(program[-1])
    for program, slots in lanes:
        for slot in slots:
            program.store(slot, "store after commands that overlap")
        commands += program[-len(slots) :]
    return commands


def sample_program(description: Sequence[int], rng: Random) -> list[Command]:
    max_bits, last = description[0], description[1] - 1
    commands: list[Command] = []
    if _has(description, CAN_OVERLAP):
        commands += overlapping(description, (min(130, max_bits), 20), 8, rng, rng)
    program: Program
    for n, q, mode in [(11, min(128, 2 ** description[2]), CYCLIC), (8, 3, TERNARY)]:
        if not _has(description, mode):
            continue
        program = CyclicProgram(description, n, q)
        for slot in (0, last):
            program.load(slot, rng.choices(range(q), k=n))
        program.refuse(ADD)
        program.compute(MULTIPLY, 0, 0, last)
        commands += program
    for bits, mode in [(163, PRIME), (64, BINARY), (40, PRIME)]:
        if not _has(description, mode):
            continue
        program = Program(description, random_modulus(rng, min(bits, max_bits), mode), mode)
        program.load(0, rng.randrange(program.residues))
        program.load(last, rng.randrange(program.residues))
        program.compute(MULTIPLY, 1, 0, last)
        program.refuse(MULTIPLY, to=1, reserved=4)
        program.compute(ADD, 2, 1, last)
        program.compute(SUBTRACT, 0, 0, 2)
        program.select(1, 0, 3, rng.randrange(3))
        commands += program
    return commands


def limits(description: Sequence[int], rng: Random) -> list[Command]:
    max_bits, slots, step = description[:3]
    last = slots - 1
    early = [refused([header(opcode, size=1)], "with no modulus") for opcode in OPCODES[1:]]

    mode = _field_mode(description)
    program = Program(description, random_modulus(rng, min(64, max_bits), mode), mode)
    for slot in range(slots):
        program.load(slot, rng.randrange(program.residues))
    for each in (PRIME, BINARY, CYCLIC, TERNARY):
        if not _has(description, each):
            sizes = [step]
        elif each in (CYCLIC, TERNARY):
            sizes = [0, step + 1, _longest_cyclic_bits(description) + step]
        else:
            sizes = [0, max_bits + 1]
        for size in (size for size in sizes if size < 2**16):
            program.refuse(SET_MODULUS, size=size, mode=each)
    if slots < 2**8:
        program.refuse(LOAD, to=slots)
        program.refuse(STORE, a=slots)
        program.refuse(SELECT, to=slots, size=1)
        for opcode, field in product(_NAMES, ("to", "a", "b")):
            program.refuse(opcode, **{field: slots})
    for first, size in [(0, 0), (0, slots + 1), (last, 2), (1, 2**16 - 1)]:
        program.refuse(SELECT, a=first, size=size)
    for opcode, bit in product(OPCODES, range(14)):
        # On a core that can overlap, the lowest asks for a modulus that has not been set.
        if not (_has(description, CAN_OVERLAP) and (bit == 1 or (bit, opcode) == (0, SET_MODULUS))):
            program.refuse(opcode, size=1, reserved=1 << bit)
    for slot in range(slots):
        program.store(slot, "store after commands that were refused")

    for opcode in _NAMES:
        program.compute(opcode, last, last, last)
    for index in range(2**8):
        program.select(0, 0, slots, index)
    program.select(last, last, 1, 0)
    return [*early, *program, Command([WIPE]), *early]


def fill(description: Sequence[int], rng: Random) -> list[Command]:
    """Every slot to its end, in whichever mode has the longest residues."""
    max_bits, slots, step = description[:3]
    mode, n = _field_mode(description), _longest_cyclic_bits(description) // step
    program: Program
    if n * step > max_bits:
        q = 2**step if _has(description, CYCLIC) else 3
        program = CyclicProgram(description, n, q)
        residues: list[Any] = [[rng.randrange(q) for _ in range(n)] for _ in range(slots)]
    else:
        program = Program(description, random_modulus(rng, max_bits, mode), mode)
        residues = [rng.randrange(program.residues) for _ in range(slots)]
    for slot, residue in enumerate(residues):
        program.load(slot, residue)
    if _has(description, CAN_OVERLAP):
        program += Program(description, random_modulus(rng, max_bits, mode), mode, SECOND_MODULUS)
    return program


def read_back(description: Sequence[int]) -> list[Sequence[int]]:
    """The first stores show whether a modulus is still set."""
    moduli = [0, SECOND_MODULUS] if _has(description, CAN_OVERLAP) else [0]
    set_longest = fill(description, Random(0))[0].packet
    return [
        *([header(STORE) | flags] for flags in moduli),
        set_longest,
        *([header(STORE, a=slot)] for slot in range(description[1])),
    ]


def trials(description: Sequence[int], rng: Random) -> Trials:
    max_bits = description[0]
    sizes = sorted({min(bits, max_bits) for bits in (5, 63, 64, 65, 256, max_bits - 1, max_bits)})
    for bits in sizes:
        for mode in (PRIME, BINARY):
            if _has(description, mode):
                yield _trial(description, rng, bits, mode)
    if _has(description, CAN_OVERLAP):
        for pair in pairwise(sizes):
            seed = rng.random()
            yield {
                f"overlapping commands, with secrets {name}": overlapping(
                    description, pair, 100, Random(seed), rng
                )
                for name in "ABC"
            }
    step = description[2]
    longest = _longest_cyclic_bits(description) // step
    for n in sorted({min(n, longest) for n in (5, 64, longest)}):
        for q, mode in [(2**step, CYCLIC), (3, TERNARY)]:
            if _has(description, mode):
                yield _cyclic_trial(description, rng, n, q)


def _cyclic_trial(description: Sequence[int], rng: Random, n: int, q: int) -> Trial:
    operands = {
        "random operands": [[rng.randrange(q) for _ in range(n)] for _ in range(2)],
        "zeros": [[0] * n] * 2,
        "the largest operands": [[q - 1] * n] * 2,
    }
    trial: Trial = {}
    for name, pair in operands.items():
        program = CyclicProgram(description, n, q)
        for slot, operand in enumerate(pair):
            program.load(slot, operand)
        program.compute(MULTIPLY, 2, 0, 1)
        trial[f"{name} of {n} coefficients mod {q}"] = program
    return trial


def _trial(description: Sequence[int], rng: Random, bits: int, mode: int) -> Trial:
    top = 1 << (bits if mode == BINARY else bits - 1)
    moduli = {"a random": random_modulus(rng, bits, mode), "the largest": 2 * top - 1}
    moduli["the least"] = top | 1
    trial: Trial = {}
    for modulus_name, modulus in moduli.items():
        most = (top if mode == BINARY else modulus) - 1
        operands = {
            "random operands": (rng.randint(0, most), rng.randint(0, most)),
            "zeros": (0, 0),
            "1 and the largest residue": (1, most),
            "the largest residue twice": (most, most),
        }
        for index, (operands_name, (x, y)) in enumerate(operands.items()):
            program = Program(description, modulus, mode)
            program.load(0, x)
            program.load(1, y)
            for opcode in _NAMES:
                program.compute(opcode, 2, 0, 1)
            program.select(3, 0, 3, index)
            trial[f"{operands_name} and {modulus_name} {bits}-bit modulus"] = program
    return trial
