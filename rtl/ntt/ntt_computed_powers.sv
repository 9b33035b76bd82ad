// L-NTT's factors, for one unit. Each is computed, MultiplierStages cycles ahead, as the product of
// phi to the high five bits of its exponent and phi to the low five.
module ntt_computed_powers
  import ntt_pkg::*;
#(
    parameter int Unit = 0
) (
    input logic clk_i,
    input logic enable_i,

    input ring_t            ring_i,
    input twiddle_request_t request_i,

    output residue_t factor_o
);

  residue_t coarse[32];
  residue_t fine[64];  // the second half times R / n

  initial begin
    for (int i = 0; i < 32; i++) begin
      automatic int small_power = power(PaperPhi, i, PaperQ);
      coarse[i] = residue_t'(times_r(power(PaperPhi, 32 * i, PaperQ), PaperQ));
      fine[i] = residue_t'(times_r(small_power, PaperQ));
      fine[32+i] = residue_t'(times_r(small_power * PaperScale % PaperQ, PaperQ));
    end
  end

  index_t coefficient, exponent;
  assign coefficient = request_i.first + index_t'(Unit << (PaperLogN - 1));
  assign exponent = request_i.transform
      ? cyclic_exponent(request_i.first, request_i.layer, request_i.inverse)
      : request_i.inverse ? -coefficient : coefficient;

  residue_t coarse_q, fine_q;

  always_ff @(posedge clk_i) begin
    coarse_q <= coarse[exponent[9:5]];
    fine_q   <= fine[{request_i.inverse&&!request_i.transform, exponent[4:0]}];
  end

  ntt_montgomery u_multiplier (
      .clk_i,
      .enable_i,
      .q_i        (residue_t'(ring_i.q)),
      .q_inverse_i(ring_i.q_inverse),
      .a_i        (coarse_q),
      .b_i        (fine_q),
      .product_o  (factor_o)
  );

  logic unused_ring;
  assign unused_ring = ^{ring_i.layers, ring_i.log_n, ring_i.q[15]};

endmodule
