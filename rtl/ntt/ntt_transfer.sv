// Moves polynomials between the port's words and the memories' lines, which are pairs of
// neighbouring rows. It also writes the zeros of `wipe`.
module ntt_transfer
  import port_pkg::*;
  import ntt_pkg::*;
#(
    parameter int LineWidth = 16,  // in coefficients
    parameter int PerWord = 4
) (
    input logic clk_i,

    input logic   loading_i,
    input logic   storing_i,
    input logic   wiping_i,
    input index_t last_line_i,

    input  word_t operand_i,
    input  logic  operand_valid_i,
    output word_t result_o,
    output logic  result_valid_o,
    input  logic  result_ready_i,

    output index_t                   read_line_o,
    input  residue_t [LineWidth-1:0] read_data_i,

    output logic                     write_o,
    output index_t                   write_line_o,
    output residue_t [LineWidth-1:0] write_data_o,  // a cycle after those two

    output logic done_o
);

  localparam int Words = LineWidth / PerWord;
  localparam int WordBits = Words > 1 ? $clog2(Words) : 1;

  index_t line_q;
  logic [WordBits-1:0] word_q;
  logic primed_q;  // a store spends its first cycle reading ahead
  residue_t [LineWidth-1:0] gathered_q;

  logic moves, last_word, ends_line;
  assign result_valid_o = storing_i && primed_q;
  assign moves = loading_i ? operand_valid_i : result_valid_o && result_ready_i;
  assign last_word = word_q == WordBits'(Words - 1);
  assign ends_line = wiping_i || (moves && last_word);
  assign done_o = ends_line && line_q == last_line_i;

  assign read_line_o = primed_q && result_ready_i && last_word ? line_q + 1'b1 : line_q;
  assign write_o = !storing_i && ends_line;
  assign write_line_o = line_q;
  assign write_data_o = gathered_q;

  residue_t [PerWord-1:0] arriving;

  always_comb begin
    result_o = '0;
    for (int i = 0; i < PerWord; i++) begin
      arriving[i] = residue_t'(operand_i[16*i+:16]);
      if (storing_i) result_o[16*i+:16] = 16'(read_data_i[PerWord*int'(word_q)+i]);
    end
  end

  always_ff @(posedge clk_i) begin
    primed_q <= storing_i;
    if (!(loading_i || storing_i || wiping_i)) begin
      line_q <= '0;
      word_q <= '0;
    end else begin
      if (ends_line) line_q <= line_q + 1'b1;
      if (moves) word_q <= last_word ? '0 : word_q + 1'b1;
    end
    if (wiping_i) gathered_q <= '0;
    else if (loading_i && moves)
      gathered_q <= $bits(gathered_q)'({arriving, gathered_q} >> $bits(arriving));
  end

  logic unused_operand;
  assign unused_operand = ^operand_i;

endmodule
