"""xnet and the ring driver, under several parameters, against schoolbook products."""

import dataclasses
import itertools
import math
import random
import subprocess
from array import array

import pytest

from ringmill_accel import Cancellation, UnsupportedError, _native, installed
from ringmill_accel.command_sets.port import BAD_ARGUMENT, DESCRIBE, Command
from ringmill_accel.command_sets.ring.programs import CYCLIC, NEGACYCLIC, NTRU_PRIME, schoolbook
from ringmill_accel.lab.check.port_checks import check_program, describe
from ringmill_accel.lab.programs import ring
from ringmill_accel.simulation.bench import Bench
from ringmill_accel.simulation.cache import cached_model
from tests.support.builds import needs_rtl
from tests.support.manifests import BENCH_CACHE, MANIFESTS

pytestmark = [
    needs_rtl,
    pytest.mark.xdist_group("xnet"),
]

MULTIPLIER = _native.Multiplier(str(installed.SCHEMES / "portable.so"))
DESIGNS = {
    "default": {},
    "readout-x2": {"Lanes": 256, "Alpha": 4, "Beta": 2, "Gamma": 2, "ReduceAtReadout": 1},
    # Its second bank has fewer lanes than are read out in a cycle.
    "widest": {"Lanes": 66, "Alpha": 5, "Beta": 2, "Gamma": 3, "SmallBound": 7, "ModulusWidth": 15},
    "ntru-only": {
        "Lanes": 13,
        "Alpha": 4,
        "Gamma": 1,
        "SmallBound": 1,
        "ModulusWidth": 13,
        "AnyModulus": 0,
        "Shapes": 1 << CYCLIC,
    },
}


def manifest_of(name):
    return dataclasses.replace(MANIFESTS["xnet"], parameters=DESIGNS[name])


class Core:
    """A design behind the driver."""

    def __init__(self, library):
        self.design = _native.Design(str(library), "ring", MANIFESTS["xnet"].watchdog_cycles)
        [(reply, _)] = self.design.exchange([[DESCRIBE]])
        self.limits = ring.Description(*reply[:-1])

    def moduli(self):
        candidates = [2, 3, 2048, 3329, 4097, 7879, 8192, 16381, 16384, 32767, 32768]
        fitting = [q for q in candidates if q <= self.limits.max_modulus]
        return [q for q in fitting if self.limits.any_modulus or q.bit_count() == 1]

    def check(self, shape, q, matrix, vector, bound):
        """Compares a matrix-vector product with the schoolbook's, and returns its cost."""
        run = _native.Run(Cancellation(), self.design)
        large = [c for row in matrix for polynomial in row for c in polynomial]
        small = [c for polynomial in vector for c in polynomial]
        n = len(vector[0])
        operands = (array("i", side).tobytes() for side in (large, small))
        [result] = MULTIPLIER.multiply(run, [((shape, n, q), *operands, bound)])
        if isinstance(result, Exception):
            raise result
        rows = [schoolbook(shape, q, list(zip(vector, row, strict=True))) for row in matrix]
        assert array("H", result[0]).tolist() == [c for row in rows for c in row], (shape, n, q)
        return run.cost

    def check_random(self, rng, shape, n, q, bound, rows=1, columns=1):
        def polynomials(low, high):
            return [[rng.randint(low, high) for _ in range(n)] for _ in range(columns)]

        matrix = [polynomials(0, q - 1) for _ in range(rows)]
        return self.check(shape, q, matrix, polynomials(-bound, min(bound, 32767)), bound)


@pytest.fixture(scope="module")
def cores():
    built = {"default": Core(installed.MODELS / "xnet.so")}
    for name in DESIGNS.keys() - built.keys():
        built[name] = Core(cached_model(manifest_of(name), print))
    return built


@pytest.fixture(params=DESIGNS)
def core(request, cores):
    return cores[request.param]


def counts(cost):
    return {step.name: step.count for step in cost.steps}


@pytest.mark.parametrize("name", DESIGNS)
def test_lint_is_clean(name):
    lint = ["verilator", "--lint-only", "-Wall", *manifest_of(name).verilator_arguments]
    subprocess.run(lint, check=True)


def test_every_short_length_and_every_kind_of_modulus(core):
    rng = random.Random(1)
    lengths = range(1, min(core.limits.lanes, 34) + 1)
    for shape, n, q in itertools.product(core.limits.built_shapes(), lengths, core.moduli()):
        if (shape, n) != (NTRU_PRIME, 1):
            core.check_random(rng, shape, n, q, core.limits.digit_bound(shape), rows=2, columns=2)


def test_worst_case_operands_in_every_lane(core):
    n = core.limits.lanes
    for shape, sign in itertools.product(core.limits.built_shapes(), (1, -1)):
        bound = core.limits.digit_bound(shape)
        q = core.moduli()[-1 if sign == 1 else -2]
        cost = core.check(shape, q, [[[q - 1] * n]], [[sign * bound] * n], bound)
        assert counts(cost)["multiply"] == 1


@pytest.mark.parametrize(
    ("shape", "n", "q", "bound", "passes"),
    [
        pytest.param(NEGACYCLIC, 256, 8192, 5, 1, id="LightSaber"),
        pytest.param(CYCLIC, 509, 3, 1, 1, id="NTRU mod 3"),
        pytest.param(CYCLIC, 701, 8192, 4096, 5, id="NTRU large by large"),
        pytest.param(NTRU_PRIME, 1277, 7879, 1, 1, id="sntrup1277"),
    ],
)
def test_other_schemes_rings(cores, shape, n, q, bound, passes):
    cost = cores["default"].check_random(random.Random(2), shape, n, q, bound)
    assert counts(cost)["multiply"] == passes


def test_any_bound_is_split_into_digits_that_sum_in_the_core(core):
    bounds = [*range(70), *(2**bits + step for bits in range(7, 16) for step in (-1, 0, 1))]
    rng = random.Random(3)
    q = core.moduli()[-2]
    for shape, bound in itertools.product(core.limits.built_shapes(), [*bounds, 2**32 - 1]):
        low, high = max(-bound, -32768), min(bound, 32767)
        small = [low, high, *(rng.randint(low, high) for _ in range(5)), low, high]
        cost = core.check(shape, q, [[[rng.randrange(q) for _ in small]]], [small], bound)
        assert counts(cost)["store"] == 1


def test_a_row_may_outgrow_accumulators_that_reduce_at_readout(cores):
    core = cores["readout-x2"]
    n = core.limits.lanes
    full = core.limits.max_terms // n
    for q, (columns, stores) in itertools.product(core.moduli(), [(full, 1), (2 * full, 3)]):
        cost = core.check(CYCLIC, q, [[[q - 1] * n] * columns], [[1] * n] * columns, 1)
        assert counts(cost)["store"] == stores


def test_cycles_do_not_depend_on_the_operands(core):
    q = core.moduli()[-2]
    zeros = core.check(CYCLIC, q, [[[0] * 13]], [[0] * 13], 100)
    assert core.check_random(random.Random(4), CYCLIC, 13, q, 100).cycles == zeros.cycles


@pytest.mark.parametrize("name", DESIGNS)
def test_cycles_follow_the_documented_formula(cores, name):
    core = cores[name]
    design = {"Alpha": 16, "Beta": 1, "Gamma": 4, "SmallBound": 5, "ReduceAtReadout": 0}
    design |= DESIGNS[name]
    latency = 1 + math.ceil(math.log2(design["SmallBound"])) + 2 * design["ReduceAtReadout"]
    for n in 1, 12, core.limits.lanes:
        transfers = sum(math.ceil(n / design[rate]) for rate in ("Alpha", "Beta", "Gamma"))
        cost = core.check_random(random.Random(5), CYCLIC, n, 2048, 1)
        assert cost.cycles == transfers + 12 + latency


def test_reduction_at_readout_under_back_pressure():
    bench = Bench(manifest_of("readout-x2"), BENCH_CACHE, back_pressure=0.5)
    for seed in range(3):
        check_program(bench, ring.sample_program(describe(bench), random.Random(seed)))
        bench.interrupt([ring.STORE], 4)


@pytest.mark.parametrize(
    ("name", "shape", "n", "q", "message"),
    [
        ("default", CYCLIC, 1278, 2048, "up to 1277 coefficients, and the ring has 1278"),
        ("default", CYCLIC, 8, 16385, "q up to 16384, and the ring has q = 16385"),
        ("widest", CYCLIC, 8, 65536, "q up to 32768"),
        ("ntru-only", CYCLIC, 8, 3329, "power of two"),
        ("ntru-only", NEGACYCLIC, 8, 2048, r"without the ring modulo x\^n \+ 1"),
    ],
)
def test_driver_refuses_a_ring_that_does_not_fit(cores, name, shape, n, q, message):
    with pytest.raises(UnsupportedError, match=message):
        cores[name].check_random(random.Random(7), shape, n, q, 1)


def test_core_refuses_a_ring_that_does_not_fit_and_work_without_one(core):
    limits = core.limits
    rings = [(shape, 8, 16) for shape in range(4) if shape not in limits.built_shapes()]
    rings += [(CYCLIC, 0, 16), (CYCLIC, limits.lanes + 1, 16), (CYCLIC, 8, 1)]
    rings += [(CYCLIC, 8, limits.max_modulus + 1 if limits.any_modulus else 24)]
    packets = [ring.configure(*arguments) for arguments in rings]
    packets += [[ring.LOAD, 1], [ring.MULTIPLY, 1], [ring.STORE]]
    replies = [reply for reply, _ in core.design.exchange(packets)]
    assert replies == [Command(packet, status=BAD_ARGUMENT).reply for packet in packets]
