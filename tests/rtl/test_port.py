"""What every core must do at its port, whatever its command set."""

import importlib
import random

import pytest

from ringmill_accel import _native, installed
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.simulation.bench import Bench
from tests.builds import needs_rtl
from tests.rtl.port import (
    BAD_LENGTH,
    BENCH_CACHE,
    DESCRIBE,
    MANIFESTS,
    OK,
    UNKNOWN_COMMAND,
    WIPE,
    Command,
    check_program,
    describe,
    status_word,
)

pytestmark = needs_rtl


class Core:
    """A design at its default parameters, with its command set's programs."""

    def __init__(self, manifest):
        self.manifest = manifest
        self.commands = importlib.import_module(f"tests.rtl.programs.{manifest.command_set}")
        self.description = describe(self.bench())

    def bench(self, **options):
        return Bench(self.manifest, BENCH_CACHE, **options)

    def harness(self, watchdog_cycles):
        library = installed.MODELS / self.manifest.library_name
        return _native.Design(str(library), self.manifest.command_set, watchdog_cycles)

    def program(self, seed=0):
        sample = self.commands.sample_program(self.description, random.Random(seed))
        return [Command([DESCRIBE], self.description), Command([WIPE]), *sample]


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in MANIFESTS],
)
def core(request):
    return Core(MANIFESTS[request.param])


def one_of_each_opcode(program):
    """Indices into the program."""
    return {c.packet[0] & 0xFF: i for i, c in enumerate(program) if c.status == OK}


def test_sample_program_uses_every_opcode(core):
    assert set(one_of_each_opcode(core.program())) == {DESCRIBE, WIPE, *core.commands.OPCODES}


@pytest.mark.parametrize(("seed", "back_pressure"), [(0, 0.1), (1, 0.5), (2, 0.8)])
def test_right_answers_under_back_pressure(core, seed, back_pressure):
    check_program(core.bench(back_pressure=back_pressure, seed=seed), core.program(seed))


def test_right_answers_after_a_reset_in_any_command(core):
    rng = random.Random(1)
    bench = core.bench(back_pressure=0.2)
    program = core.program()
    cycles = check_program(bench, program)
    for index in one_of_each_opcode(program).values():
        check_program(bench, program[:index])
        bench.interrupt(program[index].packet, rng.randrange(1, cycles[index]))
        # Without the wipe, which could hide what the reset missed.
        check_program(bench, program[2:])


def test_harness_and_bench_agree_on_replies_and_cycles(core):
    program = core.program()
    cycles = check_program(core.bench(), program)
    harness = core.harness(core.manifest.watchdog_cycles)
    exchanged = harness.exchange([command.packet for command in program])
    assert exchanged == [(c.reply, count) for c, count in zip(program, cycles, strict=True)]


def test_unknown_commands_get_an_error_reply(core):
    rng = random.Random(2)
    bench = core.bench(back_pressure=0.2)
    for opcode in sorted(set(range(256)) - {DESCRIBE, WIPE, *core.commands.OPCODES}):
        operands = [rng.getrandbits(64) for _ in range(rng.randrange(4))]
        packet = [rng.getrandbits(56) << 8 | opcode, *operands]
        check_program(bench, [Command(packet, status=UNKNOWN_COMMAND)])
    check_program(bench, core.program())


@pytest.mark.parametrize(
    "resize",
    [lambda p: p[:1], lambda p: p[:-1] or p, lambda p: [*p, 1], lambda p: [*p, WIPE, WIPE, WIPE]],
    ids=["header alone", "one short", "one long", "three long"],
)
def test_packets_of_the_wrong_length_get_an_error_reply(core, resize):
    bench = core.bench(back_pressure=0.2)
    program = core.program()
    for command in program:
        packet = resize(command.packet)
        if command.status == OK:
            expected = OK if packet == command.packet else BAD_LENGTH
            assert bench.exchange(packet).words[-1] == status_word(packet, expected)
    check_program(bench, program)


def test_nothing_can_be_read_back_after_wipe(core):
    def read_back_after(*programs):
        bench = core.bench()
        for program in programs:
            check_program(bench, program)
        return [bench.exchange(packet) for packet in core.commands.read_back(core.description)]

    wipe = [Command([WIPE])]
    blank = read_back_after(wipe)
    assert read_back_after(core.program()) != blank
    assert read_back_after(core.program(), wipe) == blank


def test_harness_watchdog_trips_one_cycle_past_its_limit(core):
    packets = [command.packet for command in core.program()]
    exchanged = core.harness(core.manifest.watchdog_cycles).exchange(packets)
    longest = max(cycles for _, cycles in exchanged)
    assert core.harness(longest).exchange(packets) == exchanged
    with pytest.raises(EngineFaultError, match="watchdog"):
        core.harness(longest - 1).exchange(packets)
