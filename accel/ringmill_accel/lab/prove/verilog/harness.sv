// Every host that keeps the port's rules, for two copies of a core, and what it sees go wrong.
//
// The solver chooses the `any_` inputs anew in each cycle, and nothing constrains it: the host
// keeps the rules by construction, so there is no assumption that could be contradictory.
module harness
  import harness_pkg::*;
  import command_set_pkg::*;
(
    input logic clk_i,

    // Which secrets differ between the copies. These are tied off.
    input logic vary_operands_i,
    input logic vary_headers_i,

    input logic  any_reset_i,
    input logic  any_valid_i,
    input logic  any_last_i,
    input logic  any_ready_i,
    input word_t any_word_i,
    input word_t any_difference_i,

    // Each copy's pins, by their own names. Those without a prefix go to both.
    output logic  rst_ni,
    output logic  in_tlast_i,
    output logic  in_tvalid_i,
    output logic  out_tready_i,
    output word_t first_in_tdata_i,
    output word_t second_in_tdata_i,
    input  word_t first_out_tdata_o,
    input  logic  first_in_tready_o,
    input  logic  first_out_tlast_o,
    input  logic  first_out_tvalid_o,
    input  logic  second_in_tready_o,
    input  logic  second_out_tlast_o,
    input  logic  second_out_tvalid_o,

    output logic offer_withdrawn_o,
    output logic data_changed_o,
    output logic reply_unasked_o,
    output logic status_malformed_o,
    output logic status_wrong_o,
    output logic handshakes_differ_o,
    output logic exercised_o,

    // What hints.py makes its guesses from. No verdict rests on their being right.
    output logic       busy_o,
    output logic       offering_o,
    output logic       waiting_o,
    output opcode_t    opcode_o,
    output logic [2:0] cases_o,
    output logic [2:0] unlikely_o
);

  logic mid_packet, word_moves, reply_ends;
  logic [1:0] unanswered;
  command_t newest, oldest;

  assign word_moves = in_tvalid_i && first_in_tready_o;
  assign reply_ends = first_out_tvalid_o && first_out_tlast_o && out_tready_i;

  packet_tracker u_tracker (
      .clk_i,
      .rst_ni,
      .opcode_i    (first_in_tdata_i[7:0]),
      .last_i      (in_tlast_i),
      .word_moves_i(word_moves),
      .reply_ends_i(reply_ends),
      .mid_packet_o(mid_packet),
      .unanswered_o(unanswered),
      .newest_o    (newest),
      .oldest_o    (oldest)
  );

  // The host resets the core in the first cycle and at will, and holds a word until it moves.

  logic started_q = 1'b0, stalled_q = 1'b0, last_q = 1'b0;
  word_t word_q = '0, difference_q = '0, difference, secret_bits;

  always_ff @(posedge clk_i) begin
    started_q    <= 1'b1;
    stalled_q    <= rst_ni && in_tvalid_i && !first_in_tready_o;
    last_q       <= in_tlast_i;
    word_q       <= first_in_tdata_i;
    difference_q <= difference;
  end

  assign rst_ni = started_q && !any_reset_i;
  assign out_tready_i = any_ready_i;
  assign in_tvalid_i = stalled_q || (any_valid_i && (mid_packet || unanswered < MostUnanswered));
  assign in_tlast_i = stalled_q ? last_q : any_last_i;
  assign first_in_tdata_i = stalled_q ? word_q : any_word_i;
  assign difference = stalled_q ? difference_q : any_difference_i;

  assign secret_bits = mid_packet ?
      {64{vary_operands_i && !PublicOperands[newest.opcode]}} :
      {64{vary_headers_i}} & secret_header_bits(first_in_tdata_i[7:0]);
  assign second_in_tdata_i = first_in_tdata_i ^ (difference & secret_bits);

  // The properties.

  logic complete;
  assign complete = unanswered > 2'(mid_packet) || (word_moves && in_tlast_i);

  reply_rules u_rules (
      .data_i    (first_out_tdata_o),
      .last_i    (first_out_tlast_o),
      .valid_i   (first_out_tvalid_o),
      .ready_i   (out_tready_i),
      .command_i (oldest),
      .begun_i   (unanswered != '0 || in_tvalid_i),
      .complete_i(complete),
      .*
  );

  assign handshakes_differ_o = rst_ni && (first_in_tready_o != second_in_tready_o ||
      first_out_tvalid_o != second_out_tvalid_o ||
      (first_out_tvalid_o && first_out_tlast_o != second_out_tlast_o));

  // A core that takes nothing or offers nothing breaks none of those, so this must be reachable:
  // it takes words that differ between the copies, is kept waiting, and ends two replies.

  logic differed_q = 1'b0, waited_q = 1'b0, answered_q = 1'b0;

  always_ff @(posedge clk_i) begin
    differed_q <= rst_ni && (differed_q || (word_moves && first_in_tdata_i != second_in_tdata_i));
    waited_q   <= rst_ni && (waited_q || (first_out_tvalid_o && !out_tready_i));
    answered_q <= rst_ni && (answered_q || reply_ends);
  end

  assign exercised_o = rst_ni && differed_q && waited_q && answered_q && reply_ends;

  // For the hints.

  logic secret_header, public_header;
  logic [1:0] was_public_q = '0;
  assign secret_header = secret_header_bits(newest.opcode) != '0;
  assign public_header = busy_o && !secret_header;
  always_ff @(posedge clk_i) was_public_q <= public_header ? {was_public_q[0], 1'b1} : '0;

  assign busy_o = unanswered != '0;
  assign offering_o = first_out_tvalid_o && !first_out_tlast_o;
  assign waiting_o = rst_ni && offering_o && !out_tready_i;
  assign opcode_o = newest.opcode;
  assign cases_o = {was_public_q, 1'b1} & {3{public_header}};
  assign unlikely_o = {
    mid_packet && !busy_o,
    mid_packet && first_out_tvalid_o && first_out_tlast_o,
    !mid_packet && busy_o && first_in_tready_o
  };

endmodule
