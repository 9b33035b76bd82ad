"""The Montgomery command set, from docs/montgomery-commands.md, modelled with Python's integers."""

from tests.rtl.port import BAD_ARGUMENT, Command

OPCODES = SET_MODULUS, LOAD, STORE, MULTIPLY, ADD, SUBTRACT, SELECT = range(0x10, 0x17)


def header(opcode, to=0, a=0, b=0, size=0, reserved=0):
    return opcode | to << 8 | a << 16 | b << 24 | size << 32 | reserved << 48


class Program(list):
    """Commands under one modulus, each with the reply that it must get."""

    def __init__(self, description, modulus):
        bits, radix_step = modulus.bit_length(), description[2]
        self.modulus = modulus
        self.radix = 2 ** (bits + -bits % radix_step)
        self.slots = {}
        self.append(Command([header(SET_MODULUS, size=bits), *self._words(modulus)]))

    def load(self, to, value):
        self.slots[to] = value
        self.append(Command([header(LOAD, to), *self._words(value)]))

    def store(self, a):
        self.append(Command([header(STORE, a=a)], self._words(self.slots[a])))

    def compute(self, opcode, to, a, b):
        """Also stores the result, so that it is checked."""
        x, y = self.slots[a], self.slots[b]
        product = x * y * pow(self.radix, -1, self.modulus)
        self.slots[to] = {MULTIPLY: product, ADD: x + y, SUBTRACT: x - y}[opcode] % self.modulus
        self.append(Command([header(opcode, to, a, b)]))
        self.store(to)

    def select(self, to, first, count, index):
        self.slots[to] = self.slots[first + index] if index < count else 0
        self.append(Command([header(SELECT, to, first, index, count)]))
        self.store(to)

    def refuse(self, opcode, **arguments):
        self.append(Command([header(opcode, **arguments)], status=BAD_ARGUMENT))

    def _words(self, value):
        return [value >> bit & 2**64 - 1 for bit in range(0, self.modulus.bit_length(), 64)]


def sample_program(description, rng):
    last = description[1] - 1
    commands = []
    for bits in (163, 40):
        program = Program(description, 1 << bits - 1 | rng.getrandbits(bits) | 1)
        program.load(0, rng.randrange(program.modulus))
        program.load(last, rng.randrange(program.modulus))
        program.compute(MULTIPLY, 1, 0, last)
        program.refuse(MULTIPLY, to=1, reserved=1)
        program.compute(ADD, 2, 1, last)
        program.compute(SUBTRACT, 0, 0, 2)
        program.select(1, 0, 3, rng.randrange(3))
        commands += program
    return commands


def read_back(description):
    """The first store shows whether a modulus is still set."""
    max_bits, slots, _ = description
    widest = Program(description, 2**max_bits - 1)[0].packet
    return [[header(STORE)], widest, *([header(STORE, a=slot)] for slot in range(slots))]
