// Frames a core's two AXI4-Streams: one command packet in, exactly one reply packet out.
//
// A packet of the wrong length cannot hang the core behind this port or put it out of step.
// Missing operands read as zero, surplus ones are drained, and the reply says StatusBadLength.
//
// A command costs two cycles beyond those in which running_o is high: its header and its status.
module command_port
  import port_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  word_t in_tdata_i,
    input  logic  in_tlast_i,
    input  logic  in_tvalid_i,
    output logic  in_tready_o,

    output word_t out_tdata_o,
    output logic  out_tlast_o,
    output logic  out_tvalid_o,
    input  logic  out_tready_i,

    // The command holds still while it runs. The core ends it with done_i, at the earliest in the
    // cycle in which its last operand or result moves.
    output command_t command_o,
    output logic     running_o,
    input  logic     done_i,
    input  status_e  status_i,

    // The core raises operand_ready_i only for words that the command needs.
    output word_t operand_o,
    output logic  operand_valid_o,
    input  logic  operand_ready_i,

    input  word_t result_i,
    input  logic  result_valid_i,
    output logic  result_ready_o
);

  typedef enum logic [1:0] {
    Header,
    Run,
    Drain,
    Status
  } state_e;

  state_e state_q, state_d;
  command_t command_q;
  status_e status_q, status_d;
  logic mid_packet_q, mid_packet_d;  // the sender has more words of this packet

  assign command_o = command_q;
  assign running_o = state_q == Run;

  assign in_tready_o = state_q inside {Header, Drain} ||
                       (running_o && mid_packet_q && operand_ready_i);
  assign operand_valid_o = running_o && (in_tvalid_i || !mid_packet_q);
  assign operand_o = mid_packet_q ? in_tdata_i : '0;

  reply_t reply;
  assign reply = '{reserved: '0, opcode: command_q.opcode, status: status_q};

  assign out_tlast_o = state_q == Status;
  assign out_tvalid_o = out_tlast_o || (running_o && result_valid_i);
  assign out_tdata_o = out_tlast_o ? reply : result_i;
  assign result_ready_o = running_o && out_tready_i;

  logic too_short, too_long;
  assign mid_packet_d = in_tvalid_i && in_tready_o ? !in_tlast_i : mid_packet_q;
  assign too_short = operand_ready_i && !mid_packet_q;
  assign too_long = done_i && mid_packet_d;

  always_comb begin
    state_d  = state_q;
    status_d = status_q;
    unique case (state_q)
      Header: begin
        status_d = StatusOk;
        if (in_tvalid_i) state_d = Run;
      end
      Run: begin
        if (too_short || too_long) status_d = StatusBadLength;
        if (done_i && status_i != StatusOk) status_d = status_i;
        if (done_i) state_d = too_long ? Drain : Status;
      end
      Drain:  if (!mid_packet_d) state_d = Status;
      Status: if (out_tready_i) state_d = Header;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      state_q      <= Header;
      mid_packet_q <= 1'b0;
    end else begin
      state_q      <= state_d;
      mid_packet_q <= mid_packet_d;
    end
    status_q <= status_d;
    if (state_q == Header && in_tvalid_i) command_q <= in_tdata_i;
  end

endmodule
