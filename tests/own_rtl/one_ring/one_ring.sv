// A schoolbook multiplier for Saber's ring and no other. With Describes = 0 it claims more.
module one_ring
  import port_pkg::*;
#(
    parameter bit Describes = 1
) (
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

  localparam int N = 256, Q = 8192;
  localparam logic [7:0] Describe = 1, Wipe = 2;
  localparam logic [7:0] Configure = 'h10, Load = 'h11, Multiply = 'h12, Store = 'h13;
  localparam logic [7:0][63:0] Description = {
    64'd0, 64'b010, Describes ? 64'd2 : 64'd1, 64'(Q), 64'd7, 64'd4, 64'd16, 64'(N)
  };

  command_t command;
  status_e status;
  word_t operand, result;
  logic running, done, operand_valid, operand_ready, result_valid, result_ready, moves;
  logic [7:0] opcode, count_q, last;
  logic configured_q;
  logic [N-1:0][3:0] small_q;
  logic [N-1:0][15:0] sums_q;

  command_port u_port (
      .command_o      (command),
      .running_o      (running),
      .done_i         (done),
      .status_i       (status),
      .operand_o      (operand),
      .operand_valid_o(operand_valid),
      .operand_ready_i(operand_ready),
      .result_i       (result),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready),
      .*
  );

  logic [55:0] arguments;
  logic is_known, is_allowed, works, takes, gives;
  assign {arguments, opcode} = command;
  assign is_known = opcode inside {Describe, Wipe, [Configure : Store]};
  assign is_allowed = opcode == Configure ? arguments[33:0] == {2'd1, 16'(Q), 16'(N)}
                                          : configured_q || opcode < Configure;
  assign status = !is_known ? StatusUnknownCommand : is_allowed ? StatusOk : StatusBadArgument;
  assign works = running && status == StatusOk;

  // A product takes one coefficient a cycle, and so a word in every fourth.
  assign takes = opcode inside {Configure, Load, Multiply};
  assign gives = opcode inside {Describe, Store};
  assign operand_ready = works && takes && (opcode != Multiply || count_q[1:0] == 3);
  assign result_valid = works && gives;
  assign result = opcode == Store ? sums_q[3:0] : Description[count_q[2:0]];
  assign moves = works && (takes ? operand_valid : !gives || result_ready);
  assign last = opcode == Multiply ? 255 : opcode == Store ? 63 : opcode == Load ? 15 :
                opcode == Describe ? 7 : 0;
  assign done = running && (!works || (moves && count_q == last));
  assign activity_o = moves && opcode == Multiply;

  function automatic logic [N-1:0][15:0] with_term(logic [15:0] large_term);
    for (int i = 0; i < N; i++) begin
      with_term[i] = (sums_q[i] + 16'(signed'(small_q[i])) * large_term) & 16'(Q - 1);
    end
  endfunction

  always_ff @(posedge clk_i) begin
    count_q <= running ? count_q + 8'(moves) : '0;
    if (moves && opcode == Configure) configured_q <= 1'b1;
    if (moves && opcode == Load) small_q <= {small_q[N-17:0], operand};
    if (moves && opcode == Store) sums_q <= sums_q >> 64;
    if (activity_o) begin
      sums_q  <= with_term(operand[16*count_q[1:0]+:16] << arguments[3:0]);
      small_q <= {small_q[N-2:0], -small_q[N-1]};
    end
    if (!rst_ni || (moves && opcode == Wipe)) {small_q, sums_q} <= '0;
    if (!rst_ni) configured_q <= 1'b0;
  end

endmodule
