// SHA-3 and SHAKE at a round a cycle, with a stream of words on either side.
//
// One block is gathered and another is read while a third is permuted. A block enters and leaves
// with the last round, so permutations follow each other every 24 cycles, across messages too.
module keccak_sponge
  import keccak_pkg::*;
(
    input logic clk_i,
    input logic clear_i,  // abandons all messages, and zeroes all that held them

    input  piece_t piece_i,
    input  logic   piece_valid_i,
    output logic   piece_ready_o,

    // Each message's output in turn. Its reader ends it with finish_i, at the earliest in the cycle
    // in which the first word moves. The message after an endless one begins only then.
    output lane_t word_o,
    output logic  word_valid_o,
    input  logic  word_ready_i,
    input  logic  finish_i,

    output logic permuting_o
);

  // What becomes of a block's permutation.
  typedef struct packed {
    hash_e hash;
    logic  gives_output;
    logic  endless;
  } purpose_t;

  logic absorb, capture;

  // The block that is being gathered.

  lane_t block_q[MostRateLanes];
  lane_index_t gathered_q;
  logic block_full_q;
  purpose_t block_purpose_q;

  logic piece_moves, piece_ends_block;
  lane_t padded;
  assign piece_ready_o = !block_full_q;
  assign piece_moves = piece_valid_i && piece_ready_o;
  assign piece_ends_block = piece_i.last || gathered_q == last_lane(piece_i.hash);
  assign padded = piece_i.bytes |
      (piece_i.last ? lane_t'(first_padding_byte(piece_i.hash)) << 8 * piece_i.last_bytes : '0);

  always_ff @(posedge clk_i) begin
    if (clear_i || absorb) begin
      gathered_q      <= '0;
      block_full_q    <= 1'b0;
      block_purpose_q <= '0;
    end else if (piece_moves) begin
      gathered_q      <= gathered_q + 1'b1;
      block_full_q    <= piece_ends_block;
      block_purpose_q <= '{piece_i.hash, piece_i.last, piece_i.last && piece_i.endless};
    end
  end

  lane_t block[StateLanes];
  for (genvar lane = 0; lane < StateLanes; lane++) begin : g_block
    if (lane < MostRateLanes) begin : g_rate
      always_ff @(posedge clk_i) begin
        if (clear_i || absorb) block_q[lane] <= '0;
        else if (piece_moves && gathered_q == lane) block_q[lane] <= padded;
      end

      logic ends_padding;
      assign ends_padding = block_purpose_q.gives_output && last_lane(block_purpose_q.hash) == lane;
      assign block[lane]  = block_q[lane] | {ends_padding, 63'b0};
    end else begin : g_capacity
      assign block[lane] = '0;
    end
  end

  // The permutation.

  lane_t state_q[StateLanes], rounded[StateLanes];
  logic [7:0] lfsr_q, lfsr_d;
  logic [4:0] round_q;
  logic busy_q, last_round_q, output_full_q;
  logic output_endless_q;
  purpose_t purpose_q;

  keccak_round u_round (
      .state_i(state_q),
      .state_o(rounded),
      .lfsr_i (lfsr_q),
      .lfsr_o (lfsr_d)
  );

  // The last round waits for the place that it writes to, or for the block that it takes in.
  logic waits, ends, keep, abandon;
  assign waits = last_round_q && (purpose_q.gives_output ? output_full_q : !block_full_q);
  assign ends = last_round_q && !waits;
  assign capture = ends && purpose_q.gives_output;
  assign keep = busy_q && !(last_round_q && purpose_q.gives_output && !purpose_q.endless);
  assign absorb = block_full_q && (!busy_q || (ends && !purpose_q.endless));
  assign abandon = finish_i && output_endless_q;
  assign permuting_o = busy_q && !waits;

  for (genvar lane = 0; lane < StateLanes; lane++) begin : g_state
    always_ff @(posedge clk_i) begin
      if (clear_i) state_q[lane] <= '0;
      else if (!waits) state_q[lane] <= (keep ? rounded[lane] : '0) ^ (absorb ? block[lane] : '0);
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || abandon) begin
      busy_q       <= 1'b0;
      last_round_q <= 1'b0;
    end else if (!waits) begin
      busy_q       <= keep || absorb;
      last_round_q <= busy_q && round_q == 5'(Rounds - 2);
    end

    if (!busy_q || ends) begin
      round_q <= '0;
      lfsr_q  <= 8'd1;
    end else if (!waits) begin
      round_q <= round_q + 1'b1;
      lfsr_q  <= lfsr_d;
    end

    if (clear_i) purpose_q <= '0;
    else if (absorb) purpose_q <= block_purpose_q;
  end

  // The block that is being read.

  lane_t output_q[MostRateLanes];
  lane_index_t read_q, last_read_q;

  logic word_moves, exhausted;
  assign word_o = output_q[read_q];
  assign word_valid_o = output_full_q;
  assign word_moves = word_valid_o && word_ready_i;
  assign exhausted = word_moves && read_q == last_read_q;

  for (genvar lane = 0; lane < MostRateLanes; lane++) begin : g_output
    always_ff @(posedge clk_i) begin
      if (clear_i) output_q[lane] <= '0;
      else if (capture) output_q[lane] <= rounded[lane];
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || finish_i || exhausted) read_q <= '0;
    else if (word_moves) read_q <= read_q + 1'b1;

    if (clear_i || finish_i || (exhausted && output_endless_q)) output_full_q <= 1'b0;
    else if (capture) output_full_q <= 1'b1;

    if (clear_i) {output_endless_q, last_read_q} <= '0;
    else if (capture)
      {output_endless_q, last_read_q} <= {purpose_q.endless, last_lane(purpose_q.hash)};
  end

endmodule
