// The three RAMs, and the choice of each term's digits from them.
//
// A slot holds a result twice: as it came out, and after the correction by M. A flag says which of
// the two is the residue, so no command waits for a final subtraction.
module wide_memory
  import wide_pkg::*;
#(
    parameter int DigitBits = 128,
    parameter int Digits = 32,  // in the longest number; at least 2
    localparam type digit_t = logic [DigitBits-1:0]
) (
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */  // Each stage needs only some of its term.
    input term_t   terms_i [ColumnStage+1],
    /* verilator lint_on UNUSEDSIGNAL */
    input places_t places_i,
    input weight_t weight_i,

    output digit_t x_o,        // at DigitsStage
    output digit_t y_o,
    output digit_t product_o,  // T's digit in the column, at WordsStage
    output digit_t modulus_o,  // M's, at ProductStage

    input digit_t column_i,  // at ColumnStage
    input digit_t corrected_i,
    input logic   needs_correction_i,

    // These are used only while the pipeline is empty.
    input  transfer_t transfer_i,
    input  digit_t    transfer_digit_i,
    input  logic      fetch_i,
    output digit_t    fetched_o
);

  typedef logic [$clog2(Digits)-1:0] place_t;

  /* verilator lint_off UNUSEDSIGNAL */
  term_t asked, arrived, added, corrected, written;
  /* verilator lint_on UNUSEDSIGNAL */
  assign asked = terms_i[AddressStage];
  assign arrived = terms_i[ReadStage];
  assign added = terms_i[TilesStage];
  assign corrected = terms_i[WordsStage];
  assign written = terms_i[ColumnStage];

  place_t x_place, y_place, write_place;
  assign x_place = place_t'(fetch_i ? transfer_i.digit : places_i.x_digit);
  assign y_place = place_t'(places_i.y_digit);
  assign write_place = place_t'(written.ends_column ? written.digit : transfer_i.digit);

  // The slots. A write waits for a cycle, since the correction by M has taken all of the last one.

  slot_t x_slot, write_slot_q;
  place_t write_place_q;
  logic writes_result, writes_q, sets_flag_q, flag_q;
  logic [1:0][DigitBits-1:0] both_forms[2], new_forms_q;
  assign x_slot = fetch_i ? transfer_i.row : places_i.x_slot;
  assign writes_result = written.ends_column && written.is_result;

  always_ff @(posedge clk_i) begin
    writes_q      <= writes_result || transfer_i.to_slots;
    write_slot_q  <= writes_result ? written.owner.to : transfer_i.row;
    write_place_q <= write_place;
    new_forms_q   <= writes_result ? {corrected_i, column_i} : {digit_t'(0), transfer_digit_i};
    // The flag changes only with the last digit, since a sum may still be reading the slot.
    sets_flag_q   <= (written.ends_half && written.is_result) || transfer_i.to_slots;
    flag_q        <= writes_result && needs_correction_i;
  end

  ram #(
      .Width    (2 * DigitBits),
      .Depth    (Slots << $bits(place_t)),
      .ReadPorts(2)
  ) u_slots (
      .clk_i,
      .write_i        (writes_q),
      .write_address_i({write_slot_q, write_place_q}),
      .write_data_i   (new_forms_q),
      .read_address_i ('{{x_slot, x_place}, {places_i.y_slot, y_place}}),
      .read_data_o    (both_forms)
  );

  slots_t is_corrected_q;
  logic x_corrected_q, y_corrected_q;

  always_ff @(posedge clk_i) begin
    if (sets_flag_q) is_corrected_q[write_slot_q] <= flag_q;
    x_corrected_q <= is_corrected_q[x_slot];
    y_corrected_q <= is_corrected_q[places_i.y_slot];
  end

  digit_t first, second;
  assign first = x_corrected_q ? both_forms[0][1] : both_forms[0][0];
  assign second = y_corrected_q ? both_forms[1][1] : both_forms[1][0];
  assign fetched_o = first;

  // The scratch RAM has rows for each product under way: T's lower half, its upper half, and Q.

  typedef logic [$bits(tag_t)+1:0] row_t;
  row_t write_row, operand_row;
  logic writes_scratch;
  digit_t scratch[2];
  assign writes_scratch = written.ends_column && written.pass inside {ProductPass, QuotientPass};
  assign write_row = {written.owner.tag, written.pass == QuotientPass, written.high};
  assign operand_row = {asked.owner.tag, asked.pass == ReductionPass, 1'b0};
  assign product_o = scratch[1];

  ram #(
      .Width    (DigitBits),
      .Depth    (1 << ($bits(row_t) + $bits(place_t))),
      .ReadPorts(2)
  ) u_scratch (
      .clk_i,
      .write_i(writes_scratch || transfer_i.to_scratch),
      .write_address_i({writes_scratch ? write_row : row_t'(transfer_i.row), write_place}),
      .write_data_i(writes_scratch ? column_i : '0),
      .read_address_i('{
          {operand_row, x_place},
          {added.owner.tag, 1'b0, added.high, place_t'(added.digit)}
      }),
      .read_data_o(scratch)
  );

  // Each modulus has two rows of constants: M, and -1 / M mod R.

  digit_t constants[2];
  assign modulus_o = constants[1];

  ram #(
      .Width    (DigitBits),
      .Depth    (4 << $bits(place_t)),
      .ReadPorts(2)
  ) u_constants (
      .clk_i,
      .write_i(transfer_i.to_constants),
      .write_address_i({transfer_i.row[1:0], write_place}),
      .write_data_i(transfer_digit_i),
      .read_address_i('{
          {asked.owner.modulus, asked.pass == QuotientPass, y_place},
          {corrected.owner.modulus, 1'b0, place_t'(corrected.digit)}
      }),
      .read_data_o(constants)
  );

  weight_t weight_q;

  always_ff @(posedge clk_i) begin
    weight_q <= weight_i;

    if (arrived.pass inside {QuotientPass, ReductionPass}) x_o <= scratch[0];
    else if (weight_q.takes_second) x_o <= arrived.pass == DifferencePass ? ~second : second;
    else x_o <= first;

    if (!weight_q.counts) y_o <= '0;
    else if (is_linear(arrived.pass)) y_o <= digit_t'(1);
    else y_o <= arrived.pass == ProductPass ? second : constants[0];
  end

endmodule
