"""Guesses at signals that are never high, to strengthen an induction.

ABC keeps those that it can prove and drops the rest, so a wrong guess costs only time.
"""

from ringmill_accel.lab.prove.circuit import invert
from ringmill_accel.lab.prove.miter import COPIES, Miter


def guess_invariants(miter: Miter) -> list[int]:
    circuit = miter.circuit
    guesses = miter.output("unlikely_o")
    (busy,), (offering,), (waiting,) = map(miter.output, ("busy_o", "offering_o", "waiting_o"))
    opcode, cases = map(miter.output, ("opcode_o", "cases_o"))
    first, second = (miter.latches[copy] for copy in COPIES)

    for latch in first.values():
        # While a command runs, some of the core's registers hold its opcode.
        guesses += [circuit.both(busy, circuit.differ(latch, bit)) for bit in opcode]
        # Some have one value between commands, or while a result is on offer.
        for situation in (invert(busy), offering):
            guesses += [circuit.both(situation, latch), circuit.both(situation, invert(latch))]
        # Most hold still while that result waits.
        guesses.append(circuit.both(waiting, circuit.differ(latch, circuit.next[latch])))

    # A register that holds a secret index in one command may be public in all the others.
    for original in first.keys() & second.keys():
        differ = circuit.differ(first[original], second[original])
        guesses += [circuit.both(case, differ) for case in cases]
    return guesses
