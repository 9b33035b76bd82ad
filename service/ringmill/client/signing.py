"""Signatures and key agreement with stored keys: the client's methods, and their replies."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ringmill.api.endpoints import Fields
from ringmill.client.arguments import items_from
from ringmill.client.methods import remote
from ringmill.client.replies import BaseReply, Batch
from ringmill.errors import ArgumentError


@dataclass(frozen=True, slots=True)
class SignReply(BaseReply):
    signature: bytes
    """For RSA, as long as the modulus. For ECDSA, DER."""
    key_version: int


@dataclass(frozen=True, slots=True)
class EcdhReply(BaseReply):
    shared_secret: bytes = field(repr=False)
    """The shared point's x-coordinate. Derive keys from it with a KDF."""


def _messages_or_digests(fields: Fields) -> None:
    if (fields["messages"] is None) == (fields["digests"] is None):
        raise ArgumentError("give either messages or digests", "messages")
    given, absent = ("digest", "message") if fields["messages"] is None else ("message", "digest")
    del fields[f"{absent}s"]
    items_from(f"{given}s", given)(fields)


class SigningMethods:
    @remote("Sign")
    def sign(
        self,
        key: str,
        scheme: str,
        hash: str,
        message: bytes | None = None,
        *,
        digest: bytes | None = None,
        key_version: int | None = None,
        engine: str = "",
        request_id: str = "",
    ) -> SignReply:
        """Signs a message, or its digest, by `rsa-pss`, `rsa-pkcs1` or `ecdsa`."""

    @remote("Ecdh")
    def ecdh(
        self, key: str, key_version: int, peer: bytes, *, engine: str = "", request_id: str = ""
    ) -> EcdhReply:
        """Agrees on a secret with a peer's SEC 1 point, compressed or not."""

    @remote("BatchSign", _messages_or_digests)
    def batch_sign(
        self,
        key: str,
        scheme: str,
        hash: str,
        messages: Iterable[bytes] | None = None,
        *,
        digests: Iterable[bytes] | None = None,
        key_version: int | None = None,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[SignReply]:
        """Signs each message, or each digest."""

    @remote("BatchEcdh", items_from("peers", "peer"))
    def batch_ecdh(
        self,
        key: str,
        key_version: int,
        peers: Iterable[bytes],
        *,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[EcdhReply]:
        """Agrees on a secret with each peer's point."""
