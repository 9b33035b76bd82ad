"""Whatever a driver has, Ringmill does the rest, and refuses what is beyond its limits.

Where only the host's side is under test, the driver works its answers out in Python.
"""

from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from ringmill_accel import (
    Call,
    Decaps,
    Encaps,
    EngineFaultError,
    FieldMultiply,
    KeyGen,
    ModExp,
    Operation,
    PointMultiply,
    PolyMultiply,
    Shape,
    UnsupportedError,
    find_algorithm,
    find_curve,
    open_engine,
)
from ringmill_accel.lab.check import conformance
from ringmill_accel.self_test import self_test
from ringmill_accel.workloads import make_cases
from ringmill_accel.workloads.files import read_work
from tests.support.builds import needs_rtl
from tests.support.designs import edit
from tests.support.manual import DOCS, blocks

pytestmark = [needs_rtl, pytest.mark.builds]

SOFTWARE = open_engine("software")
MLKEM = find_algorithm("ML-KEM-768")

ON_SOFTWARE = """
def software(self, kind, algorithm, *operands, random=None):
    import ringmill_accel as accel
    item = getattr(accel, kind)(accel.find_algorithm(algorithm), *operands)
    self.tick(10)
    return accel.open_engine("software").run([item], accel.Call(random)).only()
def decaps(self, algorithm, private_key, ciphertext):
    return self.software("Decaps", algorithm, private_key, ciphertext)
"""
MULTIPLIER = """
sources = ["multiplier.v"]
top = "multiplier"
driver = "driver.py"
clock = "clk_i"
clock_mhz = 100
reset = "rst_ni"
reset_active = "low"
"""


def run_work(engine, **work):
    (case,) = make_cases(read_work({**work, "cases": 1}))
    outcome = engine.run([case.item])
    assert case.accepts(outcome.only())
    return {step.name: step.count for step in outcome.hardware.steps}


def exchange(engine, kem):
    """Each of the three operations, and a rejection, from seeded draws."""
    keys = engine.run([KeyGen(kem)], Call(Random(1).randbytes)).only()
    sent = engine.run([Encaps(kem, keys.public_key)], Call(Random(2).randbytes)).only()
    ciphertexts = sent.ciphertext, bytes([sent.ciphertext[0] ^ 1]) + sent.ciphertext[1:]
    opened = engine.run([Decaps(kem, keys.seed or keys.private_key, c) for c in ciphertexts])
    return keys, sent, opened.results


def refusal(engine, item):
    (result,) = engine.run([item]).results
    assert isinstance(result, UnsupportedError)
    return result.message


def test_a_montgomery_product_brings_powers_fields_curves_and_signatures(template):
    manifest = template("multiplier")
    manifest.write_text(MULTIPLIER)
    manifest.with_name("driver.py").write_text(blocks(DOCS / "hardware/drivers.md", "python")[0])
    engine = open_engine(str(manifest))
    assert run_work(engine, operation="field_multiply", field="P-256") == {"montgomery_multiply": 2}
    assert engine.run([FieldMultiply(2, 3, 7)]).hardware.cycles == 2 * 257
    run_work(engine, operation="modexp", bits=200)
    run_work(engine, operation="modexp", bits=512, exponent="crt")
    run_work(engine, operation="sign", key_type="P-256")
    assert "no binary fields" in refusal(engine, FieldMultiply(2, 3, 0x11B, binary=True))
    assert "the limit on engine multiplier is 256" in refusal(engine, ModExp(2, 3, 2**256 + 1))


def test_a_power_brings_crt_and_rsa_signatures_within_its_limits(open_driver):
    engine = open_driver("""
        min_bits, max_bits = 1000, 1536
        def modexp(self, base, exponent, modulus):
            assert base < modulus
            self.tick(exponent.bit_length() + 1)
            return pow(base, exponent, modulus)
    """)
    assert engine.info.operations == (Operation.MODEXP, Operation.SIGN)
    assert run_work(engine, operation="sign", key_type="RSA-2048") == {"modexp": 4}
    assert int.from_bytes(engine.run([ModExp(2**1535, 3, 2**1000 + 1)]).only()) == pow(
        2**1535, 3, 2**1000 + 1
    )
    assert "needs at least 1000" in refusal(engine, ModExp(2, 3, 2**998 + 1))
    assert "must be odd" in refusal(engine, ModExp(2, 3, 2**1001))
    assert "exponent has 1537 bits" in refusal(engine, ModExp(2, 2**1536, 2**1001 + 1))
    (ecdsa,) = make_cases(read_work({"operation": "sign", "key_type": "P-256", "cases": 1}))
    assert refusal(engine, ecdsa.item) == "engine slaves cannot do curves"
    estimate = engine.estimate_cost([ModExp(2, 2**1023, 2**1535 + 1)]).cycles
    assert 1025 / 2 < estimate < 1025 * 2


def test_the_self_test_reaches_a_core_that_takes_none_of_its_usual_sizes(open_driver):
    engine = open_driver("min_bits = max_bits = 1536\ndef modexp(self, *operands): return 1")
    with pytest.raises(EngineFaultError, match="wrong answer in its self-test: modexp"):
        self_test(engine)


def test_a_point_multiplication_brings_ecdsa_and_ecdh(open_driver):
    engine = open_driver("""
        curves = ["p256", "K-163"]
        def point_multiply(self, curve, scalar, x, y):
            import ringmill_accel as accel
            named = accel.find_curve("K-163" if curve.binary else "P-256")
            assert (curve.bits, curve.modulus) == (named.field.bits, named.field.modulus)
            assert scalar and curve.a == (1 if curve.binary else curve.modulus - 3)
            self.tick(10)
            item = accel.PointMultiply(named, scalar, (x, y))
            point = accel.open_engine("software").run([item]).only()
            return None if point.infinity else (int.from_bytes(point.x), int.from_bytes(point.y))
    """)
    run_work(engine, operation="sign", key_type="P-256")
    run_work(engine, operation="ecdh", key_type="P-256")
    p256, k163 = find_curve("P-256"), find_curve("K-163")
    items = [
        PointMultiply(p256, ec.SECP256R1().group_order),
        PointMultiply(k163, 5),
        PointMultiply(k163, 2, (0, 1)),
    ]
    results = engine.run(items).results
    assert results == SOFTWARE.run(items).results
    assert [point.infinity for point in results] == [True, False, True]
    assert "it has only P-256, sect163k1" in refusal(engine, PointMultiply(find_curve("P-384"), 1))


@pytest.mark.parametrize("name", ["sntrup653", "LightSaber", "MLKEM768-P256"])
def test_any_kem_can_be_whole(open_driver, name):
    body = """
def keygen(self, algorithm, randomness):
    keys = self.software("KeyGen", algorithm, randomness or None, random=self.draw)
    return keys.public_key, keys.private_key
def encaps(self, algorithm, public_key, randomness):
    sent = self.software("Encaps", algorithm, public_key, randomness)
    return sent.ciphertext, sent.shared_secret
"""
    engine, kem = open_driver(f"algorithms = [{name!r}]{body}{ON_SOFTWARE}"), find_algorithm(name)
    assert engine.info.algorithms == (kem,)
    assert exchange(engine, kem) == exchange(SOFTWARE, kem)


def test_a_keygen_that_draws_for_ever_is_stopped_and_short_randomness_spoils_one_item(open_driver):
    engine = open_driver("""
        algorithms = ["sntrup653"]
        def keygen(self, algorithm, randomness):
            self.tick(1)
            while self.draw(1) != b"!":
                self.draw(60000)
            return bytes(994), bytes(1518)
    """)
    kem = find_algorithm("sntrup653")
    short, whole = engine.run([KeyGen(kem, b"?"), KeyGen(kem, b"!")]).results
    assert (short.field, whole.public_key) == ("randomness", bytes(994))
    with pytest.raises(EngineFaultError, match="drew 1000 times"):
        engine.run([KeyGen(kem)], Call(bytes))


def test_lab_check_finds_cycles_that_follow_an_encapsulations_randomness(open_driver):
    body = """
def encaps(self, algorithm, public_key, randomness):
    self.tick(1 + int.from_bytes(randomness[:2]))
    sent = self.software("Encaps", algorithm, public_key, randomness)
    return sent.ciphertext, sent.shared_secret
"""
    engine = open_driver(f"algorithms = ['ML-KEM-768']{body}{ON_SOFTWARE}")
    group = next(each for each in conformance.suite(engine) if each.operation is Operation.ENCAPS)
    assert len(conformance.check_answers(engine, group)) == 2


def test_the_host_expands_seeds_and_checks_keys_for_a_core_that_only_decapsulates(open_driver):
    engine = open_driver("algorithms = ['mlkem768']" + ON_SOFTWARE)
    assert engine.info.operations == (Operation.DECAPS,)
    run_work(engine, operation="decaps", algorithm="ML-KEM-768", from_seed=True)
    run_work(engine, operation="decaps", algorithm="X-Wing")
    assert engine.estimate_cost([Decaps(MLKEM, bytes(2400), bytes(1088))]).cycles == 10

    damaged = Decaps(MLKEM, bytes(2400), bytes(1088))
    outcome = engine.run([damaged])
    assert outcome.results[0].message == SOFTWARE.run([damaged]).results[0].message
    assert outcome.hardware.cycles == 0
    assert "cannot do keygen" in refusal(engine, KeyGen(MLKEM))


def test_a_product_in_one_fixed_ring_brings_the_kems_of_that_ring(open_driver):
    engine = open_driver("""
        ring, small_bound = ("negacyclic", 256, 8192), 4
        def multiply_polynomials(self, a, b):
            from ringmill_accel.rings import Shape, ring_product
            assert min(a) >= 0 and max(map(abs, b)) <= 4
            self.tick(256)
            return ring_product(Shape.NEGACYCLIC, 8192, a, b)
    """)
    assert [kem.name for kem in engine.info.algorithms] == ["Saber", "FireSaber"]
    assert run_work(engine, operation="encaps", algorithm="Saber") == {"multiply_polynomials": 12}
    ones = [1] * 256
    assert "it has only the negacyclic ring with n = 256 and q = 8192" in refusal(
        engine, PolyMultiply(Shape.CYCLIC, 8192, ones, ones, 1)
    )
    assert "b_bound above 4" in refusal(engine, PolyMultiply(Shape.NEGACYCLIC, 8192, ones, ones))


@pytest.mark.parametrize(
    ("hidden", "steps"),
    [
        (["inverse_ntt", "multiply_ntts"], {"ntt": 3}),
        (["ntt"], {"multiply": 12, "inverse_ntt": 4}),
    ],
)
def test_the_host_does_the_passes_that_a_core_lacks(template, hidden, steps):
    manifest = template("ntt-pins")
    for method in hidden:
        edit(manifest.with_name("driver.py"), f"def {method}(", f"def unused_{method}(")
    engine = open_engine(str(manifest))
    counts = run_work(engine, operation="encaps", algorithm="ML-KEM-768")
    assert {name: counts[name] for name in counts.keys() - {"load", "store", "wipe"}} == steps
    assert exchange(engine, MLKEM) == exchange(SOFTWARE, MLKEM)
    assert Operation.POLY_MULTIPLY not in engine.info.operations


def test_a_core_may_take_a_whole_matrix_in_its_own_order(template):
    manifest = template("ntt-pins")
    own_order = """
    def multiply_matrix(self, matrix, vector):
        sums = [[0] * 256 for _ in matrix]
        for column, f in enumerate(vector):
            self.load("load_b", self.ntt(f))
            for row, total in zip(matrix, sums):
                self.load("load_a", row[column])
                total[:] = [(a + b) % 3329 for a, b in zip(total, self.compute("multiply"))]
        return [self.inverse_ntt(total) for total in sums]

    def wipe("""
    edit(manifest.with_name("driver.py"), "    def wipe(", own_order)
    engine = open_engine(str(manifest))
    assert run_work(engine, operation="encaps", algorithm="ML-KEM-768")["load"] == 3 + 3 + 12 + 4
    assert exchange(engine, MLKEM) == exchange(SOFTWARE, MLKEM)


def test_an_even_modulus_is_for_powers_alone(open_driver):
    engine = open_driver("""
        max_bits, even_moduli = 64, True
        def modexp(self, base, exponent, modulus):
            self.tick()
            return pow(base, exponent, modulus)
        def montgomery_multiply(self, *operands):
            raise NotImplementedError
    """)
    assert engine.run([ModExp(3, 3, 100)]).only() == bytes([27])
    assert "must be odd" in refusal(engine, FieldMultiply(3, 3, 100))
