"""Work on a stored key. The generator has only its public half, and makes the inputs from that."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, PrivateAttr, model_validator

from ringmill import envelope
from ringmill.api.data_items import STEPS, AnyOperation, DataOperation, unfit_key
from ringmill.api.endpoints import Fields
from ringmill.api.requests import find_operation
from ringmill.constants import MAX_MESSAGE_BYTES, MAX_PLAINTEXT_BYTES
from ringmill_accel import Algorithm, Encaps, Item, KeyAlgorithm, KeyType, Operation, TooLargeError
from ringmill_accel.names import fold
from ringmill_accel.workloads import Case, Scenario, Work
from ringmill_accel.workloads.files import make_work, operation_named, read_work
from ringmill_accel.workloads.kinds.signatures import (
    DIGEST_BYTES,
    SchemeName,
    choose_scheme,
    draw_peer,
    is_signature,
)
from ringmill_accel.workloads.work import in_software

_RECORDS = {DataOperation.DECRYPT: 5, DataOperation.ENCRYPT: 4, DataOperation.REWRAP: 1}
_CONTEXT_BYTES = 16
_MOST_BYTES_IN_A_BATCH = MAX_MESSAGE_BYTES // 2
_MOST_BYTES_IN_CASES = 64 * 2**20


class PublicKey(NamedTuple):
    algorithm: KeyAlgorithm
    version: int
    key: bytes


@dataclass(slots=True, repr=False)
class ByName(Item[Any]):
    """A request's fields, which only a server can make an engine's item of."""

    fields: Fields

    def check(self) -> None:
        """The server does."""


class StoredWork(Work):
    operation: AnyOperation  # type: ignore[assignment]
    key: Annotated[str, Field(min_length=1)]
    size: Annotated[int, Field(ge=0, le=MAX_PLAINTEXT_BYTES)] = 256
    """Of each plaintext."""
    scheme: SchemeName = None
    _public: PublicKey = PrivateAttr()

    @property
    def subject(self) -> str:
        return self.key

    @property
    def steps(self) -> tuple[Operation, ...]:
        """What an engine must be able to do."""
        return STEPS.get(self.operation) or (Operation(self.operation),)

    @property
    def algorithm(self) -> str:
        """The KEM that an engine must have; empty for an RSA or EC key."""
        algorithm = self._public.algorithm
        return algorithm.name if isinstance(algorithm, Algorithm) else ""

    def with_key(self, public: PublicKey) -> Self:
        if refusal := unfit_key(self.operation, self.key, public.algorithm):
            raise refusal
        if isinstance(public.algorithm, KeyType):
            choose_scheme(public.algorithm, self.scheme)
        # `--batch` may have changed it since the scenario was read.
        if self.size * self.batch > _MOST_BYTES_IN_A_BATCH:
            raise TooLargeError(
                f"a batch of {self.label} is over {_MOST_BYTES_IN_A_BATCH // 2**20} MiB"
            )
        work = self.model_copy()
        work._public = public
        return work

    def draw_cases(self, source: Random) -> Iterator[Case]:
        algorithm = self._public.algorithm
        while True:
            if isinstance(algorithm, KeyType):
                yield self._draw_signing_case(algorithm, source)
            else:
                yield self._draw_kem_case(algorithm, source)

    def _draw_signing_case(self, key_type: KeyType, source: Random) -> Case:
        public_key = key_type.load_public_key(self._public.key)
        fields: Fields = {"key_version": self._public.version}
        if self.operation is Operation.ECDH:
            peer, secret = draw_peer(public_key, source)
            return self._case(fields | {"peer": peer}, secret)
        scheme, digest = choose_scheme(key_type, self.scheme), source.randbytes(DIGEST_BYTES)
        fields |= {"scheme": scheme.value, "hash": "sha256", "digest": digest}
        return self._case(fields, trial=partial(is_signature, public_key, scheme, digest))

    def _draw_kem_case(self, kem: Algorithm, source: Random) -> Case:
        """What the server encrypts can be checked only for its form."""
        _, version, public_key = self._public
        sent = in_software(Encaps(kem, public_key), source)
        if self.operation is Operation.ENCAPS:
            return self._case({}, trial=lambda got: len(got.ciphertext) == kem.ciphertext_size)
        if self.operation is Operation.DECAPS:
            return self._case(
                {"key_version": version, "ciphertext": sent.ciphertext}, sent.shared_secret
            )

        plaintext, context = source.randbytes(self.size), source.randbytes(_CONTEXT_BYTES)
        sealed = envelope.seal(kem, envelope.fingerprint_of(public_key), sent, plaintext, context)

        def is_another(got: bytes) -> bool:
            return len(got) == len(sealed) and got[0] == sealed[0] and got != sealed

        match self.operation:
            case DataOperation.ENCRYPT:
                return self._case({"plaintext": plaintext, "context": context}, trial=is_another)
            case DataOperation.REWRAP:
                return self._case({"ciphertext": sealed, "context": context}, trial=is_another)
            case DataOperation.DECRYPT:
                return self._case({"ciphertext": sealed, "context": context}, plaintext)
        _, message = envelope.split(sealed)
        suite = {"key_version": version, "kdf": envelope.KDF_NAME, "aead": envelope.AEAD_NAME}
        return self._case(suite | {"ciphertext": message, "info": context}, plaintext)

    def _case(self, fields: Fields, expected: object = None, trial: Any = None) -> Case:
        return Case(ByName({"key": self.key} | fields), expected, trial)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not isinstance(self.operation, DataOperation):
            if self.operation not in (Operation.ENCAPS, Operation.DECAPS, *STEPS):
                raise ValueError(f"{self.operation} takes no stored key")
            if "size" in self.model_fields_set:
                raise ValueError(f"{self.operation} has no plaintext, so leave out size")
        if self.scheme and self.operation is not Operation.SIGN:
            raise ValueError(f"{self.operation} signs nothing, so leave out scheme")
        if self.size * self.cases > _MOST_BYTES_IN_CASES:
            raise ValueError(f"size times cases is over {_MOST_BYTES_IN_CASES // 2**20} MiB")
        return self


def read_any_work(table: dict[str, Any]) -> Work:
    operation = find_operation(operation_named(table))
    if operation in STEPS or "key" in map(fold, table):
        return make_work(StoredWork, operation, table)
    return read_work(table)


def records_scenario(key: str) -> Scenario:
    """An application that keeps small records under one key."""
    work = (
        StoredWork(operation=operation, key=key, weight=weight)
        for operation, weight in _RECORDS.items()
    )
    return Scenario("records", tuple(work))
