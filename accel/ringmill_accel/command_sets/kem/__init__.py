"""Whole KEMs, from bytes to bytes. docs/engines/kem-commands.md specifies the commands."""

from typing import Any

from ringmill_accel import _native
from ringmill_accel.algorithms import ALGORITHMS
from ringmill_accel.command_sets.base import KEM_OPERATIONS, CommandSet
from ringmill_accel.command_sets.kem.description import read_description
from ringmill_accel.command_sets.pricing import Pricing, whole_kem_pricing
from ringmill_accel.engine import Engine
from ringmill_accel.operations import Decaps, KemItem, Operation


class Commands(CommandSet):
    description_words = 2
    quick_work = {"operation": Operation.DECAPS}
    operations = KEM_OPERATIONS
    cycles_follow_public_key = True

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        own = {offer.algorithm for offer in read_description(self.description, engine_name)}
        self.algorithms = tuple(kem for kem in ALGORITHMS if kem in own or kem.lattice in own)

    def measure_prices(self, engine: Engine) -> Pricing:
        return whole_kem_pricing(engine, _size)


def _size(item: KemItem[Any]) -> float:
    """Hashing and transfers grow with the keys. A seed adds most of a key generation."""
    from_seed = isinstance(item, Decaps) and item.algorithm.is_seed(item.private_key)
    return item.algorithm.public_key_size * (1.5 if from_seed else 1)
