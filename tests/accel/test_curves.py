"""Point multiplication on every engine, against affine arithmetic and `cryptography`."""

from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from ringmill_accel import CURVES, Call, InvalidArgumentError, PointMultiply, find_curve, find_field
from ringmill_accel.workloads.kinds.points import PEER_CURVES
from tests.models.curves import CurveModel
from tests.support import vectors
from tests.support.offers import SOFTWARE, WITHOUT_BINARY_FIELDS, on_every_core, on_every_engine
from tests.support.signatures import openssl

every_engine = on_every_engine("point_multiply")
every_core = on_every_core("point_multiply")


def curve_on(engine, name):
    curve = find_curve(name)
    if curve.field.binary and engine.info.name in WITHOUT_BINARY_FIELDS:
        assert "has no binary fields" in engine.refusal(PointMultiply(curve, 1)).message
        pytest.skip("it has no binary fields")
    return curve


def multiply(engine, name, scalar, point=None):
    curve = curve_on(engine, name)
    result = engine.run([PointMultiply(curve, scalar, point)]).only()
    assert len(result.x) == len(result.y) == (curve.field.bits + 7) // 8
    coordinates = int.from_bytes(result.x), int.from_bytes(result.y)
    assert not result.infinity or coordinates == (0, 0)
    return None if result.infinity else coordinates


def model_of(name, a):
    field = find_curve(name).field
    return CurveModel(field.modulus, field.binary, a)


def koblitz_cardinality(m, a):
    """From the trace of Frobenius, which follows a Lucas sequence."""
    mu = 1 if a else -1
    before, trace = 2, mu
    for _ in range(m - 1):
        before, trace = trace, mu * trace - 2 * before
    return 2**m + 1 - trace


def by_size(names):
    """On a core the large curves take seconds each."""
    return [
        pytest.param(n, marks=[pytest.mark.slow] * (find_curve(n).field.bits > 256)) for n in names
    ]


@every_engine
@pytest.mark.parametrize("name", by_size(PEER_CURVES))
def test_ecdh_with_cryptography(engine, name):
    random, peer = Random(name), PEER_CURVES[name]
    ours, theirs = (
        ec.derive_private_key(random.randrange(peer.group_order), peer) for _ in range(2)
    )
    scalar, public = ours.private_numbers().private_value, ours.public_key().public_numbers()
    assert multiply(engine, name, scalar) == (public.x, public.y)
    point = theirs.public_key().public_numbers()
    x, _ = multiply(engine, name, scalar, (point.x, point.y))
    assert x == int.from_bytes(ours.exchange(ec.ECDH(), theirs.public_key()))


@every_engine
@pytest.mark.parametrize(
    ("name", "a", "n"),
    [
        ("P-192", -3, PEER_CURVES["P-192"].group_order),
        ("K-163", 1, koblitz_cardinality(163, 1) // 2),
    ],
)
def test_scalars_at_the_ends_of_the_range(engine, name, a, n):
    model, generator = model_of(name, a), multiply(SOFTWARE, name, 1)
    for scalar in (0, 1, 2, n - 2, n - 1, n, n + 1, 2 * n - 1, 2**4096 - 1):
        assert multiply(engine, name, scalar) == model.multiply(scalar % n, generator), scalar


@every_engine
@pytest.mark.parametrize(
    ("name", "a", "point", "order"),
    [
        ("K-163", 1, (0, 1), 2),
        ("K-233", 0, (1, 0), 4),
        pytest.param("BLS12-381", 0, (0, 2), 3, marks=pytest.mark.slow),
    ],
)
def test_points_of_small_order(engine, name, a, point, order):
    model = model_of(name, a)
    for scalar in (*range(order), 2**200 + 1):
        assert multiply(engine, name, scalar, point) == model.multiply(scalar % order, point)


@every_engine
def test_a_point_outside_the_generators_group_is_not_reduced_by_its_order(engine):
    model, n = model_of("K-163", 1), koblitz_cardinality(163, 1) // 2
    point = model.add(multiply(SOFTWARE, "K-163", 1), (0, 1))
    assert multiply(engine, "K-163", n, point) == (0, 1)
    assert multiply(engine, "K-163", n + 5, point) == model.multiply(n + 5, point)


@every_engine
@pytest.mark.parametrize("name", ["secp160r1", "B-163"])
def test_a_point_is_reduced_and_must_be_on_the_curve(engine, name):
    field = find_curve(name).field
    x, y = multiply(SOFTWARE, name, 1)
    raised = x ^ field.modulus if field.binary else x + field.modulus
    assert multiply(engine, name, 1, (raised, y)) == (x, y)
    for point in ((x, y ^ 1), (0, 0)):
        with pytest.raises(InvalidArgumentError, match="not on the curve"):
            multiply(engine, name, 1, point)


@every_core
@pytest.mark.parametrize("name", ["secp160r1", "K-163"])
def test_cycles_do_not_depend_on_the_scalar(engine, name):
    items = [PointMultiply(curve_on(engine, name), scalar) for scalar in (0, 2**160 - 1, 2**4000)]
    first, *others = (engine.run([item]).hardware for item in items)
    assert all((cost.steps, cost.units) == (first.steps, first.units) for cost in others)


@every_core
@pytest.mark.parametrize("name", by_size(curve.name for curve in CURVES))
def test_every_curve_gives_softwares_bytes(engine, name):
    random = Random(name)
    point, scalar = multiply(SOFTWARE, name, random.getrandbits(600)), random.getrandbits(600)
    assert multiply(engine, name, scalar, point) == multiply(SOFTWARE, name, scalar, point)


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_compressed_points_are_openssls(curve):
    """On a binary curve, the bit is not y's own."""
    if not isinstance(curve.definition, str):
        pytest.skip("OpenSSL does not have it")
    key = openssl(f"ecparam -genkey -name {curve.definition or curve.name}")
    size = (curve.field.bits + 7) // 8
    whole = openssl("ec -pubout -outform DER", stdin=key)[-2 * size - 1 :]
    short = openssl("ec -pubout -outform DER -conv_form compressed", stdin=key)[-size - 1 :]
    point = int.from_bytes(whole[1:-size]), int.from_bytes(whole[-size:])
    assert curve.decode(short) == curve.decode(whole) == point
    assert curve.decode(bytes([short[0] ^ 1]) + short[1:])[1] != point[1]


@pytest.mark.parametrize("kind", ["prime", "binary"])
def test_every_published_field_and_curve(kind):
    for field in vectors.load("fields.json")[kind]:
        ours = find_field(field["name"])
        assert (ours.modulus, ours.bits) == (int(field["modulus"], 16), field["bits"])
        for curve in field["curves"]:
            name = curve["name"]
            a, x, y, n = (int(curve[key], 16) for key in ("a", "Gx", "Gy", "n"))
            assert {find_curve(alias) for alias in curve["aliases"]} <= {find_curve(name)}
            model = model_of(name, a)
            assert multiply(SOFTWARE, name, n) is None
            assert multiply(SOFTWARE, name, n - 1) == model.negate((x, y))
            assert multiply(SOFTWARE, name, 0xC0FFEE) == model.multiply(0xC0FFEE, (x, y))


@on_every_core("point_multiply", binary=True)
def test_the_documented_cycles(engine):
    cycles = {"mont-compact": [1_091_812, 1_468_540], "mont-scalable": [479_294, 710_222]}
    costs = [engine.run([PointMultiply(find_curve(name), 5)]) for name in ("K-163", "secp160r1")]
    assert [outcome.hardware.cycles for outcome in costs] == cycles[engine.info.name]


@every_engine
@pytest.mark.parametrize(("name", "point"), [("P-256", (1, 1)), ("K-163", (2, 0))])
def test_the_binding_refuses_a_point_that_skipped_its_check(engine, name, point):
    item = PointMultiply(curve_on(engine, name), 3, point)
    with pytest.raises(InvalidArgumentError, match="not on the curve"):
        engine.run_accepted([item], Call()).only()
