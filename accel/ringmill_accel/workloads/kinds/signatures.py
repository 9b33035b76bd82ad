"""Work for signatures and key agreement, judged by `cryptography`."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Annotated, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa, utils
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from pydantic import AfterValidator, Field, model_validator

from ringmill_accel.engine import EngineInfo
from ringmill_accel.operations import Ecdh, Operation, Scheme, Sign
from ringmill_accel.operations.signatures import find_scheme, require_scheme, schemes_of
from ringmill_accel.private_keys import (
    KeyType,
    PrivateKey,
    PycaPrivateKey,
    PycaPublicKey,
    find_key_type,
    rsa_key_from_primes,
)
from ringmill_accel.workloads.kinds.modular import rsa_prime
from ringmill_accel.workloads.work import Case, Work, spelt_as_in

DIGEST_BYTES = 32

SchemeName = Annotated[
    str | None,
    AfterValidator(lambda name: name and find_scheme(name).value),
    Field(description="sign with rsa-pss, rsa-pkcs1 or ecdsa"),
]
"""None is the key's preferred one."""


class _KeyWork(Work):
    key_type: Annotated[
        str,
        spelt_as_in(find_key_type),
        Field(description="use this type of key, such as RSA-2048 or P-256"),
    ]

    @property
    def subject(self) -> str:
        return self.key_type

    @classmethod
    def survey(cls, engine: EngineInfo) -> Iterator[Self]:
        """A core sees only a power or a point's multiple, which have their own surveys."""
        return iter(())


class SignWork(_KeyWork):
    usual = {"key_type": "P-256"}

    operation: Operation = Operation.SIGN
    scheme: SchemeName = None

    def draw_cases(self, source: Random) -> Iterator[Case]:
        key_type = find_key_type(self.key_type)
        key, scheme = _draw_key(key_type, source), choose_scheme(key_type, self.scheme)
        parsed = PrivateKey.from_pyca(key_type, key)
        while True:
            digest = source.randbytes(DIGEST_BYTES)
            trial = partial(is_signature, key.public_key(), scheme, digest)
            yield Case(Sign(parsed, scheme, digest), trial=trial)

    @model_validator(mode="after")
    def _check_scheme(self) -> Self:
        choose_scheme(find_key_type(self.key_type), self.scheme)
        return self


class EcdhWork(_KeyWork):
    usual = {"key_type": "P-256"}

    operation: Operation = Operation.ECDH

    def draw_cases(self, source: Random) -> Iterator[Case]:
        key_type = find_key_type(self.key_type)
        while True:
            key = _draw_key(key_type, source)
            peer, secret = draw_peer(key.public_key(), source)
            yield Case(Ecdh(PrivateKey.from_pyca(key_type, key), peer), secret)

    @model_validator(mode="after")
    def _check_curve(self) -> Self:
        if not find_key_type(self.key_type).pyca_curve:
            raise ValueError("ecdh needs P-256 or P-384")
        return self


def choose_scheme(key_type: KeyType, name: str | None) -> Scheme:
    scheme = Scheme(name) if name else schemes_of(key_type)[0]
    require_scheme(key_type, scheme)
    return scheme


def is_signature(key: PycaPublicKey, scheme: Scheme, digest: bytes, signature: bytes) -> bool:
    """Of a SHA-256 digest."""
    hashed = utils.Prehashed(hashes.SHA256())
    pss = padding.PSS(padding.MGF1(hashes.SHA256()), DIGEST_BYTES)
    try:
        if isinstance(key, rsa.RSAPublicKey):
            form = pss if scheme is Scheme.RSA_PSS else padding.PKCS1v15()
            key.verify(signature, digest, form, hashed)
        else:
            key.verify(signature, digest, ec.ECDSA(hashed))
    except InvalidSignature:
        return False
    return True


def draw_peer(key: PycaPublicKey, source: Random) -> tuple[bytes, bytes]:
    """A peer's point, and the secret that it shares with the key's owner."""
    assert isinstance(key, ec.EllipticCurvePublicKey)
    peer = _draw_ec_key(key.curve, source)
    point = peer.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return point, peer.exchange(ec.ECDH(), key)


def _draw_key(key_type: KeyType, source: Random) -> PycaPrivateKey:
    if key_type.pyca_curve:
        return _draw_ec_key(key_type.pyca_curve, source)
    return rsa_key_from_primes(*(rsa_prime(key_type.bits // 2, source) for _ in range(2)))


def _draw_ec_key(curve: ec.EllipticCurve, source: Random) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(source.randrange(1, curve.group_order), curve)
