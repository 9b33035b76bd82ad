// A Montgomery core on word-sized multipliers. docs/engines/mont-wide.md describes the design.
//
//   commands -> scheduler -> walker -> memory -> accumulator -> finisher
//       |                                ^ ^__________|____________|
//       +-------------> transfer --------+
module mont_wide
  import port_pkg::*;
  import montgomery_pkg::*;
  import wide_pkg::*;
#(
    parameter int Multipliers = 4,  // 1, 4 or 16, since they stand in a square
    parameter int Width = 64,  // of a multiplier's operands: 16, 32 or 64
    parameter int MaxBits = 4096  // the longest modulus; it sizes the RAMs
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

    output logic [2:0] activity_o
);

  localparam int Side = Multipliers == 16 ? 4 : Multipliers == 4 ? 2 : 1;
  localparam int DigitBits = Side * Width;
  localparam int Digits = MaxBits > DigitBits ? (MaxBits + DigitBits - 1) / DigitBits : 2;

  if (Side * Side != Multipliers || !(Width inside {16, 32, 64})) begin : g_bad_multipliers
    $error("Multipliers must be 1, 4 or 16, and Width 16, 32 or 64");
  end else if (DigitBits < 64) begin : g_bad_digit
    $error("the square of multipliers must be at least 64 bits wide; raise Multipliers or Width");
  end
  if (MaxBits < 1 || MaxBits > 8192) begin : g_bad_memory
    $error("MaxBits must be from 1 to 8192");
  end

  typedef logic [DigitBits-1:0] digit_t;

  // The port, and the command in hand.

  command_t command;
  status_e status;
  word_t operand, result;
  logic running, done, operand_valid, operand_ready, result_valid, result_ready;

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

  operation_e operation;
  slot_t to;
  sources_t sources;
  choice_t choice;
  index_t last_word[2];
  pass_e offer;
  slots_t pending;
  logic modulus, taken, idle, transferred;

  wide_commands #(
      .MaxBits(MaxBits)
  ) u_commands (
      .clk_i,
      .rst_ni,
      .command_i    (command),
      .running_i    (running),
      .done_o       (done),
      .status_o     (status),
      .operation_o  (operation),
      .to_o         (to),
      .modulus_o    (modulus),
      .sources_o    (sources),
      .choice_o     (choice),
      .last_word_o  (last_word),
      .offer_o      (offer),
      .taken_i      (taken),
      .pending_i    (pending),
      .idle_i       (idle),
      .transferred_i(transferred)
  );

  // Passes, and their terms in each stage of the pipeline.

  term_t terms[ColumnStage+1];
  pass_e pass;
  owner_t owner;
  places_t places;
  weight_t weight;
  logic ready;

  wide_scheduler u_scheduler (
      .clk_i,
      .clear_i       (!rst_ni || operation == Wipe),
      .offer_i       (offer),
      .to_i          (to),
      .modulus_i     (modulus),
      .taken_o       (taken),
      .pending_o     (pending),
      .ready_i       (ready),
      .pass_o        (pass),
      .owner_o       (owner),
      .product_term_i(terms[ProductStage])
  );

  wide_walker u_walker (
      .clk_i,
      .clear_i     (!rst_ni),
      .ready_o     (ready),
      .pass_i      (pass),
      .owner_i     (owner),
      .sources_i   (sources),
      .choice_i    (choice),
      .last_digit_i(last_word[owner.modulus] >> $clog2(DigitBits / 64)),
      .term_o      (terms[AddressStage]),
      .places_o    (places),
      .weight_o    (weight)
  );

  for (genvar stage = ReadStage; stage <= ColumnStage; stage++) begin : g_stage
    term_t term_q;
    always_ff @(posedge clk_i) term_q <= rst_ni ? terms[stage-1] : '0;
    assign terms[stage] = term_q;
  end

  // A slot stops being pending two stages before it is written.
  assign idle = pending == '0 && terms[ColumnStage].pass == NoPass;

  // The datapath.

  digit_t x, y, t, m, column, corrected, transfer_digit, fetched;
  transfer_t transfer;
  logic overflow, needs_correction, fetch;

  wide_memory #(
      .DigitBits(DigitBits),
      .Digits   (Digits)
  ) u_memory (
      .clk_i,
      .terms_i           (terms),
      .places_i          (places),
      .weight_i          (weight),
      .x_o               (x),
      .y_o               (y),
      .product_o         (t),
      .modulus_o         (m),
      .column_i          (column),
      .corrected_i       (corrected),
      .needs_correction_i(needs_correction),
      .transfer_i        (transfer),
      .transfer_digit_i  (transfer_digit),
      .fetch_i           (fetch),
      .fetched_o         (fetched)
  );

  wide_accumulator #(
      .Side  (Side),
      .Width (Width),
      .Digits(Digits)
  ) u_accumulator (
      .clk_i,
      .tiles_term_i(terms[TilesStage]),
      .words_term_i(terms[WordsStage]),
      .x_i         (x),
      .y_i         (y),
      .t_i         (t),
      .column_o    (column),
      .overflow_o  (overflow)
  );

  wide_finisher #(
      .DigitBits(DigitBits)
  ) u_finisher (
      .clk_i,
      .product_term_i    (terms[ProductStage]),
      .column_term_i     (terms[ColumnStage]),
      .modulus_i         (m),
      .column_i          (column),
      .overflow_i        (overflow),
      .corrected_o       (corrected),
      .needs_correction_o(needs_correction)
  );

  wide_transfer #(
      .DigitBits(DigitBits),
      .MaxBits  (MaxBits)
  ) u_transfer (
      .clk_i,
      .rst_ni,
      .operation_i    (operation),
      .to_i           (to),
      .from_i         (sources.a),
      .modulus_i      (modulus),
      .last_word_i    (last_word[modulus]),
      .done_o         (transferred),
      .operand_i      (operand),
      .operand_valid_i(operand_valid),
      .operand_ready_o(operand_ready),
      .result_o       (result),
      .result_valid_o (result_valid),
      .result_ready_i (result_ready),
      .transfer_o     (transfer),
      .digit_o        (transfer_digit),
      .fetch_o        (fetch),
      .fetched_i      (fetched)
  );

  pass_e working;
  assign working = terms[DigitsStage].pass;
  assign activity_o = {
    working == SelectPass || operation inside {Wipe, SetModulus, Load, Store},
    working inside {SumPass, DifferencePass},
    working inside {ProductPass, QuotientPass, ReductionPass}
  };

endmodule
