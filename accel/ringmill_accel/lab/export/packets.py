"""The packets that an exported core's test bench sends, with the replies that it must get."""

from random import Random
from typing import NamedTuple

from ringmill_accel import _native
from ringmill_accel.command_sets import find_programs
from ringmill_accel.command_sets.port import DESCRIBE, WIPE, Command
from ringmill_accel.engine import Call
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.lab.host import MAX_RECORDING_BYTES
from ringmill_accel.operations import find_operation
from ringmill_accel.workloads import make_cases
from ringmill_accel.workloads.files import usual_work


class Session(NamedTuple):
    commands: list[list[int]]
    replies: list[list[int]]
    cycles: int
    """With no stall."""
    operation: str
    """The one that was recorded; empty if the core is too small for it."""


def record_session(engine: SimulatedEngine) -> Session:
    """Each opcode, and then a whole operation. The inputs are seeded, and protect nothing."""
    description = engine.command_set.description
    sample = find_programs(engine.manifest.command_set).sample_program(description, Random(0))
    checked = [Command([DESCRIBE], description), Command([WIPE]), *sample, Command([WIPE])]
    operation, packets = _record_operation(engine)
    commands = [*(list(command.packet) for command in checked), *packets, [WIPE]]
    replies, cycles = zip(*engine.exchange(commands), strict=True)
    for command, reply in zip(checked, replies, strict=False):
        command.require(reply)
    return Session(commands, list(replies), sum(cycles), operation)


def _record_operation(engine: SimulatedEngine) -> tuple[str, list[list[int]]]:
    quick = engine.command_set.quick_work
    operation = find_operation(str(quick["operation"]))
    work = usual_work(operation, engine.fitting_work, quick, {"cases": 1})
    (case,) = make_cases(work)
    if engine.refusal(case.item):
        return "", []
    recording = _native.Recording(MAX_RECORDING_BYTES)
    outcome = engine.run([case.item], Call(Random(0).randbytes, recording=recording))
    if not case.accepts(outcome.only()):
        raise EngineFaultError(f"engine {engine.info.name} gave a wrong answer to {work.label}")
    return work.label, recording.packets()


def format_packets(packets: list[list[int]]) -> str:
    """For `$readmemh`: a line for each word, with `tlast` in front."""
    return "".join(
        f"{index == len(packet):d}_{word:016x}\n"
        for packet in packets
        for index, word in enumerate(packet, 1)
    )
