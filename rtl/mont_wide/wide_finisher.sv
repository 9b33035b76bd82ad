// Corrects a result by M as its digits come out: a difference gains M, and any other loses it.
// With the last digit it is known whether the result needed that.
module wide_finisher
  import wide_pkg::*;
#(
    parameter int DigitBits = 128,
    localparam type digit_t = logic [DigitBits-1:0]
) (
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */  // Each stage needs only some of its term.
    input term_t product_term_i,
    input term_t column_term_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input digit_t modulus_i,  // at ProductStage
    input digit_t column_i,   // at ColumnStage
    input logic   overflow_i,

    output digit_t corrected_o,
    output logic   needs_correction_o
);

  // The carry goes in through one more bit below the digit, which is quicker than a third operand.
  digit_t correction_q;
  logic carry_d, carry_q, unused_bit;
  assign {carry_d, corrected_o, unused_bit} =
      {1'b0, column_i, carry_q} + {1'b0, correction_q, 1'b1};

  // A difference overflows unless it is negative.
  assign needs_correction_o =
      column_term_i.pass == DifferencePass ? !overflow_i : overflow_i || carry_d;

  logic subtracts;
  assign subtracts = product_term_i.is_result && product_term_i.pass != DifferencePass;

  always_ff @(posedge clk_i) begin
    correction_q <= product_term_i.is_result ? modulus_i ^ {DigitBits{subtracts}} : '0;
    if (product_term_i.digit == '0) carry_q <= subtracts;
    else if (column_term_i.ends_column) carry_q <= carry_d;
  end

endmodule
