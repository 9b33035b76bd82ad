"""`ringmill modexp --key`, on keys as OpenSSL saves them."""

from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519, rsa
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

KEY = rsa.generate_private_key(65537, 1024)
D, N = KEY.private_numbers().d, KEY.public_key().public_numbers().n
PEM = KEY.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())


def power(ringmill, content):
    Path("key").write_bytes(content)
    return int(ringmill.json("modexp --base 5 --key key")["result"], 16)


@pytest.mark.parametrize("encoding", [Encoding.PEM, Encoding.DER])
def test_every_form(ringmill, encoding):
    for form in (PrivateFormat.PKCS8, PrivateFormat.TraditionalOpenSSL):
        assert power(ringmill, KEY.private_bytes(encoding, form, NoEncryption())) == pow(5, D, N)
    for form in (PublicFormat.SubjectPublicKeyInfo, PublicFormat.PKCS1):
        assert power(ringmill, KEY.public_key().public_bytes(encoding, form)) == pow(5, 65537, N)


@pytest.mark.parametrize(
    "content",
    [
        PEM.replace(b"\n", b"\r\n"),
        PEM.replace(b"\n", b"\n    "),
        PEM.decode().encode("utf-16"),
        b"Bag Attributes\n    friendlyName: test\n" + PEM + b"trailing words",
    ],
    ids=["CRLF", "indented", "UTF-16", "with text around it"],
)
def test_pem_as_people_save_it(ringmill, content):
    assert power(ringmill, content) == pow(5, D, N)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            KEY.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, BestAvailableEncryption(b"x")),
            "is encrypted",
        ),
        (
            ed25519.Ed25519PrivateKey.generate().private_bytes(
                Encoding.DER, PrivateFormat.PKCS8, NoEncryption()
            ),
            "not an RSA one",
        ),
        (PEM[:300], "cut short"),
        (b"", "holds no key"),
    ],
    ids=["encrypted", "another kind", "cut short", "empty"],
)
def test_a_file_that_will_not_do(ringmill, content, message):
    Path("key").write_bytes(content)
    assert message in ringmill.error("modexp --base 5 --key key")


@pytest.mark.parametrize("options", ["", "--exponent 3", "--key key --modulus 7"])
def test_a_key_stands_for_both_integers(ringmill, options):
    assert "either --exponent and --modulus" in ringmill.error(
        f"modexp --base 5 {options}", status=2
    )


def test_a_binary_field(ringmill):
    assert ringmill.json("field-multiply --a 0x57 --b 0x83 --polynomial 0x11b")["result"] == "0xc1"
