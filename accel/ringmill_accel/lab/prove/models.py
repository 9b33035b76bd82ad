"""Has Yosys turn a core, and the harness for its command set, into circuits."""

import json
import re
import shutil
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from ringmill_accel.command_sets import find_programs
from ringmill_accel.command_sets.secrecy import find_secrecy
from ringmill_accel.errors import InvalidArgumentError, UnsupportedError
from ringmill_accel.lab.prove.aiger import Netlist, read_netlist
from ringmill_accel.lab.prove.deadline import Deadline
from ringmill_accel.lab.synthesis.yosys import READ, Sources
from ringmill_accel.simulation.manifest import Manifest
from ringmill_accel.simulation.verilator import PORT

_VERILOG = Path(__file__).with_name("verilog")
_HARNESS = "command_set_pkg.sv harness_pkg.sv packet_tracker.sv reply_rules.sv harness.sv"

# No step here may optimise flip-flops or undefined values: Yosys would choose them to suit itself.
# The maps leave out an output bit that is a constant, so each passes through two inverters.
# The second file is written for its map, which alone names the assertions.
_TO_GATES = """
async2sync
dffunmap
chformal -lower
setundef -undriven {undefined}
opt_expr -keepdc
opt_clean
wreduce -keepdc t:* t:$*dff* %d
bmuxmap
demuxmap
techmap
setundef -undriven {undefined}
opt_clean
iopadmap -bits -outpad $_NOT_ A:Y
iopadmap -bits -outpad $_NOT_ A:Y
aigmap
write_aiger -ascii -no-startoffset -{map} {name}.map {name}.aag
write_aiger -zinit -ywmap {name}.json unused.aig
"""
_ELABORATE = f"""
{READ}
setattr -unset keep_hierarchy
setattr -mod -unset keep_hierarchy
flatten -noscopeinfo
chformal -assume -cover -live -fair -remove
delete t:$print
setattr -unset keep
setattr -set keep 1 a:declassified
opt_clean
select -set clocked t:$*dff* t:$memwr* %u
select -set rising i:clk_i %co1:+[CLK] r:CLK_POLARITY>0 %i
json -o other_clocks.json @clocked @rising %d
json -o pins.json x:*
json -o declassified.json a:declassified
setattr -unset hdlname t:$check
rename -enumerate -pattern assertion$% t:$check
json -o assertions.json t:$check
memory_nordff
memory_collect
write_rtlil design.il
design -reset
read_slang -j 1 --top harness {_HARNESS}
{_TO_GATES.format(undefined="-zero", map="map", name="harness")}
"""
# A ROM or a small array is exact as logic, and may hold the core's control.
_MEMORIES = """
memory_map t:$mem_v2 r:WR_PORTS=0 r:SIZE<=16 %u %i
verilog_defaults -add -formal
techmap -autoproc {define} -map memory_models.v t:$mem_v2
memory_map
opt_clean
"""


class View(Enum):
    """What a property looks at, and the commands that remove the rest of the core."""

    HANDSHAKES = "chformal -remove; delete -output o:out_tdata_o"
    REPLIES = "chformal -remove"
    ASSERTIONS = "delete -output o:out_tdata_o"


class Assertion(NamedTuple):
    place: str
    instances: list[str]


class Models:
    """Each is made when it is first needed, in the folder `work`."""

    def __init__(self, design: Manifest, work: Path) -> None:
        if design.wiring:
            raise UnsupportedError(
                f"the proofs are about Ringmill's port, and {design.name} has a driver instead; "
                "`ringmill lab check` tests its cycles"
            )
        self._name = design.name
        self._work = work
        self._sources = Sources(design)
        self._made: dict[str, Netlist] = {}
        self._sources.copy_to(work)
        shutil.copytree(_VERILOG, work, dirs_exist_ok=True)
        (work / "command_set_pkg.sv").write_text(_describe_command_set(design.command_set))
        self._sources.run(_ELABORATE, work)
        self._require_port()
        self._require_one_clock()
        self.harness = read_netlist(work / "harness.aag")
        self.declassified = tuple(self._listed("declassified", "netnames"))
        """The signals that the RTL says are public, though operands reach them."""

        self.assertions: dict[str, Assertion] = {}
        """By its label, or else by its place."""
        for instance, cell in self._listed("assertions", "cells").items():
            place = _place(cell)
            name = place if instance.startswith("assertion$") else instance.rpartition(".")[2]
            if self.assertions.get(name, Assertion(place, [])).place != place:
                name = f"{name}@{place}"
            self.assertions.setdefault(name, Assertion(place, [])).instances.append(instance)

    def core(self, view: View, loose: bool, deadline: Deadline) -> Netlist:
        """A `loose` one can do more than the core, so it is for proofs. The other can do less."""
        name = f"{view.name.lower()}-{'loose' if loose else 'tight'}"
        if name not in self._made:
            script = [
                "read_rtlil design.il",
                view.value,
                f"expose {'-input' if loose else ''} a:declassified",
                "delete -output o:activity_o; opt_clean",
                _MEMORIES.format(define="-D LOOSE" if loose else ""),
                _TO_GATES.format(
                    undefined="-anyseq" if loose else "-zero",
                    map="map" if loose else "vmap",
                    name=name,
                ),
            ]
            self._sources.run("\n".join(script), self._work, deadline.left())
            netlist = read_netlist(self._work / f"{name}.aag")
            self._made[name] = replace(netlist, declassified=self.declassified)
        return self._made[name]

    def _listed(self, file: str, what: str) -> dict[str, Any]:
        modules = json.loads((self._work / f"{file}.json").read_bytes())["modules"]
        return {name: each for module in modules.values() for name, each in module[what].items()}

    def _require_port(self) -> None:
        found = self._listed("pins", "ports")
        shapes = {name: (pin["direction"], len(pin["bits"])) for name, pin in found.items()}
        wrong = [name for name in PORT if shapes.get(name) != PORT[name]]
        wrong += [name for name in shapes if name not in PORT and shapes[name][0] != "output"]
        if wrong:
            raise InvalidArgumentError(
                f"{self._name} lacks the port of docs/engines/port.md: mend {', '.join(wrong)}",
                "engine",
            )

    def _require_one_clock(self) -> None:
        if cells := self._listed("other_clocks", "cells"):
            places = ", ".join(sorted({_place(cell) for cell in cells.values()}))
            raise UnsupportedError(
                f"a proof needs every register to use the rising edge of clk_i, and in "
                f"{self._name} these do not: {places}"
            )


def _place(cell: dict[str, Any]) -> str:
    """Its file and line. The attribute lists the instances that it is in, and then itself."""
    places = re.findall(r"([^/|]+:\d+)\.", cell["attributes"].get("src", ""))
    return str(places[-1]) if places else "an unknown line"


def _describe_command_set(name: str) -> str:
    secrecy = find_secrecy(name)
    own, public = (
        sum(1 << opcode for opcode in opcodes)
        for opcodes in (find_programs(name).OPCODES, secrecy.public_operands)
    )
    cases = [f"8'd{opcode}: return 64'd{m};" for opcode, m in secrecy.secret_header_bits.items()]
    return f"""
        package command_set_pkg;
          localparam logic [255:0] OwnOpcodes = 256'd{own}, PublicOperands = 256'd{public};
          function automatic logic [63:0] secret_header_bits(logic [7:0] opcode);
            case (opcode) {" ".join(cases)} default: return '0; endcase
          endfunction
        endpackage
    """
