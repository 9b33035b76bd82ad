// Barrett's reduction of a sum below 2^Headroom q, in two stages with a multiplier each.
//
// Both factors of the quotient are cut to Headroom + 2 bits. Each cut loses less than 1/2, so the
// estimate is at most 1 too low, and one subtraction finishes.
module xnet_barrett
  import xnet_pkg::*;
#(
    parameter int unsigned Width    = 14,
    parameter int unsigned Headroom = 13
) (
    input logic        clk_i,
    input logic        clear_i,
    input logic        advance_i,
    input modulus_t    q_i,
    input reciprocal_t reciprocal_i,

    input  logic   [Width+Headroom-1:0] sum_i,
    output large_t                      residue_o
);

  localparam int unsigned Precision = Headroom + 2;

  logic [Precision-1:0] sum_top, fraction_top;
  logic [2*Precision-1:0] product;
  assign sum_top = Precision'({sum_i, 2'b00} >> reciprocal_i.length);
  assign fraction_top = Precision'(reciprocal_i.fraction >> 32 - Precision);
  assign product = sum_top * fraction_top;

  // The remainder is below 2q, so the low bits of the sum and of the quotient determine it.
  large_t sum_q, quotient_q, remainder_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      sum_q       <= '0;
      quotient_q  <= '0;
      remainder_q <= '0;
    end else if (advance_i) begin
      sum_q       <= large_t'(sum_i);
      quotient_q  <= large_t'(product >> Precision + 1);
      remainder_q <= sum_q - quotient_q * q_i;
    end
  end

  assign residue_o = reduce_once(remainder_q, q_i);

endmodule
