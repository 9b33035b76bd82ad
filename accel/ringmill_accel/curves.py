"""The named elliptic curves. libcrypto has the coefficients of all but one."""

from dataclasses import dataclass
from functools import cached_property

from ringmill_accel import _native
from ringmill_accel.fields import BLS12_381_Z, Field, find_field
from ringmill_accel.integers import little_endian
from ringmill_accel.names import Names


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    field: Field
    aliases: tuple[str, ...] = ()
    definition: str | tuple[int, ...] = ""
    """libcrypto's name, if not `name`; or a, b, the generator, its order and the cofactor."""

    @cached_property
    def native(self) -> _native.Curve:
        """Raises `UnsupportedError` where libcrypto was built without this curve."""
        if isinstance(self.definition, str):
            return _native.Curve(self.definition or self.name)
        return _native.Curve(*map(little_endian, (self.field.modulus, *self.definition)))

    def decode(self, point: bytes) -> tuple[int, int]:
        """x and y, from SEC 1's form, compressed or not. The point must be on the curve."""
        x, y = self.native.decode(point)
        return int.from_bytes(x, "little"), int.from_bytes(y, "little")


def _prime(name: str, libcrypto_name: str = "") -> Curve:
    field = find_field(name)
    return Curve(name, field, field.aliases, libcrypto_name)


def _binary(name: str, nist_name: str) -> Curve:
    return Curve(name, find_field(f"GF(2^{nist_name[2:]})"), (nist_name,))


_BLS12_381_G1 = (
    0,
    4,
    0x17F1D3A73197D7942695638C4FA9AC0FC3688C4F9774B905 << 192
    | 0xA14E3A3F171BAC586C55E83FF97A1AEFFB3AF00ADB22C6BB,
    0x08B3F481E3AAA0F1A09E30ED741D8AE4FCF5E095D5D00AF6 << 192
    | 0x00DB18CB2C04B3EDD03CC744A2888AE40CAA232946C5E7E1,
    BLS12_381_Z**4 - BLS12_381_Z**2 + 1,
    (BLS12_381_Z - 1) ** 2 // 3,
)

CURVES = (
    _prime("P-192", "prime192v1"),
    _prime("P-224", "secp224r1"),
    _prime("P-256", "prime256v1"),
    _prime("P-384", "secp384r1"),
    _prime("P-521", "secp521r1"),
    _prime("secp160r1"),
    _prime("secp256k1"),
    _prime("brainpoolP256r1"),
    Curve("BLS12-381", find_field("BLS12-381"), ("BLS12-381 G1",), _BLS12_381_G1),
    _binary("sect163k1", "K-163"),
    _binary("sect163r2", "B-163"),
    _binary("sect233k1", "K-233"),
    _binary("sect233r1", "B-233"),
    _binary("sect283k1", "K-283"),
    _binary("sect283r1", "B-283"),
    _binary("sect409k1", "K-409"),
    _binary("sect409r1", "B-409"),
    _binary("sect571k1", "K-571"),
    _binary("sect571r1", "B-571"),
)

find_curve = Names(
    "curve", {name: curve for curve in CURVES for name in (curve.name, *curve.aliases)}
).find
