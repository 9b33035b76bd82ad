"""The NTRU command set, from docs/engines/ntru-commands.md."""

from collections.abc import Sequence
from enum import IntEnum
from random import Random
from typing import NamedTuple

from ringmill_accel.command_sets.ntru import model
from ringmill_accel.command_sets.port import Command, Trial, Trials, pack, refused

OPCODES = LOAD, STORE, KEY_PAIR, ENCRYPT, DECRYPT, RUN = range(0x10, 0x16)
A, T, Y, Z, U, H = range(0, 48, 8)
F, F3, G, R, M, Y2, SPARE = range(48, 55)
_MEMORY_WORDS = 2048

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


def _span(opcode: int, address: int, length: int) -> int:
    return (length << 16 | address) << 8 | opcode


def load(page: int, words: Sequence[int]) -> Command:
    return Command([_span(LOAD, 32 * page, len(words)), *words])


def expect(page: int, words: Sequence[int], about: str = "") -> Command:
    return Command([_span(STORE, 32 * page, len(words))], words, about=about)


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
        expect(H, wide(h), "h, after key_pair"),
        expect(F, packed(f), "f, after key_pair"),
        expect(F3, packed(f_inverse), "1/f, after key_pair"),
        expect(U, wide(h_inverse), "1/h, after key_pair"),
        *load_message_draw,
        Command([chosen.header(ENCRYPT)]),
        expect(H, wide(c), "c, after encrypt"),
        Command([chosen.header(DECRYPT)]),
        expect(R, packed(r), "r and the verdict, after decrypt"),
        expect(M, packed(m), "m, after decrypt"),
    ]


def _decryptions(chosen: Set, rng: Random) -> Trial:
    """Of a valid ciphertext, and of one that breaks each of the rules in turn."""
    n, q, hrss = chosen.n, chosen.q, chosen.hrss
    _, f, g = draw_samples(chosen, rng, is_key=True)
    h, f_inverse, h_inverse = model.key_pair(f, g, q, hrss)
    _, r, m = draw_samples(chosen, rng, is_key=False)

    def changed(a: list[int], index: int, value: int) -> list[int]:
        return [*a[:index], value, *a[index + 1 :]]

    plaintexts = {
        "a valid ciphertext": (r, m),
        "a ciphertext whose r starts with 2": (changed(r, 0, 2), m),
        "a ciphertext whose r ends with -2": (changed(r, n - 2, -2), m),
    }
    if not hrss:
        one, minus_one, zero = (m.index(trit) for trit in (1, -1, 0))
        plaintexts |= {
            "a ciphertext whose m is too heavy": (r, changed(m, zero, 1)),
            "a ciphertext whose m is too light": (r, changed(changed(m, one, 0), minus_one, 0)),
            "a ciphertext whose m is unbalanced": (r, changed(m, one, -1)),
        }
    ciphertexts = {name: model.encrypt(h, *pair, q, hrss) for name, pair in plaintexts.items()}
    noise = rng.choices(range(q), k=n - 1)
    ciphertexts["a random ciphertext"] = [*noise, -sum(noise) % q]

    key = [load(F, packed(f)), load(F3, packed(f_inverse)), load(U, wide(h_inverse))]
    trial: Trial = {}
    for name, c in ciphertexts.items():
        r, m = model.decrypt(c, f, f_inverse, h_inverse, q, chosen.weight)
        trial[name] = [
            *key,
            load(H, wide(c)),
            Command([chosen.header(DECRYPT)], about="decrypt"),
            expect(R, packed(r), f"r and the verdict, for {name} in {chosen}"),
            expect(M, packed(m), f"m, for {name} in {chosen}"),
        ]
    return trial


def sample_program(description: Sequence[int], rng: Random) -> list[Command]:
    chosen = Set(29, 11, 8) if rng.getrandbits(1) or description[1] < 13 else Set(29, 13)
    values = [rng.randrange(chosen.q) for _ in range(chosen.n)]
    return [
        refused([Set(31, 11).header(ENCRYPT)], "encrypt, with an n that is 3 mod 4"),
        refused([_span(STORE, _MEMORY_WORDS - 1, 2)], "store, past the memory's end"),
        *exchange(chosen, rng),
        load(A, wide(values)),
        chosen.run(instruction(Do.REDUCE_WIDE, Z, A)),
        expect(Z, wide(model.mod_phi(values, chosen.q))),
    ]


def trials(description: Sequence[int], rng: Random) -> Trials:
    max_n, max_q_bits, *_ = description
    for chosen in (Set(29, 11, 8), Set(29, 13), Set(101, 11, 32), Set(101, 13)):
        if chosen.n <= max_n and chosen.q_bits <= max_q_bits:
            yield {f"draw {draw} in {chosen}": exchange(chosen, rng) for draw in range(4)}
            yield _decryptions(chosen, rng)


def limits(description: Sequence[int], rng: Random) -> list[Command]:
    max_n, max_q_bits, *_ = description
    inside = [Set(5, 2, 4), Set(max_n, max_q_bits, max_n - 1)]
    outside = [Set(n, 2) for n in (0, 1, 6, 7, 8, max_n + 4, 2**15 + 5)]
    outside += [Set(5, 1), Set(5, max_q_bits + 1), Set(5, 2**15 + 2), Set(5, 2, 5)]
    spans = [(0, 0), (0, _MEMORY_WORDS + 1), (_MEMORY_WORDS - 1, 2), (2**16 - 1, 2)]
    last_page = [rng.getrandbits(64) for _ in range(32)]
    return [
        *(chosen.run() for chosen in inside),
        load(63, last_page),
        *(refused([each.header(code)], str(each)) for each in outside for code in OPCODES[2:]),
        *(
            refused([_span(opcode, address, length)], f"{length} words from address {address}")
            for address, length in spans
            for opcode in (LOAD, STORE)
        ),
        expect(63, last_page, "store after commands that were refused"),
    ]


def fill(description: Sequence[int], rng: Random) -> list[Command]:
    return [load(0, [rng.getrandbits(64) for _ in range(_MEMORY_WORDS)])]


def read_back(description: Sequence[int]) -> list[Sequence[int]]:
    return [[_span(STORE, 0, _MEMORY_WORDS)]]
