"""The KEMs that Ringmill knows."""

from dataclasses import dataclass

from ringmill_accel.names import Names


@dataclass(frozen=True, slots=True, eq=False)
class Algorithm:
    """One parameter set. Sizes are in bytes. Each exists once, so identity is equality."""

    name: str
    nist_level: int
    public_key_size: int
    private_key_size: int
    ciphertext_size: int
    shared_secret_size: int = 32
    seed_size: int = 0
    """The size of the private key's short form; 0 where there is none."""
    standard: str = ""
    """The standard that defines it; empty where there is none."""

    @property
    def standardised(self) -> bool:
        return bool(self.standard)


ALGORITHMS = (
    Algorithm("ML-KEM-512", 1, 800, 1632, 768, seed_size=64, standard="FIPS 203"),
    Algorithm("ML-KEM-768", 3, 1184, 2400, 1088, seed_size=64, standard="FIPS 203"),
    Algorithm("ML-KEM-1024", 5, 1568, 3168, 1568, seed_size=64, standard="FIPS 203"),
)

find_algorithm = Names("algorithm", {algorithm.name: algorithm for algorithm in ALGORITHMS}).find
