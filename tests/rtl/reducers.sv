// The cores' small modular reducers, side by side on the same inputs, for reducers.cpp.
module reducers (
    input logic        clk_i,
    input logic        with_ntru_i,  // its reducers are slow to simulate, and have few inputs
    input logic [26:0] a_i,
    input logic [15:0] b_i,

    input logic [15:0] q_i,
    input logic [ 3:0] q_bits_i,
    input logic [15:0] q_inverse_i,
    input logic [31:0] q_reciprocal_i,

    output logic [14:0] ntt_product_o,
    output logic [14:0] ntt_sum_o,
    output logic [14:0] ntt_difference_o,
    output logic [15:0] xnet_residue_o,
    output logic [15:0] xnet_sum_o,
    output logic [12:0] ntru_mod_q_o,
    output logic [ 1:0] ntru_mod_3_o,
    output logic [ 1:0] ntru_centred_mod_3_o,
    output logic [ 1:0] ntru_trit_sum_o,
    output logic [ 1:0] ntru_trit_product_o,
    output logic [63:0] ntru_word_sum_o,
    output logic [ 1:0] compact_mod_3_o,
    output logic [11:0] mlkem_residue_o,
    output logic [11:0] mlkem_sum_o,
    output logic [11:0] mlkem_difference_o,
    output logic [11:0] mlkem_half_o
);

  ntt_montgomery u_montgomery (
      .clk_i,
      .enable_i (1'b1),
      .q_i      (15'(q_i)),
      .q_inverse_i,
      .a_i      (15'(a_i)),
      .b_i      (15'(b_i)),
      .product_o(ntt_product_o)
  );
  assign ntt_sum_o = ntt_pkg::add_mod(15'(a_i), 15'(b_i), 15'(q_i));
  assign ntt_difference_o = ntt_pkg::subtract_mod(15'(a_i), 15'(b_i), 15'(q_i));

  xnet_barrett u_barrett (
      .clk_i,
      .clear_i     (1'b0),
      .advance_i   (1'b1),
      .q_i,
      .reciprocal_i({q_bits_i, q_reciprocal_i}),
      .sum_i       (a_i),
      .residue_o   (xnet_residue_o)
  );
  assign xnet_sum_o = xnet_pkg::add_mod(16'(a_i), b_i, q_i);

  always_ff @(posedge clk_i) begin
    if (with_ntru_i) begin
      ntru_mod_q_o         <= ntru_pkg::mod_q(13'(a_i), q_bits_i);
      ntru_mod_3_o         <= ntru_pkg::mod_3(16'(a_i));
      ntru_centred_mod_3_o <= ntru_pkg::centred_mod_3(13'(a_i), q_bits_i);
      ntru_trit_sum_o      <= ntru_pkg::add_trit(2'(a_i), 2'(b_i));
      ntru_trit_product_o  <= ntru_pkg::multiply_trit(2'(a_i), 2'(b_i));
      ntru_word_sum_o      <= ntru_pkg::add_trits({32{2'(a_i)}}, {32{2'(b_i)}});
    end
  end

  assign compact_mod_3_o = compact_pkg::mod_3(3'(a_i));

  mlkem_reducer u_mlkem (
      .clk_i,
      .value_i  (25'(a_i)),
      .residue_o(mlkem_residue_o)
  );
  assign mlkem_sum_o = mlkem_field_pkg::add(12'(a_i), 12'(b_i));
  assign mlkem_difference_o = mlkem_field_pkg::subtract(12'(a_i), 12'(b_i));
  assign mlkem_half_o = mlkem_field_pkg::halve(12'(a_i));

endmodule
