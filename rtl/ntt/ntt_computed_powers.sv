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

  typedef residue_t [31:0] rom_t;

  // Entry i is phi^(stride i) times the scale, and times R.
  function automatic rom_t powers(int stride, int scale);
    rom_t entries;
    for (int i = 0; i < 32; i++) begin
      entries[i] =
          residue_t'(times_r(power(PaperPhi, stride * i, PaperQ) * scale % PaperQ, PaperQ));
    end
    return entries;
  endfunction

  localparam rom_t Coarse = powers(32, 1);
  localparam rom_t Fine = powers(1, 1);
  localparam rom_t ScaledFine = powers(1, PaperScale);

  index_t coefficient, exponent;
  assign coefficient = request_i.first + index_t'(Unit << (PaperLogN - 1));
  assign exponent = request_i.transform
      ? cyclic_exponent(request_i.first, request_i.layer, request_i.inverse)
      : request_i.inverse ? -coefficient : coefficient;

  residue_t coarse_q, fine_q;

  always_ff @(posedge clk_i) begin
    coarse_q <= Coarse[exponent[9:5]];
    fine_q   <=
        request_i.inverse && !request_i.transform ? ScaledFine[exponent[4:0]] : Fine[exponent[4:0]];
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
