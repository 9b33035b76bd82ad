"""The NTT command set, from docs/ntt.md."""

from collections.abc import Sequence
from random import Random

from ringmill_accel.command_sets.port import BAD_ARGUMENT, Command, pack
from ringmill_accel.rings import Shape, ring_product

OPCODES = CONFIGURE, LOAD_TABLE, LOAD, STORE, FORWARD, INVERSE, MULTIPLY = range(0x10, 0x17)
MEMORY_A, MEMORY_B, BOTH = 1, 2, 3
POLYNOMIAL, CONSTANT, GAMMA, WEIGHT, INVERSE_WEIGHT = range(5)
STRAIGHT = 0b10
R = 2**16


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
) -> list[int]:
    options = constant << 32 | accumulate << 21 | factor << 18 | STRAIGHT << 16 | STRAIGHT << 14
    return [options << 8 | header(MULTIPLY, memory, a, b, to)]


def table(q: int, layers: int) -> list[int]:
    size = 2**layers
    root = next(
        r for g in range(2, q) if pow(r := pow(g, (q - 1) // (2 * size), q), size, q) == q - 1
    )
    return [pow(root, int(f"{i:0{layers}b}"[::-1], 2), q) * R % q for i in range(size)]


def sample_program(description: Sequence[int], rng: Random) -> list[Command]:
    """Twice a product, in a ring whose table must be loaded."""
    n, q, layers, per_word = 256, 10753, 8, description[0]
    a, b = ([rng.randrange(q) for _ in range(n)] for _ in range(2))
    twice = [2 * c % q for c in ring_product(Shape.NEGACYCLIC, q, a, b)]
    return [
        Command(configure(n, q, layers)),
        Command(configure(n, q, layers - 2), status=BAD_ARGUMENT),
        Command([LOAD_TABLE, *pack(table(q, layers), per_word, 16)]),
        Command([header(LOAD, MEMORY_A, 7), *pack(a, per_word, 16)]),
        Command([header(LOAD, MEMORY_B, 7), *pack(b, per_word, 16)]),
        Command([header(FORWARD, BOTH, 7, 7)], status=BAD_ARGUMENT),
        Command([header(FORWARD, BOTH, 7, 2)]),
        Command(multiply(MEMORY_A, 4, 7, 7)),
        Command(multiply(MEMORY_A, 4, 7, 7, accumulate=True)),
        Command([header(INVERSE, MEMORY_A, 4, 0)]),
        Command(multiply(MEMORY_A, 1, 4, factor=CONSTANT, constant=R * R * pow(n, -1, q) % q)),
        Command([header(STORE, MEMORY_A, 8)], status=BAD_ARGUMENT),
        Command([header(STORE, MEMORY_A, 1)], pack(twice, per_word, 16)),
    ]


def read_back(description: Sequence[int]) -> list[Sequence[int]]:
    stores = ([header(STORE, memory, slot)] for memory in (MEMORY_A, MEMORY_B) for slot in (0, 1))
    return [configure(1024, 12289, 10), *stores]
