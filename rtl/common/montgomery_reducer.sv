// Brings a value into 0..M-1: a product or sum below 2M, or a difference above -M.
//
// The value arrives a word at a time, low word first, and is compared with M on its way into the Z
// RAM. One more pass reads it back and adds 0, M or -M, in the same cycles whichever it is.
// A polynomial is always in range, and makes the same trip unchanged.
module montgomery_reducer
  import port_pkg::word_t;
#(
    parameter int IndexBits = 6
) (
    input logic                 clk_i,
    input logic                 run_i,
    input logic [IndexBits-1:0] last_word_i,
    input logic                 is_difference_i,
    input logic                 is_polynomial_i,

    input  word_t value_i,
    input  logic  value_carry_i,  // with the last word: the bit above it, or a difference's borrow
    input  logic  value_valid_i,
    output logic  collecting_o,

    output logic [IndexBits-1:0] m_address_o,
    input  word_t                m_i,

    output word_t                result_o,
    output logic [IndexBits-1:0] result_word_o,
    output logic                 result_valid_o,
    output logic                 done_o,

    input logic                 wipe_i,
    input logic [IndexBits-1:0] wipe_word_i
);

  typedef enum logic [1:0] {
    Collect,
    Settle,  // a value of one word cannot be read back in the cycle that writes it
    Correct
  } state_e;

  state_e state_q;
  logic [IndexBits-1:0] word_q, word_d;
  logic carry_q, carry_d;
  logic out_of_range_q;
  word_t z[1];

  logic correcting, step, at_last_word;
  assign collecting_o = state_q == Collect;
  assign correcting = state_q == Correct;
  assign step = correcting || (collecting_o && value_valid_i);
  assign at_last_word = word_q == last_word_i;
  assign word_d = !run_i || (step && at_last_word) ? '0 : word_q + IndexBits'(step);

  // One adder serves both passes. It subtracts by complementing its left operand and its sum.
  word_t left, right, sum, complement;
  assign complement = {64{!is_difference_i}};
  assign left = (correcting ? z[0] : value_i) ^ complement;
  assign right = m_i & {64{!correcting || out_of_range_q}};
  assign {carry_d, sum} = 65'(left) + 65'(right) + 65'(carry_q);

  always_ff @(posedge clk_i) begin
    word_q <= word_d;
    if (!run_i) begin
      state_q        <= Collect;
      carry_q        <= 1'b0;
      out_of_range_q <= 1'b0;
    end else if (state_q == Settle) begin
      state_q <= Correct;
    end else if (step) begin
      carry_q <= carry_d && !at_last_word;
      if (collecting_o && at_last_word) begin
        state_q        <= last_word_i == '0 ? Settle : Correct;
        out_of_range_q <= !is_polynomial_i && (value_carry_i || (!is_difference_i && !carry_d));
      end
    end
  end

  ram #(
      .Depth(2 ** IndexBits)
  ) u_z (
      .clk_i,
      .write_i        (wipe_i || (collecting_o && value_valid_i)),
      .write_address_i(wipe_i ? wipe_word_i : word_q),
      .write_data_i   (wipe_i ? '0 : value_i),
      .read_address_i ('{word_d}),
      .read_data_o    (z)
  );

  assign m_address_o = word_d;
  assign result_o = sum ^ complement;
  assign result_word_o = word_q;
  assign result_valid_o = run_i && correcting;
  assign done_o = result_valid_o && at_last_word;

endmodule
