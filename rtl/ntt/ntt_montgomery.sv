// a b / R mod q, in MultiplierStages cycles, for a and b below q (the paper's Algorithm 2, with q
// added where the difference is negative).
module ntt_montgomery
  import ntt_pkg::*;
(
    input logic clk_i,
    input logic enable_i,

    input residue_t    q_i,
    input logic [15:0] q_inverse_i,

    input  residue_t a_i,
    input  residue_t b_i,
    output residue_t product_o
);

  // The quotient's multiple of q has the product's low half, so only high halves are subtracted.
  logic [29:0] product_q;
  logic [15:0] quotient_q;
  residue_t multiple_q;
  residue_t [1:0] high_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      product_q  <= 30'(a_i) * 30'(b_i);
      quotient_q <= product_q[15:0] * q_inverse_i;
      multiple_q <= residue_t'(31'(quotient_q) * 31'(q_i) >> RadixBits);
      high_q     <= {high_q[0], residue_t'(product_q[29:RadixBits])};
      product_o  <= subtract_mod(high_q[1], multiple_q, q_i);
    end
  end

endmodule
