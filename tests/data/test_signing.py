"""Stored RSA and EC keys, and `sign` and `ecdh` through the service."""

import asyncio
import hashlib
import subprocess
import sys

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    PublicFormat,
    load_pem_private_key,
    load_pem_public_key,
)

from ringmill import (
    AsyncClient,
    Client,
    InvalidArgumentError,
    KeyStateError,
    PermissionDeniedError,
    UnsupportedError,
)
from ringmill.constants import DEFAULT_TARGET
from tests.support.access import events, token_table
from tests.support.builds import needs_rtl
from tests.support.manual import DOCS, blocks
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import environment, running_server, software_server
from tests.support.signatures import HASHES, openssl, verify, verify_with_openssl

pytestmark = pytest.mark.xdist_group("signing")

ENGINES = ["software", pytest.param("mont-wide", marks=needs_rtl)]
GENERATOR = bytes.fromhex("036b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296")


def public_key_of(key):
    return load_pem_public_key(key.public_key_pem.encode())


@pytest.fixture
def ec_key(client, key_names):
    return client.create_key(next(key_names), "P-256")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "algorithm",
    [
        *("RSA-2048", "P-256", "P-384"),
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("RSA-3072", "RSA-4096")),
    ],
)
def test_openssl_and_cryptography_accept_every_signature(
    client, key_names, tmp_path, engine, algorithm
):
    key = client.create_key(next(key_names), algorithm.lower())
    public = public_key_of(key)
    assert (key.algorithm, public.key_size) == (algorithm, int(algorithm.split("-")[1]))
    for scheme in ["ecdsa"] if algorithm.startswith("P") else ["rsa-pss", "rsa-pkcs1"]:
        for hash_name in HASHES:
            signed = client.sign(key.name, scheme, hash_name, b"text", engine=engine)
            assert (signed.report.cycles > 0) == (engine != "software")
            claim = scheme, hash_name, b"text", signed.signature
            verify(public, *claim)
            verify_with_openssl(tmp_path, key.public_key_pem, *claim)
    with pytest.raises(subprocess.CalledProcessError):
        verify_with_openssl(tmp_path, key.public_key_pem, *claim[:2], b"other", claim[3])


def test_a_batch_on_either_protocol(api, client, key_names, ec_key):
    rsa_key = client.create_key(next(key_names), "RSA-2048")
    kem_key = client.create_key(next(key_names), "ML-KEM-768")
    good = {"key": ec_key.name, "scheme": "ECDSA", "hash": "SHA-256", "message": b""}
    digest = {"key": rsa_key.name, "scheme": "rsa_pss", "hash": "sha384"}
    digest["digest"] = hashlib.sha384(b"text").digest()
    mistakes = [
        (good | {"scheme": "rsa-pss"}, "scheme", "must be ecdsa, not rsa-pss"),
        (digest | {"scheme": "ecdsa"}, "scheme", "must be rsa-pss or rsa-pkcs1"),
        (good | {"scheme": "raw"}, "scheme", "unknown scheme"),
        (good | {"hash": "md5"}, "hash", "unknown hash"),
        (digest | {"hash": "sha256"}, "digest", "must have 32 bytes"),
        (digest | {"digest": digest["digest"].hex().encode()}, "digest", "looks like hex"),
        (digest | {"message": b"text"}, "message", "either message or digest"),
        (digest | {"digest": b""}, "message", "either message or digest"),
        (good | {"key": kem_key.name}, "key", "sign needs an RSA or EC key"),
        (good | {"key": ""}, "key", "key is missing"),
    ]
    reply = api.call("sign", items=[good, digest, *(item for item, _, _ in mistakes)])
    first, second, *refused = reply["results"]
    verify(public_key_of(ec_key), "ecdsa", "sha256", b"", first["signature"])
    verify(public_key_of(rsa_key), "rsa-pss", "sha384", b"text", second["signature"])
    for (item, field, words), result in zip(mistakes, refused, strict=True):
        alone = api.refusal("sign", **item)
        assert (alone.code, alone.field) == ("INVALID_ARGUMENT", field)
        assert words in alone.message == result["error"]["message"]


@pytest.mark.parametrize("engine", ENGINES)
def test_ecdh(api, ec_key, engine):
    peer = ec.generate_private_key(ec.SECP256R1())
    expected = peer.exchange(ec.ECDH(), public_key_of(ec_key))
    forms = PublicFormat.UncompressedPoint, PublicFormat.CompressedPoint
    points = [peer.public_key().public_bytes(Encoding.X962, form) for form in forms]
    request = {"key": ec_key.name, "key_version": 1}
    items = [request | {"peer": point} for point in (*points, b"\4" + bytes(64))]
    *agreed, refused = api.call("ecdh", engine=engine, items=items)["results"]
    assert agreed == [{"shared_secret": expected}] * 2
    assert refused["error"]["field"] == "peer"
    assert api.call("ecdh", engine=engine, **items[1])["shared_secret"] == expected
    assert api.refusal("ecdh", key=ec_key.name, peer=points[0]).field == "key_version"


def test_a_key_does_only_what_its_kind_does(client, key_names, ec_key):
    rsa_name = client.create_key(next(key_names), "RSA-2048").name
    with pytest.raises(InvalidArgumentError, match="ecdh needs an EC key"):
        client.ecdh(rsa_name, 1, GENERATOR)
    for name in (rsa_name, ec_key.name):
        for call in (
            lambda name: client.encrypt(name, b"text"),
            lambda name: client.encaps(key=name),
            lambda name: client.encaps("ML-KEM-768", key=name),
            lambda name: client.decaps(key=name, key_version=1, ciphertext=bytes(256)),
            lambda name: client.hpke_open(name, 1, "HKDF-SHA256", "AES-256-GCM", bytes(99)),
        ):
            with pytest.raises(InvalidArgumentError, match="needs a KEM's key"):
                call(name)
    assert "P-256" not in [algorithm.name for algorithm in client.algorithms()]
    with pytest.raises(UnsupportedError, match="made only in software"):
        client.create_key(next(key_names), "P-256", engine="mont-wide")


def test_versions(client, ec_key):
    name, second = ec_key.name, client.rotate_key(ec_key.name)
    assert (second.algorithm, second.version) == ("P-256", 2)
    for wanted, key in ((None, second), (1, ec_key)):
        signed = client.sign(name, "ecdsa", "sha256", b"text", key_version=wanted)
        assert signed.key_version == key.version
        verify(public_key_of(key), "ecdsa", "sha256", b"text", signed.signature)
        assert client.ecdh(name, key.version, GENERATOR).shared_secret == key.public_key[1:33]
    client.disable_key_version(name, 2)
    assert client.sign(name, "ecdsa", "sha256", b"text").key_version == 1
    with pytest.raises(KeyStateError):
        client.ecdh(name, 2, GENERATOR)


def test_both_clients_batches(server, client, ec_key):
    async def sign_digests():
        async with AsyncClient(server.target) as other:
            digests = (hashlib.sha512(message).digest() for message in messages)
            return await other.batch_sign(ec_key.name, "ecdsa", "sha512", digests=digests)

    messages = [b"", b"text"]
    for batch in (
        client.batch_sign(ec_key.name, "ecdsa", "sha512", messages),
        asyncio.run(sign_digests()),
    ):
        for message, signed in zip(messages, batch.results, strict=True):
            verify(public_key_of(ec_key), "ecdsa", "sha512", message, signed.signature)
    with pytest.raises(InvalidArgumentError, match="either messages or digests"):
        client.batch_sign(ec_key.name, "ecdsa", "sha512")
    agreed, refused = client.batch_ecdh(ec_key.name, 1, [GENERATOR, b"\0"]).results
    assert (agreed.shared_secret, refused.field) == (ec_key.public_key[1:33], "peer")
    assert "shared_secret" not in repr(agreed)


@pytest.mark.parametrize(
    ("command", "algorithm"),
    [
        ("genrsa 2048", "RSA-2048"),
        ("genrsa -traditional 2048", "RSA-2048"),
        ("ecparam -name prime256v1 -genkey", "P-256"),
        ("ecparam -name prime256v1 -genkey -param_enc explicit", "P-256"),
        ("genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384", "P-384"),
    ],
)
def test_import_of_what_openssl_writes(client, key_names, command, algorithm):
    pem = openssl(command)
    der = openssl("pkey -outform DER", stdin=pem)
    for key in (
        client.import_key(next(key_names), private_key_pem=pem.decode().replace("\n", "\r\n")),
        client.import_key(next(key_names), algorithm, private_key=der),
    ):
        assert key.algorithm == algorithm
        assert public_key_of(key) == load_pem_private_key(pem, None).public_key()
        scheme = "ecdsa" if algorithm.startswith("P") else "rsa-pss"
        signature = client.sign(key.name, scheme, "sha256", b"text").signature
        verify(public_key_of(key), scheme, "sha256", b"text", signature)
    with pytest.raises(InvalidArgumentError, match=f"{algorithm} key; name that algorithm"):
        client.import_key(next(key_names), "RSA-4096", private_key=der)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("genrsa 1024", "of 1024 bits, and a stored one has 2048, 3072 or 4096"),
        ("genrsa -3 2048", "public exponent is not 65537"),
        ("genrsa -primes 3 2048", "more than two primes"),
        ("genrsa -primes 3 -traditional 2048", "more than two primes"),
        ("genpkey -algorithm RSA-PSS", "restricted to PSS"),
        ("ecparam -name secp256k1 -genkey", "on secp256k1, and a stored EC key is on P-256"),
        ("genpkey -algorithm ed25519", "none of X-Wing, RSA, P-256 or P-384"),
    ],
)
def test_a_key_that_the_store_does_not_take(client, command, words):
    with pytest.raises(InvalidArgumentError, match=words):
        client.import_key("refused", private_key_pem=openssl(command).decode())


@pytest.mark.parametrize(
    ("command", "algorithm", "place"),
    [("genrsa 2048", "RSA-2048", -300), ("ecparam -name prime256v1 -genkey", "P-256", -90)],
)
def test_a_damaged_key_is_not_imported(client, command, algorithm, place):
    der = bytearray(openssl("pkey -outform DER", stdin=openssl(command)))
    der[place] ^= 2
    with pytest.raises(InvalidArgumentError, match="damaged"):
        client.import_key("refused", algorithm, private_key=bytes(der))


RULES = """
[[routes]]
algorithms = "P-384"
engines = ["mont-wide"]

[[shadows]]
engine = "mont-wide"
share = 1
algorithms = ["P-256", "RSA-2048"]
"""


@needs_rtl
def test_routes_shadows_tokens_and_the_audit_log(tmp_path):
    config = tmp_path / "ringmill.toml"
    config.write_text(RULES + token_table("signer", "signer", operations=["sign"], keys="p-*"))
    with (
        running_server("--config", config, env={"RINGMILL_TOKEN": "owner"}) as server,
        Client(server.target, token="owner") as owner,
        Client(server.target, token="signer") as signer,
    ):
        for algorithm in ("P-256", "P-384", "RSA-2048"):
            owner.create_key(algorithm.lower(), algorithm)
        assert signer.sign("p-384", "ecdsa", "sha384", b"text").report.engine == "mont-wide"
        for algorithm, scheme in (("P-256", "ecdsa"), ("RSA-2048", "rsa-pss")):
            owner.sign(algorithm.lower(), scheme, "sha256", b"a private matter")
            labels = {"operation": "sign", "algorithm": algorithm}
            wait_for(server, 1, "shadow_replays_total", result="match", **labels)
            assert Scrape(server).total("operations_total", **labels) == 1
        with pytest.raises(PermissionDeniedError):
            signer.ecdh("p-256", 1, GENERATOR)
        with pytest.raises(PermissionDeniedError):
            signer.sign("rsa-2048", "rsa-pss", "sha256", b"text")

        assert len(events(server, "key_created", 3)) == 3
        [used] = events(server, "key_used", 1, caller="signer")
        assert (used["operation"], used["key"], used["version"]) == ("sign", "p-384", 1)
        assert len(events(server, "key_use_failed", 2, caller="signer")) == 2
        assert "private matter" not in server.log()


def test_a_key_is_sealed_and_outlives_its_server(tmp_path):
    pem = openssl("ecparam -name prime256v1 -genkey")
    scalar = load_pem_private_key(pem, None).private_numbers().private_value.to_bytes(32)
    with software_server("--data-dir", tmp_path) as server, Client(server.target) as client:
        key = client.import_key("kept", private_key_pem=pem.decode())
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir() if file.is_file())
    assert key.public_key in stored
    assert scalar not in stored
    with software_server("--data-dir", tmp_path) as server, Client(server.target) as client:
        assert client.ecdh("kept", 1, GENERATOR).shared_secret == key.public_key[1:33]


def test_the_manuals_examples(tmp_path):
    page = DOCS / "applications/signing.md"
    with software_server() as server:
        variables = {"RINGMILL_TARGET": server.target, "PATH": f"{sys.prefix}/bin:/usr/bin:/bin"}
        script = ["sh", "-ec", "".join(blocks(page, "sh"))]
        printed = subprocess.check_output(script, cwd=tmp_path, env=environment(variables))
        assert printed.count(b"Verified OK") == 2
        assert b"The secrets match." in printed
        [example] = blocks(page, "python")
        exec(example.replace(DEFAULT_TARGET, server.target), {})
