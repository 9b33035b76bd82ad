// Multiplies two digits on a square of multipliers, and adds up the terms of each column.
module wide_accumulator
  import wide_pkg::*;
#(
    parameter int Side = 2,  // multipliers along each side of the square
    parameter int Width = 64,
    parameter int Digits = 32,  // the most terms in a column of a product
    localparam int DigitBits = Side * Width,
    localparam type digit_t = logic [DigitBits-1:0]
) (
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */  // Each stage needs only some of its term.
    input term_t tiles_term_i,
    input term_t words_term_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input digit_t x_i,  // at DigitsStage
    input digit_t y_i,
    input digit_t t_i,  // at WordsStage

    output digit_t column_o,   // at ColumnStage
    output logic   overflow_o  // the bit above it
);

  logic [2*Width:0] words[Side][Side];

  for (genvar i = 0; i < Side; i++) begin : g_x
    for (genvar j = 0; j < Side; j++) begin : g_y
      wide_multiplier #(
          .Width(Width)
      ) u_multiplier (
          .clk_i,
          .x_i      (x_i[Width*i+:Width]),
          .y_i      (y_i[Width*j+:Width]),
          .doubles_i(tiles_term_i.doubled),
          .product_o(words[i][j])
      );
    end
  end

  // The lower half of T + Q M is zero, so what a reduction leaves out of it can only make the sum
  // fall slightly short of a multiple of R. Adding R / 2 rounds it up to that.

  logic [DigitBits:0] addend_d, addend_q;

  always_comb begin
    addend_d = '0;
    if (words_term_i.pass == DifferencePass) begin
      addend_d[0] = words_term_i.starts_pass;
    end else if (words_term_i.pass == ReductionPass && words_term_i.starts_column) begin
      if (words_term_i.high) addend_d = {1'b0, t_i};
      else if (words_term_i.in_last_digit) begin
        addend_d = {t_i[DigitBits-1], !t_i[DigitBits-1], t_i[DigitBits-2:0]};
      end
    end
  end

  // A carry across two digits would take too long, so each of the two has a sum of its own.

  typedef logic [DigitBits+$clog2(Side)+2:0] half_t;
  half_t halves_d[2], halves_q[2];

  always_comb begin
    halves_d = '{default: '0};
    foreach (words[i, j]) begin
      automatic int low = i + j, high = low + 1;
      halves_d[low/Side] += half_t'(words[i][j][Width-1:0]) << Width * (low % Side);
      halves_d[high/Side] += half_t'(words[i][j][2*Width:Width]) << Width * (high % Side);
    end
  end

  // A new column starts from the last one's upper sum, and the carries of its lower one.

  typedef logic [$bits(half_t)+$clog2(Digits)-1:0] sum_t;
  sum_t lower_q, upper_q, carries_q, lower, upper;
  assign lower = lower_q + carries_q + sum_t'(addend_q) + sum_t'(halves_q[0]);
  assign upper = upper_q + sum_t'(halves_q[1]);

  // What the next term finds is chosen after the adders, so that the choice has time to fan out.
  logic same_column, next_column;
  assign same_column = words_term_i.pass != NoPass && !words_term_i.starts_column;
  assign next_column = words_term_i.starts_column && !words_term_i.starts_pass;

  always_ff @(posedge clk_i) begin
    addend_q  <= addend_d;
    halves_q  <= halves_d;
    lower_q   <= (same_column ? lower : '0) | (next_column ? upper : '0);
    upper_q   <= same_column ? upper : '0;
    carries_q <= next_column ? lower >> DigitBits : '0;
    {overflow_o, column_o} <= lower[DigitBits:0];
  end

endmodule
