"""The Montgomery command set, from docs/montgomery-commands.md, modelled with Python's integers."""

from tests.models import rings
from tests.rtl.port import BAD_ARGUMENT, Command

OPCODES = SET_MODULUS, LOAD, STORE, MULTIPLY, ADD, SUBTRACT, SELECT = range(0x10, 0x17)
PRIME, BINARY, CYCLIC, TERNARY = range(4)


def header(opcode, to=0, a=0, b=0, size=0, mode=PRIME, reserved=0):
    return opcode | to << 8 | a << 16 | b << 24 | size << 32 | mode << 48 | reserved << 50


def binary_product(x, y, modulus, radix_bits):
    """The whole carry-less product, then divided by x^radix_bits."""
    product = 0
    for bit in range(x.bit_length()):
        product ^= (x >> bit & 1) * y << bit
    for _ in range(radix_bits):
        product = (product ^ (product & 1) * modulus) >> 1
    return product


def random_modulus(rng, bits, mode=PRIME):
    return 1 << (bits if mode == BINARY else bits - 1) | rng.getrandbits(bits) | 1


class Program(list):
    """Commands under one modulus, each with the reply that it must get.

    A binary modulus is given with its top term. The residues are `range(self.residues)`.
    """

    def __init__(self, description, modulus, mode=PRIME):
        self.modulus, self.mode = modulus, mode
        self.bits = modulus.bit_length() - (mode == BINARY)
        self.residues = 2**self.bits if mode == BINARY else modulus
        self.radix_bits = self.bits + -self.bits % description[2]
        self.slots = {}
        operand = self._words(modulus % 2**self.bits)
        self.append(Command([header(SET_MODULUS, size=self.bits, mode=mode), *operand]))

    def load(self, to, value):
        self.slots[to] = value
        self.append(Command([header(LOAD, to), *self._words(value)]))

    def store(self, a):
        self.append(Command([header(STORE, a=a)], self._words(self.slots[a])))

    def compute(self, opcode, to, a, b):
        """Also stores the result, so that it is checked."""
        self.slots[to] = self._result(opcode, self.slots[a], self.slots[b])
        self.append(Command([header(opcode, to, a, b)]))
        self.store(to)

    def select(self, to, first, count, index):
        self.slots[to] = self.slots[first + index] if index < count else 0
        self.append(Command([header(SELECT, to, first, index, count)]))
        self.store(to)

    def refuse(self, opcode, **arguments):
        self.append(Command([header(opcode, **arguments)], status=BAD_ARGUMENT))

    def _result(self, opcode, x, y):
        if opcode != MULTIPLY:
            return (
                x ^ y if self.mode == BINARY else (x + y if opcode == ADD else x - y) % self.modulus
            )
        if self.mode == BINARY:
            return binary_product(x, y, self.modulus, self.radix_bits)
        return x * y * pow(2**self.radix_bits, -1, self.modulus) % self.modulus

    def _words(self, value):
        return [value >> bit & 2**64 - 1 for bit in range(0, self.bits, 64)]


class CyclicProgram(Program):
    """The same modulo x^n - 1 and q. A slot holds a list of coefficients."""

    def __init__(self, description, n, q):
        self.q, self.width, self.bits = q, description[2], n * description[2]
        self.slots = {}
        mode = TERNARY if q == 3 else CYCLIC
        self.append(
            Command([header(SET_MODULUS, size=self.bits, mode=mode), *self._words([q - 1])])
        )

    def _result(self, opcode, x, y):
        return rings.product("cyclic", self.q, x, y)

    def _words(self, value):
        return super()._words(sum(c << i * self.width for i, c in enumerate(value)))


def sample_program(description, rng):
    last = description[1] - 1
    commands = []
    for n, q, mode in [(11, 128, CYCLIC), (8, 3, TERNARY)]:
        if not description[3] >> mode & 1:
            continue
        program = CyclicProgram(description, n, q)
        for slot in (0, last):
            program.load(slot, rng.choices(range(q), k=n))
        program.refuse(ADD)
        program.compute(MULTIPLY, 0, 0, last)
        commands += program
    for bits, mode in [(163, PRIME), (64, BINARY), (40, PRIME)]:
        if not description[3] >> mode & 1:
            continue
        program = Program(description, random_modulus(rng, bits, mode), mode)
        program.load(0, rng.randrange(program.residues))
        program.load(last, rng.randrange(program.residues))
        program.compute(MULTIPLY, 1, 0, last)
        program.refuse(MULTIPLY, to=1, reserved=1)
        program.compute(ADD, 2, 1, last)
        program.compute(SUBTRACT, 0, 0, 2)
        program.select(1, 0, 3, rng.randrange(3))
        commands += program
    return commands


def read_back(description):
    """The first store shows whether a modulus is still set."""
    max_bits, slots, *_ = description
    widest = Program(description, 2**max_bits - 1)[0].packet
    return [[header(STORE)], widest, *([header(STORE, a=slot)] for slot in range(slots))]
