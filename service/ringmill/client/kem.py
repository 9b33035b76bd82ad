"""Key encapsulation: the client's methods, and their replies."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import repeat

from ringmill.api.endpoints import Fields
from ringmill.api.messages import batch_items
from ringmill.client.arguments import check_count, items_from
from ringmill.client.methods import remote
from ringmill.client.replies import BaseReply, Batch


@dataclass(frozen=True, slots=True)
class KeyGenReply(BaseReply):
    public_key: bytes
    private_key: bytes = field(repr=False)
    seed: bytes = field(repr=False)
    """The private key's short form; empty where the scheme has none."""


@dataclass(frozen=True, slots=True)
class EncapsReply(BaseReply):
    ciphertext: bytes
    shared_secret: bytes = field(repr=False)
    key_version: int
    """Of a stored key, which decaps will need; otherwise 0."""
    fingerprint: bytes = b""
    """Of that version, which decaps can check."""


@dataclass(frozen=True, slots=True)
class DecapsReply(BaseReply):
    shared_secret: bytes = field(repr=False)


def _items_from_count(fields: Fields) -> None:
    count = check_count(fields.pop("count"), "count")
    fields["items"] = batch_items(repeat({}, min(count, sys.maxsize)), "count")


class KemMethods:
    @remote("KeyGen")
    def keygen(
        self,
        algorithm: str,
        *,
        engine: str = "",
        randomness: bytes | None = None,
        request_id: str = "",
    ) -> KeyGenReply:
        """Makes a key pair. `randomness` is for tests."""

    @remote("Encaps")
    def encaps(
        self,
        algorithm: str = "",
        public_key: bytes = b"",
        *,
        key: str = "",
        key_version: int | None = None,
        engine: str = "",
        randomness: bytes | None = None,
        request_id: str = "",
    ) -> EncapsReply:
        """Makes a shared secret, and its ciphertext for the owner of a public or a stored key."""

    @remote("Decaps")
    def decaps(
        self,
        algorithm: str = "",
        private_key: bytes = b"",
        ciphertext: bytes = b"",
        *,
        key: str = "",
        key_version: int | None = None,
        fingerprint: bytes = b"",
        engine: str = "",
        request_id: str = "",
    ) -> DecapsReply:
        """Recovers a shared secret, with a private key, its seed, or a stored key's version."""

    @remote("BatchKeyGen", _items_from_count)
    def batch_keygen(
        self, algorithm: str, count: int, *, engine: str = "", request_id: str = ""
    ) -> Batch[KeyGenReply]:
        """Makes `count` key pairs."""

    @remote("BatchEncaps", items_from("public_keys", "public_key"))
    def batch_encaps(
        self,
        algorithm: str,
        public_keys: Iterable[bytes],
        *,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[EncapsReply]:
        """Encapsulates to each public key."""

    @remote("BatchDecaps", items_from("pairs", "private_key", "ciphertext"))
    def batch_decaps(
        self,
        algorithm: str,
        pairs: Iterable[tuple[bytes, bytes]],
        *,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[DecapsReply]:
        """Each pair is a private key and a ciphertext."""

    @remote("BatchEncaps", items_from("names", "key"))
    def batch_encaps_by_key(
        self, names: Iterable[str], *, engine: str = "", request_id: str = ""
    ) -> Batch[EncapsReply]:
        """Encapsulates to stored keys, all of one KEM."""

    @remote(
        "BatchDecaps",
        items_from("triples", "key", "key_version", "ciphertext", optional=["fingerprint"]),
    )
    def batch_decaps_by_key(
        self,
        triples: Iterable[tuple[str, int, bytes] | tuple[str, int, bytes, bytes]],
        *,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[DecapsReply]:
        """Each is a stored key's name, its version and a ciphertext. A fingerprint may follow."""
