// Brings a value into 0..M-1: a product or sum below 2M, or a difference above -M.
//
// The value arrives a word at a time, low word first, and is compared with M on its way into the Z
// RAM. One more pass reads it back and adds 0, M or -M, in the same cycles whichever it is.
// A polynomial is always in range, and makes the same trip unchanged.
//
// In both passes a word is fetched in one cycle and added in the next, so the adder shares its
// cycle with no RAM's read and with nothing that made the value.
module montgomery_reducer
  import port_pkg::word_t;
#(
    parameter int IndexBits = 6,
    parameter bit DoneEarly = 1'b0  // done_o comes a cycle before the last result, and not with it
) (
    input logic                 clk_i,
    input logic                 run_i,            // high until done_o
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

  // Fetching.

  typedef enum logic [1:0] {
    Collect,
    Settle,   // a value of one word cannot be read back in the cycle that writes it
    Correct,
    Finish
  } state_e;

  state_e state_q;
  logic [IndexBits-1:0] word_q, word_d;
  word_t z[1];

  logic taking, correcting, step, at_last_word;
  assign collecting_o = state_q == Collect;
  assign taking = run_i && collecting_o && value_valid_i;
  assign correcting = run_i && state_q == Correct;
  assign step = taking || correcting;
  assign at_last_word = word_q == last_word_i;
  assign word_d = !run_i || (step && at_last_word) ? '0 : step ? word_q + 1'b1 : word_q;
  assign m_address_o = word_d;
  assign done_o = DoneEarly ? correcting && at_last_word : run_i && state_q == Finish;

  always_ff @(posedge clk_i) begin
    word_q <= word_d;
    if (!run_i) state_q <= Collect;
    else if (state_q == Settle) state_q <= Correct;
    else if (taking && at_last_word) state_q <= last_word_i == '0 ? Settle : Correct;
    else if (correcting && at_last_word) state_q <= Finish;
  end

  ram #(
      .Depth(2 ** IndexBits)
  ) u_z (
      .clk_i,
      .write_i        (wipe_i || taking),
      .write_address_i(wipe_i ? wipe_word_i : word_q),
      .write_data_i   (wipe_i ? '0 : value_i),
      .read_address_i ('{word_d}),
      .read_data_o    (z)
  );

  word_t value_q, modulus_q;  // M is complemented, to subtract it, unless the value is a difference
  logic value_carry_q, adding_q, deciding_q;

  always_ff @(posedge clk_i) begin
    value_q        <= !run_i ? '0 : collecting_o ? value_i : z[0];
    modulus_q      <= !run_i ? '0 : m_i ^ {64{!is_difference_i}};
    value_carry_q  <= run_i && value_carry_i;
    adding_q       <= step;
    deciding_q     <= taking && at_last_word;
    result_word_o  <= word_q;
    result_valid_o <= correcting;
  end

  // Adding. The first pass keeps only the carry of value - M, which is set if the value reaches M.

  logic carry_q, carry_d, use_modulus_q, out_of_range;
  word_t addend;
  assign addend = modulus_q & {64{use_modulus_q}};
  assign {carry_d, result_o} = 65'(value_q) + 65'(addend) + 65'(carry_q);
  assign out_of_range = !is_polynomial_i && (value_carry_q || (!is_difference_i && carry_d));

  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      use_modulus_q <= 1'b1;
      carry_q       <= 1'b1;
    end else if (deciding_q) begin
      use_modulus_q <= out_of_range;
      carry_q       <= out_of_range && !is_difference_i;
    end else if (adding_q) begin
      carry_q <= carry_d;
    end
  end

endmodule
