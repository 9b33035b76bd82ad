// Keccak, the encoder and the decoder behind a port, each by itself.
module mlkem_units
  import port_pkg::*;
  import keccak_pkg::*;
  import mlkem_pkg::*;
(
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

    output logic activity_o
);

  // Only Hash may be stalled. A beat is four coefficients, in the low 48 bits of a word.
  localparam opcode_t Hash = 8'h10, Encode = 8'h11, Decode = 8'h12;

  typedef struct packed {
    logic [12:0] unused;
    logic        noise;
    logic [2:0]  last_bytes;
    logic        endless;
    hash_e       hash;
    field_bits_t field_bits;
    logic [15:0] results;
    logic [15:0] operands;
  } arguments_t;

  command_t command;
  arguments_t arguments;
  word_t operand, result;
  logic running, done, operand_valid, operand_ready, result_valid, result_ready;
  logic [15:0] taken_q, given_q, decoded_q;

  command_port u_port (
      .*,
      .command_o      (command),
      .running_o      (running),
      .done_i         (done),
      .status_i       (StatusOk),
      .operand_o      (operand),
      .operand_valid_o(operand_valid),
      .operand_ready_i(operand_ready),
      .result_i       (result),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready)
  );

  logic wants_operand, hashing, encoding, decoding;
  assign arguments = command.arguments;
  assign wants_operand = running && taken_q != arguments.operands;
  assign {hashing, encoding} = {command.opcode == Hash, command.opcode == Encode};
  assign decoding = running && command.opcode == Decode && decoded_q != arguments.results;
  assign done = result_valid && result_ready && given_q + 1'b1 == arguments.results;

  always_ff @(posedge clk_i) begin
    taken_q   <= running ? taken_q + 16'(operand_valid && operand_ready) : '0;
    given_q   <= running ? given_q + 16'(result_valid && result_ready) : '0;
    decoded_q <= running ? decoded_q + 16'(decoding) : '0;
  end

  piece_t piece;
  word_t hashed;
  offer_t encoded;
  logic [47:0] decoded;
  logic piece_ready, hashed_valid, decoder_takes, decoded_valid, last_piece;

  assign last_piece = taken_q + 1'b1 == arguments.operands;
  assign piece = '{arguments.hash, last_piece, arguments.last_bytes, arguments.endless, operand};
  assign operand_ready = wants_operand && (hashing ? piece_ready : encoding || decoder_takes);
  assign result_valid = hashed_valid || encoded.valid || decoded_valid;
  assign result = hashing ? hashed : encoding ? encoded.word : word_t'(decoded);

  // It is not cleared between messages, so each follows whatever the last one left.
  keccak_sponge u_keccak (
      .clk_i,
      .clear_i      (!rst_ni),
      .piece_i      (piece),
      .piece_valid_i(hashing && wants_operand && operand_valid),
      .piece_ready_o(piece_ready),
      .word_o       (hashed),
      .word_valid_o (hashed_valid),
      .word_ready_i (result_ready),
      .finish_i     (hashing && done),
      .permuting_o  (activity_o)
  );

  mlkem_encoder u_encoder (
      .clk_i,
      .clear_i     (!running),
      .field_bits_i(arguments.field_bits),
      .subtract_i  (1'b0),
      .valid_i     (encoding && wants_operand),
      .beat_i      (operand[47:0]),
      .addend_i    ('0),
      .offer_o     (encoded)
  );

  mlkem_decoder u_decoder (
      .clk_i,
      .clear_i     (!running),
      .field_bits_i(arguments.field_bits),
      .noise_i     (arguments.noise),
      .fetched_i   ('{1'b1, 1'b0, operand}),
      .take_o      (decoder_takes),
      .wanted_i    (decoding),
      .valid_o     (decoded_valid),
      .beat_o      (decoded)
  );

endmodule
