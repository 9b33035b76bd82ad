"""The named finite fields, from NIST SP 800-186, SEC 2, RFC 5639, RFC 7748 and BLS12-381."""

from dataclasses import dataclass

from ringmill_accel.names import Names


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    modulus: int
    aliases: tuple[str, ...] = ()
    binary: bool = False
    """Whether `modulus` is a polynomial over GF(2), with bit i the coefficient of x^i."""

    @property
    def bits(self) -> int:
        """Of an element."""
        return self.modulus.bit_length() - self.binary


BLS12_381_Z = -0xD201000000010000


def _binary(degree: int, *lower_terms: int) -> Field:
    polynomial = sum(1 << exponent for exponent in (degree, *lower_terms))
    return Field(f"GF(2^{degree})", polynomial, binary=True)


def _bls12_prime(z: int) -> int:
    return (z - 1) ** 2 * (z**4 - z**2 + 1) // 3 + z


FIELDS = (
    Field("P-192", 2**192 - 2**64 - 1, ("secp192r1", "prime192v1")),
    Field("P-224", 2**224 - 2**96 + 1, ("secp224r1",)),
    Field("P-256", 2**256 - 2**224 + 2**192 + 2**96 - 1, ("secp256r1", "prime256v1")),
    Field("P-384", 2**384 - 2**128 - 2**96 + 2**32 - 1, ("secp384r1",)),
    Field("P-521", 2**521 - 1, ("secp521r1",)),
    Field("secp160r1", 2**160 - 2**31 - 1),
    Field("secp256k1", 2**256 - 2**32 - 977),
    Field("brainpoolP256r1", 0xA9FB57DBA1EEA9BC3E660A909D838D726E3BF623D52620282013481D1F6E5377),
    Field("2^255-19", 2**255 - 19, ("Curve25519",)),
    Field("BLS12-381", _bls12_prime(BLS12_381_Z)),
    _binary(163, 7, 6, 3, 0),
    _binary(233, 74, 0),
    _binary(283, 12, 7, 5, 0),
    _binary(409, 87, 0),
    _binary(571, 10, 5, 2, 0),
)

find_field = Names(
    "field", {name: field for field in FIELDS for name in (field.name, *field.aliases)}
).find
