"""The port's vocabulary, from docs/port.md, and what the tests of every core share."""

from pathlib import Path
from typing import NamedTuple

from ringmill_accel.simulation.manifest import read_manifests

ROOT = Path(__file__).resolve().parents[2]
BENCH_CACHE = ROOT / "build" / "bench"
MANIFESTS = {manifest.name: manifest for manifest in read_manifests(ROOT / "rtl")}

DESCRIBE, WIPE = 0x01, 0x02
OK, UNKNOWN_COMMAND, BAD_ARGUMENT, BAD_LENGTH = range(4)


def status_word(packet, status):
    return (packet[0] & 0xFF) << 8 | status


class Command(NamedTuple):
    """A packet, and what the core must answer."""

    packet: list[int]
    results: list[int] | tuple[()] = ()
    status: int = OK

    @property
    def reply(self):
        return [*self.results, status_word(self.packet, self.status)]


def describe(bench):
    return bench.exchange([DESCRIBE]).words[:-1]


def check_program(bench, program):
    """Runs the commands, checks each reply, and returns each one's cycles."""
    cycles = []
    for index, command in enumerate(program):
        reply = bench.exchange(command.packet)
        assert reply.words == command.reply, f"command {index}, header {command.packet[0]:#x}"
        cycles.append(reply.cycles)
    return cycles
