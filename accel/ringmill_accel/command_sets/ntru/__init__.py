"""NTRU's key pairs, encryption and decryption. docs/engines/ntru-commands.md has the commands."""

from ringmill_accel import _native
from ringmill_accel.algorithms import ALGORITHMS, Family
from ringmill_accel.command_sets.base import KEM_OPERATIONS, CommandSet
from ringmill_accel.command_sets.pricing import Pricing, whole_kem_pricing
from ringmill_accel.engine import Engine
from ringmill_accel.operations import Operation


class Commands(CommandSet):
    description_words = 2
    quick_work = {"operation": Operation.DECAPS}
    fitting_work = {"algorithm": "NTRU-HPS-2048-509"}
    operations = KEM_OPERATIONS

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        max_n, max_q_bits = self.description[:2]
        self.algorithms = tuple(
            kem
            for kem in ALGORITHMS
            if kem.family is Family.NTRU and kem.ring.n <= max_n and kem.ring.q <= 2**max_q_bits
        )

    def measure_prices(self, engine: Engine) -> Pricing:
        return whole_kem_pricing(engine)
