// One layer of the transform: a butterfly between the halves of a beat for each pair of lanes.
module mlkem_ntt_layer
  import mlkem_field_pkg::*;
#(
    parameter int Lanes = 4,
    parameter int Layer = 0
) (
    input logic clk_i,
    input logic clear_i,
    input logic inverse_i,

    input logic                     valid_i,
    input coefficient_t [Lanes-1:0] beat_i,

    output logic                     valid_o,
    output coefficient_t [Lanes-1:0] beat_o
);

  localparam int BeatBits = $clog2(N / Lanes);
  localparam int Blocks = 2 ** Layer;

  typedef coefficient_t [2*Blocks-1:0] table_t;

  function automatic table_t twiddles();
    table_t entries;
    for (int i = 0; i < 2 * Blocks; i++) entries[i] = twiddle(Layer, i % Blocks, i >= Blocks);
    return entries;
  endfunction

  localparam table_t Twiddles = twiddles();

  logic [ButterflyCycles-1:0] valid_q;
  logic [BeatBits-1:0] count_q, place;
  logic [Layer:0] entry;
  coefficient_t read_q, twiddle_q;

  // The commutators have moved the bits that number the block down by one.
  assign place   = {count_q[BeatBits-2:0], count_q[BeatBits-1]};
  assign entry   = $bits(entry)'({inverse_i, place} >> (BeatBits - Layer));
  assign valid_o = valid_q[ButterflyCycles-1];

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      valid_q <= '0;
      count_q <= '0;
    end else begin
      valid_q <= {valid_q[ButterflyCycles-2:0], valid_i};
      count_q <= count_q + BeatBits'(valid_i);
    end
    read_q    <= Twiddles[entry];
    twiddle_q <= read_q;  // a ROM is too slow to feed a multiplier
  end

  for (genvar lane = 0; lane < Lanes / 2; lane++) begin : g_butterfly
    mlkem_butterfly u_butterfly (
        .clk_i,
        .inverse_i,
        .a_i      (beat_i[lane]),
        .b_i      (beat_i[lane+Lanes/2]),
        .twiddle_i(twiddle_q),
        .a_o      (beat_o[lane]),
        .b_o      (beat_o[lane+Lanes/2])
    );
  end

endmodule
