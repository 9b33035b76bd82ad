// c + a b modulo x^2 - gamma, with four multipliers by Karatsuba's method.
//
// The coefficients of `a` may be any 12 bits, as those of a key may be.
module mlkem_pair_multiplier
  import mlkem_field_pkg::*;
(
    input logic clk_i,

    input coefficient_t [1:0] a_i,
    input coefficient_t [1:0] b_i,
    input coefficient_t       gamma_i,  // PairGammaCycle cycles after a_i and b_i
    input coefficient_t [1:0] c_i,      // PairAddendCycle cycles after them

    output coefficient_t [1:0] sum_o  // PairCycles cycles after them
);

  coefficient_t [1:0] a_q, b_q;
  logic [12:0] a_sum_q, b_sum_q;
  logic [23:0] low_q, high_q, low, wrapped_q;
  product_t both_q, cross_q, crossed;
  product_t [1:0] sums_q;
  coefficient_t high;

  always_ff @(posedge clk_i) begin
    a_q       <= a_i;
    b_q       <= b_i;
    a_sum_q   <= 13'(a_i[0]) + 13'(a_i[1]);
    b_sum_q   <= 13'(b_i[0]) + 13'(b_i[1]);

    low_q     <= 24'(a_q[0]) * 24'(b_q[0]);
    high_q    <= 24'(a_q[1]) * 24'(b_q[1]);
    both_q    <= product_t'(a_sum_q) * product_t'(b_sum_q);  // only its low bits are needed

    cross_q   <= both_q - product_t'(low_q) - product_t'(high_q);

    wrapped_q <= 24'(high) * 24'(gamma_i);

    sums_q[0] <= product_t'(low) + product_t'(wrapped_q) + product_t'(c_i[0]);
    sums_q[1] <= crossed + product_t'(c_i[1]);
  end

  mlkem_reducer u_high (
      .clk_i,
      .value_i  (product_t'(high_q)),
      .residue_o(high)
  );

  delay_line #(
      .Width ($bits(low)),
      .Cycles(ReducerCycles + 1)
  ) u_low (
      .clk_i,
      .data_i(low_q),
      .data_o(low)
  );

  delay_line #(
      .Width ($bits(crossed)),
      .Cycles(ReducerCycles)
  ) u_cross (
      .clk_i,
      .data_i(cross_q),
      .data_o(crossed)
  );

  for (genvar i = 0; i < 2; i++) begin : g_sum
    mlkem_reducer u_reducer (
        .clk_i,
        .value_i  (sums_q[i]),
        .residue_o(sum_o[i])
    );
  end

endmodule
