"""Leaves out the registers that are far from a property, as most of a datapath is.

One that is left out may hold anything in any cycle, so a proof without it holds with it too.
"""

from collections.abc import Iterator, Set

from ringmill_accel.lab.prove.aiger import Netlist

HANDSHAKES = ("in_tready_o", "out_tvalid_o", "out_tlast_o")
_DEPTHS = (1, 2, 4)


def growing_abstractions(core: Netlist) -> Iterator[Set[int]]:
    """The latches to keep: all of the control, and ever more of the others. The last has all."""
    circuit = core.circuit
    control = circuit.latches_behind([bit for pin in HANDSHAKES for bit in core.outputs[pin]])
    watched = [*core.outputs.get("out_tdata_o", ()), *core.violations.values()]
    latest = None
    for depth in (*_DEPTHS, None):
        kept = control | circuit.latches_behind(watched, depth)
        if kept != latest:
            yield (latest := kept)
