"""A design's area, as Yosys counts it. docs/hardware/area.md has the method."""

import codecs
from dataclasses import dataclass
from pathlib import Path

from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.lab.synthesis import scripts, yosys
from ringmill_accel.lab.synthesis.netlist import (
    Memory,
    Module,
    Netlist,
    read_depth,
    read_mappings,
    read_memories,
)
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.simulation.manifest import Manifest

# Of static CMOS cells. A NAND2 has four.
_TRANSISTORS = {
    "$_NOT_": 2,
    "$_NAND_": 4,
    "$_NOR_": 4,
    "$_AOI3_": 6,
    "$_OAI3_": 6,
    "$_AOI4_": 8,
    "$_OAI4_": 8,
    "$_NMUX_": 10,
    "$_MUX_": 12,
    "$_XOR_": 12,
    "$_XNOR_": 12,
}
_LATCH, _LATCH_TRANSISTORS = r"\$_DLATCH", 12
_FLIP_FLOP, _FLIP_FLOP_TRANSISTORS = r"\$_DFF", 20
_SRAM_TRANSISTORS = 6

_LOGIC_LUTS = r"\$lut|LUT\d|INV|SRL"
_LUTS_IN_RAM = {
    "RAM32M": 4,
    "RAM64M": 4,
    "RAM32X1S": 1,
    "RAM64X1S": 1,
    "RAM128X1S": 2,
    "RAM256X1S": 4,
    "RAM32X1D": 2,
    "RAM64X1D": 2,
    "RAM128X1D": 4,
}
_HALF_BLOCKS = {"RAMB18E1": 1, "RAMB36E1": 2}


@dataclass(frozen=True)
class Gates:
    gates: int
    """NAND2 equivalents of all logic and flip-flops, memories apart."""
    core_gates: int
    """The same without the port."""
    flip_flops: int
    latches: int
    ram_bits: int
    memories: tuple[Memory, ...]

    @property
    def with_ram(self) -> int:
        """The whole design in NAND2 equivalents, with each bit of RAM as an SRAM cell."""
        return self.gates + round(self.ram_bits * _SRAM_TRANSISTORS / _TRANSISTORS["$_NAND_"])


@dataclass(frozen=True)
class ModuleArea:
    """All the instances of a module together, without the modules inside them."""

    name: str
    part: str
    """`core`, `port` or `memory`."""
    instances: int
    lut: int
    ram_lut: int
    """Those of `lut` that are RAM."""
    ff: int
    dsp: int
    bram: float
    """In blocks of 36 Kb."""
    gates: int
    latches: int


@dataclass(frozen=True)
class Area:
    lut: int
    core_lut: int
    """Without the port and memories, as are `core_ff` and `core_gates`."""
    ff: int
    core_ff: int
    dsp: int
    bram: float
    depth: int
    """LUTs and four-bit carry cells on the longest path."""
    gates: int
    core_gates: int
    ram_bits: int
    latches: int
    um2: float | None
    """Of the cells of a liberty file, memories apart."""
    modules: tuple[ModuleArea, ...]
    memories: tuple[Memory, ...]
    mappings: dict[str, str]
    """What each memory becomes in the FPGA: `block RAM`, `LUT RAM` or `logic`."""


def count_gates(design: Manifest, progress: Progress = silent) -> Gates:
    """The quicker of the two syntheses that `measure_area` makes."""
    return _total_gates(*_map_to_gates(design, progress))


def measure_area(
    design: Manifest, progress: Progress = silent, liberty: Path | None = None
) -> Area:
    cmos, memories = _map_to_gates(design, progress)
    um2 = _measure_cells(design, liberty, progress) if liberty else None
    gates = _total_gates(cmos, memories)
    reports = yosys.synthesize(design, "LUTs", scripts.FPGA, progress)
    fpga = Netlist(design.top, reports["cells"])
    modules = tuple(
        _module_area(*key, fpga.modules.get(key, Module()), cmos.modules.get(key, Module()))
        for key in fpga.modules | cmos.modules
    )
    core = [module for module in modules if module.part == "core"]
    return Area(
        lut=sum(module.lut for module in modules),
        core_lut=sum(module.lut - module.ram_lut for module in core),
        ff=sum(module.ff for module in modules),
        core_ff=sum(module.ff for module in core),
        dsp=sum(module.dsp for module in modules),
        bram=sum(module.bram for module in modules),
        depth=read_depth(reports["path"]),
        gates=gates.gates,
        core_gates=gates.core_gates,
        ram_bits=gates.ram_bits,
        latches=gates.latches,
        um2=um2,
        modules=modules,
        memories=memories,
        mappings=read_mappings(reports["mapping"]),
    )


def _map_to_gates(design: Manifest, progress: Progress) -> tuple[Netlist, tuple[Memory, ...]]:
    reports = yosys.synthesize(design, "gates", scripts.GATES, progress)
    netlist = Netlist(design.top, reports["cells"])
    return netlist, read_memories(reports["memories"], netlist)


def _gates(module: Module) -> int:
    transistors = module.weigh(_TRANSISTORS)
    transistors += module.count(_FLIP_FLOP) * _FLIP_FLOP_TRANSISTORS
    transistors += module.count(_LATCH) * _LATCH_TRANSISTORS
    return round(transistors / _TRANSISTORS["$_NAND_"])


def _total_gates(netlist: Netlist, memories: tuple[Memory, ...]) -> Gates:
    modules = netlist.modules
    return Gates(
        gates=sum(map(_gates, modules.values())),
        core_gates=sum(_gates(module) for (_, part), module in modules.items() if part == "core"),
        flip_flops=sum(module.count(_FLIP_FLOP) for module in modules.values()),
        latches=sum(module.count(_LATCH) for module in modules.values()),
        ram_bits=sum(memory.bits for memory in memories),
        memories=memories,
    )


def _module_area(name: str, part: str, fpga: Module, cmos: Module) -> ModuleArea:
    return ModuleArea(
        name=name,
        part=part,
        instances=max(fpga.instances, cmos.instances),
        lut=fpga.count(_LOGIC_LUTS) + fpga.weigh(_LUTS_IN_RAM),
        ram_lut=fpga.weigh(_LUTS_IN_RAM),
        ff=fpga.count("FD"),
        dsp=fpga.count("DSP"),
        bram=fpga.weigh(_HALF_BLOCKS) / 2,
        gates=_gates(cmos),
        latches=cmos.count(_LATCH),
    )


def _measure_cells(design: Manifest, liberty: Path, progress: Progress) -> float:
    inputs = {"cells.lib": liberty.read_bytes().removeprefix(codecs.BOM_UTF8)}
    try:
        reports = yosys.synthesize(design, liberty.name, scripts.LIBERTY, progress, inputs)
    except InvalidArgumentError as error:
        raise InvalidArgumentError(f"with {liberty}, {error.message}", "liberty") from None
    netlist = Netlist(design.top, reports["cells"])
    if not netlist.area:
        raise InvalidArgumentError(f"{liberty} gives its cells no area", "liberty")
    return netlist.area
