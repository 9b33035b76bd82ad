"""Key files as people have them, through each command that reads one."""

import base64
import json
from datetime import datetime
from hashlib import sha256
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, mlkem, rsa
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    pkcs12,
)

from ringmill import InvalidArgumentError
from ringmill.keys.sealing import read_master_keys
from tests.support import vectors
from tests.support.der import ML_KEM_768, X_WING, armoured, pkcs8, spki, tagged

RSA = rsa.generate_private_key(65537, 1024)
KEM = mlkem.MLKEM768PrivateKey.from_seed_bytes(bytes(range(64)))
KEM_PUBLIC = KEM.public_key().public_bytes_raw()


def private_file(key, encoding=Encoding.PEM, form=PrivateFormat.PKCS8, password=None):
    lock = BestAvailableEncryption(password) if password else NoEncryption()
    return key.private_bytes(encoding, form, lock)


def public_file(key, encoding=Encoding.PEM, form=PublicFormat.SubjectPublicKeyInfo):
    return key.public_key().public_bytes(encoding, form)


def certificate(key):
    name = x509.Name.from_rfc4514_string("CN=test")
    dates = datetime(2020, 1, 1), datetime(2021, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates)
    return builder.sign(ed25519.Ed25519PrivateKey.generate(), None)


@pytest.fixture
def imported(ringmill, key_names):
    def public_key_of(content):
        Path("key").write_bytes(content)
        return base64.b64decode(ringmill.json(f"keys import {next(key_names)} key")["public_key"])

    return public_key_of


@pytest.fixture
def fingerprint(ringmill):
    def of(content):
        Path("key").write_bytes(content)
        ringmill("encaps key -o sent --force")
        return ringmill("encrypt --public-key key", stdin=b"").stdout_bytes[1:9]

    return of


def test_every_recorded_file(ringmill, imported, fingerprint):
    records = {record["name"]: record for record in vectors.load("key-files.json")}

    def take(name):
        record = records.pop(name)
        Path(name).write_bytes(content := base64.b64decode(record["base64"]))
        return content, bytes.fromhex(record.get("public_key_sha256", ""))

    for name in (
        "bc-1.80.der",
        "bc-1.79.der",
        "kem-bare-priv.pem",
        "kem-oqskeypair.pem",
        "xwing.pem",
    ):
        content, digest = take(name)
        assert sha256(imported(content)).digest() == digest
    for name in ("kem.crt.pem", "xwing.pub.pem"):
        content, digest = take(name)
        assert fingerprint(content) == digest[:8]

    content, _ = take("kem.pub-der.b64")
    loaded = serialization.load_der_public_key(base64.b64decode(content))
    assert fingerprint(content) == sha256(loaded.public_bytes_raw()).digest()[:8]
    content, _ = take("kem-escaped.pem")
    read = imported if b"PRIVATE" in content else fingerprint
    assert read(content) == read(content.replace(b"\\n", b"\n"))

    content, _ = take("rsa-pub-then-priv.pem")
    numbers = serialization.load_pem_private_key(content, None).private_numbers()
    done = ringmill.json("modexp --base 5 --key rsa-pub-then-priv.pem")
    assert int(done["result"], 16) == pow(5, numbers.d, numbers.public_numbers.n)

    named = {
        "kem.jwk": "JWK",
        "kem-enc.der": "encrypted",
        "kem.p12": "PKCS#12",
        "id_rsa": "OpenSSH",
    }
    for name, words in named.items():
        take(name)
        assert words in ringmill.error(f"keys import refused {name}")
    take("raw-master.key")
    with pytest.raises(InvalidArgumentError, match=r"32 raw bytes.*openssl base64"):
        read_master_keys(Path("raw-master.key"))
    assert not records


def test_ml_kems_older_forms(ringmill, imported):
    ringmill("keygen -o pair")
    private, public = Path("pair.key").read_bytes(), Path("pair.pub").read_bytes()
    seed = KEM.private_bytes_raw()
    for inner, expected in ((seed, KEM_PUBLIC), (private, public), (private + public, public)):
        for wrapped in (inner, tagged(4, inner)):
            der = pkcs8(ML_KEM_768, wrapped)
            assert imported(der) == imported(armoured("PRIVATE KEY", der).encode()) == expected
    Path("mixed").write_bytes(pkcs8(ML_KEM_768, tagged(4, private + KEM_PUBLIC)))
    assert "must have 2400 bytes" in ringmill.error("keys import refused mixed")


def test_x_wings_files(ringmill, key_names):
    Path("private").write_bytes(pkcs8(X_WING, bytes(range(32))))
    key = ringmill.json(f"keys import {next(key_names)} private")
    expected = armoured("PUBLIC KEY", spki(X_WING, base64.b64decode(key["public_key"])))
    assert (key["algorithm"], key["public_key_pem"]) == ("X-Wing", expected)
    Path("public").write_text(expected)
    ringmill("encaps public -o sent")
    ringmill("decaps private sent.ct -o got")
    assert Path("got.secret").read_bytes() == Path("sent.secret").read_bytes()


def test_a_public_key_in_any_container(fingerprint, imported):
    issued, other = certificate(KEM), certificate(RSA).public_bytes(Encoding.PEM)
    both = public_file(KEM) + private_file(KEM)
    for content in (
        issued.public_bytes(Encoding.DER),
        issued.public_bytes(Encoding.PEM) + other,
        base64.encodebytes(public_file(KEM, Encoding.DER)),
        public_file(KEM, Encoding.DER).hex().encode(),
        json.dumps({"key": public_file(KEM).decode()}).encode(),
        both,
    ):
        assert fingerprint(content) == sha256(KEM_PUBLIC).digest()[:8]
    assert imported(both) == KEM_PUBLIC


def test_modexp_prefers_the_private_key_and_says_what_it_did(ringmill):
    public, private, issued = public_file(RSA), private_file(RSA), certificate(RSA)
    numbers = RSA.private_numbers()
    for content, operation in (
        (public + private, "private"),
        (private + public, "private"),
        (issued.public_bytes(Encoding.PEM) + private, "private"),
        (issued.public_bytes(Encoding.DER), "public"),
        (public, "public"),
    ):
        Path("key").write_bytes(content)
        done = ringmill.json("modexp --base 5 --key key")
        exponent = numbers.d if operation == "private" else 65537
        assert int(done["result"], 16) == pow(5, exponent, numbers.public_numbers.n)
        assert done["operation"] == operation
        assert f"operation: {operation}" in ringmill("modexp --base 5 --key key").stdout


FOREIGN = {
    "openssl pkey": [
        private_file(KEM, password=b"word"),
        private_file(KEM, Encoding.DER, password=b"word"),
        private_file(RSA, form=PrivateFormat.TraditionalOpenSSL, password=b"word"),
    ],
    "openssl pkcs12": [
        pkcs12.serialize_key_and_certificates(b"key", RSA, None, None, NoEncryption())
    ],
    "ssh-keygen -p": [private_file(RSA, form=PrivateFormat.OpenSSH)],
    "ssh-keygen -e": [public_file(RSA, Encoding.OpenSSH, PublicFormat.OpenSSH)],
    "jq -r": [b'{"alg": "ML-KEM-768", "kty": "AKP", "pub": "AAAA"}'],
    "createPrivateKey": [b'{"keys": [{"kty":"RSA","e":"AQAB","n":"AAAA"}]}'],
}


@pytest.mark.parametrize("conversion", FOREIGN)
def test_every_command_names_a_foreign_format_and_its_conversion(ringmill, conversion):
    for content in FOREIGN[conversion]:
        Path("key").write_bytes(content)
        for command in (
            "keys import refused key",
            "encaps key -o out",
            "decaps key key -o out",
            "encrypt --public-key key key",
            "modexp --base 5 --key key",
        ):
            said = ringmill.error(command)
            assert conversion in said
            assert "--algorithm" not in said
