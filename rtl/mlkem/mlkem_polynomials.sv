// The transformed polynomials that the transformer and the multiplier hand to each other.
module mlkem_polynomials
  import mlkem_field_pkg::*;
  import mlkem_pkg::*;
#(
    parameter  int Lanes    = 4,
    localparam int BeatBits = $clog2(N / Lanes),
    localparam int RowBits  = $bits(index_t) + BeatBits
) (
    input logic clk_i,
    input logic restart_i,

    input logic               wipe_i,
    input logic [RowBits-1:0] wipe_row_i,

    output logic [3:0] vector_filled_o,
    output sum_state_e sum_states_o[2],
    input  logic [1:0] sum_claims_i,

    // The transformer fills slots. Its last beat has the highest number.
    input logic                     fill_i,
    input slot_t                    fill_slot_i,
    input logic [BeatBits-1:0]      fill_beat_i,
    input coefficient_t [Lanes-1:0] filling_i,

    // It also drains them, but gives way to the multiplier. Reads answer in the next cycle.
    input  logic                     drain_i,
    input  slot_t                    drain_slot_i,
    input  logic [BeatBits-1:0]      drain_beat_i,
    output logic                     drain_granted_o,
    output coefficient_t [Lanes-1:0] drained_o,

    input  logic                     vector_read_i,
    input  logic [RowBits-1:0]       vector_row_i,
    output coefficient_t [Lanes-1:0] vector_o,

    input  logic [BeatBits:0]        sum_read_i,
    output coefficient_t [Lanes-1:0] sum_o,
    input  logic                     sum_write_i,
    input  logic [BeatBits:0]        sum_written_i,
    input  logic                     sum_completes_i,
    input  coefficient_t [Lanes-1:0] sum_i
);

  localparam int Width = Lanes * $bits(coefficient_t);

  logic [Width-1:0] vector[1], sums[2];
  logic [Width-1:0] filling;
  logic fills_vector, fill_ends, read_sum_q;
  slot_t drained_slot_q;

  assign filling = wipe_i ? '0 : filling_i;
  assign fills_vector = fill_i && !fill_slot_i.is_sum;
  assign fill_ends = &fill_beat_i;
  assign drain_granted_o = drain_i && (drain_slot_i.is_sum || !vector_read_i);

  assign vector_o = vector[0];
  assign sum_o = sums[read_sum_q];
  assign drained_o = drained_slot_q.is_sum ? sums[drained_slot_q.index[0]] : vector[0];

  always_ff @(posedge clk_i) begin
    read_sum_q     <= sum_read_i[BeatBits];
    drained_slot_q <= drain_slot_i;
    if (restart_i) vector_filled_o <= '0;
    else if (fills_vector && fill_ends) vector_filled_o[fill_slot_i.index] <= 1'b1;
  end

  ram #(
      .Width(Width),
      .Depth(2 ** RowBits)
  ) u_vector (
      .clk_i,
      .write_i        (wipe_i || fills_vector),
      .write_address_i(wipe_i ? wipe_row_i : {fill_slot_i.index, fill_beat_i}),
      .write_data_i   (filling),
      .read_address_i ('{vector_read_i ? vector_row_i : {drain_slot_i.index, drain_beat_i}}),
      .read_data_o    (vector)
  );

  for (genvar sum = 0; sum < 2; sum++) begin : g_sum
    sum_state_e state_q;
    logic fills, adds, empties;
    logic [BeatBits-1:0] write_beat;

    assign sum_states_o[sum] = state_q;
    assign fills = fill_i && fill_slot_i == sum_slot(1'(sum));
    assign adds = sum_write_i && sum_written_i[BeatBits] == 1'(sum);
    assign empties = drain_i && drain_slot_i == sum_slot(1'(sum)) && &drain_beat_i;
    assign write_beat =
        wipe_i ? wipe_row_i[BeatBits-1:0] : adds ? sum_written_i[BeatBits-1:0] : fill_beat_i;

    always_ff @(posedge clk_i) begin
      if (restart_i || empties) state_q <= Empty;
      else if (sum_claims_i[sum]) state_q <= Filling;
      else if (fills && fill_ends) state_q <= Seeded;
      else if (adds && sum_completes_i) state_q <= Full;
    end

    ram #(
        .Width(Width),
        .Depth(2 ** BeatBits)
    ) u_ram (
        .clk_i,
        .write_i        (wipe_i || fills || adds),
        .write_address_i(write_beat),
        .write_data_i   (adds ? sum_i : filling),
        .read_address_i ('{state_q == Full ? drain_beat_i : sum_read_i[BeatBits-1:0]}),
        .read_data_o    (sums[sum:sum])
    );
  end

endmodule
