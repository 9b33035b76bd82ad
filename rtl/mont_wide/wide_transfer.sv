// The commands that move words: describe, set_modulus, load, store and wipe.
//
// Each sweeps the words of some rows. A buffer gathers words into a digit, or deals a digit out.
module wide_transfer
  import port_pkg::word_t;
  import montgomery_pkg::*;
  import wide_pkg::*;
#(
    parameter int DigitBits = 128,
    parameter int MaxBits = 4096,
    localparam type digit_t = logic [DigitBits-1:0]
) (
    input logic clk_i,
    input logic rst_ni,

    input  operation_e operation_i,
    input  slot_t      to_i,
    input  slot_t      from_i,
    input  logic       modulus_i,
    input  index_t     last_word_i,
    output logic       done_o,

    input  word_t operand_i,
    input  logic  operand_valid_i,
    output logic  operand_ready_o,
    output word_t result_o,
    output logic  result_valid_o,
    input  logic  result_ready_i,

    output transfer_t transfer_o,
    output digit_t    digit_o,
    output logic      fetch_o,
    input  digit_t    fetched_i
);

  localparam int WordBits = $clog2(DigitBits / 64);
  localparam index_t InDigit = index_t'(DigitBits / 64 - 1);
  localparam index_t LastWord = index_t'((MaxBits - 1) / 64);
  localparam slot_t LastScratchRow = slot_t'(4 * Products - 1);

  localparam word_t Overlaps = word_t'(1) << 32;
  localparam word_t TakesInverse = word_t'(1) << 33;
  localparam word_t Description[4] = '{
      word_t'(MaxBits),
      word_t'(Slots),
      word_t'(DigitBits),
      Overlaps | TakesInverse | word_t'(1) << ModePrime
  };

  logic receiving, sending, wiping;
  assign receiving = operation_i inside {SetModulus, Load};
  assign sending = operation_i inside {Describe, Store};
  assign wiping = operation_i == Wipe;

  // A wipe sweeps only as far as commands have reached. The RAMs keep their words through a reset,
  // so after one it sweeps them all.

  index_t used_word_q;
  slot_t  used_row_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      used_word_q <= LastWord;
      used_row_q  <= '1;
    end else if (wiping && done_o) begin
      used_word_q <= '0;
      used_row_q  <= LastScratchRow;
    end else begin
      if (operation_i == SetModulus && last_word_i > used_word_q) used_word_q <= last_word_i;
      if (operation_i inside {Load, Multiply, Add, Subtract, Select}) used_row_q <= used_row_q | to_i;
    end
  end

  // The sweep. A wipe takes a whole digit in each step.

  index_t word_q, word, end_word;
  slot_t row_q, end_row;
  logic step, ends_digit, ends_row;

  always_comb begin
    unique case (operation_i)
      Describe:   {end_row, end_word} = {slot_t'(0), index_t'($size(Description) - 1)};
      Wipe:       {end_row, end_word} = {used_row_q, used_word_q | InDigit};
      SetModulus: {end_row, end_word} = {slot_t'(1), last_word_i | InDigit};
      Load:       {end_row, end_word} = {slot_t'(0), last_word_i | InDigit};
      default:    {end_row, end_word} = {slot_t'(0), last_word_i};
    endcase
  end

  assign word = wiping ? word_q | InDigit : word_q;
  assign ends_digit = (word & InDigit) == InDigit;
  assign ends_row = word == end_word;
  assign done_o = step && ends_row && row_q == end_row;

  // The inverse fills its digits. Zeros fill those of M and of a residue.
  assign operand_ready_o = receiving && (word_q <= last_word_i || row_q != '0);

  // A stored digit takes a cycle to be read, and another to reach the buffer.
  logic [1:0] fetched_q;
  assign fetch_o = operation_i == Store;
  assign result_valid_o = operation_i == Describe || fetched_q[1];
  assign result_o = operation_i == Describe ? Description[2'(word_q)] :
                    fetched_q[1]            ? word_t'(digit_o) : '0;

  assign step = receiving ? operand_valid_i || !operand_ready_o :
                sending   ? result_valid_o && result_ready_i : wiping;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || done_o) begin
      {row_q, word_q} <= '0;
    end else if (step) begin
      row_q  <= row_q + slot_t'(ends_row);
      word_q <= ends_row ? '0 : word + 1'b1;
    end

    if (!rst_ni || !fetch_o || (step && (ends_digit || ends_row))) fetched_q <= '0;
    else fetched_q <= {fetched_q[0], 1'b1};

    if (wiping) digit_o <= '0;
    else if (fetched_q == 2'b01) digit_o <= fetched_i;
    else if (step) digit_o <= digit_t'({operand_ready_o ? operand_i : '0, digit_o} >> 64);
  end

  // A digit is written in the cycle after its last word has come.

  transfer_t write_q;
  logic writes;
  assign writes = rst_ni && step && ends_digit;

  always_ff @(posedge clk_i) begin
    write_q <= '{
        to_slots: writes && operation_i inside {Load, Wipe},
        to_constants: writes && operation_i inside {SetModulus, Wipe},
        to_scratch: writes && wiping,
        row: wiping ? row_q : operation_i == Load ? to_i : slot_t'({modulus_i, row_q[0]}),
        digit: word_q >> WordBits
    };
  end

  assign transfer_o = fetch_o ? '{row: from_i, digit: word_q >> WordBits, default: '0} : write_q;

endmodule
