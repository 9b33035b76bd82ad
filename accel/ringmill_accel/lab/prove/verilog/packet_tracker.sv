// Follows the packets from the pins, so that it suits any implementation of the port.
module packet_tracker
  import harness_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input opcode_t opcode_i,      // of the word on offer, if that is a header
    input logic    last_i,
    input logic    word_moves_i,
    input logic    reply_ends_i,

    output logic       mid_packet_o,  // the next word is an operand
    output logic [1:0] unanswered_o,  // headers taken, less replies ended
    output command_t   newest_o,
    output command_t   oldest_o       // the one to answer, which may be only on offer
);

  logic mid_packet_q = 1'b0;
  logic [1:0] unanswered_q = '0;
  command_t newest_q = '0, earlier_q = '0, offered;
  logic header_moves;

  assign offered = '{has_operands: !last_i, opcode: opcode_i};
  assign header_moves = word_moves_i && !mid_packet_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      mid_packet_q <= 1'b0;
      unanswered_q <= '0;
    end else begin
      if (word_moves_i) mid_packet_q <= !last_i;
      unanswered_q <= unanswered_q + 2'(header_moves) - 2'(reply_ends_i);
    end
    if (header_moves) {earlier_q, newest_q} <= {newest_q, offered};
  end

  assign mid_packet_o = mid_packet_q;
  assign unanswered_o = unanswered_q;
  assign newest_o = newest_q;
  assign oldest_o = unanswered_q == 2'd0 ? offered : unanswered_q == 2'd1 ? newest_q : earlier_q;

endmodule
