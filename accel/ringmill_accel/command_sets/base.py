"""What every command set says about a core that speaks it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from ringmill_accel import _native
from ringmill_accel.algorithms import ALGORITHMS, Algorithm
from ringmill_accel.command_sets.port import DESCRIBE
from ringmill_accel.command_sets.pricing import Pricing
from ringmill_accel.engine import Engine
from ringmill_accel.errors import EngineFaultError, UnsupportedError
from ringmill_accel.operations import Item, Operation, PolyMultiply
from ringmill_accel.rings import Ring

KEM_OPERATIONS = (Operation.KEYGEN, Operation.ENCAPS, Operation.DECAPS)

WorkKeys = Mapping[str, object]
"""Some keys of a scenario's [[work]] table."""


def ring_work(ring: Ring, b_bound: int = 0) -> WorkKeys:
    return {"ring": ring.shape.label, "n": ring.n, "q": ring.q, "b_bound": b_bound or None}


class CommandSet(ABC):
    """One core's abilities, from its answer to `describe`."""

    description_words: ClassVar[int]
    quick_work: WorkKeys
    """What `lab sweep` runs by default: an operation that is quick even on a small core."""
    fitting_work: WorkKeys = {}
    """Replaces the lab's usual values, where such a core could not do them."""
    cycles_follow_public_key: bool = False
    """Whether the core itself may sample from a public key, by rejection."""

    operations: tuple[Operation, ...]
    algorithms: tuple[Algorithm, ...] = ()

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        self._engine_name = engine_name
        ((reply, _),) = design.exchange([[DESCRIBE]])
        self.description = reply[:-1]
        if len(self.description) < self.description_words:
            raise EngineFaultError(
                f"{engine_name} answers `describe` with {len(self.description)} words, and its "
                f"command set has {self.description_words}; check the manifest's command_set"
            )

    def kems_that_fit(self) -> tuple[Algorithm, ...]:
        """Those in whose ring `check` allows every product."""
        return tuple(kem for kem in ALGORITHMS if self._multiplies_in(kem.ring))

    def _multiplies_in(self, ring: Ring) -> bool:
        zero = [0] * ring.n
        try:
            self.check(PolyMultiply(ring.shape, ring.q, zero, zero))
        except UnsupportedError:
            return False
        return True

    def check(self, item: Item[Any]) -> None:  # noqa: B027 (most items fit)
        """Raises `UnsupportedError` for an item that does not fit the core."""

    @abstractmethod
    def measure_prices(self, engine: Engine) -> Pricing:
        """Runs a few items on the core's engine, to learn what any other would cost."""
