"""What the client's calls return. Secrets are left out of `repr`, to keep them out of logs."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ringmill.v1.report_pb2 import Report
from ringmill_common.errors import RingmillError


@dataclass(frozen=True, slots=True)
class Reply:
    report: Report
    """What the request cost. The replies of a batch share the whole batch's report."""


@dataclass(frozen=True, slots=True)
class KeyGenReply(Reply):
    public_key: bytes
    private_key: bytes = field(repr=False)
    seed: bytes = field(repr=False)
    """The private key's short form; empty where the scheme has none."""


@dataclass(frozen=True, slots=True)
class EncapsReply(Reply):
    ciphertext: bytes
    shared_secret: bytes = field(repr=False)
    key_version: int
    """Of a stored key, which decaps will need; otherwise 0."""


@dataclass(frozen=True, slots=True)
class DecapsReply(Reply):
    shared_secret: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class IntegerReply(Reply):
    result: bytes = field(repr=False)
    """Big-endian, in as many bytes as the modulus has."""

    @property
    def value(self) -> int:
        return int.from_bytes(self.result)


@dataclass(frozen=True, slots=True)
class PointReply(Reply):
    x: bytes = field(repr=False)
    """Big-endian, in as many bytes as the field's elements have; zero at infinity."""
    y: bytes = field(repr=False)
    infinity: bool


@dataclass(frozen=True, slots=True)
class PolynomialReply(Reply):
    result: list[int] = field(repr=False)
    """Each in 0..q-1, constant term first."""


ReplyT = TypeVar("ReplyT", bound=Reply)


@dataclass(frozen=True, slots=True)
class Batch(Generic[ReplyT]):
    report: Report
    results: list[ReplyT | RingmillError]
    """For each item, in order, its reply or the error that refused it."""
