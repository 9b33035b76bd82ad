"""Scenario files, and the cases that are made from them."""

import re
from collections import Counter
from dataclasses import astuple, is_dataclass
from itertools import islice
from pathlib import Path

import pytest

from ringmill_accel import (
    ALGORITHMS,
    CURVES,
    FIELDS,
    InvalidArgumentError,
    Operation,
    Shape,
    open_engine,
)
from ringmill_accel.workloads import draw_work, load_scenario, make_cases
from ringmill_accel.workloads.kinds import WORK_KINDS
from tests.support.offers import KEYLESS

SOFTWARE = open_engine("software")
MIXED = load_scenario("mixed")


def work(operation, **keys):
    return WORK_KINDS[operation](operation=Operation(operation), cases=2, **keys)


EVERYTHING = [
    *(
        work(operation, algorithm=kem.name)
        for kem in ALGORITHMS
        for operation in ("keygen", "encaps", "decaps")
    ),
    *(work("modexp", bits=515, exponent=form) for form in ("public", "secret", "crt")),
    *(work("field_multiply", field=field.name) for field in FIELDS),
    *(
        work("point_multiply", curve=curve.name, generator=generator)
        for curve in CURVES
        for generator in (False, True)
    ),
    *(work("poly_multiply", ring=shape.label, n=4096, q=65536) for shape in Shape),
    *(work("poly_multiply", ring=shape.label, n=2, q=3, b_bound=5) for shape in Shape),
]


@pytest.fixture
def read(tmp_path):
    def save_and_load(content):
        path = tmp_path / "own.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_scenario(str(path))

    return save_and_load


def damaged(result):
    """The result, with each of its parts spoilt in turn."""
    if is_dataclass(result):
        parts = astuple(result)
        for place, part in enumerate(parts):
            for spoilt in damaged(part) if part else ():
                yield type(result)(*parts[:place], spoilt, *parts[place + 1 :])
    else:
        yield result[:-1]
        yield type(result)([result[0] ^ 1]) + result[1:]


@pytest.mark.parametrize("kind", EVERYTHING, ids=lambda kind: kind.label)
def test_a_case_accepts_the_right_answer_and_no_other(kind):
    for case in make_cases(kind):
        result = SOFTWARE.run([case.item]).only()
        assert case.accepts(result)
        if kind.operation is Operation.KEYGEN:
            # One bit of a key may go unused in one exchange, so mix two pairs instead.
            other = SOFTWARE.run([case.item]).only()
            wrong = [
                type(result)(other.public_key, result.private_key, result.seed),
                type(result)(result.public_key, other.private_key, result.seed),
                type(result)(result.public_key[:-1], result.private_key, result.seed),
                *([type(result)(*astuple(result)[:2], other.seed)] if result.seed else []),
            ]
        else:
            wrong = damaged(result)
        assert not any(map(case.accepts, wrong))


def test_cases_follow_the_seed():
    def inputs(kind, seed):
        return [repr(case.expected) for case in make_cases(kind, seed)]

    for kind in (work("decaps", algorithm="Saber"), work("modexp", bits=256, exponent="crt")):
        assert inputs(kind, 1) == inputs(kind, 1)
        assert len({*inputs(kind, 1), *inputs(kind, 2)}) == 4


def test_mixed_has_every_operation_and_meets_each_engine_first():
    assert {kind.operation for kind in MIXED.work} == set(KEYLESS)
    drawn = list(islice(draw_work(MIXED.work, 0), 50_000))
    assert len({MIXED.work[place].engine for place in drawn[:8]}) == 8
    assert len(set(drawn[: len(MIXED.work)])) == len(MIXED.work)
    for place, count in Counter(drawn).items():
        assert count / 500 == pytest.approx(MIXED.work[place].weight, rel=0.15)


def test_the_manuals_example_has_every_operation(read):
    manual = Path(__file__).parents[2] / "docs" / "operators/load.md"
    scenario = read(re.search(r"```toml\n(.*?)```", manual.read_text(), re.DOTALL)[1])
    assert {kind.operation for kind in scenario.work} == set(KEYLESS)


def test_a_file_as_people_save_it(read):
    clean = read('[[work]]\noperation = "decaps"\nalgorithm = "ML-KEM-768"\nfrom_seed = true\n')
    typed = '\ufeff[[Work]]\r\nOperation = "Decaps"\r\nalgorithm = "mlkem768"\r\nfrom-seed = true'
    assert read(typed) == clean
    assert load_scenario("Mixed") == MIXED


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("bits = 64", "operation is missing"),
        ('operation = "encap"', "nearest known name is encaps"),
        ('operation = "encaps"', "algorithm is missing"),
        ('operation = "encaps", algorithm = "Sabre"', "nearest known name is Saber"),
        ('operation = "encaps", algorithm = 5', "algorithm should be a valid string"),
        ('operation = "decaps", algorithm = "Saber", from_seed = true', "no seed form"),
        ('operation = "modexp", bits = 64, wieght = 1', "nearest known name is weight"),
        ('operation = "modexp", bits = 64, Bits = 65', "two spellings"),
        ('operation = "modexp", bits = "64"', "bits should be a valid integer"),
        ('operation = "modexp", bits = 64, weight = 0', "weight should be greater than 0"),
        ('operation = "modexp", bits = 64, weight = nan', "weight should be"),
        ('operation = "modexp", bits = 64, exponent = 3', "'public', 'secret' or 'crt'"),
        ('operation = "modexp", bits = 9000, exponent = "CRT"', "limit on bits is 8192"),
        ('operation = "poly_multiply", ring = "cyclic", n = 4, q = 7, batch = 2', "no batch form"),
        ('operation = "poly_multiply", ring = "round", n = 4, q = 4', "unknown ring 'round'"),
    ],
)
def test_a_bad_table_is_named(read, table, message):
    with pytest.raises(InvalidArgumentError) as raised:
        read(f'work = [{{operation = "modexp", bits = 64}}, {{{table}}}]')
    assert "own.toml: [[work]] number 2: " in raised.value.message
    assert message in raised.value.message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs a [[work]] table"),
        ("[work]\nbits = 1", "needs a [[work]] table"),
        ("[[works]]", "nearest known name is work"),
        ("\n[[work]", "line 2"),
        ("[[work]]".encode("utf-16"), "not UTF-8"),
        ("[[work]]\n" * 257, "the limit is 256"),
        ("#" * (2**20 + 1), "1 MiB"),
    ],
    ids=range(7),
)
def test_a_bad_file(read, content, message):
    with pytest.raises(InvalidArgumentError, match=re.escape(message)):
        read(content)


def test_no_file(tmp_path):
    with pytest.raises(InvalidArgumentError, match="one of handshake, mixed, rsa"):
        load_scenario("mixd")
    with pytest.raises(InvalidArgumentError, match="Is a directory"):
        load_scenario(str(tmp_path))
