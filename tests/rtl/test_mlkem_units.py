"""Keccak against `hashlib`, and the codecs on every value that they can be given."""

import hashlib
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from ringmill_accel.command_sets.kem.programs import words
from ringmill_accel.simulation.bench import Bench
from tests.models.bits import pack
from tests.models.mlkem import Q, compress, decompress
from tests.support.builds import needs_rtl
from tests.support.manifests import BENCH_CACHE, MANIFESTS

pytestmark = [needs_rtl, pytest.mark.xdist_group("mlkem-units")]

HASH, ENCODE, DECODE = range(0x10, 0x13)
HASHES = ["sha3_256", "sha3_512", "shake_128", "shake_256"]
WIDTHS = [1, 4, 5, 10, 11]


def open_bench(back_pressure=0):
    core = MANIFESTS["mlkem"]
    sources = (*core.sources, Path(__file__).with_name("mlkem_units.sv"))
    design = replace(core, name="mlkem-units", top="mlkem_units", sources=sources, units=())
    return Bench(design, BENCH_CACHE, back_pressure=back_pressure)


def run(bench, opcode, operands, results, options):
    header = (options << 32 | results << 16 | len(operands)) << 8 | opcode
    *reply, status = bench.exchange([header, *operands]).words
    assert status == opcode << 8
    return reply


def hash_on_core(bench, name, message, size):
    """The last piece has fewer than eight bytes, and may have none."""
    endless = size > hashlib.new(name).block_size
    options = (len(message) % 8) << 7 | endless << 6 | HASHES.index(name) << 4
    return pack(run(bench, HASH, words(message + b"\0"), size // 8, options), 64)


def beats(coefficients):
    return [
        int.from_bytes(pack(coefficients[i : i + 4], 12), "little")
        for i in range(0, len(coefficients), 4)
    ]


@pytest.mark.parametrize("name", HASHES)
def test_keccak_on_every_length_up_to_a_block_and_around_the_next_ends(name):
    bench, rng = open_bench(), Random(0)
    rate = hashlib.new(name).block_size
    ends = [blocks * rate + more for blocks in (1, 2, 3) for more in (-8, -1, 0, 1, 8)]
    for length in [*range(rate), *ends]:
        message = rng.randbytes(length)
        hashed = hashlib.new(name, message)
        expected = hashed.digest() if hashed.digest_size else hashed.digest(32)
        assert hash_on_core(bench, name, message, len(expected)) == expected, length


@pytest.mark.parametrize("back_pressure", [0, 0.6])
def test_keccak_squeezes_any_number_of_blocks(back_pressure):
    bench, rng = open_bench(back_pressure), Random(1)
    for name in HASHES[2:]:
        rate = hashlib.new(name).block_size
        for size in [8, *(blocks * rate + more for blocks in (1, 2, 6) for more in (-8, 0, 8))]:
            message = rng.randbytes(rng.randrange(400))
            expected = hashlib.new(name, message).digest(size)
            assert hash_on_core(bench, name, message, size) == expected


def test_keccak_takes_24_cycles_for_each_further_block():
    bench = open_bench()

    def cycles(blocks):
        pieces = 17 * blocks + 1
        return bench.exchange([(4 << 16 | pieces) << 8 | HASH, *[0] * pieces]).cycles

    assert cycles(12) - cycles(2) == 240


@pytest.mark.parametrize("bits", [*WIDTHS, 12])
def test_every_residue_is_compressed_and_packed_in_every_lane(bits):
    values = [value % Q for value in range(4 * Q + 252)]  # q is odd, so the lanes take turns.
    expected = words(pack(values, 12) if bits == 12 else compress(values, bits))
    assert run(open_bench(), ENCODE, beats(values), len(expected), bits) == expected


def fields_for_every_lane(bits):
    return [(i + lane) % 2**bits for i in range(max(64, 2**bits)) for lane in range(4)]


@pytest.mark.parametrize("bits", WIDTHS)
def test_every_field_is_unpacked_and_decompressed_in_every_lane(bits):
    packed = pack(fields_for_every_lane(bits), bits)
    expected = beats(decompress(packed, bits))
    assert run(open_bench(), DECODE, words(packed), len(expected), bits) == expected


@pytest.mark.parametrize("eta", [2, 3])
def test_every_group_of_bits_gives_its_noise(eta):
    fields = fields_for_every_lane(2 * eta)
    expected = beats([((f % 2**eta).bit_count() - (f >> eta).bit_count()) % Q for f in fields])
    operands = words(pack(fields, 2 * eta))
    assert run(open_bench(), DECODE, operands, len(expected), 1 << 10 | 2 * eta) == expected
