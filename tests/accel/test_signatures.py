"""`Sign` and `Ecdh` on every engine that has them, against `cryptography`."""

import functools
import hashlib
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa, utils
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from ringmill_accel import (
    Call,
    Ecdh,
    EngineFaultError,
    InvalidArgumentError,
    KeyType,
    PrivateKey,
    Scheme,
    Sign,
    UnsupportedError,
    find_key_type,
    open_engine,
)
from tests.lab.planted.copies import copy_core
from tests.support.builds import needs_rtl
from tests.support.designs import edit
from tests.support.offers import on_every_engine
from tests.support.signatures import HASHES, verify

quick_engines = pytest.mark.parametrize(
    "name", ["software", pytest.param("mont-wide", marks=needs_rtl)]
)
opened = functools.cache(open_engine)


@functools.cache
def key_pair(type_name):
    """`cryptography`'s key, and the same for an engine."""
    if type_name.startswith("RSA"):
        key_type = KeyType(type_name, int(type_name[4:]))
        key = rsa.generate_private_key(65537, key_type.bits)
    else:
        key_type = find_key_type(type_name)
        key = ec.generate_private_key(key_type.pyca_curve)
    return key, PrivateKey.from_pyca(key_type, key)


def signing(type_name, scheme, message=b"text", hash_name="sha256"):
    return Sign(key_pair(type_name)[1], Scheme(scheme), hashlib.new(hash_name, message).digest())


def point_of(key, form=PublicFormat.UncompressedPoint):
    return key.public_key().public_bytes(Encoding.X962, form)


@quick_engines
@pytest.mark.parametrize("hash_name", HASHES)
@pytest.mark.parametrize(
    ("type_name", "scheme"),
    [("RSA-2048", "rsa-pss"), ("RSA-2048", "rsa-pkcs1"), ("P-256", "ecdsa"), ("P-384", "ecdsa")],
)
def test_every_scheme_and_hash(name, type_name, scheme, hash_name):
    """Both curves meet a digest that is longer than their order, and P-384 a shorter one."""
    signature = opened(name).run([signing(type_name, scheme, b"text", hash_name)]).only()
    verify(key_pair(type_name)[0].public_key(), scheme, hash_name, b"text", signature)


@pytest.mark.slow
@on_every_engine("sign")
@pytest.mark.parametrize(("type_name", "scheme"), [("RSA-1024", "rsa-pss"), ("P-256", "ecdsa")])
def test_every_engine_signs(engine, type_name, scheme):
    signature = engine.run([signing(type_name, scheme)]).only()
    verify(key_pair(type_name)[0].public_key(), scheme, "sha256", b"text", signature)


@quick_engines
def test_an_rsa_signature_keeps_its_leading_zero(name):
    key = key_pair("RSA-2048")[0]
    for message in (str(number).encode() for number in itertools.count()):
        expected = key.sign(message, padding.PKCS1v15(), HASHES["sha256"])
        if expected[0] == 0:
            break
    assert opened(name).run([signing("RSA-2048", "rsa-pkcs1", message)]).only() == expected


@pytest.mark.parametrize(
    "name", ["software", pytest.param("mont-wide", marks=[needs_rtl, pytest.mark.slow])]
)
def test_ecdsa_with_a_short_r_or_s_is_still_der(name):
    """One signature in 256 has one. `cryptography` takes only the shortest encoding."""
    public, nonces = key_pair("P-256")[0].public_key(), []
    while True:
        signature = opened(name).run([signing("P-256", "ecdsa")]).only()
        verify(public, "ecdsa", "sha256", b"text", signature)
        r, s = utils.decode_dss_signature(signature)
        nonces.append(r)
        if min(r, s) < 2**247:
            break
    assert len(set(nonces)) == len(nonces)


@quick_engines
@pytest.mark.parametrize("digest", [bytes(32), b"\xff" * 64], ids=["zero", "above the order"])
def test_ecdsa_of_an_extreme_digest(name, digest):
    key, parsed = key_pair("P-256")
    signature = opened(name).run([Sign(parsed, Scheme.ECDSA, digest)]).only()
    hashed = utils.Prehashed(HASHES[f"sha{8 * len(digest)}"])
    key.public_key().verify(signature, digest, ec.ECDSA(hashed))


@quick_engines
@pytest.mark.parametrize(("type_name", "scheme"), [("RSA-2048", "rsa-pss"), ("P-256", "ecdsa")])
def test_a_calls_random_source_never_sees_a_nonce_or_a_salt(name, type_name, scheme):
    def source(size):
        raise AssertionError("it was asked")

    item = signing(type_name, scheme)
    outcomes = [opened(name).run([item], Call(source)) for _ in range(2)]
    first, second = (outcome.only() for outcome in outcomes)
    assert first != second
    assert len({outcome.hardware and outcome.hardware.cycles for outcome in outcomes}) == 1
    assert item.agree(first, second)
    assert not item.agree(first, opened(name).run([signing(type_name, scheme, b"other")]).only())


@needs_rtl
def test_a_cores_nonces_are_spread_over_the_whole_order():
    """The private key gives away each nonce. Fair ones fail this once in 2^40 runs."""
    key, item = key_pair("P-256")[0], signing("P-256", "ecdsa")
    order, secret = key.curve.group_order, key.private_numbers().private_value
    nonces = []
    for signature in opened("mont-wide").run([item] * 50).results:
        r, s = utils.decode_dss_signature(signature)
        nonces.append((int.from_bytes(item.digest) + r * secret) * pow(s, -1, order) % order)
    assert len(set(nonces)) == 50
    assert all(len({nonce >> bit & 1 for nonce in nonces}) == 2 for bit in range(256))


@quick_engines
@pytest.mark.parametrize("type_name", ["P-256", "P-384"])
def test_ecdh_with_either_form_and_a_leading_zero(name, type_name):
    key, parsed = key_pair(type_name)
    for scalar in itertools.count(1):
        peer = ec.derive_private_key(scalar, key.curve)
        if (expected := key.exchange(ec.ECDH(), peer.public_key()))[0] == 0:
            break
    forms = PublicFormat.UncompressedPoint, PublicFormat.CompressedPoint
    items = [Ecdh(parsed, point_of(peer, form)) for form in forms]
    assert opened(name).run(items).results == [expected] * 2


@quick_engines
def test_a_peers_point_is_checked(name):
    key, parsed = key_pair("P-256")
    good, prime = point_of(key), find_key_type("P-256").curve.field.modulus
    bad = [
        b"",
        b"\0",  # infinity
        good[:-1],
        good + b"\0",
        good[1:],
        good[:-1] + bytes([good[-1] ^ 1]),
        bytes([6 + good[-1] % 2]) + good[1:],  # X9.62's hybrid form
        b"\2" + (1).to_bytes(32),  # No point has this x.
        b"\2" + prime.to_bytes(32),  # One has x = 0, but this is not its encoding.
        point_of(key_pair("P-384")[0]),
    ]
    for refusal in opened(name).run([Ecdh(parsed, peer) for peer in bad]).results:
        assert isinstance(refusal, InvalidArgumentError)
        assert refusal.field == "peer"


@needs_rtl
@pytest.mark.slow
def test_a_core_that_fits_only_the_factors_signs_and_a_narrower_one_says_why_not():
    engine = open_engine("mont-wide:multipliers=16,width=16,maxbits=700")
    item = signing("RSA-1024", "rsa-pkcs1")
    assert engine.run([item]).only() == opened("software").run([item]).only()
    with pytest.raises(UnsupportedError, match="RSA-2048 needs numbers of 1024 bits"):
        engine.run([signing("RSA-2048", "rsa-pkcs1")]).only()


@needs_rtl
@pytest.mark.slow
def test_a_faulty_cores_signature_is_withheld(tmp_path):
    """Its `select` ignores the lowest bit of the index, so a point stays on the curve."""
    manifest = copy_core("mont-wide", tmp_path)
    edit(tmp_path / "wide_walker.sv", "choice_q.index[0];", "1'b1;")
    engine = open_engine(str(manifest))
    for item in (signing("RSA-1024", "rsa-pkcs1"), signing("P-256", "ecdsa")):
        with pytest.raises(EngineFaultError, match="withheld"):
            engine.run([item]).only()


def test_threads_share_one_ec_key():
    def sign_many(message):
        return opened("software").run([signing("P-256", "ecdsa", message)] * 200).results

    public_key, messages = key_pair("P-256")[0].public_key(), [b"a", b"b", b"c", b"d"]
    with ThreadPoolExecutor(len(messages)) as threads:
        batches = list(threads.map(sign_many, messages))
    for message, signatures in zip(messages, batches, strict=True):
        assert len(set(signatures)) == 200
        for signature in signatures:
            public_key.verify(signature, message, ec.ECDSA(HASHES["sha256"]))
