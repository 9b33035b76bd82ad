// The two transform units. In a transform each works on its own memory. In `multiply` they share
// one polynomial, a half each, and their butterflies multiply and add.
module ntt_datapath
  import ntt_pkg::*;
#(
    parameter int Butterflies = 8
) (
    input logic clk_i,
    input logic enable_i,

    input ring_t      ring_i,
    input logic       transform_i,
    input logic       inverse_i,
    input arguments_t arguments_i,

    // These two come with a read's address, a cycle before its rows. With no read, zeros go in.
    input logic read_i,
    input logic read_is_sum_i,

    input residue_t [1:0][1:0][Butterflies-1:0] rows_i,     // a pair from each memory
    input residue_t [1:0][Butterflies-1:0]      factors_i,  // for each unit
    input logic     [Butterflies-1:0]           negate_i,

    output residue_t [1:0][1:0][Butterflies-1:0] rows_o
);

  logic valid_q, is_sum_q;
  residue_t [1:0][Butterflies-1:0] sum_q;

  always_ff @(posedge clk_i) begin
    valid_q  <= read_i;
    is_sum_q <= read_i && read_is_sum_i;
    if (enable_i) sum_q <= is_sum_q ? rows_i[0] : '0;
  end

  residue_t [1:0][Butterflies-1:0] tops, bottoms;

  for (genvar unit = 0; unit < 2; unit++) begin : g_unit
    for (genvar lane = 0; lane < Butterflies; lane++) begin : g_lane
      // This lane's two places in a pair of neighbouring rows.
      localparam int Row = 2 * lane / Butterflies, Column = 2 * lane % Butterflies;
      localparam int NextRow = (2 * lane + 1) / Butterflies;
      localparam int NextColumn = (2 * lane + 1) % Butterflies;

      residue_t u, v, w;
      logic negate;

      always_comb begin
        {u, v, w, negate} = '0;
        if (valid_q && transform_i) begin
          u = inverse_i ? rows_i[unit][Row][Column] : rows_i[unit][0][lane];
          v = inverse_i ? rows_i[unit][NextRow][NextColumn] : rows_i[unit][1][lane];
          {w, negate} = {factors_i[unit][lane], negate_i[lane]};
        end else if (valid_q) begin
          u = sum_q[unit][lane];
          v = rows_i[arguments_i.memories[1]][arguments_i.a_halves[unit]][lane];
          if (arguments_i.factor == Polynomial) begin
            w = rows_i[1][arguments_i.b_halves[unit]][lane];
          end else if (arguments_i.factor == Constant ||
                       (arguments_i.factor == Gamma && unit == 1)) begin
            w = residue_t'(arguments_i.constant);
          end else begin
            {w, negate} = {factors_i[unit][lane], negate_i[lane]};
          end
        end
      end

      ntt_butterfly u_butterfly (
          .clk_i,
          .enable_i,
          .q_i        (residue_t'(ring_i.q)),
          .q_inverse_i(ring_i.q_inverse),
          .inverse_i,
          .u_i        (u),
          .v_i        (v),
          .w_i        (w),
          .negate_i   (negate),
          .top_o      (tops[unit][lane]),
          .bottom_o   (bottoms[unit][lane])
      );
    end
  end

  always_comb begin
    for (int unit = 0; unit < 2; unit++) begin
      rows_o[unit] = transform_i ? {bottoms[unit], tops[unit]} : tops;
      if (transform_i && !inverse_i) begin
        for (int i = 0; i < 2 * Butterflies; i++) begin
          rows_o[unit][i/Butterflies][i%Butterflies] =
              i % 2 == 0 ? tops[unit][i/2] : bottoms[unit][i/2];
        end
      end
    end
  end

  logic unused_inputs;
  assign unused_inputs = ^{ring_i.layers, ring_i.log_n, ring_i.q[15], arguments_i.constant[15],
                           arguments_i.reserved, arguments_i.accumulate, arguments_i.memories[0],
                           arguments_i.to, arguments_i.b, arguments_i.a};

endmodule
