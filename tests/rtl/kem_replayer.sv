// A whole-KEM core that knows one exchange by heart. It refuses any operand that it did not expect.
module kem_replayer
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

    output logic activity_o
);

  // A page for each header: the counts of operands and results, and then those words.
  word_t script[2**17];
  initial $readmemh("script.hex", script);

  command_t command;
  word_t operand;
  logic operand_valid, result_ready, wrong_q;
  logic [10:0] place_q, operands, results;
  logic [5:0] page;
  logic takes, gives, done;

  assign page = {command.arguments[0], command.opcode[4:0]};
  assign {results, operands} = 22'(script[{page, 11'd0}]);
  assign takes = activity_o && place_q <= operands;
  assign done = activity_o && place_q > operands + results;
  assign gives = activity_o && !takes && !done;

  command_port u_port (
      .*,
      .command_o      (command),
      .running_o      (activity_o),
      .done_i         (done),
      .status_i       (wrong_q ? StatusBadArgument : StatusOk),
      .operand_o      (operand),
      .operand_valid_o(operand_valid),
      .operand_ready_i(takes),
      .result_i       (script[{page, place_q}]),
      .result_valid_i (gives),
      .result_ready_o (result_ready)
  );

  always_ff @(posedge clk_i) begin
    if (!activity_o) begin
      place_q <= 1;
      wrong_q <= 1'b0;
    end else if (takes ? operand_valid : result_ready) begin
      place_q <= place_q + 1'b1;
      wrong_q <= wrong_q || (takes && operand != script[{page, place_q}]);
    end
  end

endmodule
