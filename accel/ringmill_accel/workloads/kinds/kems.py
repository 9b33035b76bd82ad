"""Work for a KEM's three operations. `cryptography` judges the sets that it has."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Annotated, Self

from cryptography.hazmat.primitives.asymmetric import mlkem
from pydantic import Field, model_validator

from ringmill_accel.algorithms import Algorithm, find_algorithm
from ringmill_accel.engine import EngineInfo
from ringmill_accel.operations import Decaps, Encaps, Encapsulation, KeyGen, KeyPair, Operation
from ringmill_accel.workloads.work import Case, Work, in_software, spelt_as_in

_MlKemKey = mlkem.MLKEM768PrivateKey | mlkem.MLKEM1024PrivateKey

_MLKEM_FROM_SEED: dict[str, Callable[[bytes], _MlKemKey]] = {
    "ML-KEM-768": mlkem.MLKEM768PrivateKey.from_seed_bytes,
    "ML-KEM-1024": mlkem.MLKEM1024PrivateKey.from_seed_bytes,
}


class KemWork(Work):
    usual = {"algorithm": "ML-KEM-768"}

    algorithm: Annotated[
        str, spelt_as_in(find_algorithm), Field(description="use this KEM, such as ML-KEM-768")
    ]

    @property
    def subject(self) -> str:
        return self.algorithm

    @classmethod
    def survey(cls, engine: EngineInfo) -> Iterator[Self]:
        return (cls.model_validate({"algorithm": kem.name}) for kem in engine.algorithms)


class KeyGenWork(KemWork):
    operation: Operation = Operation.KEYGEN

    def draw_cases(self, source: Random) -> Iterator[Case]:
        kem = find_algorithm(self.algorithm)
        while True:
            yield Case(KeyGen(kem), trial=partial(_is_key_pair, kem))


class EncapsWork(KemWork):
    operation: Operation = Operation.ENCAPS

    def draw_cases(self, source: Random) -> Iterator[Case]:
        kem = find_algorithm(self.algorithm)
        while True:
            keys = in_software(KeyGen(kem), source)
            yield Case(
                Encaps(kem, keys.public_key), trial=partial(_opens, _decapsulator(kem, keys))
            )


class DecapsWork(KemWork):
    operation: Operation = Operation.DECAPS
    from_seed: Annotated[
        bool, Field(description="decapsulate with the seed form of an ML-KEM private key")
    ] = False

    def draw_cases(self, source: Random) -> Iterator[Case]:
        kem = find_algorithm(self.algorithm)
        while True:
            keys = in_software(KeyGen(kem), source)
            ciphertext = in_software(Encaps(kem, keys.public_key), source).ciphertext
            item = Decaps(
                kem, keys.seed if self.from_seed else keys.private_key, ciphertext, keys.seed
            )
            yield Case(item, _decapsulator(kem, keys)(ciphertext))

    @model_validator(mode="after")
    def _check_seed(self) -> Self:
        if self.from_seed and not find_algorithm(self.algorithm).seed_size:
            raise ValueError(f"a private key of {self.algorithm} has no seed form")
        return self


def _decapsulator(kem: Algorithm, keys: KeyPair) -> Callable[[bytes], bytes]:
    if from_seed := _MLKEM_FROM_SEED.get(kem.name):
        return from_seed(keys.seed).decapsulate
    return lambda ciphertext: in_software(Decaps(kem, keys.private_key, ciphertext))


def _is_key_pair(kem: Algorithm, keys: KeyPair) -> bool:
    sent = in_software(Encaps(kem, keys.public_key))
    secrets = {in_software(Decaps(kem, keys.private_key, sent.ciphertext))}
    if from_seed := _MLKEM_FROM_SEED.get(kem.name):
        secrets.add(from_seed(keys.seed).decapsulate(sent.ciphertext))
    elif kem.seed_size:
        secrets.add(in_software(Decaps(kem, keys.seed, sent.ciphertext)))
    return secrets == {sent.shared_secret} and len(keys.private_key) == kem.private_key_size


def _opens(decapsulate: Callable[[bytes], bytes], sent: Encapsulation) -> bool:
    return decapsulate(sent.ciphertext) == sent.shared_secret
