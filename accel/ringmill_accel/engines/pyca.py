"""`pyca`: ML-KEM from the package `cryptography`. It is a plug-in like any other."""

from collections.abc import Callable, Sequence
from typing import Any

import cryptography
from cryptography.hazmat.primitives.asymmetric import mlkem

from ringmill_accel import (
    Call,
    Decaps,
    Encaps,
    Encapsulation,
    Engine,
    EngineInfo,
    InvalidArgumentError,
    Item,
    Operation,
    Results,
    UnsupportedError,
    find_algorithm,
)

_PUBLIC_KEYS: dict[str, Callable[[bytes], mlkem.MLKEM768PublicKey | mlkem.MLKEM1024PublicKey]] = {
    "ML-KEM-768": mlkem.MLKEM768PublicKey.from_public_bytes,
    "ML-KEM-1024": mlkem.MLKEM1024PublicKey.from_public_bytes,
}
_PRIVATE_KEYS: dict[
    str, Callable[[bytes], mlkem.MLKEM768PrivateKey | mlkem.MLKEM1024PrivateKey]
] = {
    "ML-KEM-768": mlkem.MLKEM768PrivateKey.from_seed_bytes,
    "ML-KEM-1024": mlkem.MLKEM1024PrivateKey.from_seed_bytes,
}
_OWN_RANDOMNESS = "engine pyca draws its own randomness"


class PycaEngine(Engine):
    """It makes no keys, since `cryptography` does not give out the full private key."""

    info = EngineInfo(
        name="pyca",
        description=f"ML-KEM from cryptography {cryptography.__version__}; private keys as seeds",
        operations=(Operation.ENCAPS, Operation.DECAPS),
        algorithms=tuple(map(find_algorithm, _PUBLIC_KEYS)),
    )

    def check(self, item: Item[Any]) -> None:
        super().check(item)
        if isinstance(item, Encaps) and item.randomness is not None:
            raise UnsupportedError(_OWN_RANDOMNESS, "randomness")
        if isinstance(item, Decaps) and len(_seed(item)) != item.algorithm.seed_size:
            raise UnsupportedError(
                "engine pyca takes a private key only as its 64-byte seed", "private_key"
            )

    def encaps(self, items: Sequence[Encaps], call: Call) -> Results[Encapsulation]:
        for item in items:
            call.before_item()
            yield UnsupportedError(_OWN_RANDOMNESS, "engine") if call.random else _encaps(item)

    def decaps(self, items: Sequence[Decaps], call: Call) -> Results[bytes]:
        for item in items:
            call.before_item()
            yield _PRIVATE_KEYS[item.algorithm.name](_seed(item)).decapsulate(item.ciphertext)


def _seed(item: Decaps) -> bytes:
    return item.seed or item.private_key


def _encaps(item: Encaps) -> Encapsulation | InvalidArgumentError:
    try:
        key = _PUBLIC_KEYS[item.algorithm.name](item.public_key)
    except ValueError:  # Its length has been checked, and only one other check can fail.
        return InvalidArgumentError(
            "public_key has a coefficient of 3329 or more, so it is damaged or no ML-KEM key",
            "public_key",
        )
    shared_secret, ciphertext = key.encapsulate()
    return Encapsulation(ciphertext, shared_secret)
