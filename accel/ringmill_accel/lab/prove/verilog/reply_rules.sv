// The rules of docs/engines/port.md for replies. An output is high while its rule is broken.
module reply_rules
  import harness_pkg::*;
  import command_set_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input word_t data_i,
    input logic  last_i,
    input logic  valid_i,
    input logic  ready_i,

    input command_t command_i,   // the one to answer
    input logic     begun_i,     // there is one
    input logic     complete_i,  // its last word has moved, or moves now

    output logic offer_withdrawn_o,
    output logic data_changed_o,
    output logic reply_unasked_o,
    output logic status_malformed_o,
    output logic status_wrong_o
);

  localparam opcode_t OpDescribe = 8'h01, OpWipe = 8'h02;
  localparam logic [7:0] Ok = 8'd0, UnknownCommand = 8'd1, BadArgument = 8'd2, BadLength = 8'd3;
  localparam logic [4:0] MostDescriptionWords = 5'd16;

  logic stalled_q = 1'b0, last_q = 1'b0, has_results_q = 1'b0;
  word_t data_q = '0;
  logic [4:0] described_q = '0;

  always_ff @(posedge clk_i) begin
    stalled_q <= rst_ni && valid_i && !ready_i;
    last_q    <= last_i;
    data_q    <= data_i;
    if (!rst_ni || (valid_i && ready_i && last_i)) begin
      has_results_q <= 1'b0;
      described_q   <= '0;
    end else if (valid_i && ready_i) begin
      has_results_q <= 1'b1;
      if (command_i.opcode == OpDescribe) described_q <= described_q + 1'b1;
    end
  end

  logic [7:0] status;
  logic ends, common, opcode_misjudged, length_misjudged, results_unwanted;
  assign status = data_i[7:0];
  assign ends = valid_i && ready_i && last_i;
  assign common = command_i.opcode inside {OpDescribe, OpWipe};

  assign opcode_misjudged = (status == UnknownCommand) == (common || OwnOpcodes[command_i.opcode]);
  assign length_misjudged = common && status == (command_i.has_operands ? Ok : BadLength);
  assign results_unwanted = described_q > MostDescriptionWords ||
      (has_results_q && (command_i.opcode == OpWipe ||
                         status inside {UnknownCommand, BadArgument}));

  assign offer_withdrawn_o = rst_ni && stalled_q && (!valid_i || last_i != last_q);
  assign data_changed_o = rst_ni && stalled_q && valid_i && data_i != data_q;
  assign reply_unasked_o = rst_ni && ((valid_i && !begun_i) || (ends && !complete_i));
  assign status_malformed_o = rst_ni && ends &&
      (data_i[63:8] != 56'(command_i.opcode) || status > BadLength);
  assign status_wrong_o = rst_ni && ends &&
      (opcode_misjudged || length_misjudged || results_unwanted);

endmodule
