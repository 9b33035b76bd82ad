"""Master keys, and sealed private keys. docs/operators/key-store.md fixes both formats."""

import base64
import os
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, AESSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ringmill.errors import DataLossError
from ringmill.keys.disk import publish
from ringmill.text import read_base64, write_base64
from ringmill_accel import InvalidArgumentError
from ringmill_common.files import as_utf8, read_file

_MASTER_KEY_BYTES = 32
_ID_BYTES = 8
_NONCE_BYTES = 12
_PAGE_TOKEN_CHARACTERS = 131
"""More than any name has, and such that the token's base64 needs no padding."""
_FILE = "the master key file"
_FORMAT = b"\x01"
_HEX_KEY = re.compile(r"(?:0[xX])?([0-9a-fA-F]{64})")
_COMMENT = re.compile(r"#.*")


class Binding(NamedTuple):
    """What a sealed key is tied to: with any of it changed, the key does not open."""

    name: str
    version: int
    algorithm: str
    public_key: bytes

    def encode(self) -> bytes:
        parts = self.name.encode(), b"%d" % self.version, self.algorithm.encode(), self.public_key
        return _FORMAT + b"".join(len(part).to_bytes(4) + part for part in parts)


class MasterKeys:
    """New keys are sealed with the first master key. Any of them can open what it sealed."""

    def __init__(self, keys: Sequence[bytes]) -> None:
        self._ciphers = {
            _derive(key, b"ringmill master key id", _ID_BYTES).hex(): AESGCM(
                _derive(key, b"ringmill sealing key", 32)
            )
            for key in keys
        }
        self._token_ciphers = [AESSIV(_derive(key, b"ringmill page token key", 64)) for key in keys]
        self.ids = tuple(self._ciphers)
        self.sealing_id = self.ids[0]

    def seal(self, secret: bytes, binding: Binding) -> bytes:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        cipher = self._ciphers[self.sealing_id]
        return _FORMAT + nonce + cipher.encrypt(nonce, secret, binding.encode())

    def open(self, master_key_id: str, sealed: bytes, binding: Binding) -> bytes:
        what = f"version {binding.version} of the key {binding.name}"
        if master_key_id not in self._ciphers:
            raise DataLossError(
                f"{what} is sealed under master key {master_key_id}, which this server lacks; "
                "add it to the server's master keys"
            )
        if sealed.startswith(_FORMAT):
            nonce, body = sealed[1 : 1 + _NONCE_BYTES], sealed[1 + _NONCE_BYTES :]
            with suppress(InvalidTag, ValueError):
                return self._ciphers[master_key_id].decrypt(nonce, body, binding.encode())
        raise DataLossError(f"{what} was altered in the store; restore it from a backup")

    def seal_page_token(self, name: str) -> str:
        """Hides the name and its length: a page may end at a key that its reader may not see."""
        padded = name.ljust(_PAGE_TOKEN_CHARACTERS).encode()
        return base64.urlsafe_b64encode(self._token_ciphers[0].encrypt(padded, None)).decode()

    def open_page_token(self, token: str) -> str:
        for cipher in self._token_ciphers:
            with suppress(InvalidTag, ValueError):
                return cipher.decrypt(base64.urlsafe_b64decode(token), None).decode().rstrip()
        raise InvalidArgumentError(
            "page_token is no next_page_token of this key store; leave it out to start again",
            "page_token",
        )


def _derive(key: bytes, purpose: bytes, size: int) -> bytes:
    return HKDF(SHA256(), size, salt=None, info=purpose).derive(key)


def parse_master_keys(text: str, source: str) -> MasterKeys:
    """Reads keys in base64 or hex, with commas or white space between them."""
    words = _COMMENT.sub("", text).replace(",", " ").split()
    if not words:
        raise InvalidArgumentError(f"{source} holds no master key")
    keys = []
    for number, word in enumerate(words, 1):
        what = f"master key {number} of {source}"
        digits = _HEX_KEY.fullmatch(word)
        keys.append(bytes.fromhex(digits[1]) if digits else read_base64(word, what))
        if len(keys[-1]) != _MASTER_KEY_BYTES:
            raise InvalidArgumentError(
                f"{what} must be {_MASTER_KEY_BYTES} bytes in base64 or hex; "
                "`openssl rand -base64 32` makes one"
            )
    return MasterKeys(keys)


def read_master_keys(path: Path) -> MasterKeys:
    content = read_file(path, _FILE)
    if len(content) == _MASTER_KEY_BYTES and not content.isascii():
        raise InvalidArgumentError(
            f"{path} holds {_MASTER_KEY_BYTES} raw bytes, and a master key must be in base64 or "
            "hex; `openssl base64 -in FILE -out NEW` converts it"
        )
    return parse_master_keys(as_utf8(content, path, _FILE), str(path))


def make_master_key(path: Path) -> None:
    """The file is whole, and on the disk, before anything is sealed under it."""
    draft = path.with_name(f".{path.name}-{secrets.token_hex(8)}")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        print(write_base64(secrets.token_bytes(_MASTER_KEY_BYTES)), file=file)
    publish(draft, path)
