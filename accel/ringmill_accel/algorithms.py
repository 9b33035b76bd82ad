"""The KEMs that Ringmill knows."""

from dataclasses import KW_ONLY, dataclass, replace
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from ringmill_accel import _native
from ringmill_accel.names import Names
from ringmill_accel.rings import Ring, Shape
from ringmill_accel.schemes import choose_instruction_set, load_schemes


class Family(StrEnum):
    ML_KEM = "ML-KEM"
    HYBRID = "hybrid"
    """ML-KEM with an elliptic curve. Its private key is a seed, which is expanded at each use."""
    KYBER = "Kyber"
    SABER = "Saber"
    NTRU = "NTRU"
    STREAMLINED_NTRU_PRIME = "Streamlined NTRU Prime"
    NTRU_LPRIME = "NTRU LPRime"


class Products(NamedTuple):
    """Each operation's passes through a multiplier that takes a small operand, roughly."""

    keygen: int
    encaps: int
    decaps: int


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
    _: KW_ONLY
    family: Family | None = None
    """Each of `ALGORITHMS` has one."""
    lattice: "Algorithm | None" = None
    """The KEM inside a hybrid."""
    checked_point_size: int = 0
    """Of the point that ends a public key and a ciphertext, if one off the curve is refused."""
    hpke_id: int = 0
    """The number that HPKE has for it; 0 where it has none."""
    oid: str = ""
    """The object identifier in its key files; empty where it has no such files."""
    products: Products = Products(1, 1, 1)  # noqa: RUF009 (it is immutable)
    answers_digest: str = ""
    """What its answers in the self-test hash to, in a build that passed its published vectors."""

    @property
    def standardised(self) -> bool:
        return bool(self.standard)

    def is_seed(self, private_key: bytes) -> bool:
        """Whether a private key of a valid length is the randomness of a key generation."""
        return self.family is Family.HYBRID or len(private_key) == self.seed_size

    def recover_public_key(self, private_key: bytes) -> bytes:
        """Takes the private key or its seed. A damaged one gives a wrong key, and no error."""
        return self._native_kem().recover_public_key(private_key)

    def parse(self, private_key: bytes) -> _native.ParsedKey:
        """Does the work that all of a key's decapsulations share, for `Decaps.parsed`."""
        return self._native_kem().parse(private_key)

    def _native_kem(self) -> _native.Kem:
        return load_schemes(choose_instruction_set()).find_kem(self.name)


Sizes = tuple[int, int, int]
"""Of the public key, the private key and the ciphertext."""

_RESEARCH = "A round 3 candidate that NIST did not standardise; for research and comparison."
_KYBER_NOTE = (
    "ML-KEM's round 3 forerunner; for research and comparison. It does not interoperate with "
    "ML-KEM: the sizes are equal, and mixing them gives different secrets and no error."
)


def _module_lattice(
    family: Family, q: int, note: str, name: str, level: int, sizes: Sizes, rank: int, digest: str
) -> Algorithm:
    return Algorithm(
        name,
        level,
        *sizes,
        Ring(Shape.NEGACYCLIC, 256, q),
        rank,
        note=note,
        family=family,
        products=Products(rank * rank, rank * (rank + 1), rank * (rank + 2)),
        answers_digest=digest,
    )


def _single_ring(
    family: Family,
    shape: Shape,
    products: Products,
    name: str,
    level: int,
    sizes: Sizes,
    n: int,
    q: int,
    digest: str,
) -> Algorithm:
    return Algorithm(
        name,
        level,
        *sizes,
        Ring(shape, n, q),
        note=_RESEARCH,
        family=family,
        products=products,
        answers_digest=digest,
    )


def _mlkem(name: str, level: int, sizes: Sizes, rank: int, digest: str) -> Algorithm:
    note = "Standardised. It does not interoperate with Kyber."
    kem = _module_lattice(Family.ML_KEM, 3329, note, name, level, sizes, rank, digest)
    oid = f"2.16.840.1.101.3.4.4.{rank - 1}"
    return replace(kem, seed_size=64, standard="FIPS 203", hpke_id=0x3E + rank, oid=oid)


def _hybrid(
    name: str,
    level: int,
    lattice: Algorithm,
    curve: str,
    point_size: int,
    hpke_id: int,
    digest: str,
    oid: str = "",
) -> Algorithm:
    return Algorithm(
        name,
        level,
        public_key_size=lattice.public_key_size + point_size,
        private_key_size=32,
        ciphertext_size=lattice.ciphertext_size + point_size,
        ring=lattice.ring,
        rank=lattice.rank,
        note=f"{lattice.name} with {curve}; an Internet-Draft, and no standard.",
        family=Family.HYBRID,
        lattice=lattice,
        checked_point_size=0 if curve == "X25519" else point_size,
        hpke_id=hpke_id,
        oid=oid,
        products=lattice.products,
        answers_digest=digest,
    )


_kyber = partial(_module_lattice, Family.KYBER, 3329, _KYBER_NOTE)
_saber = partial(_module_lattice, Family.SABER, 8192, _RESEARCH)
_ntru = partial(_single_ring, Family.NTRU, Shape.CYCLIC, Products(15, 1, 6))
_sntrup = partial(_single_ring, Family.STREAMLINED_NTRU_PRIME, Shape.NTRU_PRIME, Products(1, 1, 3))
_ntrulpr = partial(_single_ring, Family.NTRU_LPRIME, Shape.NTRU_PRIME, Products(1, 2, 3))

_ML_KEM_512 = _mlkem("ML-KEM-512", 1, (800, 1632, 768), 2, "ab484e710a420b12")
_ML_KEM_768 = _mlkem("ML-KEM-768", 3, (1184, 2400, 1088), 3, "77f03f5be3fd647e")
_ML_KEM_1024 = _mlkem("ML-KEM-1024", 5, (1568, 3168, 1568), 4, "49082c9658a12001")
_X_WING = _hybrid(
    "X-Wing", 1, _ML_KEM_768, "X25519", 32, 0x647A, "dd150147d1f39c44", "1.3.6.1.4.1.62253.25722"
)

ALGORITHMS = (
    _ML_KEM_512,
    _ML_KEM_768,
    _ML_KEM_1024,
    _X_WING,
    _hybrid("MLKEM768-P256", 1, _ML_KEM_768, "P-256", 65, 0x50, "d45d01bf8c632b8a"),
    _hybrid("MLKEM1024-P384", 3, _ML_KEM_1024, "P-384", 97, 0x51, "7dc681ea57be1f6d"),
    _kyber("Kyber512", 1, (800, 1632, 768), 2, "592b1a310e28f8b6"),
    _kyber("Kyber768", 3, (1184, 2400, 1088), 3, "95fb346f638d98ff"),
    _kyber("Kyber1024", 5, (1568, 3168, 1568), 4, "3f4b0cbe7a7cba43"),
    _saber("LightSaber", 1, (672, 1568, 736), 2, "2f918cdd79dbc187"),
    _saber("Saber", 3, (992, 2304, 1088), 3, "96df7f5571bf06b6"),
    _saber("FireSaber", 5, (1312, 3040, 1472), 4, "04001c6f801d73ca"),
    _ntru("NTRU-HPS-2048-509", 1, (699, 935, 699), 509, 2048, "3bab2ba94cb7e1a8"),
    _ntru("NTRU-HPS-2048-677", 3, (930, 1234, 930), 677, 2048, "1c3499fc27cb4aae"),
    _ntru("NTRU-HPS-4096-821", 5, (1230, 1590, 1230), 821, 4096, "519ec9ce944990ef"),
    _ntru("NTRU-HRSS-701", 3, (1138, 1450, 1138), 701, 8192, "29380513026f42a5"),
    _sntrup("sntrup653", 1, (994, 1518, 897), 653, 4621, "8dbe074c44f285b7"),
    _sntrup("sntrup761", 2, (1158, 1763, 1039), 761, 4591, "bbcd001c4af4b01a"),
    _sntrup("sntrup857", 3, (1322, 1999, 1184), 857, 5167, "dbd417ce4fbe7bc1"),
    _sntrup("sntrup953", 4, (1505, 2254, 1349), 953, 6343, "e619c3ff33727926"),
    _sntrup("sntrup1013", 4, (1623, 2417, 1455), 1013, 7177, "10e70bec0ec265b1"),
    _sntrup("sntrup1277", 5, (2067, 3059, 1847), 1277, 7879, "aeb30bc0fc18cb2e"),
    _ntrulpr("ntrulpr653", 1, (897, 1125, 1025), 653, 4621, "08b9ed43d7999979"),
    _ntrulpr("ntrulpr761", 2, (1039, 1294, 1167), 761, 4591, "a8b5a8901c418ab4"),
    _ntrulpr("ntrulpr857", 3, (1184, 1463, 1312), 857, 5167, "257c4bce989db69b"),
    _ntrulpr("ntrulpr953", 4, (1349, 1652, 1477), 953, 6343, "ff8efed5ee64eda5"),
    _ntrulpr("ntrulpr1013", 4, (1455, 1773, 1583), 1013, 7177, "37faccdce86eeaaf"),
    _ntrulpr("ntrulpr1277", 5, (1847, 2231, 1975), 1277, 7879, "6e6ea2230fa5fae7"),
)

OTHER_NAMES = {"MLKEM768-X25519": _X_WING.name}

find_algorithm = Names(
    "algorithm", {algorithm.name: algorithm for algorithm in ALGORITHMS}, aliases=OTHER_NAMES
).find
