"""The Yosys scripts of the area figures. docs/area.md explains them."""

# An array that is tiny, or that has more write ports than a RAM has, is registers.
_COARSE = """
synth -hieropt -noshare -run coarse:fine
memory_map t:$mem_v2 r:WR_PORTS>2 r:SIZE<16 %u %i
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

FPGA = f"""{_COARSE}
synth_xilinx -noiopad -noclkbuf -nowidelut -run :map_memory
tee -q -o mapping.report synth_xilinx -run map_memory:map_ffram
synth_xilinx -noiopad -noclkbuf -nowidelut -run map_ffram:check
tee -q -o cells.report stat -json
setattr -mod -unset keep_hierarchy
flatten -noscopeinfo
tee -q -o path.report ltp t:LUT* t:INV t:CARRY4 t:MUXF* w:*
"""
