# Times netlist.v, and prints the slowest path to each end. asic.py sets `top`, `buffer` and
# `clocks` first. With no clock, every path runs from an input to an output.
read_liberty cells.lib
read_liberty ram_pins.lib
read_verilog netlist.v
link_design $top
set_cmd_units -time ns

# Every path ends at the next edge, so any period will do: a path takes the period less its slack.
set period 10
create_clock -name clock -period $period [get_ports $clocks]
foreach port [all_inputs] {
  if {[get_full_name $port] ni $clocks} {
    set_input_delay 0 -clock clock $port
    set_driving_cell -lib_cell $buffer $port
  }
}
set_output_delay 0 -clock clock [all_outputs]

# It warns of whatever the constraints above did not reach.
check_setup -verbose -no_clock -no_input_delay -no_output_delay -loops

foreach end [find_timing_paths -path_delay max -group_count 20000 -endpoint_count 1] {
  set ns [expr {$period - [$end slack] * 1e9}]
  set pins [lmap pin [[$end path] pins] {get_full_name $pin}]
  puts [join [list path $ns {*}$pins] "\t"]
}
puts finished
