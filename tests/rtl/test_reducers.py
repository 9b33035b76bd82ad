"""Each small modular reducer, on all of its inputs, for each modulus that a scheme gives it."""

import subprocess
from pathlib import Path

import pytest

from ringmill_accel import find_design
from tests.support.builds import needs_rtl
from tests.support.manifests import BENCH_CACHE

pytestmark = [needs_rtl, pytest.mark.xdist_group("reducers")]

MODULES = {
    "ntt": ("port_pkg", "ntt_pkg", "ntt_montgomery"),
    "xnet": ("xnet_pkg", "xnet_barrett"),
    "ntru": ("ntru_pkg",),
    "mont-compact": ("compact_pkg",),
    "mlkem": ("mlkem_field_pkg", "mlkem_reducer"),
}
NTT_MODULI = (3329, 7681, 12289)
XNET_MODULI = (3, 2048, 3329, 4096, 4591, 4621, 5167, 6343, 7177, 7879, 8192)
NTRU_MODULI = (2048, 4096, 8192)
BARRETT_HEADROOM = 2**13
QUICK_INPUTS = 20_000_000


def case(reducer, q, a_count, b_count=1):
    marks = [pytest.mark.slow] if a_count * b_count > QUICK_INPUTS else []
    return pytest.param(reducer, q, a_count, b_count, marks=marks, id=f"{reducer}-{q}")


CASES = [
    *(
        case(f"ntt-{name}", q, q, q)
        for name in ("montgomery", "sum", "difference")
        for q in NTT_MODULI
    ),
    *(case("xnet-barrett", q, BARRETT_HEADROOM * q) for q in XNET_MODULI),
    *(case("xnet-sum", q, q, q) for q in XNET_MODULI),
    *(case("ntru-mod-q", q, 2**13) for q in NTRU_MODULI),
    *(case("ntru-centred-mod-3", q, q) for q in NTRU_MODULI),
    case("ntru-mod-3", 3, 2**16),
    *(case(f"ntru-{name}", 3, 3, 3) for name in ("trit-sum", "trit-product", "word-sum")),
    case("compact-mod-3", 3, 8),
    case("mlkem-residue", 3329, 2**25),
    *(case(f"mlkem-{name}", 3329, 3329, 3329) for name in ("sum", "difference")),
    case("mlkem-half", 3329, 3329),
]


@pytest.fixture(scope="module")
def count_right():
    folder = BENCH_CACHE / "reducers"
    folder.mkdir(parents=True, exist_ok=True)
    sources = [
        source
        for core, modules in MODULES.items()
        for source in find_design(core).sources
        if source.stem in modules
    ]
    sources += [Path(__file__).with_name(f"reducers.{suffix}") for suffix in ("sv", "cpp")]
    build = ["verilator", "--cc", "--exe", "--build", "--prefix", "Vcore", "--Mdir", folder]
    build += ["--top-module", "reducers", "-MAKEFLAGS", "OPT_FAST=-O2 OPT_GLOBAL=-O2", *sources]
    subprocess.run(build, check=True)
    return lambda *arguments: int(subprocess.check_output([folder / "Vcore", *map(str, arguments)]))


@pytest.mark.parametrize(("reducer", "q", "a_count", "b_count"), CASES)
def test_a_reducer_on_all_of_its_inputs(count_right, reducer, q, a_count, b_count):
    assert count_right(reducer, q, a_count, b_count) == a_count * b_count


def test_the_bench_notices_an_input_beyond_a_reducers_range(count_right):
    # One subtraction cannot reduce 2 q.
    assert count_right("xnet-sum", 3329, 2 * 3329 + 1, 1) == 2 * 3329
