"""The KEMs that Ringmill knows."""

from dataclasses import dataclass
from functools import partial

from ringmill_accel.names import Names
from ringmill_accel.rings import Ring, Shape


@dataclass(frozen=True, slots=True, eq=False)
class Algorithm:
    """One parameter set. Sizes are in bytes. Each exists once, so identity is equality."""

    name: str
    nist_level: int
    public_key_size: int
    private_key_size: int
    ciphertext_size: int
    ring: Ring
    """Where its products are. NTRU and sntrup also multiply modulo smaller numbers."""
    rank: int = 1
    """Polynomials in a secret."""
    shared_secret_size: int = 32
    seed_size: int = 0
    """The size of the private key's short form; 0 where there is none."""
    standard: str = ""
    """The standard that defines it; empty where there is none."""
    note: str = ""
    """What to know before choosing it."""

    @property
    def standardised(self) -> bool:
        return bool(self.standard)


_KYBER_RING = Ring(Shape.NEGACYCLIC, 256, 3329)
_SABER_RING = Ring(Shape.NEGACYCLIC, 256, 8192)
_PRIME_RINGS = {
    p: Ring(Shape.NTRU_PRIME, p, q)
    for p, q in ((653, 4621), (761, 4591), (857, 5167), (953, 6343), (1013, 7177), (1277, 7879))
}

_RESEARCH = "A round 3 candidate that NIST did not standardise; for research and comparison."

_mlkem = partial(
    Algorithm,
    seed_size=64,
    standard="FIPS 203",
    note="Standardised. It does not interoperate with Kyber.",
)
_hybrid = partial(Algorithm, note="ML-KEM-768 with X25519; an Internet-Draft, and no standard.")
_kyber = partial(
    Algorithm,
    note="ML-KEM's round 3 forerunner; for research and comparison. It does not interoperate with "
    "ML-KEM: the sizes are equal, and mixing them gives different secrets and no error.",
)
_candidate = partial(Algorithm, note=_RESEARCH)

ALGORITHMS = (
    _mlkem("ML-KEM-512", 1, 800, 1632, 768, _KYBER_RING, rank=2),
    _mlkem("ML-KEM-768", 3, 1184, 2400, 1088, _KYBER_RING, rank=3),
    _mlkem("ML-KEM-1024", 5, 1568, 3168, 1568, _KYBER_RING, rank=4),
    _hybrid("X-Wing", 1, 1216, 32, 1120, _KYBER_RING, rank=3),
    _kyber("Kyber512", 1, 800, 1632, 768, _KYBER_RING, rank=2),
    _kyber("Kyber768", 3, 1184, 2400, 1088, _KYBER_RING, rank=3),
    _kyber("Kyber1024", 5, 1568, 3168, 1568, _KYBER_RING, rank=4),
    _candidate("LightSaber", 1, 672, 1568, 736, _SABER_RING, rank=2),
    _candidate("Saber", 3, 992, 2304, 1088, _SABER_RING, rank=3),
    _candidate("FireSaber", 5, 1312, 3040, 1472, _SABER_RING, rank=4),
    _candidate("NTRU-HPS-2048-509", 1, 699, 935, 699, Ring(Shape.CYCLIC, 509, 2048)),
    _candidate("NTRU-HPS-2048-677", 3, 930, 1234, 930, Ring(Shape.CYCLIC, 677, 2048)),
    _candidate("NTRU-HPS-4096-821", 5, 1230, 1590, 1230, Ring(Shape.CYCLIC, 821, 4096)),
    _candidate("NTRU-HRSS-701", 3, 1138, 1450, 1138, Ring(Shape.CYCLIC, 701, 8192)),
    _candidate("sntrup653", 1, 994, 1518, 897, _PRIME_RINGS[653]),
    _candidate("sntrup761", 2, 1158, 1763, 1039, _PRIME_RINGS[761]),
    _candidate("sntrup857", 3, 1322, 1999, 1184, _PRIME_RINGS[857]),
    _candidate("sntrup953", 4, 1505, 2254, 1349, _PRIME_RINGS[953]),
    _candidate("sntrup1013", 4, 1623, 2417, 1455, _PRIME_RINGS[1013]),
    _candidate("sntrup1277", 5, 2067, 3059, 1847, _PRIME_RINGS[1277]),
    _candidate("ntrulpr653", 1, 897, 1125, 1025, _PRIME_RINGS[653]),
    _candidate("ntrulpr761", 2, 1039, 1294, 1167, _PRIME_RINGS[761]),
    _candidate("ntrulpr857", 3, 1184, 1463, 1312, _PRIME_RINGS[857]),
    _candidate("ntrulpr953", 4, 1349, 1652, 1477, _PRIME_RINGS[953]),
    _candidate("ntrulpr1013", 4, 1455, 1773, 1583, _PRIME_RINGS[1013]),
    _candidate("ntrulpr1277", 5, 1847, 2231, 1975, _PRIME_RINGS[1277]),
)

find_algorithm = Names("algorithm", {algorithm.name: algorithm for algorithm in ALGORITHMS}).find
