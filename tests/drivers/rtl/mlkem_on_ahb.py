"""Drives mlkem_on_ahb.sv. It passes over the core's verdict on a key, as most cores have none."""

from ringmill_driver import Driver

DATA, LAST, REPLY = 0x0, 0x4, 0x8
WIPE, KEYGEN, ENCAPS, DECAPS = 0x02, 0x10, 0x11, 0x12
SIZES = {
    "ML-KEM-512": (800, 1632, 768),
    "ML-KEM-768": (1184, 2400, 1088),
    "ML-KEM-1024": (1568, 3168, 1568),
}


class MlKem(Driver):
    algorithms = tuple(SIZES)

    def keygen(self, algorithm, randomness):
        public, private, _ = SIZES[algorithm]
        private_key, public_key = self.command(KEYGEN, algorithm, randomness, private, public)
        return public_key, private_key

    def encaps(self, algorithm, public_key, randomness):
        operands = public_key + randomness
        return self.command(ENCAPS, algorithm, operands, SIZES[algorithm][2], 32, 8)[:2]

    def decaps(self, algorithm, private_key, ciphertext):
        return self.command(DECAPS, algorithm, ciphertext + private_key, 32, 8)[0]

    def wipe(self):
        self.send(WIPE.to_bytes(8, "little"))
        self.bus.read_bytes(REPLY, 8, fifo=True)

    def command(self, opcode, algorithm, operands, *sizes):
        self.step("load")
        self.send((self.algorithms.index(algorithm) << 8 | opcode).to_bytes(8, "little") + operands)
        self.step("store")
        *results, status = (self.bus.read_bytes(REPLY, size, fifo=True) for size in (*sizes, 8))
        assert status[0] == 0
        return results

    def send(self, packet):
        self.bus.write_bytes(DATA, packet[:-4], fifo=True)
        self.bus.write_bytes(LAST, packet[-4:])
