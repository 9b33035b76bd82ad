"""Drives exponentiator.sv. docs/hardware/drivers.md in Ringmill's manual explains the calls."""

from ringmill_driver import Driver

CONTROL, STATUS, WIDTH, MODULUS_BITS, EXPONENT_BITS = 0x00, 0x04, 0x08, 0x0C, 0x10
MODULUS, BASE, EXPONENT, RESULT = 0x1000, 0x2000, 0x3000, 0x4000
START, WIPE = 1, 2
DONE = 1


class Exponentiator(Driver):
    def start(self):
        self.max_bits = self.bus.read(WIDTH)

    def modexp(self, base, exponent, modulus):
        bits = modulus.bit_length()
        # A short exponent is public. Of any other, the cycles show only how many words it has.
        length = max(1, exponent.bit_length())
        exponent_bits = length if length <= 32 else min(-(-length // 64) * 64, self.max_bits)

        self.step("load")
        self.bus.write_words(MODULUS_BITS, [bits, exponent_bits])
        self.bus.write_number(MODULUS, modulus, bits)
        self.bus.write_number(BASE, base, bits)
        self.bus.write_number(EXPONENT, exponent, exponent_bits)

        self.step("power")
        self.bus.write(CONTROL, START)
        self.bus.poll(STATUS, DONE)

        self.step("store")
        result = self.bus.read_number(RESULT, bits)
        self.bus.write(CONTROL, WIPE)  # It also clears the words that the next call leaves out.
        return result
