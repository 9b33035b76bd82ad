"""Both clients' operations, against a real server."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey

from ringmill import (
    Client,
    DeadlineExceededError,
    InvalidArgumentError,
    KeyStateError,
    TooLargeError,
    UnavailableError,
    UnsupportedError,
)
from ringmill_accel import default_engine_names
from tests.support.builds import needs_rtl

KEM = "ML-KEM-768"


@pytest.mark.parametrize("engine", ["software", pytest.param("xnet", marks=needs_rtl)])
def test_exchange_with_cryptography(client, engine):
    keys = client.keygen(KEM, engine=engine)
    theirs = MLKEM768PrivateKey.from_seed_bytes(keys.seed)
    assert keys.public_key == theirs.public_key().public_bytes_raw()

    sent = client.encaps(KEM, keys.public_key, engine=engine)
    assert sent.shared_secret == theirs.decapsulate(sent.ciphertext)
    secret, ciphertext = theirs.public_key().encapsulate()
    received = client.decaps(KEM, keys.private_key, ciphertext, engine=engine)
    assert received.shared_secret == secret
    for reply in (keys, sent, received):
        assert reply.report.engine == engine
        assert (reply.report.cycles > 0) == (engine == "xnet")


def test_points_and_polynomials(client):
    double = client.point_multiply("K-233", 2, (1, 0))
    assert (int.from_bytes(double.x), int.from_bytes(double.y), double.infinity) == (0, 1, False)
    assert client.point_multiply("P-256", 0).infinity
    assert client.poly_multiply("negacyclic", 17, [1, 2, 3], [0, 1, 0]).result == [14, 1, 2]
    with pytest.raises(InvalidArgumentError, match="32 signed bits"):
        client.poly_multiply("cyclic", 17, [2**31], [1])


def test_chosen_randomness_reaches_the_engine(client):
    keys = client.keygen(KEM, randomness=bytes(range(64)))
    assert keys.seed == bytes(range(64))
    first, second = (client.encaps(KEM, keys.public_key, randomness=bytes(32)) for _ in range(2))
    assert first.ciphertext == second.ciphertext


@pytest.mark.parametrize("engine", ["software", pytest.param("mont-scalable", marks=needs_rtl)])
def test_arithmetic(client, engine):
    prime = 2**255 - 19
    for a, b in [(0, 0), (0, 1), (255, 256), (prime - 1, prime + 2)]:
        assert client.modexp(a, b, prime, engine=engine).result == pow(a, b, prime).to_bytes(32)
        assert client.field_multiply(a, b, field="curve25519", engine=engine).value == a * b % prime
    product = client.field_multiply(5, 6, modulus=7, engine=engine)
    assert (product.value, product.report.engine) == (2, engine)


def test_kem_batches_keep_their_order_around_a_bad_item(client):
    first, last = client.batch_keygen(KEM, 2).results
    batch = client.batch_encaps(KEM, iter([first.public_key, b"short", last.public_key]))
    to_first, refused, to_last = batch.results
    assert isinstance(refused, InvalidArgumentError)
    assert refused.field == "public_key"
    assert to_first.report == batch.report

    pairs = [(first.private_key, to_first.ciphertext), (last.seed, to_last.ciphertext)]
    secrets = [reply.shared_secret for reply in client.batch_decaps(KEM, pairs).results]
    assert secrets == [to_first.shared_secret, to_last.shared_secret]


def test_a_batch_of_points_in_every_form(client):
    five, expected = (client.point_multiply("P-224", scalar) for scalar in (5, 35))
    x, y = int.from_bytes(five.x), int.from_bytes(five.y)
    pairs = [(35, None), (7, (x, y)), (7, bytes([2 + y % 2]) + five.x), (7, b"\0")]
    *products, refused = client.batch_point_multiply("P-224", pairs).results
    assert [(each.x, each.y) for each in products] == [(expected.x, expected.y)] * 3
    assert refused.field == "point"


def test_arithmetic_batches(client):
    good, invalid, large = client.batch_modexp([(4, 13, 497), (4, 13, 0), (2**16384, 1, 5)]).results
    assert (good.value, type(invalid), type(large)) == (445, InvalidArgumentError, TooLargeError)
    for field in ({"field": "P-521"}, {"modulus": 2**521 - 1}):
        products = client.batch_field_multiply([(2**520, 4), (0, 9)], **field)
        assert [product.value for product in products.results] == [2, 0]


def test_a_batch_of_powers_by_crt(client):
    one, other = (rsa.generate_private_key(65537, 1024).private_numbers() for _ in range(2))
    n, m = one.public_numbers.n, other.public_numbers.n
    items = [
        (2, one.d, n),
        (3, other.d, m, (other.p, other.q), 65537),
        (5, one.d, n),
        (7, other.d, m),
    ]
    batch = client.batch_modexp(items, factors=iter([one.p, one.q]), public_exponent=65537)
    *powers, refused = batch.results
    assert [power.value for power in powers] == [pow(*item[:3]) for item in items[:3]]
    assert (type(refused), refused.field) == (InvalidArgumentError, "factors")


def test_a_disabled_key_is_a_key_state_error_alone_and_in_a_batch(client, key_names):
    enabled, disabled = (client.create_key(next(key_names), KEM).name for _ in range(2))
    sent = client.encaps(key=disabled)
    assert client.delete_key(disabled).state == "disabled"
    with pytest.raises(KeyStateError):
        client.encaps(key=disabled)

    good, refused = client.batch_encaps_by_key([enabled, disabled]).results
    triples = [(enabled, 1, good.ciphertext), (disabled, 1, sent.ciphertext)]
    received, also_refused = client.batch_decaps_by_key(triples).results
    assert received.shared_secret == good.shared_secret
    for error in (refused, also_refused):
        assert isinstance(error, KeyStateError)
        assert isinstance(error, UnsupportedError)


def test_a_keys_life(client, key_names):
    name, theirs = next(key_names), MLKEM768PrivateKey.generate()
    imported = client.import_key(name, KEM, private_key=theirs.private_bytes_raw())
    assert imported.public_key == theirs.public_key().public_bytes_raw()
    assert client.rotate_key(name, expected_version=1).version == 2
    assert client.get_key(name) in client.list_keys()
    assert client.reseal_keys().resealed == 0
    changes = client.delete_key, client.restore_key, client.delete_key, client.purge_key
    states = [change(name).state for change in changes]
    assert states == ["disabled", "enabled", "disabled", "purged"]


def test_a_full_batch_may_pass_grpcs_default_size(client):
    keys = client.batch_keygen("ML-KEM-1024", 1024).results
    assert len({key.public_key for key in keys}) == 1024
    assert sum(len(key.public_key + key.private_key) for key in keys) > 4 * 2**20


def test_listings(client):
    assert [engine.name for engine in client.engines()] == default_engine_names()
    assert {kem.name: kem.public_key_size for kem in client.algorithms()}[KEM] == 1184


@pytest.mark.parametrize(
    ("call", "kind", "field"),
    [
        (lambda client: client.keygen("ML-KEM-769"), InvalidArgumentError, "algorithm"),
        (lambda client: client.modexp(2, -1, 5), InvalidArgumentError, "exponent"),
        (lambda client: client.field_multiply(2, 3, modulus=0), InvalidArgumentError, "modulus"),
        (lambda client: client.batch_keygen(KEM, 1025), TooLargeError, "items"),
        (lambda client: client.encaps(KEM, bytes(2**24)), TooLargeError, ""),
        pytest.param(
            lambda client: client.batch_keygen(KEM, 1, engine="mont-scalable"),
            UnsupportedError,
            "engine",
            marks=needs_rtl,
        ),
    ],
)
def test_a_refusal_has_its_class_and_field(client, call, kind, field):
    with pytest.raises(kind) as refusal:
        call(client)
    assert refusal.value.field == field
    assert client.modexp(2, 3, 5).value == 3


def test_no_secret_is_in_a_repr(client):
    keys = client.keygen(KEM)
    sent = client.encaps(KEM, keys.public_key)
    batch = client.batch_decaps(KEM, [(keys.seed, sent.ciphertext)])
    power = client.modexp(3, 1000, 2**127 - 1)
    shown = repr([keys, sent, batch, power])
    assert repr(keys.public_key) in shown
    for secret in (keys.private_key, keys.seed, sent.shared_secret, power.result):
        assert repr(secret) not in shown


def test_threads_share_a_client(server):
    bases = [Random(seed).getrandbits(256) for seed in range(64)]
    with Client(server.target) as client, ThreadPoolExecutor(8) as pool:
        powers = pool.map(lambda base: client.modexp(base, 65537, 2**127 - 1).value, bases)
    assert list(powers) == [pow(base, 65537, 2**127 - 1) for base in bases]


def test_no_server(connect, held):
    _, target = held
    with pytest.raises(UnavailableError, match=f"gRPC at {target}"):
        connect(target).engines()


def test_the_rest_port_is_not_a_target(connect, server):
    target = server.url.removeprefix("http://")
    with pytest.raises(UnavailableError, match=f"gRPC at {target}"):
        connect(target).engines()


def test_a_silent_server_meets_the_timeout(connect, held):
    port, target = held
    port.listen()
    with pytest.raises(DeadlineExceededError):
        connect(target, timeout=0.1).engines()


def test_a_web_proxy_is_not_used(connect, server, held, monkeypatch):
    monkeypatch.setenv("grpc_proxy", f"http://{held[1]}")
    monkeypatch.setenv("no_grpc_proxy", "")
    assert connect(server.target).modexp(2, 3, 5).value == 3
