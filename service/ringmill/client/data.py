"""Protecting data with stored keys: the client's methods, and their replies."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ringmill.api.endpoints import Fields
from ringmill.api.messages import batch_items
from ringmill.client.arguments import Prepare, unpack
from ringmill.client.methods import remote
from ringmill.client.replies import BaseReply, Batch


@dataclass(frozen=True, slots=True)
class EncryptReply(BaseReply):
    ciphertext: bytes
    key_version: int
    """The ciphertext names it too, so it need not be kept."""


@dataclass(frozen=True, slots=True)
class DecryptReply(BaseReply):
    plaintext: bytes = field(repr=False)
    key_version: int


@dataclass(frozen=True, slots=True)
class HpkeOpenReply(BaseReply):
    plaintext: bytes = field(repr=False)


def _items_from(argument: str, name: str, *others: str) -> Prepare:
    """Each element is the bytes for `name`, or a tuple that goes on with its own `others`."""

    def prepare(fields: Fields) -> None:
        fields["items"] = [
            unpack(row, [(name, *others)], argument, place)
            if isinstance(row, tuple | list)
            else {name: row}
            for place, row in enumerate(batch_items(fields.pop(argument), argument))
        ]

    return prepare


class DataMethods:
    @remote("Encrypt")
    def encrypt(
        self,
        key: str,
        plaintext: bytes,
        context: bytes = b"",
        *,
        engine: str = "",
        request_id: str = "",
    ) -> EncryptReply:
        """Encrypts up to 1 MiB to a stored key. Decrypting it will take the same `context`."""

    @remote("Decrypt")
    def decrypt(
        self,
        key: str,
        ciphertext: bytes,
        context: bytes = b"",
        *,
        engine: str = "",
        request_id: str = "",
    ) -> DecryptReply:
        """Decrypts with whichever version of the key the ciphertext needs."""

    @remote("Rewrap")
    def rewrap(
        self,
        key: str,
        ciphertext: bytes,
        context: bytes = b"",
        *,
        engine: str = "",
        request_id: str = "",
    ) -> EncryptReply:
        """Moves a ciphertext to the key's newest enabled version."""

    @remote("HpkeOpen")
    def hpke_open(
        self,
        key: str,
        key_version: int,
        kdf: str,
        aead: str,
        ciphertext: bytes,
        info: bytes = b"",
        aad: bytes = b"",
        *,
        engine: str = "",
        request_id: str = "",
    ) -> HpkeOpenReply:
        """Opens a bare HPKE message from another system."""

    @remote("BatchEncrypt", _items_from("plaintexts", "plaintext", "context"))
    def batch_encrypt(
        self,
        key: str,
        plaintexts: Iterable[bytes | tuple[bytes, bytes]],
        context: bytes = b"",
        *,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[EncryptReply]:
        """Each is a plaintext, or a plaintext and its own context."""

    @remote("BatchDecrypt", _items_from("ciphertexts", "ciphertext", "context"))
    def batch_decrypt(
        self,
        key: str,
        ciphertexts: Iterable[bytes | tuple[bytes, bytes]],
        context: bytes = b"",
        *,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[DecryptReply]:
        """Each is a ciphertext, or a ciphertext and its own context."""

    @remote("BatchRewrap", _items_from("ciphertexts", "ciphertext", "context"))
    def batch_rewrap(
        self,
        key: str,
        ciphertexts: Iterable[bytes | tuple[bytes, bytes]],
        context: bytes = b"",
        *,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[EncryptReply]:
        """Each is a ciphertext, or a ciphertext and its own context."""

    @remote("BatchHpkeOpen", _items_from("ciphertexts", "ciphertext", "info", "aad"))
    def batch_hpke_open(
        self,
        key: str,
        key_version: int,
        kdf: str,
        aead: str,
        ciphertexts: Iterable[bytes | tuple[bytes, bytes, bytes]],
        info: bytes = b"",
        aad: bytes = b"",
        *,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[HpkeOpenReply]:
        """Each is a message, or a message with its own info and aad."""
