// A run of the multiply-accumulate lanes of Figure 1. A lane has no multiplier: its small
// coefficient selects one of the shared multiples.
//
// A bank registers all that is broadcast to it, so no signal has to reach more than one bank's
// lanes in a cycle. It therefore acts a cycle late, as does the register of its selectors.
module xnet_bank
  import xnet_pkg::*;
#(
    parameter int unsigned Lanes        = 64,
    parameter int unsigned Beta         = 1,
    parameter int unsigned Gamma        = 4,
    parameter int unsigned SmallWidth   = 4,
    parameter int unsigned ModulusWidth = 14,
    parameter int unsigned SumWidth     = 14,
    parameter bit          Reduce       = 1'b1   // every sum mod q
) (
    input logic     clk_i,
    input logic     clear_i,
    input modulus_t q_i,

    input logic [$clog2(Lanes+1)-1:0] used_i,  // lanes from this one up do not accumulate

    input logic                                       accumulate_i,
    input logic [Beta-1:0][Lanes-1:0][SmallWidth-1:0] selectors_i,
    input logic [ModulusWidth-1:0]                    multiples_i[Beta][2**SmallWidth],

    input  logic                             drain_i,
    input  logic [  Gamma-1:0][SumWidth-1:0] sums_i,   // from the bank above
    output logic [2*Gamma-1:0][SumWidth-1:0] sums_o    // the next to leave, and those after them
);

  // Banks then share their code in the simulator, which both builds and runs faster for it.
  /* verilator no_inline_module */

  // The lanes are a loop, which Verilator compiles far faster than instances. It takes a stride of
  // them at a time, so that the offsets within one are constants and idle strides are skipped.
  localparam int unsigned Stride = 16;
  localparam int unsigned PaddedLanes = (Lanes + Stride - 1) / Stride * Stride;

  typedef logic [SumWidth-1:0] sum_t;
  typedef logic [PaddedLanes-1:0][SmallWidth-1:0] selectors_t;

  logic clear_q, accumulate_q, drain_q;
  modulus_t modulus_q;
  logic [$bits(used_i)-1:0] used_q;
  logic [ModulusWidth-1:0] multiples_q[Beta][2**SmallWidth];

  always_ff @(posedge clk_i) begin
    clear_q      <= clear_i;
    accumulate_q <= accumulate_i;
    drain_q      <= drain_i;
    modulus_q    <= q_i;
    used_q       <= used_i;
    multiples_q  <= multiples_i;
  end

  logic [PaddedLanes-1:0][SumWidth-1:0] sums_q;  // the padding stays zero
  assign sums_o = $bits(sums_o)'(sums_q);

  function automatic sum_t add(sum_t sum, logic [ModulusWidth-1:0] term);
    return Reduce ? sum_t'(add_mod(large_t'(sum), large_t'(term), modulus_q)) : sum + sum_t'(term);
  endfunction

  function automatic sum_t [Stride-1:0] next_sums(int unsigned first);
    sum_t [Stride-1:0] sums = sums_q[first+:Stride];
    for (int unsigned k = 0; k < Beta; k++) begin
      selectors_t padded = selectors_t'(selectors_i[k]);
      logic [Stride-1:0][SmallWidth-1:0] selectors = padded[first+:Stride];
      for (int unsigned i = 0; i < Stride; i++) begin
        if (first + i < Lanes && first + i < used_q) begin
          sums[i] = add(sums[i], multiples_q[k][selectors[i]]);
        end
      end
    end
    return sums;
  endfunction

  always_ff @(posedge clk_i) begin
    if (clear_q) begin
      sums_q <= '0;
    end else if (drain_q) begin
      sums_q[Lanes-1:0] <= (Lanes * SumWidth)'({sums_i, sums_q[Lanes-1:0]} >> Gamma * SumWidth);
    end else if (accumulate_q) begin
      for (int unsigned first = 0; first < Lanes && first < used_q; first += Stride) begin
        sums_q[first+:Stride] <= next_sums(first);
      end
    end
  end

endmodule
