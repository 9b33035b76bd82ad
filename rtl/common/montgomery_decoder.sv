// Turns a header into an operation, or into Idle and the status that refuses it.
module montgomery_decoder
  import port_pkg::*;
  import montgomery_pkg::*;
#(
    parameter int MaxBits = 4096,
    parameter int MaxCyclicBits = 0,
    parameter int Slots = 32,
    parameter int RadixStep = 64,
    parameter modes_t Modes = 4'b1 << ModePrime
) (
    input  command_t   command_i,
    input  logic       has_modulus_i,
    input  mode_t      mode_i,
    output operation_e operation_o,
    output status_e    status_o
);

  arguments_t arguments;
  assign arguments = command_i.arguments;

  logic to_ok, a_ok, b_ok, bits_ok, table_ok, sum_ok;
  assign to_ok = has_modulus_i && int'(arguments.to) < Slots;
  assign a_ok = has_modulus_i && int'(arguments.a) < Slots;
  assign b_ok = has_modulus_i && int'(arguments.b) < Slots;
  assign table_ok = arguments.size != '0 && int'(arguments.a) + int'(arguments.size) <= Slots;
  assign sum_ok = to_ok && a_ok && b_ok && !is_cyclic(mode_i);

  // A cyclic mode's size is a whole number of coefficients, each as wide as the radix step,
  // which is then a power of two.
  logic field_fits, ring_fits;
  assign field_fits = int'(arguments.size) <= MaxBits;
  assign ring_fits = int'(arguments.size) <= MaxCyclicBits &&
                     (arguments.size & size_t'(RadixStep - 1)) == '0;
  assign bits_ok = arguments.size != '0 && (is_cyclic(arguments.mode) ? ring_fits : field_fits);

  always_comb begin
    operation_o = Idle;
    status_o = StatusBadArgument;
    unique case (command_i.opcode)
      OpDescribe:   operation_o = Describe;
      OpWipe:       operation_o = Wipe;
      OpSetModulus: if (bits_ok && Modes[arguments.mode]) operation_o = SetModulus;
      OpLoad:       if (to_ok) operation_o = Load;
      OpStore:      if (a_ok) operation_o = Store;
      OpMultiply:   if (to_ok && a_ok && b_ok) operation_o = Multiply;
      OpAdd:        if (sum_ok) operation_o = Add;
      OpSubtract:   if (sum_ok) operation_o = Subtract;
      OpSelect:     if (to_ok && table_ok) operation_o = Select;
      default:      status_o = StatusUnknownCommand;
    endcase
    if (arguments.reserved != '0) operation_o = Idle;
    if (operation_o != Idle) status_o = StatusOk;
  end

endmodule
