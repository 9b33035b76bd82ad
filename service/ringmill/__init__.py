"""Ringmill's client. The names below and the stubs in `ringmill.v1` are public; the rest is not."""

from ringmill.channel import Tls
from ringmill.client import AsyncClient, Client
from ringmill.client.arithmetic import IntegerReply, PointReply, PolynomialReply
from ringmill.client.data import DecryptReply, EncryptReply, HpkeOpenReply
from ringmill.client.kem import DecapsReply, EncapsReply, KeyGenReply
from ringmill.client.replies import Batch
from ringmill.client.request_ids import last_request_id
from ringmill.client.signing import EcdhReply, SignReply
from ringmill.errors import (
    AbortedError,
    AlreadyExistsError,
    DataLossError,
    DeadlineExceededError,
    KeyStateError,
    NotFoundError,
    OverloadedError,
    PermissionDeniedError,
    UnauthenticatedError,
    UnavailableError,
)
from ringmill.v1.key_pb2 import Key
from ringmill.v1.report_pb2 import Report
from ringmill_common.errors import (
    CancelledError,
    EngineFaultError,
    InvalidArgumentError,
    RingmillError,
    TooLargeError,
    UnsupportedError,
)

__all__ = [
    "AbortedError",
    "AlreadyExistsError",
    "AsyncClient",
    "Batch",
    "CancelledError",
    "Client",
    "DataLossError",
    "DeadlineExceededError",
    "DecapsReply",
    "DecryptReply",
    "EcdhReply",
    "EncapsReply",
    "EncryptReply",
    "EngineFaultError",
    "HpkeOpenReply",
    "IntegerReply",
    "InvalidArgumentError",
    "Key",
    "KeyGenReply",
    "KeyStateError",
    "NotFoundError",
    "OverloadedError",
    "PermissionDeniedError",
    "PointReply",
    "PolynomialReply",
    "Report",
    "RingmillError",
    "SignReply",
    "Tls",
    "TooLargeError",
    "UnauthenticatedError",
    "UnavailableError",
    "UnsupportedError",
    "last_request_id",
]
