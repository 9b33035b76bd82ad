// Forward it gives (a + w b, a - w b), and inverse ((a + b) / 2, w (a - b)), on one multiplier.
module mlkem_butterfly
  import mlkem_field_pkg::*;
(
    input logic clk_i,
    input logic inverse_i,  // holds still while anything is in flight

    input coefficient_t a_i,
    input coefficient_t b_i,
    input coefficient_t twiddle_i,  // two cycles after a_i and b_i

    output coefficient_t a_o,
    output coefficient_t b_o
);

  coefficient_t a_q, b_q, kept_q, halved_q, factor_q, kept, scaled;
  product_t product_q;

  always_ff @(posedge clk_i) begin
    a_q       <= a_i;
    b_q       <= b_i;

    kept_q    <= inverse_i ? add(a_q, b_q) : a_q;
    factor_q  <= inverse_i ? subtract(a_q, b_q) : b_q;

    halved_q  <= inverse_i ? halve(kept_q) : kept_q;
    product_q <= product_t'(factor_q) * product_t'(twiddle_i);

    a_o       <= inverse_i ? kept : add(kept, scaled);
    b_o       <= inverse_i ? scaled : subtract(kept, scaled);
  end

  mlkem_reducer u_reducer (
      .clk_i,
      .value_i  (product_q),
      .residue_o(scaled)
  );

  delay_line #(
      .Width ($bits(coefficient_t)),
      .Cycles(ReducerCycles)
  ) u_kept (
      .clk_i,
      .data_i(halved_q),
      .data_o(kept)
  );

endmodule
