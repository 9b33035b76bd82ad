// The multiply-accumulate lanes of Figure 1. A lane has no multiplier: its small coefficient
// selects one of the shared multiples.
//
// The lanes are a loop over one vector, which Verilator compiles far faster than instances.
module xnet_lanes
  import xnet_pkg::*;
#(
    parameter int unsigned Lanes        = 1277,
    parameter int unsigned Beta         = 1,
    parameter int unsigned Gamma        = 4,
    parameter int unsigned SmallWidth   = 4,
    parameter int unsigned ModulusWidth = 14,
    parameter int unsigned SumWidth     = 14,
    parameter bit          Reduce       = 1'b1   // every sum mod q
) (
    input logic     clk_i,
    input logic     clear_i,
    input count_t   n_i,      // lanes from n up do not accumulate
    input modulus_t q_i,

    input logic                                       accumulate_i,
    input logic [Beta-1:0][Lanes-1:0][SmallWidth-1:0] selectors_i,
    input logic [ModulusWidth-1:0]                    multiples_i[Beta][2**SmallWidth],

    // Sums leave at the constant term. Zeros follow them, ready for the next row.
    input  logic                           drain_i,
    output logic [Gamma-1:0][SumWidth-1:0] sums_o
);

  // Lanes are enabled by the bank first, so that a simulator skips the idle ones in strides.
  localparam int unsigned BankLanes = 16;

  typedef logic [SumWidth-1:0] sum_t;

  function automatic sum_t add(sum_t sum, logic [ModulusWidth-1:0] term);
    return Reduce ? sum_t'(add_mod(large_t'(sum), large_t'(term), q_i)) : sum + sum_t'(term);
  endfunction

  logic [Lanes-1:0][SumWidth-1:0] sums_q;
  assign sums_o = $bits(sums_o)'(sums_q);

  function automatic sum_t next_sum(int unsigned lane);
    sum_t sum = add(sums_q[lane], multiples_i[0][selectors_i[0][lane]]);
    return Beta == 1 ? sum : add(sum, multiples_i[Beta-1][selectors_i[Beta-1][lane]]);
  endfunction

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      sums_q <= $bits(sums_q)'(0);
    end else if (drain_i) begin
      sums_q <= sums_q >> Gamma * SumWidth;
    end else if (accumulate_i) begin
      for (int unsigned first = 0; first < Lanes; first += BankLanes) begin
        if (first < n_i) begin
          for (int unsigned i = 0; i < BankLanes; i++) begin
            if (first + i < Lanes && first + i < n_i) sums_q[first+i] <= next_sum(first + i);
          end
        end
      end
    end
  end

endmodule
