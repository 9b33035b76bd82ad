"""What a core says of its algorithms, in its answer to `describe`."""

from collections.abc import Sequence
from typing import NamedTuple

from ringmill_accel.algorithms import ALGORITHMS, Algorithm
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.schemes import choose_instruction_set, load_schemes


class Offer(NamedTuple):
    number: int
    """By which a header names it."""
    algorithm: Algorithm
    takes_seed: bool
    keygen_random_size: int
    encaps_random_size: int


def read_description(description: Sequence[int], engine_name: str = "the core") -> list[Offer]:
    seeds, *words = description
    text = b"".join(word.to_bytes(8, "little") for word in words).rstrip(b"\0")
    known = {algorithm.name: algorithm for algorithm in ALGORITHMS}
    offers = []
    for number, name in enumerate(text.decode("ascii", "backslashreplace").split(" ")):
        if name not in known:
            raise EngineFaultError(
                f"{engine_name} says that it has the algorithm {name!r}; a name must be spelt as "
                "`ringmill algorithms` lists it, with one space before the next"
            )
        keygen, encaps = load_schemes(choose_instruction_set()).find_kem(name).draws
        if not keygen:
            raise EngineFaultError(
                f"{engine_name} says that it has {name}, whose key generation draws no fixed "
                "number of random bytes, as the kem commands need"
            )
        takes_seed = bool(seeds >> number & 1 and known[name].seed_size)
        offers.append(Offer(number, known[name], takes_seed, sum(keygen), encaps))
    return offers
