"""ML-KEM's key files, against `cryptography` and against DER built by hand."""

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, mlkem

from ringmill import Client, InvalidArgumentError
from tests.support import der
from tests.support.der import tagged

PEM, PKCS8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
SETS = {"ML-KEM-512": der.ML_KEM_512, "ML-KEM-768": der.ML_KEM_768, "ML-KEM-1024": der.ML_KEM_1024}


@pytest.fixture(scope="module")
def client(server):
    with Client(server.target) as client:
        yield client


def pkcs8(kem, inner):
    return der.armoured("PRIVATE KEY", der.pkcs8(SETS[kem], inner))


def both(seed, expanded):
    return tagged(0x30, tagged(4, seed) + tagged(4, expanded))


@pytest.mark.parametrize("kem", SETS)
def test_all_three_forms_import(client, name, kem):
    pair = client.keygen(kem)
    forms = tagged(0x80, pair.seed), tagged(4, pair.private_key), both(pair.seed, pair.private_key)
    for number, form in enumerate(forms):
        text = "Bag Attributes\n" + pkcs8(kem, form).replace("\n", "\r\n  ")
        key = client.import_key(f"{name}.{number}", private_key_pem=text)
        assert (key.algorithm, key.public_key) == (kem, pair.public_key)

    # Only the rejection secret differs, which no round trip would notice.
    mixed = both(pair.seed, pair.private_key[:-32] + bytes(32))
    with pytest.raises(InvalidArgumentError, match="do not agree"):
        client.import_key(name, private_key_pem=pkcs8(kem, mixed))


@pytest.mark.parametrize("kind", [mlkem.MLKEM768PrivateKey, mlkem.MLKEM1024PrivateKey])
def test_keys_are_exchanged_with_cryptography(client, name, kind):
    theirs = kind.generate()
    text = theirs.private_bytes(PEM, PKCS8, serialization.NoEncryption()).decode()
    exported = client.import_key(name, private_key_pem=text).public_key_pem.encode()
    spki = serialization.PublicFormat.SubjectPublicKeyInfo
    assert exported == theirs.public_key().public_bytes(PEM, spki)
    secret, ciphertext = serialization.load_pem_public_key(exported).encapsulate()
    assert client.decaps(key=name, key_version=1, ciphertext=ciphertext).shared_secret == secret


def test_a_bad_file_is_refused_with_its_cause(client, name):
    good = pkcs8("ML-KEM-768", tagged(0x80, bytes(64)))
    curve = ec.generate_private_key(ec.SECP256R1())
    locked = curve.private_bytes(PEM, PKCS8, serialization.BestAvailableEncryption(b"word"))
    for text, cause in (
        ("", "must be PEM"),
        (good[:-30], "cut short"),
        (good + good, "holds 2 keys"),
        (good.replace("PRIVATE", "PUBLIC"), "PUBLIC KEY, where"),
        (pkcs8("ML-KEM-768", tagged(0x80, bytes(32))), "must have 64 bytes"),
        (pkcs8("ML-KEM-768", tagged(4, bytes(65))), "must have 2400 bytes"),
        (pkcs8("ML-KEM-768", b""), "not a PKCS#8"),
        (pkcs8("ML-KEM-512", tagged(0x80, bytes(64))), "is an ML-KEM-512 key"),
        (curve.private_bytes(PEM, PKCS8, serialization.NoEncryption()).decode(), "is a P-256 key"),
        (locked.decode(), "passphrase"),
    ):
        with pytest.raises(InvalidArgumentError, match=cause):
            client.import_key(name, "ML-KEM-768", private_key_pem=text)
    with pytest.raises(InvalidArgumentError, match="but has 0"):
        client.import_key(name, "ML-KEM-768", private_key=b"")
    assert name not in [key.name for key in client.list_keys()]
