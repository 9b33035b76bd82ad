"""The hybrids against the plain model of ML-KEM and `cryptography`'s curves."""

from hashlib import sha3_256, shake_256
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from ringmill_accel import Decaps, Encaps, Family, InvalidArgumentError, KeyGen, find_algorithm
from tests.models.mlkem import MODELS


class X25519:
    seed_size = 32

    def point(self, seed):
        return X25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw()

    def exchange(self, seed, point):
        peer = X25519PublicKey.from_public_bytes(point)
        return X25519PrivateKey.from_private_bytes(seed).exchange(peer)


class Nist:
    def __init__(self, curve, seed_size, prime):
        self.curve, self.seed_size, self.prime = curve, seed_size, prime
        self.size = curve.key_size // 8

    def _key(self, seed):
        pieces = (
            int.from_bytes(seed[at : at + self.size]) for at in range(0, len(seed), self.size)
        )
        scalar = next(piece for piece in pieces if 0 < piece < self.curve.group_order)
        return ec.derive_private_key(scalar, self.curve)

    def point(self, seed):
        public = self._key(seed).public_key()
        return public.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)

    def exchange(self, seed, point):
        peer = ec.EllipticCurvePublicKey.from_encoded_point(self.curve, point)
        return self._key(seed).exchange(ec.ECDH(), peer)


class Exchange:
    """One key and one encapsulation, computed by the models."""

    def __init__(self, lattice, group, label):
        self.group, self._label = group, label
        self.private_key, self.message = Random(1).randbytes(32), Random(2).randbytes(32)
        seeds = shake_256(self.private_key).digest(64 + group.seed_size)
        self.lattice_key, _ = MODELS[lattice].keygen(seeds[:64])
        self.lattice_ciphertext, self._secret = MODELS[lattice].encaps(
            self.lattice_key, self.message
        )
        self.point = group.point(seeds[64:])
        self.public_key = self.lattice_key + self.point

    def combine(self, *curve_parts):
        return sha3_256(b"".join([self._secret, *curve_parts, self._label])).digest()

    def assert_matched_by(self, engine, kem, seed):
        ours = self.group.point(seed)
        secret = self.combine(self.group.exchange(seed, self.point), ours, self.point)
        sent = engine.run([Encaps(kem, self.public_key, self.message + seed)]).only()
        assert (sent.ciphertext, sent.shared_secret) == (self.lattice_ciphertext + ours, secret)
        assert engine.run([Decaps(kem, self.private_key, sent.ciphertext)]).only() == secret


P256 = Nist(ec.SECP256R1(), 128, 2**256 - 2**224 + 2**192 + 2**96 - 1)
P384 = Nist(ec.SECP384R1(), 48, 2**384 - 2**128 - 2**96 + 2**32 - 1)
EXCHANGES = {
    "X-Wing": Exchange("ML-KEM-768", X25519(), rb"\.//^" + b"\\"),
    "MLKEM768-P256": Exchange("ML-KEM-768", P256, b"MLKEM768-P256"),
    "MLKEM1024-P384": Exchange("ML-KEM-1024", P384, b"MLKEM1024-P384"),
}
NIST_NAMES = list(EXCHANGES)[1:]


@pytest.mark.kems(Family.HYBRID)
def test_an_exchange_matches_the_model(kem_engine, kem):
    model = EXCHANGES[kem.name]
    keys = kem_engine.run([KeyGen(kem, model.private_key)]).only()
    assert (keys.public_key, keys.private_key) == (model.public_key, model.private_key)
    model.assert_matched_by(kem_engine, kem, Random(3).randbytes(model.group.seed_size))


@pytest.mark.kems("X-Wing")
@pytest.mark.parametrize("x", [0, 1, 2**255 - 20, 2**255 - 19, 2**255])
def test_a_point_of_small_order_is_no_error(kem_engine, kem, x):
    model, point, seed = EXCHANGES["X-Wing"], x.to_bytes(32, "little"), bytes(range(32))
    sent = kem_engine.run([Encaps(kem, model.lattice_key + point, model.message + seed)]).only()
    assert sent.shared_secret == model.combine(bytes(32), model.group.point(seed), point)
    item = Decaps(kem, model.private_key, model.lattice_ciphertext + point)
    assert kem_engine.run([item]).only() == model.combine(bytes(32), point, model.point)


def test_x25519_in_vector_lanes_at_the_edges_and_at_random(every_isa):
    kem, model, random = find_algorithm("X-Wing"), EXCHANGES["X-Wing"], Random(25519)
    p = 2**255 - 19
    scalar = shake_256(model.private_key).digest(96)[64:]
    small_order = [0, 1, p - 1, p, p + 1, 2**255]
    edges = [2, 9, p - 2, p + 2, 2**255 - 1, 2**256 - 1, *(2**bit - 1 for bit in range(2, 255))]
    items, expected = [], []
    for x in [*small_order, *edges, *(random.getrandbits(256) for _ in range(500))]:
        point = x.to_bytes(32, "little")
        shared = bytes(32) if x in small_order else model.group.exchange(scalar, point)
        items.append(Decaps(kem, model.private_key, model.lattice_ciphertext + point))
        expected.append(model.combine(shared, point, model.point))
    assert every_isa.run(items).results == expected


@pytest.mark.parametrize("name", NIST_NAMES)
def test_scalars_at_the_edges_and_at_random(every_isa, name):
    model, random = EXCHANGES[name], Random(name)
    group, order = model.group, model.group.curve.group_order
    edges = [1, 2, 15, 16, 17, order // 2, order - 16, order - 2, order - 1]
    sparse = [1 << bit for bit in range(7, 8 * group.size, 31)]
    for scalar in [*edges, *sparse, *(random.randrange(1, order) for _ in range(100))]:
        seed = scalar.to_bytes(group.size).ljust(group.seed_size, b"\0")
        model.assert_matched_by(every_isa, find_algorithm(name), seed)


@pytest.mark.parametrize("skipped", [1, 2, 3])
def test_the_first_piece_that_is_a_scalar_is_taken(every_isa, skipped):
    unfit = [P256.curve.group_order.to_bytes(32), bytes(32), b"\xff" * 32]
    seed = b"".join(unfit[:skipped]) + Random(4).randbytes(128 - 32 * skipped)
    EXCHANGES["MLKEM768-P256"].assert_matched_by(every_isa, find_algorithm("MLKEM768-P256"), seed)


@pytest.mark.parametrize("name", NIST_NAMES)
@pytest.mark.parametrize("byte", [b"\0", b"\xff"])
def test_a_seed_with_no_scalar_is_refused(every_isa, name, byte):
    model = EXCHANGES[name]
    randomness = model.message + byte * model.group.seed_size
    with pytest.raises(InvalidArgumentError, match="scalar"):
        every_isa.run([Encaps(find_algorithm(name), model.public_key, randomness)]).only()


def bad_points(model):
    size, prime, good = model.group.size, model.group.prime, model.point
    yield from (bytes([prefix]) + good[1:] for prefix in (0, 2, 6))
    yield good[:-1] + bytes([good[-1] ^ 1])
    yield b"\4" + bytes(2 * size)
    # Both curves have a point with x = 0. Here that is written as the prime.
    on_axis = ec.EllipticCurvePublicKey.from_encoded_point(model.group.curve, b"\2" + bytes(size))
    yield b"\4" + prime.to_bytes(size) + on_axis.public_numbers().y.to_bytes(size)


@pytest.mark.kems(*NIST_NAMES)
def test_a_point_that_is_not_on_the_curve_is_refused(kem_engine, kem):
    model = EXCHANGES[kem.name]
    for point in bad_points(model):
        for item, field in (
            (Encaps(kem, model.lattice_key + point), "public_key"),
            (Decaps(kem, model.private_key, model.lattice_ciphertext + point), "ciphertext"),
        ):
            with pytest.raises(InvalidArgumentError, match="curve") as refusal:
                kem_engine.run([item]).only()
            assert refusal.value.field == field


@pytest.mark.parametrize("name", EXCHANGES)
def test_a_batch_may_change_its_key_at_any_item(every_isa, name):
    kem = find_algorithm(name)
    pairs = every_isa.run([KeyGen(kem)] * 2).results
    keys = [pairs[which] for which in (0, 0, 1, 0, 1, 1)]
    sent = every_isa.run([Encaps(kem, key.public_key) for key in keys]).results
    items = [
        Decaps(kem, key.private_key, one.ciphertext) for key, one in zip(keys, sent, strict=True)
    ]
    assert every_isa.run(items).results == [one.shared_secret for one in sent]


def test_hpkes_name_for_x_wing():
    assert find_algorithm("mlkem768-x25519") is find_algorithm("X-Wing")
