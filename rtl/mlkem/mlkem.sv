// All of ML-KEM (FIPS 203), for its three parameter sets. docs/engines/mlkem.md has the design.
//
// Six units each follow a program of their own, and wait only for the data that they need:
//
//   port -> receiver -> store -> sender -> port
//                       store -> absorber -> Keccak -> squeezer -> store, or sampler
//                       store <-> transformer <-> polynomials <-> multiplier <- sampler, or store
module mlkem
  import port_pkg::*;
  import mlkem_field_pkg::*;
  import mlkem_pkg::*;
#(
    parameter int Lanes = 4  // coefficients that a unit handles in a cycle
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

    output logic [7:0] activity_o
);

  if (!(Lanes inside {2, 4})) begin : g_bad_parameters
    $error("mlkem takes Lanes 2 or 4");
  end

  localparam int BeatBits = $clog2(N / Lanes);
  localparam int RowBits = $bits(index_t) + BeatBits;

  // The port, and the control.

  command_t command;
  status_e status;
  word_t operand, description, result;
  logic running, done, operand_valid, description_valid, result_valid, result_ready;

  operation_e operation;
  phase_e phase;
  index_t last;
  logic clear, restart, wipe, sent_all;
  logic absorbed_all, squeezed_all, transformed_all, multiplied_all;
  logic [RowBits-1:0] wipe_row;

  transfer_t reads[Readers], writes[Writers];
  fetched_t fetched[Readers];
  offer_t offers[Writers];
  logic takes[Readers], accepts[Writers], completes[Writers];

  command_port u_port (
      .*,
      .command_o      (command),
      .running_o      (running),
      .done_i         (done),
      .status_i       (status),
      .operand_o      (operand),
      .operand_valid_o(operand_valid),
      .operand_ready_i(accepts[ReceiverWrites] && !clear),
      .result_i       (description | result),
      .result_valid_i (description_valid || (result_valid && !clear)),
      .result_ready_o (result_ready)
  );

  mlkem_control #(
      .RowBits(RowBits)
  ) u_control (
      .clk_i,
      .rst_ni,
      .command_i          (command),
      .running_i          (running),
      .done_o             (done),
      .status_o           (status),
      .description_o      (description),
      .description_valid_o(description_valid),
      .result_ready_i     (result_ready),
      .clear_o            (clear),
      .restart_o          (restart),
      .operation_o        (operation),
      .phase_o            (phase),
      .last_o             (last),
      .phase_done_i       (absorbed_all && squeezed_all && transformed_all && multiplied_all),
      .sent_all_i         (sent_all),
      .wipe_o             (wipe),
      .wipe_row_o         (wipe_row)
  );

  // Byte strings.

  transfer_t encoder_write;
  offer_t encoded;
  logic compares, compared_all, key_beyond_q;
  assign compares = phase == Encrypt && operation != Encaps;
  assign writes[EncoderWrites] = '{encoder_write.start && !compares, encoder_write.region};
  assign offers[EncoderWrites] = encoded;
  assign offers[ReceiverWrites] = '{operand_valid, operand};

  mlkem_store u_store (
      .clk_i,
      .clear_i    (clear),
      .new_phase_i(restart),
      .phase_i    (phase),
      .last_i     (last),
      .wipe_i     (wipe),
      .wipe_row_i (wipe_row[RowBits-1-:8]),
      .reads_i    (reads),
      .fetched_o  (fetched),
      .takes_i    (takes),
      .writes_i   (writes),
      .offers_i   (offers),
      .accepts_o  (accepts),
      .completes_o(completes)
  );

  mlkem_receiver u_receiver (
      .clk_i,
      .clear_i    (clear),
      .operation_i(operation),
      .last_i     (last),
      .write_o    (writes[ReceiverWrites]),
      .completes_i(completes[ReceiverWrites])
  );

  mlkem_sender u_sender (
      .clk_i,
      .clear_i       (clear),
      .operation_i   (operation),
      .last_i        (last),
      .finished_o    (sent_all),
      .read_o        (reads[SenderReads]),
      .fetched_i     (fetched[SenderReads]),
      .take_o        (takes[SenderReads]),
      .reencrypted_i ('{encoded.valid && compares, encoded.word}),
      .compared_all_o(compared_all),
      .key_beyond_q_i(key_beyond_q),
      .result_o      (result),
      .result_valid_o(result_valid),
      .result_ready_i(result_ready)
  );

  // Hashing and sampling.

  keccak_pkg::piece_t piece;
  word_t hashed;
  logic piece_valid, piece_ready, hashed_valid, hashed_ready, hash_finished, permuting;
  logic sampling, sampler_takes, sampled, sampler_active, matrix_available, matrix_take;
  coefficient_t [Lanes-1:0] matrix;
  assign offers[SqueezerWrites] = '{hashed_valid, hashed};

  mlkem_absorber u_absorber (
      .clk_i,
      .restart_i    (restart),
      .operation_i  (operation),
      .phase_i      (phase),
      .last_i       (last),
      .finished_o   (absorbed_all),
      .read_o       (reads[AbsorberReads]),
      .fetched_i    (fetched[AbsorberReads]),
      .take_o       (takes[AbsorberReads]),
      .piece_o      (piece),
      .piece_valid_o(piece_valid),
      .piece_ready_i(piece_ready)
  );

  keccak_sponge u_keccak (
      .clk_i,
      .clear_i      (clear),
      .piece_i      (piece),
      .piece_valid_i(piece_valid),
      .piece_ready_o(piece_ready),
      .word_o       (hashed),
      .word_valid_o (hashed_valid),
      .word_ready_i (hashed_ready),
      .finish_i     (hash_finished),
      .permuting_o  (permuting)
  );

  mlkem_squeezer u_squeezer (
      .clk_i,
      .restart_i      (restart),
      .operation_i    (operation),
      .phase_i        (phase),
      .last_i         (last),
      .finished_o     (squeezed_all),
      .word_ready_o   (hashed_ready),
      .finish_o       (hash_finished),
      .write_o        (writes[SqueezerWrites]),
      .accepts_i      (accepts[SqueezerWrites]),
      .completes_i    (completes[SqueezerWrites]),
      .sampling_o     (sampling),
      .sampler_takes_i(sampler_takes),
      .sampled_i      (sampled)
  );

  mlkem_sampler #(
      .Lanes(Lanes)
  ) u_sampler (
      .clk_i,
      .clear_i     (restart),
      .last_i      (last),
      .wipe_i      (wipe),
      .wipe_row_i  (wipe_row),
      .sampling_i  (sampling),
      .word_i      (hashed),
      .word_valid_i(hashed_valid),
      .word_taken_o(sampler_takes),
      .sampled_o   (sampled),
      .active_o    (sampler_active),
      .available_o (matrix_available),
      .take_i      (matrix_take),
      .beat_o      (matrix)
  );

  // Arithmetic.

  logic [3:0] vector_filled;
  sum_state_e sum_states[2];
  logic [1:0] transformer_claims, multiplier_claims;
  logic fill, drain, drain_granted, vector_read, sum_write, sum_completes;
  logic transforming, coding, multiplying;
  slot_t fill_slot, drain_slot;
  index_t vector_index;
  logic [BeatBits-1:0] fill_beat, drain_beat, vector_beat;
  logic [BeatBits:0] sum_read, sum_written;
  coefficient_t [Lanes-1:0] filling, drained, vector, old_sum, new_sum;

  mlkem_transformer #(
      .Lanes(Lanes)
  ) u_transformer (
      .clk_i,
      .restart_i      (restart),
      .phase_i        (phase),
      .last_i         (last),
      .finished_o     (transformed_all),
      .transforming_o (transforming),
      .coding_o       (coding),
      .read_o         (reads[DecoderReads]),
      .fetched_i      (fetched[DecoderReads]),
      .take_o         (takes[DecoderReads]),
      .write_o        (encoder_write),
      .encoded_o      (encoded),
      .encoded_all_i  (completes[EncoderWrites] || compared_all),
      .vector_filled_i(vector_filled),
      .sum_states_i   (sum_states),
      .sum_claims_o   (transformer_claims),
      .fill_o         (fill),
      .fill_slot_o    (fill_slot),
      .fill_beat_o    (fill_beat),
      .filling_o      (filling),
      .drain_o        (drain),
      .drain_slot_o   (drain_slot),
      .drain_beat_o   (drain_beat),
      .drain_granted_i(drain_granted),
      .drained_i      (drained)
  );

  mlkem_polynomials #(
      .Lanes(Lanes)
  ) u_polynomials (
      .clk_i,
      .restart_i      (restart),
      .wipe_i         (wipe),
      .wipe_row_i     (wipe_row),
      .vector_filled_o(vector_filled),
      .sum_states_o   (sum_states),
      .sum_claims_i   (transformer_claims | multiplier_claims),
      .fill_i         (fill),
      .fill_slot_i    (fill_slot),
      .fill_beat_i    (fill_beat),
      .filling_i      (filling),
      .drain_i        (drain),
      .drain_slot_i   (drain_slot),
      .drain_beat_i   (drain_beat),
      .drain_granted_o(drain_granted),
      .drained_o      (drained),
      .vector_read_i  (vector_read),
      .vector_row_i   ({vector_index, vector_beat}),
      .vector_o       (vector),
      .sum_read_i     (sum_read),
      .sum_o          (old_sum),
      .sum_write_i    (sum_write),
      .sum_written_i  (sum_written),
      .sum_completes_i(sum_completes),
      .sum_i          (new_sum)
  );

  mlkem_multiplier #(
      .Lanes(Lanes)
  ) u_multiplier (
      .clk_i,
      .restart_i         (restart),
      .phase_i           (phase),
      .last_i            (last),
      .finished_o        (multiplied_all),
      .active_o          (multiplying),
      .read_o            (reads[MultiplierReads]),
      .fetched_i         (fetched[MultiplierReads]),
      .take_o            (takes[MultiplierReads]),
      .key_beyond_q_o    (key_beyond_q),
      .matrix_available_i(matrix_available),
      .matrix_take_o     (matrix_take),
      .matrix_i          (matrix),
      .vector_filled_i   (vector_filled),
      .vector_read_o     (vector_read),
      .vector_index_o    (vector_index),
      .vector_beat_o     (vector_beat),
      .vector_i          (vector),
      .sum_states_i      (sum_states),
      .sum_claims_o      (multiplier_claims),
      .sum_read_o        (sum_read),
      .sum_i             (old_sum),
      .sum_write_o       (sum_write),
      .sum_written_o     (sum_written),
      .sum_completes_o   (sum_completes),
      .sum_o             (new_sum)
  );

  assign activity_o = {
    wipe,
    takes[SenderReads],
    multiplying,
    transforming,
    coding,
    sampler_active,
    permuting,
    accepts[ReceiverWrites] && operand_valid
  };

endmodule
