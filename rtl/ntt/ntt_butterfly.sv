// The paper's Figure 4. Forwards it gives u + v w and u - v w; backwards, u + v and (u - v) w.
// Its results follow its inputs by MultiplierStages + 3 cycles.
module ntt_butterfly
  import ntt_pkg::*;
(
    input logic clk_i,
    input logic enable_i,

    input residue_t    q_i,
    input logic [15:0] q_inverse_i,
    input logic        inverse_i,

    input residue_t u_i,
    input residue_t v_i,
    input residue_t w_i,       // times R
    input logic     negate_i,  // w

    output residue_t top_o,
    output residue_t bottom_o
);

  residue_t u_q, v_q, w_q, multiplicand_q, factor_q, product;
  residue_t [MultiplierStages:0] kept_q;  // waits for the product
  logic negate_q;

  // A local copy of the ring: sent to every butterfly, it would come too late for a multiplier.
  residue_t modulus_q;
  logic [15:0] modulus_inverse_q;
  always_ff @(posedge clk_i) {modulus_q, modulus_inverse_q} <= {q_i, q_inverse_i};

  ntt_montgomery u_multiplier (
      .clk_i,
      .enable_i,
      .q_i        (modulus_q),
      .q_inverse_i(modulus_inverse_q),
      .a_i      (multiplicand_q),
      .b_i      (factor_q),
      .product_o(product)
  );

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      u_q      <= u_i;
      v_q      <= v_i;
      w_q      <= w_i;
      negate_q <= negate_i;

      kept_q         <=
          {kept_q[MultiplierStages-1:0], inverse_i ? add_mod(u_q, v_q, modulus_q) : u_q};
      multiplicand_q <= inverse_i ? subtract_mod(u_q, v_q, modulus_q) : v_q;
      factor_q       <= negate_q ? modulus_q - w_q : w_q;  // a twiddle factor is never zero

      top_o    <= add_mod(kept_q[MultiplierStages], inverse_i ? '0 : product, modulus_q);
      bottom_o <= inverse_i ? product : subtract_mod(kept_q[MultiplierStages], product, modulus_q);
    end
  end

endmodule
