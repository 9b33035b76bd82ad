// The datapath with the additions of the paper's section 7, in three steps of a cycle each.
//
// A column is (a b + c) + m U + carry. Its words are fetched, then multiplied, then added up and
// written. Modulo x^N - 1, m U only moves column 0 to column N, so the carry register does that,
// and the second multiplier takes the next column instead.
module compact_pipeline
  import montgomery_pkg::*;
  import compact_pkg::*;
#(
    parameter int W = 8,
    parameter int CountBits = 10
) (
    input logic  clk_i,
    input logic  run_i,  // low clears the registers
    input mode_t mode_i,

    input stage_e                 stage_i,
    input logic   [CountBits-1:0] column_i,
    input logic                   at_top_i,
    input logic   [$clog2(W)-1:0] inverse_step_i,

    input logic [W-1:0] a_i,
    input logic [W-1:0] b_i,
    input logic [W-1:0] c_i,
    input logic [W-1:0] m_i,
    input logic [W-1:0] odd_a_i,     // of the second column of a pair
    input logic [W-1:0] odd_c_i,
    input logic [W-1:0] minus_one_i, // q - 1, in the cyclic modes

    // These follow the inputs by PipelineDelay cycles.
    output stage_e                 stage_o,
    output logic   [CountBits-1:0] column_o,
    output logic   [        W-1:0] word_o,
    output logic   [        W-1:0] held_o,    // the second word of the pair before
    output logic                   top_o      // c[N], which is 0 or 1
);

  typedef logic [W-1:0] digit_t;
  typedef logic [2*W-1:0] product_t;

  logic carries, cyclic;
  assign carries = mode_i != ModeBinary;
  assign cyclic  = is_cyclic(mode_i);

  // Fetching.

  stage_e stage_q;
  logic [CountBits-1:0] column_q;
  logic [$clog2(W)-1:0] inverse_step_q;
  logic at_top_q;
  digit_t a_q, b_q, c_q, factor_q, addend_q, inverse_q;

  always_ff @(posedge clk_i) begin
    column_q       <= column_i;
    at_top_q       <= at_top_i;
    inverse_step_q <= inverse_step_i;
    if (!run_i) begin
      stage_q <= Invert;
      {a_q, b_q, c_q, factor_q, addend_q} <= '0;
    end else begin
      stage_q  <= stage_i;
      a_q      <= at_top_i ? '0 : a_i;
      b_q      <= b_i;
      c_q      <= at_top_i ? digit_t'(top_o) : c_i;
      factor_q <= cyclic ? odd_a_i : stage_i == Quotient ? inverse_q : m_i;
      addend_q <= cyclic ? odd_c_i : stage_i inside {Invert, Setup} ? 1 : 0;
    end
  end

  // Multiplying.

  digit_t u_q, better_inverse;
  product_t first, second, first_q, second_q;
  logic ends_row_q;

  compact_mac #(
      .W(W)
  ) u_first (
      .carries_i(carries),
      .left_i   (a_q),
      .right_i  (b_q),
      .addend_i ({1'b0, c_q}),
      .result_o (first)
  );

  compact_mac #(
      .W(W)
  ) u_second (
      .carries_i(carries),
      .left_i   (factor_q),
      .right_i  (u_q),
      .addend_i ({1'b0, addend_q}),
      .result_o (second)
  );

  // While inverting, the second multiplier gives m[0] U + 1, and each bit of U clears one of it.
  // Bit 0 is always set, and Setup finds the last.
  assign better_inverse = u_q | digit_t'(second) & digit_t'(2) << inverse_step_q;

  always_ff @(posedge clk_i) begin
    column_o   <= column_q;
    ends_row_q <= at_top_q;
    if (!run_i) begin
      stage_o <= Invert;
      u_q <= 1;
      {inverse_q, first_q, second_q} <= '0;
    end else begin
      stage_o  <= stage_q;
      first_q  <= first;
      second_q <= second;
      if (stage_q == Setup) inverse_q <= better_inverse;

      if (cyclic) u_q <= b_i;
      else if (stage_q inside {Invert, Setup}) u_q <= better_inverse;
      else if (stage_q == Open) u_q <= digit_t'(first);
      else if (stage_q == Quotient) u_q <= digit_t'(second);
    end
  end

  // Adding up.

  // Modulo 3 a column is at most 2 * 2 + 2, which has three bits.
  typedef logic [(W < 3 ? 3 : W)-1:0] column_t;

  function automatic digit_t coefficient(column_t column);
    return mode_i == ModeTernary ? digit_t'(mod_3(3'(column))) : digit_t'(column) & minus_one_i;
  endfunction

  digit_t even, odd;
  assign even = coefficient(column_t'(first_q));
  assign odd  = coefficient(column_t'(second_q));

  typedef logic [2*W:0] sum_t;
  sum_t sum;
  logic [W:0] carry_q;
  assign sum = carries ? sum_t'(first_q) + sum_t'(second_q) + sum_t'(carry_q) :
                         sum_t'(first_q) ^ sum_t'(second_q) ^ sum_t'(carry_q);
  assign word_o = !cyclic ? digit_t'(sum) : ends_row_q ? digit_t'(carry_q) : even;

  always_ff @(posedge clk_i) begin
    held_o <= run_i ? odd : '0;

    if (!run_i || ends_row_q) carry_q <= '0;
    else if (cyclic && stage_o == Cancel) carry_q <= {1'b0, even};
    else if (!cyclic && stage_o inside {Cancel, Accumulate}) carry_q <= sum[2*W:W];

    if (!run_i || cyclic || stage_o == Pad) top_o <= 1'b0;
    else if (ends_row_q) top_o <= sum[W];
  end

endmodule
