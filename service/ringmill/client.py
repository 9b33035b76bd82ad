"""A typed client for a Ringmill server, over gRPC."""

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any, Self, TypeVar

import grpc

from ringmill.channel import Tls, open_channel, token_metadata, translate_failure
from ringmill.constants import DEFAULT_TARGET
from ringmill.errors import item_error
from ringmill.replies import (
    Batch,
    DecapsReply,
    EncapsReply,
    IntegerReply,
    KeyGenReply,
    PointReply,
    PolynomialReply,
    ReplyT,
)
from ringmill.v1 import arithmetic_pb2 as arithmetic
from ringmill.v1 import engine_pb2 as listings
from ringmill.v1 import kem_pb2 as kem
from ringmill.v1 import key_pb2 as keys
from ringmill.v1.arithmetic_pb2_grpc import ArithmeticServiceStub
from ringmill.v1.engine_pb2_grpc import EngineServiceStub
from ringmill.v1.kem_pb2_grpc import KemServiceStub
from ringmill.v1.key_pb2_grpc import KeyServiceStub
from ringmill_common.errors import InvalidArgumentError

_Response = TypeVar("_Response")


class Client:
    """One connection, which any number of threads may share.

    `timeout` bounds each call, in seconds. Every operation takes an `engine`, which must then run
    it. A call that fails raises a `RingmillError`; a batch returns its items' errors instead.
    `token` defaults to RINGMILL_TOKEN, or else to what the file RINGMILL_TOKEN_FILE holds.
    """

    def __init__(
        self,
        target: str = DEFAULT_TARGET,
        *,
        timeout: float | None = None,
        token: str | None = None,
        tls: Tls | None = None,
    ) -> None:
        self._target = target
        self._timeout = timeout
        self._metadata = token_metadata(token)
        self._channel = open_channel(target, tls)
        self._kem = KemServiceStub(self._channel)
        self._arithmetic = ArithmeticServiceStub(self._channel)
        self._keys = KeyServiceStub(self._channel)
        self._listings = EngineServiceStub(self._channel)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    def keygen(
        self, algorithm: str, *, engine: str = "", randomness: bytes | None = None
    ) -> KeyGenReply:
        """Makes a key pair. `randomness` is for tests."""
        request = kem.KeyGenRequest(engine=engine, algorithm=algorithm, randomness=randomness)
        return _reply(KeyGenReply, self._call(self._kem.KeyGen, request))

    def encaps(
        self,
        algorithm: str = "",
        public_key: bytes = b"",
        *,
        key: str = "",
        key_version: int | None = None,
        engine: str = "",
        randomness: bytes | None = None,
    ) -> EncapsReply:
        """Makes a shared secret, and its ciphertext for the owner of a public or a stored key."""
        request = kem.EncapsRequest(
            engine=engine,
            algorithm=algorithm,
            public_key=public_key,
            randomness=randomness,
            key=key,
            key_version=key_version,
        )
        return _reply(EncapsReply, self._call(self._kem.Encaps, request))

    def decaps(
        self,
        algorithm: str = "",
        private_key: bytes = b"",
        ciphertext: bytes = b"",
        *,
        key: str = "",
        key_version: int | None = None,
        engine: str = "",
    ) -> DecapsReply:
        """Recovers a shared secret, with a private key, its seed, or a stored key's version."""
        request = kem.DecapsRequest(
            engine=engine,
            algorithm=algorithm,
            private_key=private_key,
            ciphertext=ciphertext,
            key=key,
            key_version=key_version,
        )
        return _reply(DecapsReply, self._call(self._kem.Decaps, request))

    def modexp(
        self,
        base: int,
        exponent: int,
        modulus: int,
        *,
        factors: Iterable[int] = (),
        public_exponent: int | None = None,
        engine: str = "",
    ) -> IntegerReply:
        """Computes `base ** exponent % modulus`; by CRT, given an RSA key's other parts."""
        operands = _integers(
            base=base, exponent=exponent, modulus=modulus, public_exponent=public_exponent
        )
        primes = [_integers(factors=factor)["factors"] for factor in factors]
        request = arithmetic.ModExpRequest(engine=engine, factors=primes, **operands)
        return _reply(IntegerReply, self._call(self._arithmetic.ModExp, request))

    def field_multiply(
        self,
        a: int,
        b: int,
        *,
        field: str = "",
        modulus: int | None = None,
        polynomial: int | None = None,
        engine: str = "",
    ) -> IntegerReply:
        """Multiplies in the field that has this name, this modulus, or this polynomial's bits."""
        operands = _integers(a=a, b=b, modulus=modulus, polynomial=polynomial)
        request = arithmetic.FieldMultiplyRequest(engine=engine, field=field, **operands)
        return _reply(IntegerReply, self._call(self._arithmetic.FieldMultiply, request))

    def point_multiply(
        self, curve: str, scalar: int, point: tuple[int, int] | None = None, *, engine: str = ""
    ) -> PointReply:
        """Multiplies the point (x, y), or else the curve's generator."""
        x, y = point or (None, None)
        request = arithmetic.PointMultiplyRequest(
            engine=engine,
            curve=curve,
            generator=point is None,
            **_integers(scalar=scalar, x=x, y=y),
        )
        return _reply(PointReply, self._call(self._arithmetic.PointMultiply, request))

    def poly_multiply(
        self,
        ring: str,
        q: int,
        a: Iterable[int],
        b: Iterable[int],
        *,
        b_bound: int | None = None,
        engine: str = "",
    ) -> PolynomialReply:
        """Multiplies in a `cyclic`, `negacyclic` or `ntru-prime` ring."""
        try:
            request = arithmetic.PolyMultiplyRequest(
                engine=engine, ring=ring, q=q, a=a, b=b, b_bound=b_bound
            )
        except ValueError:
            raise InvalidArgumentError(
                "coefficients must fit 32 signed bits, and q and b_bound 32 unsigned ones"
            ) from None
        response = self._call(self._arithmetic.PolyMultiply, request)
        return PolynomialReply(response.report, response.result[:])

    def batch_keygen(self, algorithm: str, count: int, *, engine: str = "") -> Batch[KeyGenReply]:
        items = [kem.KeyGenItem()] * count
        request = kem.BatchKeyGenRequest(engine=engine, algorithm=algorithm, items=items)
        return _batch(KeyGenReply, self._call(self._kem.BatchKeyGen, request))

    def batch_encaps(
        self, algorithm: str, public_keys: Iterable[bytes], *, engine: str = ""
    ) -> Batch[EncapsReply]:
        items = [kem.EncapsItem(public_key=key) for key in public_keys]
        request = kem.BatchEncapsRequest(engine=engine, algorithm=algorithm, items=items)
        return _batch(EncapsReply, self._call(self._kem.BatchEncaps, request))

    def batch_decaps(
        self, algorithm: str, pairs: Iterable[tuple[bytes, bytes]], *, engine: str = ""
    ) -> Batch[DecapsReply]:
        """Each pair is a private key and a ciphertext."""
        items = [kem.DecapsItem(private_key=key, ciphertext=sent) for key, sent in pairs]
        request = kem.BatchDecapsRequest(engine=engine, algorithm=algorithm, items=items)
        return _batch(DecapsReply, self._call(self._kem.BatchDecaps, request))

    def batch_encaps_by_key(self, names: Iterable[str], *, engine: str = "") -> Batch[EncapsReply]:
        """Encapsulates to stored keys, all of one KEM."""
        items = [kem.EncapsItem(key=name) for name in names]
        request = kem.BatchEncapsRequest(engine=engine, items=items)
        return _batch(EncapsReply, self._call(self._kem.BatchEncaps, request))

    def batch_decaps_by_key(
        self, triples: Iterable[tuple[str, int, bytes]], *, engine: str = ""
    ) -> Batch[DecapsReply]:
        """Each triple is a stored key's name, its version and a ciphertext."""
        items = [
            kem.DecapsItem(key=name, key_version=version, ciphertext=sent)
            for name, version, sent in triples
        ]
        request = kem.BatchDecapsRequest(engine=engine, items=items)
        return _batch(DecapsReply, self._call(self._kem.BatchDecaps, request))

    def batch_modexp(
        self, triples: Iterable[tuple[int, int, int]], *, engine: str = ""
    ) -> Batch[IntegerReply]:
        """Each triple is a base, an exponent and a modulus."""
        items = [
            arithmetic.ModExpItem(**_integers(base=base, exponent=exponent, modulus=modulus))
            for base, exponent, modulus in triples
        ]
        request = arithmetic.BatchModExpRequest(engine=engine, items=items)
        return _batch(IntegerReply, self._call(self._arithmetic.BatchModExp, request))

    def batch_field_multiply(
        self,
        pairs: Iterable[tuple[int, int]],
        *,
        field: str = "",
        modulus: int | None = None,
        polynomial: int | None = None,
        engine: str = "",
    ) -> Batch[IntegerReply]:
        """Multiplies each pair, all in one field."""
        items = [
            arithmetic.FieldMultiplyItem(
                field=field, **_integers(a=a, b=b, modulus=modulus, polynomial=polynomial)
            )
            for a, b in pairs
        ]
        request = arithmetic.BatchFieldMultiplyRequest(engine=engine, items=items)
        return _batch(IntegerReply, self._call(self._arithmetic.BatchFieldMultiply, request))

    def create_key(self, name: str, algorithm: str, *, engine: str = "") -> keys.Key:
        """Makes a key whose private half never leaves the server."""
        request = keys.CreateKeyRequest(name=name, algorithm=algorithm, engine=engine)
        return self._call(self._keys.CreateKey, request)

    def import_key(
        self,
        name: str,
        algorithm: str = "",
        *,
        private_key: bytes | None = None,
        private_key_pem: str | None = None,
    ) -> keys.Key:
        """Stores a bare private key or seed; or ML-KEM's PKCS#8, which names its algorithm."""
        if private_key is None and private_key_pem is None:
            raise InvalidArgumentError("give private_key or private_key_pem", "private_key")
        request = keys.CreateKeyRequest(
            name=name, algorithm=algorithm, private_key=private_key, private_key_pem=private_key_pem
        )
        return self._call(self._keys.CreateKey, request)

    def list_keys(self) -> list[keys.Key]:
        return list(self._call(self._keys.ListKeys, keys.ListKeysRequest()).keys)

    def get_key(self, name: str) -> keys.Key:
        return self._call(self._keys.GetKey, keys.GetKeyRequest(name=name))

    def rotate_key(
        self, name: str, *, expected_version: int | None = None, engine: str = ""
    ) -> keys.Key:
        """Adds a version. With `expected_version`, a retry cannot add a second."""
        request = keys.RotateKeyRequest(name=name, expected_version=expected_version, engine=engine)
        return self._call(self._keys.RotateKey, request)

    def delete_key(self, name: str) -> keys.Key:
        """Only disables the key; `restore_key` undoes it."""
        return self._call(self._keys.DeleteKey, keys.DeleteKeyRequest(name=name))

    def restore_key(self, name: str) -> keys.Key:
        return self._call(self._keys.RestoreKey, keys.RestoreKeyRequest(name=name))

    def purge_key(self, name: str) -> keys.Key:
        """Destroys every version of a disabled key."""
        return self._call(self._keys.PurgeKey, keys.PurgeKeyRequest(name=name))

    def reseal_keys(self) -> keys.ResealKeysResponse:
        """Seals every key under the server's first master key."""
        return self._call(self._keys.ResealKeys, keys.ResealKeysRequest())

    def engines(self) -> list[listings.Engine]:
        """The server's engines, with the default one first."""
        response = self._call(self._listings.ListEngines, listings.ListEnginesRequest())
        return list(response.engines)

    def algorithms(self) -> list[listings.Algorithm]:
        response = self._call(self._listings.ListAlgorithms, listings.ListAlgorithmsRequest())
        return list(response.algorithms)

    def _call(self, method: Callable[..., _Response], request: object) -> _Response:
        try:
            return method(request, timeout=self._timeout, metadata=self._metadata)
        except grpc.RpcError as failure:
            raise translate_failure(failure, self._target) from None


def _integers(**values: int | None) -> dict[str, Any]:
    """The values that are given, as the API's big-endian bytes, which have no sign."""
    encoded = {}
    for name, value in values.items():
        if value is None:
            continue
        if value < 0:
            raise InvalidArgumentError(f"{name} must not be negative", name)
        encoded[name] = value.to_bytes((value.bit_length() + 7) // 8 or 1)
    return encoded


def _reply(kind: type[ReplyT], response: Any) -> ReplyT:
    return kind(*(getattr(response, field.name) for field in dataclasses.fields(kind)))


def _batch(kind: type[ReplyT], response: Any) -> Batch[ReplyT]:
    report = response.report
    outputs = [field.name for field in dataclasses.fields(kind) if field.name != "report"]
    results = [
        item_error(result.error.code, result.error.message, result.error.field, result.error.reason)
        if result.HasField("error")
        else kind(report, *(getattr(result, name) for name in outputs))
        for result in response.results
    ]
    return Batch(report, results)
