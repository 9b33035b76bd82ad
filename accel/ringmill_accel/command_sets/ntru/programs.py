"""The NTRU command set, from docs/ntru-commands.md."""

from collections.abc import Sequence
from enum import IntEnum
from random import Random
from typing import NamedTuple

from ringmill_accel.command_sets.ntru import model
from ringmill_accel.command_sets.port import BAD_ARGUMENT, Command, pack

OPCODES = LOAD, STORE, KEY_PAIR, ENCRYPT, DECRYPT, RUN = range(0x10, 0x16)
A, T, Y, Z, U, H = range(0, 48, 8)
F, F3, G, R, M, Y2, SPARE = range(48, 55)

Do = IntEnum(
    "Do",
    "FINISH MULTIPLY_WIDE MULTIPLY_PACKED RESIDUAL_WIDE RESIDUAL_PACKED MULTIPLY_MOD_3 "
    "INVERT_MOD_2 INVERT_MOD_3 SORT SAMPLE ORIENT UNTAG SCALE PARITY REDUCE_PACKED REDUCE_WIDE "
    "ADD_LIFT SUBTRACT_LIFT CHECK",
    start=0,
)


class Set(NamedTuple):
    n: int
    q_bits: int
    weight: int = 0
    """0 for HRSS."""

    @property
    def q(self) -> int:
        return 1 << self.q_bits

    @property
    def hrss(self) -> bool:
        return not self.weight

    def header(self, opcode: int) -> int:
        return (self.weight << 32 | self.q_bits << 16 | self.n) << 8 | opcode

    def run(self, *instructions: int) -> Command:
        return Command([self.header(RUN), *instructions, Do.FINISH])


def instruction(operation: Do, to: int, a: int, b: int = 0, alone: bool = True) -> int:
    return alone << 32 | to << 24 | b << 16 | a << 8 | operation


def wide(values: Sequence[int]) -> list[int]:
    return pack(values, 4, 16)


def packed(trits: Sequence[int]) -> list[int]:
    return pack([trit % 3 for trit in trits], 32, 2)


def keys(values: Sequence[int]) -> list[int]:
    return pack(values, 2, 32)


def load(page: int, words: Sequence[int]) -> Command:
    return Command([(len(words) << 16 | 32 * page) << 8 | LOAD, *words])


def expect(page: int, words: Sequence[int]) -> Command:
    return Command([(len(words) << 16 | 32 * page) << 8 | STORE], words)


def draw_samples(
    chosen: Set, rng: Random, is_key: bool
) -> tuple[list[Command], list[int], list[int]]:
    """Commands that load a draw, and the two polynomials that it stands for."""
    n, weight = chosen.n, chosen.weight
    first, second = rng.randbytes(n - 1), rng.randbytes(n - 1)
    if chosen.hrss:
        a, b = model.sample(first), model.sample(second)
        if is_key:
            a, b = model.orient(a), model.orient(b)
        return [load(T, wide(first)), load(Y, wide(second))], a, b
    tags = [1] * (weight // 2) + [2] * (weight // 2) + [0] * (n - 1 - weight)
    tagged = [rng.randrange(-(2**29), 2**29) * 4 + tag for tag in tags]
    return (
        [load(T, wide(first)), load(Y, keys(tagged))],
        model.sample(first),
        model.untag(sorted(tagged)),
    )


def exchange(chosen: Set, rng: Random) -> list[Command]:
    """A key pair, an encryption, and its decryption, for an n whose Phi is irreducible."""
    q, hrss = chosen.q, chosen.hrss
    load_key_draw, f, g = draw_samples(chosen, rng, is_key=True)
    h, f_inverse, h_inverse = model.key_pair(f, g, q, hrss)
    load_message_draw, r, m = draw_samples(chosen, rng, is_key=False)
    c = model.encrypt(h, r, m, q, hrss)
    assert model.decrypt(c, f, f_inverse, h_inverse, q, chosen.weight) == (r, m)
    return [
        *load_key_draw,
        Command([chosen.header(KEY_PAIR)]),
        expect(H, wide(h)),
        expect(F, packed(f)),
        expect(F3, packed(f_inverse)),
        expect(U, wide(h_inverse)),
        *load_message_draw,
        Command([chosen.header(ENCRYPT)]),
        expect(H, wide(c)),
        Command([chosen.header(DECRYPT)]),
        expect(R, packed(r)),
        expect(M, packed(m)),
    ]


def sample_program(description: Sequence[int], rng: Random) -> list[Command]:
    chosen = Set(29, 11, 8) if rng.getrandbits(1) else Set(29, 13)
    values = [rng.randrange(chosen.q) for _ in range(chosen.n)]
    return [
        Command([Set(31, 11).header(ENCRYPT)], status=BAD_ARGUMENT),
        Command([(2 << 16 | 2047) << 8 | STORE], status=BAD_ARGUMENT),
        *exchange(chosen, rng),
        load(A, wide(values)),
        chosen.run(instruction(Do.REDUCE_WIDE, Z, A)),
        expect(Z, wide(model.mod_phi(values, chosen.q))),
    ]


def read_back(description: Sequence[int]) -> list[Sequence[int]]:
    return [expect(0, [0] * 2048).packet]
