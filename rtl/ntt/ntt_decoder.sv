// Judges a command, and keeps the ring that `configure` chose.
module ntt_decoder
  import port_pkg::*;
  import ntt_pkg::*;
#(
    parameter int Twiddles = MergedTable,
    parameter int LogCapacity = 11
) (
    input logic clk_i,
    input logic rst_ni,

    input  command_t command_i,
    input  logic     running_i,
    output status_e  status_o,
    output ring_t    ring_o
);

  localparam bit Merged = Twiddles == MergedTable;
  localparam ring_t PaperRing = '{
      layers: layer_t'(PaperLogN),
      log_n: 4'(PaperLogN),
      q_inverse: 16'(2 - PaperQ),  // R divides (q - 1)^2, so q (2 - q) = 1 mod R
      q: 16'(PaperQ)
  };

  arguments_t arguments;
  ring_t asked, ring_q;
  logic configured_q;
  assign arguments = command_i.arguments[$bits(arguments_t)-1:0];
  assign asked = command_i.arguments[$bits(ring_t)-1:0];
  assign ring_o = Merged ? ring_q : PaperRing;

  function automatic logic exists(logic [3:0] slot);
    return configured_q && slot >> (4'(LogCapacity) - ring_o.log_n) == '0;
  endfunction

  logic ring_ok, one_memory, factor_ok, ok;
  assign ring_ok = !Merged ? asked == PaperRing
                           : asked.q[0] && !asked.q[15] && asked.log_n inside {[8 : 10]} &&
                             4'(asked.log_n - asked.layers) <= 4'd1;
  assign one_memory = ^arguments.memories;

  always_comb begin
    unique case (arguments.factor)
      Polynomial:            factor_ok = arguments.memories == 2'b01 && exists(arguments.b);
      Constant:              factor_ok = !arguments.accumulate;
      Gamma:                 factor_ok = !arguments.accumulate && Merged;
      Weight, InverseWeight: factor_ok = !arguments.accumulate && !Merged;
      default:               factor_ok = 1'b0;
    endcase
    unique case (command_i.opcode)
      OpConfigure: ok = ring_ok;
      OpLoadTable: ok = configured_q && Merged;
      OpLoad, OpStore: ok = one_memory && exists(arguments.a);
      OpForward, OpInverse:
      ok = |arguments.memories && exists(arguments.a) && exists(arguments.b) &&
           arguments.a != arguments.b;
      OpMultiply: ok = one_memory && exists(arguments.a) && exists(arguments.to) && factor_ok;
      default: ok = 1'b1;
    endcase
    status_o = ok ? StatusOk : StatusBadArgument;
    if (!(command_i.opcode inside {OpDescribe, OpWipe, [OpConfigure : OpMultiply]})) begin
      status_o = StatusUnknownCommand;
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      configured_q <= 1'b0;
      ring_q       <= PaperRing;
    end else if (running_i && command_i.opcode == OpConfigure && ring_ok) begin
      configured_q <= 1'b1;
      ring_q       <= asked;
      // These bits never vary. Saying so shortens every shift by log_n.
      ring_q.log_n[3:2] <= 2'b10;
    end
  end

  logic unused_arguments;
  assign unused_arguments = ^{command_i.arguments[55:48], arguments.constant, arguments.reserved,
                              arguments.a_halves, arguments.b_halves};

endmodule
