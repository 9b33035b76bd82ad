"""The NTT command set, from docs/engines/ntt.md."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ringmill_accel.command_sets.port import Command, Trials, pack, refused
from ringmill_accel.rings import Shape, ring_product

OPCODES = CONFIGURE, LOAD_TABLE, LOAD, STORE, FORWARD, INVERSE, MULTIPLY = range(0x10, 0x17)
MEMORY_A, MEMORY_B, BOTH = 1, 2, 3
POLYNOMIAL, CONSTANT, GAMMA, WEIGHT, INVERSE_WEIGHT = range(5)
BOTH_LOW, CROSSED, STRAIGHT, BOTH_HIGH = range(4)
R = 2**16
_BUILT_IN_MODULI = 12289, 7681, 3329


class Description(NamedTuple):
    per_word: int
    capacity: int = 2048
    only_q: int = 0
    only_n: int = 0

    def choose(self, *rings: "Ring") -> Sequence["Ring"]:
        """These rings, or the core's only one. A transform needs two slots."""
        if self.only_q:
            return [Ring(self.only_n, self.only_q, self.only_n.bit_length() - 1)]
        longest = self.capacity // 2
        shortened = Ring(longest, 12289, longest.bit_length() - 1)
        return [ring if ring.n <= longest else shortened for ring in rings]


class Ring(NamedTuple):
    n: int
    q: int
    layers: int


_LONGEST = Ring(1024, 12289, 10)
_LOADED = Ring(256, 10753, 8)
_PAIRED = Ring(256, 3329, 7)


def configure(n: int, q: int, layers: int) -> list[int]:
    return [(layers << 36 | (n.bit_length() - 1) << 32 | pow(q, -1, R) << 16 | q) << 8 | CONFIGURE]


def header(opcode: int, memories: int, a: int, b: int = 0, to: int = 0) -> int:
    return (memories << 12 | to << 8 | b << 4 | a) << 8 | opcode


def multiply(
    memory: int,
    to: int,
    a: int,
    b: int = 0,
    factor: int = POLYNOMIAL,
    constant: int = 0,
    accumulate: bool = False,
    a_halves: int = STRAIGHT,
    b_halves: int = STRAIGHT,
) -> list[int]:
    options = constant << 32 | accumulate << 21 | factor << 18 | b_halves << 16 | a_halves << 14
    return [options << 8 | header(MULTIPLY, memory, a, b, to)]


def table(q: int, layers: int) -> list[int]:
    size = 2**layers
    root = next(
        r for g in range(2, q) if pow(r := pow(g, (q - 1) // (2 * size), q), size, q) == q - 1
    )
    return [pow(root, int(f"{i:0{layers}b}"[::-1], 2), q) * R % q for i in range(size)]


def _load(core: Description, memory: int, slot: int, values: Sequence[int]) -> Command:
    return Command([header(LOAD, memory, slot), *pack(values, core.per_word, 16)], about="load")


def _store(core: Description, memory: int, slot: int, values: Sequence[int], about: str) -> Command:
    return Command([header(STORE, memory, slot)], pack(values, core.per_word, 16), about=about)


def _random(rng: Random, ring: Ring) -> list[int]:
    return rng.choices(range(ring.q), k=ring.n)


def _pointwise(ring: Ring, slot: int) -> list[list[int]]:
    """Multiplies the transforms in this slot of each memory, into the other slot of A."""
    other = slot ^ 1
    if 2**ring.layers == ring.n:
        return [multiply(MEMORY_A, other, slot, slot)]
    return [
        multiply(MEMORY_B, other, slot, factor=GAMMA, constant=R % ring.q, a_halves=BOTH_HIGH),
        multiply(MEMORY_A, other, slot, slot, b_halves=BOTH_LOW),
        multiply(MEMORY_A, other, slot, other, accumulate=True, a_halves=CROSSED),
    ]


def _product(core: Description, ring: Ring, a: list[int], b: list[int]) -> list[Command]:
    n, q, layers = ring
    program = [Command(configure(*ring), about="configure")]
    if q not in _BUILT_IN_MODULI:
        program.append(Command([LOAD_TABLE, *pack(table(q, layers), core.per_word, 16)]))
    program += [_load(core, MEMORY_A, 0, a), _load(core, MEMORY_B, 0, b)]

    transformed = layers % 2
    packets = [
        [header(FORWARD, BOTH, 0, 1)],
        *_pointwise(ring, transformed),
        [header(INVERSE, MEMORY_A, transformed ^ 1, transformed)],
    ]
    if core.only_q:
        weigh = [multiply(memory, 0, 0, factor=WEIGHT) for memory in (MEMORY_A, MEMORY_B)]
        packets = [*weigh, *packets, multiply(MEMORY_A, 0, 1, factor=INVERSE_WEIGHT)]
    else:
        scale = R * R * pow(2**layers, -1, q) % q
        packets.append(multiply(MEMORY_A, 0, 1, factor=CONSTANT, constant=scale))
    product = ring_product(Shape.NEGACYCLIC, q, a, b)
    about = f"store after a product with n = {n} and q = {q}"
    return [*program, *map(Command, packets), _store(core, MEMORY_A, 0, product, about)]


def sample_program(description: Sequence[int], rng: Random) -> list[Command]:
    """A product, in a ring whose table must be loaded if the core takes one."""
    core = Description(*description[:4])
    [ring] = core.choose(_LOADED)
    *product, store = _product(core, ring, _random(rng, ring), _random(rng, ring))
    return [
        *product,
        refused(configure(ring.n, ring.q, ring.layers - 2), "configure, with too few layers"),
        refused([header(FORWARD, BOTH, 1, 1)], "forward, from a slot to itself"),
        store,
    ]


def trials(description: Sequence[int], rng: Random) -> Trials:
    core = Description(*description[:4])
    near_the_largest_q = Ring(256, 32257, 8), Ring(512, 32257, 8)
    rings = _PAIRED, Ring(256, 7681, 8), *near_the_largest_q, Ring(512, 12289, 9), _LONGEST
    for ring in core.choose(*rings):
        operands = {
            "random operands": (_random(rng, ring), _random(rng, ring)),
            "zeros": ([0] * ring.n, [0] * ring.n),
            "the largest operands": ([ring.q - 1] * ring.n, [ring.q - 1] * ring.n),
        }
        yield {name: _product(core, ring, a, b) for name, (a, b) in operands.items()}


def limits(description: Sequence[int], rng: Random) -> list[Command]:
    core = Description(*description[:4])
    early = [
        refused([header(opcode, MEMORY_A, 0, 1)], "before any ring is chosen")
        for opcode in OPCODES[1:]
    ]
    program = [*early, *_absent_rings(core), *early]
    for ring in core.choose(_PAIRED, Ring(512, 12289, 9), _LONGEST):
        slots, values = core.capacity // ring.n, _random(rng, ring)
        program += [
            Command(configure(*ring), about="configure"),
            _load(core, MEMORY_A, slots - 1, values),
            *_absent_rings(core),
            *_absent_arguments(core, slots),
            _store(core, MEMORY_A, slots - 1, values, "store after commands that were refused"),
        ]
    return program


def _absent_rings(core: Description) -> list[Command]:
    rings = [Ring(128, 12289, 7), Ring(2048, 12289, 11), Ring(256, 40961, 8)]
    rings += [Ring(512, 12289, 7), Ring(512, 12289, 10), *([_PAIRED] if core.only_q else [])]
    even_q = [configure(512, 12289, 9)[0] ^ 1 << 8]
    return [
        *(refused(configure(*ring), f"configure, with {ring}") for ring in rings),
        refused(even_q, "configure, with an even q"),
    ]


def _absent_arguments(core: Description, slots: int) -> list[Command]:
    absent_factors = [GAMMA] if core.only_q else [WEIGHT, INVERSE_WEIGHT]
    reasons = {
        "no memory": [[header(opcode, 0, 0, 1)] for opcode in OPCODES[2:]],
        "both memories": [[header(opcode, BOTH, 0)] for opcode in (LOAD, STORE, MULTIPLY)],
        "from a slot to itself": [[header(each, MEMORY_A, 1, 1)] for each in (FORWARD, INVERSE)],
        "a factor that the core lacks": [
            multiply(MEMORY_A, 0, 0, factor=factor) for factor in (*absent_factors, 5, 6, 7)
        ],
        "a polynomial factor, in memory B": [multiply(MEMORY_B, 0, 0)],
        "a sum, with a constant": [multiply(MEMORY_A, 0, 0, factor=CONSTANT, accumulate=True)],
        "a table, for a core with one ring": [[LOAD_TABLE]] if core.only_q else [],
    }
    if slots < 2**4:
        reasons[f"slot {slots}, of {slots}"] = [
            *([header(opcode, MEMORY_A, slots)] for opcode in OPCODES[2:]),
            *([header(opcode, MEMORY_A, 0, slots)] for opcode in (FORWARD, INVERSE, MULTIPLY)),
            multiply(MEMORY_A, slots, 0),
        ]
    return [refused(packet, about) for about, packets in reasons.items() for packet in packets]


def _every_slot(core: Description) -> tuple[Ring, list[tuple[int, int]]]:
    [ring] = core.choose(_LONGEST)
    slots = range(core.capacity // ring.n)
    return ring, [(memory, slot) for memory in (MEMORY_A, MEMORY_B) for slot in slots]


def fill(description: Sequence[int], rng: Random) -> list[Command]:
    core = Description(*description[:4])
    ring, places = _every_slot(core)
    loads = (_load(core, *place, _random(rng, ring)) for place in places)
    return [Command(configure(*ring)), *loads]


def read_back(description: Sequence[int]) -> list[Sequence[int]]:
    ring, places = _every_slot(Description(*description[:4]))
    return [configure(*ring), *([header(STORE, *place)] for place in places)]
