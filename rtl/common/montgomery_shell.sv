// All of a Montgomery core but its multiplier: the port, the operand RAMs and the other commands.
//
// A command is decoded in its first cycle, while the RAMs fetch word 0, and runs from its second.
// The last word of a sum or product is written while the status leaves, before any command can
// read it.
module montgomery_shell
  import port_pkg::*;
  import montgomery_pkg::*;
#(
    parameter int MaxBits = 4096,
    parameter int MaxCyclicBits = 0,  // of a polynomial in the cyclic modes
    parameter int Slots = 32,  // a power of two
    parameter int RadixStep = 64,  // the multiplier's log2 R is M's bits, rounded up to a multiple
    parameter modes_t Modes = 4'b1 << ModePrime,  // those that the multiplier has
    localparam int IndexBits = index_bits(MaxBits, MaxCyclicBits)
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

    output logic adder_busy_o,
    output logic memory_busy_o,

    // multiply_o is high until the product's last word. While it is low, the multiplier clears its
    // registers and asks for word 0. Operand words follow their addresses by one cycle.
    // A polynomial M's top term, which is bit bits_o, is not in the RAM: the multiplier adds it.
    output logic                  multiply_o,
    output size_t                 bits_o,
    output mode_t                 mode_o,
    input  logic  [IndexBits-1:0] x_address_i,
    input  logic  [IndexBits-1:0] y_address_i,
    input  logic  [IndexBits-1:0] m_address_i,
    output word_t                 x_o,
    output word_t                 y_o,
    output word_t                 m_o,

    // X Y / R mod M, below 2M, low word first. The carry is the bit above the last word.
    // A product of polynomials is fully reduced, and the carry is ignored.
    input word_t product_i,
    input logic  product_carry_i,
    input logic  product_valid_i,

    // A multiplier with a RAM of its own holds up a wipe until that is clear.
    output logic wipe_o,
    input  logic multiplier_dirty_i
);

  localparam int SlotBits = $clog2(Slots);
  localparam word_t Description[4] = '{
      word_t'(MaxBits),
      word_t'(Slots),
      word_t'(RadixStep),
      word_t'(MaxCyclicBits) << 16 | word_t'(Modes)
  };

  typedef logic [IndexBits-1:0] index_t;
  typedef logic [SlotBits-1:0] slot_t;

  // The port, and the command in hand.

  command_t command;
  status_e status;
  operation_e decoded, operation_q;
  word_t operand, result;
  logic running, done, operand_valid, result_ready, has_modulus_q;

  logic receiving, sending, adding, reducing;
  assign receiving = operation_q inside {SetModulus, Load};
  assign sending = operation_q inside {Describe, Store};
  assign adding = operation_q inside {Add, Subtract};
  assign reducing = adding || operation_q == Multiply;
  assign wipe_o = operation_q == Wipe;

  command_port u_port (
      .command_o      (command),
      .running_o      (running),
      .done_i         (done),
      .status_i       (operation_q == Idle ? status : StatusOk),
      .operand_o      (operand),
      .operand_valid_o(operand_valid),
      .operand_ready_i(receiving),
      .result_i       (result),
      .result_valid_i (sending),
      .result_ready_o (result_ready),
      .*
  );

  montgomery_decoder #(
      .MaxBits      (MaxBits),
      .MaxCyclicBits(MaxCyclicBits),
      .Slots        (Slots),
      .RadixStep    (RadixStep),
      .Modes        (Modes)
  ) u_decoder (
      .command_i    (command),
      .has_modulus_i(has_modulus_q),
      .mode_i       (mode_o),
      .operation_o  (decoded),
      .status_o     (status)
  );

  /* verilator lint_off UNUSEDSIGNAL */  // The decoder has checked the bits that are left over.
  arguments_t arguments;
  /* verilator lint_on UNUSEDSIGNAL */
  assign arguments = command.arguments;

  slot_t to;
  assign to = slot_t'(arguments.to);

  index_t last_word_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || done) operation_q <= Idle;
    else if (running) operation_q <= decoded;

    if (!rst_ni || wipe_o) begin
      {has_modulus_q, mode_o, bits_o, last_word_q} <= '0;
    end else if (running && decoded == SetModulus) begin
      has_modulus_q <= 1'b1;
      mode_o        <= arguments.mode;
      bits_o        <= arguments.size;
      last_word_q   <= index_t'((arguments.size - 1'b1) >> 6);
    end
  end

  // A wipe sweeps only as far as commands have reached. The RAMs keep their words through a reset,
  // so after one it sweeps them all.

  index_t used_word_q;
  slot_t  used_slot_q;
  logic   writes_slot;
  assign writes_slot = reducing || operation_q inside {Load, Select};

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      used_word_q <= '1;
      used_slot_q <= '1;
    end else if (wipe_o && done) begin
      used_word_q <= '0;
      used_slot_q <= '0;
    end else begin
      if (operation_q == SetModulus && last_word_q > used_word_q) used_word_q <= last_word_q;
      if (writes_slot && to > used_slot_q) used_slot_q <= to;
    end
  end

  // The sweep paces every command but Multiply.

  index_t word, next_word, end_word;
  slot_t slot, next_slot, end_slot;
  logic step, at_last_slot, at_end, reduced_done;

  always_comb begin
    unique case (operation_q)
      Describe: {end_slot, end_word} = {slot_t'(0), index_t'($size(Description) - 1)};
      Wipe:     {end_slot, end_word} = {used_slot_q, used_word_q};
      Select:   {end_slot, end_word} = {slot_t'(arguments.size - 1'b1), last_word_q};
      default:  {end_slot, end_word} = {slot_t'(0), last_word_q};
    endcase
  end

  assign step = receiving ? operand_valid :
                sending   ? result_ready  : !(wipe_o && multiplier_dirty_i);
  assign done = operation_q == Idle ? running && decoded == Idle :
                reducing            ? reduced_done : step && at_end;

  montgomery_sweep #(
      .IndexBits(IndexBits),
      .SlotBits (SlotBits)
  ) u_sweep (
      .clk_i,
      .run_i(!(operation_q inside {Idle, Multiply})),
      .step_i(step),
      .last_word_i(end_word),
      .last_slot_i(end_slot),
      .word_o(word),
      .slot_o(slot),
      .next_word_o(next_word),
      .next_slot_o(next_slot),
      .at_last_slot_o(at_last_slot),
      .at_end_o(at_end)
  );

  assign result = operation_q == Store ? x_o : operation_q == Describe ? Description[2'(word)] : '0;

  // Select reads every candidate. The secret index only masks data.

  word_t selected, selected_q;
  assign selected = selected_q | (x_o & {64{8'(slot) == arguments.b}});

  always_ff @(posedge clk_i) selected_q <= operation_q == Select && !at_last_slot ? selected : '0;

  // Sums and differences are made from registered words, a cycle behind the sweep.

  word_t left_q, right_q, sum, combined;
  logic subtracting, summing_q, carry_q, carry_d;

  assign subtracting = operation_q == Subtract && mode_o != ModeBinary;
  assign {carry_d, sum} = 65'(left_q) + 65'(right_q) + 65'(carry_q);
  assign combined = mode_o == ModeBinary ? left_q ^ right_q : sum;

  always_ff @(posedge clk_i) begin
    summing_q <= adding;
    left_q    <= adding ? x_o : '0;
    right_q   <= adding ? y_o ^ {64{subtracting}} : '0;
    carry_q   <= summing_q ? carry_d : subtracting;
  end

  // Sums, differences and products all pass through the reducer.

  word_t reduced, reducer_m;
  index_t reduced_word, reducer_m_address;
  logic collecting, reduced_valid;

  montgomery_reducer #(
      .IndexBits(IndexBits),
      .DoneEarly(1'b1)
  ) u_reducer (
      .clk_i,
      .run_i          (reducing),
      .last_word_i    (last_word_q),
      .is_difference_i(subtracting),
      .is_polynomial_i(mode_o != ModePrime),
      .value_i        (summing_q ? combined : product_i),
      .value_carry_i  (summing_q ? carry_d ^ subtracting : product_carry_i),
      .value_valid_i  (summing_q || (multiply_o && product_valid_i)),
      .collecting_o   (collecting),
      .m_address_o    (reducer_m_address),
      .m_i            (reducer_m),
      .result_o       (reduced),
      .result_word_o  (reduced_word),
      .result_valid_o (reduced_valid),
      .done_o         (reduced_done),
      .wipe_i         (wipe_o),
      .wipe_word_i    (word)
  );

  assign multiply_o = operation_q == Multiply && collecting;

  // The RAMs.

  logic  write;
  word_t write_data;
  always_comb begin
    unique case (operation_q)
      Wipe:    {write, write_data} = {1'b1, word_t'(0)};
      Load:    {write, write_data} = {operand_valid, operand};
      Select:  {write, write_data} = {at_last_slot, selected};
      default: {write, write_data} = {reduced_valid, reduced};
    endcase
  end

  // Select's index takes the place of slot b, and must not become an address.
  slot_t y_slot;
  assign y_slot = command.opcode == OpSelect ? '0 : slot_t'(arguments.b);

  logic [SlotBits+IndexBits-1:0] x_address, y_address;
  assign x_address = {slot_t'(arguments.a) + next_slot, multiply_o ? x_address_i : next_word};
  assign y_address = {y_slot, multiply_o ? y_address_i : next_word};

  word_t slot_words[2], modulus_words[2];
  assign {x_o, y_o} = {slot_words[0], slot_words[1]};
  assign {m_o, reducer_m} = {modulus_words[0], modulus_words[1]};

  ram #(
      .Depth    (Slots << IndexBits),
      .ReadPorts(2)
  ) u_slots (
      .clk_i,
      .write_i        (write),
      .write_address_i({wipe_o ? slot : to, reduced_valid ? reduced_word : word}),
      .write_data_i   (write_data),
      .read_address_i ('{x_address, y_address}),
      .read_data_o    (slot_words)
  );

  ram #(
      .Depth    (1 << IndexBits),
      .ReadPorts(2)
  ) u_modulus (
      .clk_i,
      .write_i        (wipe_o || (operation_q == SetModulus && operand_valid)),
      .write_address_i(word),
      .write_data_i   (wipe_o ? '0 : operand),
      .read_address_i ('{m_address_i, reducer_m_address}),
      .read_data_o    (modulus_words)
  );

  assign adder_busy_o  = adding || reduced_valid;
  assign memory_busy_o = operation_q inside {Wipe, SetModulus, Load, Store, Select};

endmodule
