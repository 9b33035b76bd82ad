"""The Yosys scripts of the lab. docs/hardware/area.md and docs/hardware/timing.md explain them."""

# An array that is tiny, or that has more write ports than a RAM has, is registers.
_SMALL_ARRAYS = "memory_map t:$mem_v2 r:WR_PORTS>2 r:SIZE<16 %u %i"

_COARSE = f"""
synth -hieropt -noshare -run coarse:fine
{_SMALL_ARRAYS}
"""

# Enables and synchronous resets become gates, so that all flip-flops are plain ones.
_GENERIC = """
json -o memories.report t:$mem_v2
opt -fast -full
techmap
opt_expr
opt_clean
dfflegalize -cell $_DFF_?_ 01 -cell $_DFF_???_ 01 -cell $_DFFSR_???_ 01 -cell $_DLATCH_?_ 01
"""
_FOR_AREA = "-script +strash;dc2;amap"

GATES = f"""{_COARSE}{_GENERIC}
abc -g cmos {_FOR_AREA}
opt_clean
tee -q -o cells.report stat -json
"""

LIBERTY = f"""{_COARSE}{_GENERIC}
dfflibmap -liberty cells.lib
abc -liberty cells.lib {_FOR_AREA}
opt_clean
tee -q -o cells.report stat -json -liberty cells.lib
"""

# The steps of `synth_xilinx`, less its slowest: resource sharing, and mapping by `abc9`.
_XILINX = "synth_xilinx -noiopad -noclkbuf -nowidelut -run"
FPGA = f"""
synth -hieropt -noshare -noalumacc -run coarse:fine
{_SMALL_ARRAYS}
read_verilog -lib +/xilinx/cells_sim.v
{_XILINX} map_dsp:coarse
techmap -map +/cmp2lut.v -map +/cmp2lcu.v -D LUT_WIDTH=6
alumacc
opt -fast
tee -q -o mapping.report {_XILINX} map_memory:map_ffram
{_XILINX} map_ffram:map_luts
opt_expr -mux_undef -noclkinv
abc -lut 6 -script +strash;dch;if;mfs2
clean
xilinx_srl -fixed -minlen 3
techmap -map +/xilinx/cells_map.v t:$__XILINX_SHREG_
tee -q -o cells.report stat -json
setattr -mod -unset keep_hierarchy
flatten -noscopeinfo
tee -q -o path.report ltp t:$lut t:LUT* t:INV t:CARRY4 t:MUXF* w:*
"""

# ABC's default script saves area by turning fast adders into ripple adders.
_FOR_SPEED = "-script +strash;dch;map,-G,250;topo;buffer;upsize;dnsize"

# Only a module that is repeated stays apart, to be mapped once. RAMs are cut out at their pins.
TIMED_CELLS = f"""
setattr -mod -unset keep_hierarchy A:repeated %n
flatten -noscopeinfo
{_COARSE}
read_liberty -lib ram_pins.lib
techmap -map ram_pins.v
memory_map
{_GENERIC}
rename -wire t:$_DFF* t:$_DLATCH*
tee -q -o untimable.txt select -list t:$_DFF_N* t:$_DFFSR_N* t:$_DLATCH*
dfflibmap -liberty cells.lib
abc -liberty cells.lib -constr abc.constraints {_FOR_SPEED}
setundef -zero
splitnets
opt_clean -purge
write_verilog -noattr -noexpr -nohex -nodec -simple-lhs netlist.v
"""

ECP5 = """
setattr -mod -unset keep_hierarchy
synth_lattice -family ecp5 -run :check
rename -wire -suffix $flip_flop t:TRELLIS_FF
synth_lattice -family ecp5 -run check: -json netlist.json
"""
