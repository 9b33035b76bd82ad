"""The commands' one reader of key files."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from ringmill.cli.files import age
from ringmill.cli.files.inputs import as_text, decode, with_size
from ringmill.keys import files
from ringmill.keys.containers import DerKey, Half, keys_in_der, keys_in_text, only_key
from ringmill_accel import Algorithm, InvalidArgumentError, KeyAlgorithm, KeyType
from ringmill_common.files import read_file


def read_kem_key(
    path: Path, field: str, algorithm: Algorithm | None, defaults: Sequence[Algorithm]
) -> files.KeyFile:
    """Reads a `public_key` or a `private_key`.

    A bare one does not name its KEM. That is the first of `defaults` that has its size.
    """
    return _kem_key(read_file(path), path, field, algorithm, defaults)


def read_key_to_store(
    path: Path, algorithm: KeyAlgorithm | None, default: Algorithm
) -> tuple[KeyAlgorithm, bytes]:
    """A private key of any kind, in the form that the API's `private_key` takes."""
    content, name, field = read_file(path), str(path), "private_key"
    is_for_age = age.key_in(as_text(content), False, name)
    if not is_for_age and (keys := _keys_in(content, path, field)):
        found, pair = files.read_any_pair(only_key(keys, Half.PRIVATE, name), name)
        files.require_algorithm(found, algorithm, name)
        return found, pair.seed or pair.private_key
    if isinstance(algorithm, KeyType):
        raise InvalidArgumentError(f"{path} holds no key in PEM or DER")
    return _kem_key(content, path, field, algorithm, [default])


def read_point(path: Path, field: str) -> bytes:
    """In SEC 1's form: from a public key or a certificate, or bare."""
    content, key = read_file(path), None
    if not (keys := _keys_in(content, path, field)):
        return decode(content, path, field).value
    with suppress(ValueError, UnsupportedAlgorithm):
        key = serialization.load_der_public_key(only_key(keys, Half.PUBLIC, str(path)))
    if not isinstance(key, ec.EllipticCurvePublicKey):
        raise InvalidArgumentError(f"{path} holds a key, but not a sound EC one", field)
    # Its y shows a key of another curve for what it is. Half of all x are on any curve.
    return key.public_bytes(
        serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
    )


def read_rsa_key(path: Path) -> rsa.RSAPublicNumbers | rsa.RSAPrivateNumbers:
    """The private key, if the file has both."""
    key: object
    if not (keys := _keys_in(read_file(path), path, "key")):
        raise InvalidArgumentError(f"{path} holds no key in PEM or DER")
    try:
        if any(each.half is Half.PRIVATE for each in keys):
            key = serialization.load_der_private_key(only_key(keys, Half.PRIVATE, str(path)), None)
        else:
            key = serialization.load_der_public_key(only_key(keys, Half.PUBLIC, str(path)))
    except (ValueError, TypeError, UnsupportedAlgorithm):
        raise InvalidArgumentError(
            f"{path} holds no key that can be used; it must be a whole RSA key with two primes"
        ) from None
    if isinstance(key, rsa.RSAPrivateKey):
        return key.private_numbers()
    if isinstance(key, rsa.RSAPublicKey):
        return key.public_numbers()
    raise InvalidArgumentError(f"{path} holds a key, but not an RSA one")


def _kem_key(
    content: bytes,
    path: Path,
    field: str,
    algorithm: Algorithm | None,
    defaults: Sequence[Algorithm],
) -> files.KeyFile:
    name, public = str(path), field == "public_key"
    if age_key := age.key_in(as_text(content), public, name):
        file = files.KeyFile(age.KEM, age_key)
    elif keys := _keys_in(content, path, field):
        read = files.read_public_key if public else files.read_private_key
        file = read(only_key(keys, Half.PUBLIC if public else Half.PRIVATE, name), name)
    else:
        return _bare_key(content, path, field, [algorithm] if algorithm else defaults)
    files.require_algorithm(file.algorithm, algorithm, name)
    return file


def _keys_in(content: bytes, path: Path, field: str) -> list[DerKey]:
    """PEM, DER, or DER in base64 or hex. Empty for anything else."""
    in_pem = keys_in_text(as_text(content), str(path))
    return in_pem or keys_in_der(decode(content, path, field).value, str(path))


def _bare_key(content: bytes, path: Path, field: str, kems: Sequence[Algorithm]) -> files.KeyFile:
    decoded, public, refusals = decode(content, path, field), field == "public_key", []
    for kem in kems:
        sizes = (kem.public_key_size, 0) if public else (kem.private_key_size, kem.seed_size)
        try:
            return files.KeyFile(kem, with_size(decoded, path, field, kem.name, *sizes))
        except InvalidArgumentError as refusal:
            refusals.append(refusal)
    raise refusals[0]
