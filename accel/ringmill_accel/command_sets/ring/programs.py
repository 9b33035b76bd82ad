"""The commands of docs/engines/ring-commands.md, and schoolbook products to check them against."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ringmill_accel.command_sets.port import Command, Trial, Trials, pack, refused

OPCODES = CONFIGURE, LOAD, MULTIPLY, STORE = range(0x10, 0x14)
SHAPES = CYCLIC, NEGACYCLIC, NTRU_PRIME = range(3)

ONE_RING = 2
"""In place of `any_modulus`: n is always `lanes`, and q always `max_modulus`."""

Polynomial = Sequence[int]


class Description(NamedTuple):
    lanes: int
    small_per_word: int
    results_per_word: int
    small_bound: int
    max_modulus: int
    any_modulus: int
    shapes: int
    max_terms: int

    def built_shapes(self) -> list[int]:
        return [shape for shape in SHAPES if self.shapes >> shape & 1]

    def has_one_ring(self) -> bool:
        return self.any_modulus == ONE_RING

    def nearest(self, n: int, q: int) -> tuple[int, int]:
        """The size that the core takes in place of one that is within its modulus's rules."""
        return (self.lanes, self.max_modulus) if self.has_one_ring() else (min(n, self.lanes), q)

    def digit_bound(self, shape: int) -> int:
        return self.small_bound // 2 if shape == NTRU_PRIME else self.small_bound


def schoolbook(shape: int, q: int, pairs: Sequence[tuple[Polynomial, Polynomial]]) -> list[int]:
    """The sum of each pair's product: multiplied out in full, then folded from the top."""
    n = len(pairs[0][0])
    full = [0] * (2 * n - 1)
    for a, b in pairs:
        for i, factor in enumerate(a):
            full[i : i + n] = [c + factor * x for c, x in zip(full[i : i + n], b, strict=True)]
    for degree in range(2 * n - 2, n - 1, -1):
        full[degree - n] += -full[degree] if shape == NEGACYCLIC else full[degree]
        if shape == NTRU_PRIME:
            full[degree - n + 1] += full[degree]
    return [coefficient % q for coefficient in full[:n]]


def configure(shape: int, n: int, q: int) -> list[int]:
    length = (q - 1).bit_length()
    return [(shape << 32 | q << 16 | n) << 8 | CONFIGURE, length << 32 | 2 ** (31 + length) // q]


def load(core: Description, small: Polynomial) -> list[int]:
    return [LOAD, *reversed(pack(small, core.small_per_word, 4))]


def multiply(large: Polynomial, shift: int = 0) -> list[int]:
    return [shift << 8 | MULTIPLY, *pack(large, 4, 16)]


def random_terms(
    core: Description, rng: Random, shape: int, n: int, q: int, shifts: Sequence[int]
) -> tuple[list[Command], list[int]]:
    """Commands that add a product for each shift, and what the accumulators then hold."""
    bound = core.digit_bound(shape)
    commands, pairs = [], []
    for shift in shifts:
        small = [rng.randint(-bound, bound) for _ in range(n)]
        large = [rng.randrange(q) for _ in range(n)]
        commands += [Command(load(core, small)), Command(multiply(large, shift))]
        pairs.append(([c << shift for c in small], large))
    return commands, schoolbook(shape, q, pairs)


def sample_program(description: Sequence[int], rng: Random) -> list[Command]:
    core = Description(*description[:8])
    program = []
    for shape in core.built_shapes():
        n = rng.randint(min(core.lanes, 8), min(core.lanes, 50))
        q = rng.randint(3, core.max_modulus) if core.any_modulus else core.max_modulus // 2
        n, q = core.nearest(n, q)
        terms, total = random_terms(core, rng, shape, n, q, [0, rng.randrange(1, 15), 15])
        program += [
            Command(configure(shape, n, q)),
            refused(configure(shape, core.lanes + 1, q), "configure, with too long an n"),
            *terms,
            Command([STORE], pack(total, core.results_per_word, 16)),
        ]
    left_behind, _ = random_terms(core, rng, shape, n, q, [3])
    return program + left_behind


def limits(description: Sequence[int], rng: Random) -> list[Command]:
    core = Description(*description[:8])
    shape, (n, q) = core.built_shapes()[0], core.nearest(5, core.max_modulus)
    outside = [(shape, 0, q), (shape, core.lanes + 1, q), (shape, n, 1), (shape, n, q + 1)]
    outside += [(absent, n, q) for absent in range(4) if absent not in core.built_shapes()]
    if not core.any_modulus:
        outside += [(shape, n, 3), (shape, n, 2 * q % 2**16 or 1)]
    if core.has_one_ring():
        outside += [(shape, n - 1, q), (shape, n, q - 1), (shape, n, q // 2)]
    refusals = [
        refused(configure(*ring), "configure, with shape {}, n = {} and q = {}".format(*ring))
        for ring in outside
    ]
    early = [refused([opcode], "before any ring is chosen") for opcode in (LOAD, MULTIPLY, STORE)]

    program = [*early, *refusals, *early, Command(configure(shape, n, q))]
    for shift in range(16):
        terms, total = random_terms(core, rng, shape, n, q, [shift])
        stored = pack(total, core.results_per_word, 16)
        program += [*terms, *refusals, Command([STORE], stored, about=f"a shift of {shift}")]
    zeros = pack([0] * n, core.results_per_word, 16)
    return [*program, Command([STORE], zeros, about="a second store")]


def fill(description: Sequence[int], rng: Random) -> list[Command]:
    """A product in the accumulators, and another operand in the small register."""
    core = Description(*description[:8])
    ring = core.built_shapes()[0], core.lanes, core.max_modulus
    small, large = [1] * core.lanes, rng.choices(range(core.max_modulus), k=core.lanes)
    packets = configure(*ring), load(core, small), multiply(large), load(core, small)
    return [Command(packet) for packet in packets]


def read_back(description: Sequence[int]) -> list[Sequence[int]]:
    """Every accumulator; then the whole small register, times one."""
    core = Description(*description[:8])
    ring = configure(core.built_shapes()[0], core.lanes, core.max_modulus)
    return [ring, [STORE], multiply([1] + [0] * (core.lanes - 1)), [STORE]]


def trials(description: Sequence[int], rng: Random) -> Trials:
    core = Description(*description[:8])
    moduli = {core.max_modulus, 3 if core.any_modulus else 2}
    for n, q in sorted({core.nearest(n, q) for n in (5, 64, core.lanes) for q in moduli}):
        for shape in core.built_shapes():
            yield _trial(core, rng, shape, n, q)


def _trial(core: Description, rng: Random, shape: int, n: int, q: int) -> Trial:
    bound = core.digit_bound(shape)
    operands = {
        "random operands": (rng.choices(range(-bound, bound + 1), k=n), rng.choices(range(q), k=n)),
        "zeros": ([0] * n, [0] * n),
        "the largest operands": ([bound] * n, [q - 1] * n),
        "the most negative operands": ([-bound] * n, [q - 1] * n),
    }
    trial: Trial = {}
    for name, (small, large) in operands.items():
        case = f"{name}, in shape {shape} with n = {n} and q = {q}"
        product = pack(schoolbook(shape, q, [(small, large)]), core.results_per_word, 16)
        trial[case] = [
            Command(configure(shape, n, q), about="configure"),
            Command(load(core, small), about="load"),
            Command(multiply(large), about="multiply"),
            Command([STORE], product, about=f"store after a product of {case}"),
        ]
    return trial
