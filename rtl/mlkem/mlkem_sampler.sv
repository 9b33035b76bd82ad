// Samples the matrix by rejection, and queues up to a row of it for the multiplier.
//
// Each lane of the queue is a RAM of its own, so a coefficient goes straight to its place.
module mlkem_sampler
  import port_pkg::*;
  import mlkem_field_pkg::*;
  import mlkem_pkg::*;
#(
    parameter  int Lanes   = 4,
    localparam int RowBits = $bits(index_t) + $clog2(N / Lanes)
) (
    input logic   clk_i,
    input logic   clear_i,
    input index_t last_i,

    input logic               wipe_i,
    input logic [RowBits-1:0] wipe_row_i,

    input  logic  sampling_i,
    input  word_t word_i,
    input  logic  word_valid_i,
    output logic  word_taken_o,
    output logic  sampled_o,     // a whole polynomial; the rest of its stream is not wanted
    output logic  active_o,

    output logic                     available_o,
    input  logic                     take_i,
    output coefficient_t [Lanes-1:0] beat_o        // a cycle after take_i
);

  localparam int LaneBits = $clog2(Lanes);
  localparam int BeatsInFlight = 8;  // more than can still arrive once the queue says stop

  typedef logic [RowBits-1:0] row_t;

  row_t last_row;
  assign last_row = {last_i, {$clog2(N / Lanes) {1'b1}}};

  function automatic row_t after(row_t row);
    return row == last_row ? '0 : row + 1'b1;
  endfunction

  logic restart, has_room_q, unused_cuts;
  coefficient_t [Lanes-1:0] window, candidates_q;
  assign restart = clear_i || sampled_o;

  mlkem_unpacker #(
      .Lanes(Lanes)
  ) u_unpacker (
      .clk_i,
      .clear_i     (restart),
      .field_bits_i(4'd12),
      .word_i,
      .word_valid_i,
      .word_taken_o,
      .wanted_i    (sampling_i && has_room_q),
      .cuts_o      (unused_cuts),
      .valid_o     (active_o),
      .window_o    (window)
  );

  // The core's only decisions that depend on data. They come from the public seed alone.
  (* declassified *) logic [Lanes-1:0] acceptable;
  logic [Lanes-1:0] accepted_q;
  always_comb for (int lane = 0; lane < Lanes; lane++) acceptable[lane] = window[lane] < 12'(Q);

  logic [$clog2(N):0] count_q;
  logic in_last_beat;
  assign sampled_o = count_q[$clog2(N)];
  assign in_last_beat = &count_q[$clog2(N)-1:LaneBits];

  logic [LaneBits:0] place;  // the next free lane, and whether it is in the next beat
  logic [Lanes-1:0] writes_d, writes_q;
  coefficient_t [Lanes-1:0] placed_d, placed_q;

  always_comb begin
    writes_d = '0;
    placed_d = '0;
    place    = {1'b0, count_q[LaneBits-1:0]};
    for (int from = 0; from < Lanes; from++) begin
      for (int to = 0; to < Lanes; to++) begin
        if (accepted_q[from] && place[LaneBits-1:0] == LaneBits'(to)) begin
          writes_d[to] |= !(in_last_beat && place[LaneBits]);
          placed_d[to] |= candidates_q[from];
        end
      end
      place += (LaneBits + 1)'(accepted_q[from]);
    end
  end

  row_t read_row_q;
  logic [RowBits:0] queued_q;
  logic completes_beat;
  assign completes_beat = writes_q[Lanes-1];

  always_ff @(posedge clk_i) begin
    candidates_q <= window;
    placed_q     <= placed_d;
    has_room_q   <= queued_q < {1'b0, last_row - row_t'(BeatsInFlight - 1)};

    if (restart) begin
      accepted_q <= '0;
      writes_q   <= '0;
      count_q    <= '0;
    end else begin
      accepted_q <= active_o ? acceptable : '0;
      writes_q <= writes_d;
      count_q[LaneBits-1:0] <= place[LaneBits-1:0];
      if (place[LaneBits]) count_q[$clog2(N):LaneBits] <= count_q[$clog2(N):LaneBits] + 1'b1;
    end

    if (clear_i) begin
      read_row_q  <= '0;
      queued_q    <= '0;
      available_o <= 1'b0;
    end else begin
      if (take_i) read_row_q <= after(read_row_q);
      if (completes_beat != take_i) begin
        queued_q    <= take_i ? queued_q - 1'b1 : queued_q + 1'b1;
        available_o <= !take_i || queued_q != 1;
      end
    end
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    row_t write_row_q;
    coefficient_t read[1];
    assign beat_o[lane] = read[0];

    always_ff @(posedge clk_i) begin
      if (clear_i) write_row_q <= '0;
      else if (writes_q[lane]) write_row_q <= after(write_row_q);
    end

    ram #(
        .Width($bits(coefficient_t)),
        .Depth(2 ** RowBits)
    ) u_ram (
        .clk_i,
        .write_i        (wipe_i || writes_q[lane]),
        .write_address_i(wipe_i ? wipe_row_i : write_row_q),
        .write_data_i   (wipe_i ? '0 : placed_q[lane]),
        .read_address_i ('{read_row_q}),
        .read_data_o    (read)
    );
  end

endmodule
