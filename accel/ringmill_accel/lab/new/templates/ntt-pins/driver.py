"""Drives transformer.sv. docs/hardware/drivers.md in Ringmill's manual explains the calls."""

from ringmill_driver import Driver


class Transformer(Driver):
    def ntt(self, f):
        self.load("load_a", f)
        return self.compute("ntt")

    def inverse_ntt(self, f):
        self.load("load_a", f)
        return self.compute("inverse_ntt")

    def multiply_ntts(self, f, g):
        self.load("load_a", f)
        self.load("load_b", g)
        return self.compute("multiply")

    def load(self, pin, coefficients):
        self.step("load")
        self.pulse(pin)
        self.feed({"data_in": coefficients})

    def compute(self, operation):
        self.step(operation)
        self.pulse(f"start_{operation}")
        self.wait("done")

        self.step("store")
        self.pulse("read_a")
        return self.collect("data_out", 256, when="data_valid")

    def wipe(self):
        self.pulse("clear")
        self.wait("done")
