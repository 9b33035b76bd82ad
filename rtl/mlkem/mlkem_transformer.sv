// Carries polynomials between their packed and their transformed forms.
//
//   Forward   store -> decoder -> transform -> slot
//   Inverse   sum -> inverse transform, plus store -> decoder, -> encoder
//   Pack      slot -> encoder
module mlkem_transformer
  import mlkem_field_pkg::*;
  import mlkem_pkg::*;
#(
    parameter  int Lanes    = 4,
    localparam int BeatBits = $clog2(N / Lanes)
) (
    input  logic   clk_i,
    input  logic   restart_i,
    input  phase_e phase_i,
    input  index_t last_i,
    output logic   finished_o,
    output logic   transforming_o,
    output logic   coding_o,

    output transfer_t read_o,
    input  fetched_t  fetched_i,
    output logic      take_o,

    // The words go to the store, or to the sender if it compares them with the ciphertext.
    output transfer_t write_o,
    output offer_t    encoded_o,
    input  logic      encoded_all_i,

    input  logic [3:0] vector_filled_i,
    input  sum_state_e sum_states_i[2],
    output logic [1:0] sum_claims_o,

    output logic                     fill_o,
    output slot_t                    fill_slot_o,
    output logic [BeatBits-1:0]      fill_beat_o,
    output coefficient_t [Lanes-1:0] filling_o,

    output logic                     drain_o,
    output slot_t                    drain_slot_o,
    output logic [BeatBits-1:0]      drain_beat_o,
    input  logic                     drain_granted_i,
    input  coefficient_t [Lanes-1:0] drained_i
);

  typedef enum logic [1:0] {
    Forward,
    Inverse,
    Pack
  } action_e;

  typedef struct packed {
    action_e action;
    slot_t   slot;
    region_t decoded;
    region_t encoded;
  } job_t;

  function automatic job_t forward(region_t from, slot_t to);
    return '{Forward, to, from, '0};
  endfunction

  function automatic job_t inverse(logic sum, region_t addend, region_t to);
    return '{Inverse, sum_slot(sum), addend, to};
  endfunction

  function automatic job_t pack(slot_t from, region_t to);
    return '{Pack, from, '0, to};
  endfunction

  // Row i of t starts as its error, and the rows take the two sums in turn.
  function automatic job_t seed_row(index_t row);
    return forward(element(RowNoise, row), sum_slot(row[0]));
  endfunction

  function automatic job_t pack_row(index_t row);
    return pack(sum_slot(row[0]), element(VectorT, row));
  endfunction

  cursor_t cursor;
  loop_t loop, each_of_three;
  job_t next, job;

  index_t i;
  assign i = cursor.row;
  assign each_of_three = grid(last_i, 2);

  // The transform is linear, so an error or the message can be a sum's first term.
  always_comb begin
    {loop, next} = {Stop, job_t'(0)};
    case (phase_i)
      Expand:
      case (cursor.step)
        0: {loop, next} = {Once, seed_row(0)};
        1: {loop, next} = {rows(last_i), forward(element(VectorNoise, i), vector_slot(i))};
        2: {loop, next} = {Once, seed_row(1)};
        3:  // The last row is not ready until all of s has been packed, in the multiplier's pauses.
        case (cursor.column)
          0: {loop, next} = {only_if(i != last_i, each_of_three), pack_row(i)};
          1: {loop, next} = {only_if(i < last_i - 1'b1, each_of_three), seed_row(i + 2'd2)};
          default: {loop, next} = {each_of_three, pack(vector_slot(i), element(VectorS, i))};
        endcase
        4: {loop, next} = {Once, pack_row(last_i)};
        default: ;
      endcase
      Decrypt:
      case (cursor.step)
        0: {loop, next} = {rows(last_i), forward(element(VectorU, i), vector_slot(i))};
        1: {loop, next} = {Once, inverse(0, PolynomialV, Message)};
        default: ;
      endcase
      default:
      case (cursor.step)
        0: {loop, next} = {Once, forward(Message, sum_slot(1))};
        1: {loop, next} = {rows(last_i), forward(element(VectorNoise, i), vector_slot(i))};
        2: {loop, next} = {Once, inverse(1, LastNoise, PolynomialV)};
        3: {loop, next} = {rows(last_i), inverse(i[0], element(RowNoise, i), element(VectorU, i))};
        default: ;
      endcase
    endcase
  end

  logic start, busy, done;

  mlkem_sequencer #(
      .job_t(job_t)
  ) u_sequencer (
      .clk_i,
      .restart_i,
      .cursor_o(cursor),
      .loop_i  (loop),
      .job_i   (next),
      .job_o   (job),
      .start_o (start),
      .busy_o  (busy),
      .done_i  (done),
      .finished_o
  );

  assign read_o  = '{start && job.action != Pack, job.decoded};
  assign write_o = '{start && job.action != Forward, job.encoded};

  // A job goes once all that it needs is there, and then nothing can hold up a transform.

  logic gone_q, may_go, goes, filling_pending;
  sum_state_e sum_state;
  assign sum_state = sum_states_i[job.slot.index[0]];

  always_comb begin
    case (job.action)
      Forward: may_go = fetched_i.valid && (!job.slot.is_sum || sum_state == Empty);
      Inverse: may_go = fetched_i.valid && sum_state == Full && !filling_pending;
      default: may_go = job.slot.is_sum ? sum_state == Full : vector_filled_i[job.slot.index];
    endcase
  end

  assign goes = busy && !gone_q && may_go;
  assign sum_claims_o = 2'(goes && job.action == Forward && job.slot.is_sum) << job.slot.index[0];

  // An addend has to reach the encoder together with the transform's output.
  localparam int DrainCycles = 2;
  localparam int AddendDelay = DrainCycles + transform_cycles(Lanes) - DecoderCycles;

  logic [$clog2(AddendDelay+1)-1:0] addend_wait_q;
  logic [BeatBits-1:0] decoded_beats_q, drained_beats_q, filled_beats_q;
  logic decoding_q, inverse_q, decoded_valid, decoded_earlier_q;

  always_ff @(posedge clk_i) begin
    if (restart_i) begin
      {gone_q, decoding_q, drain_o, inverse_q} <= '0;
      {addend_wait_q, decoded_beats_q, drained_beats_q, filled_beats_q} <= '0;
    end else begin
      gone_q <= (gone_q || goes) && !done;
      if (goes) inverse_q <= job.action == Inverse;

      if (goes && job.action == Inverse) addend_wait_q <= $bits(addend_wait_q)'(AddendDelay);
      else if (addend_wait_q != 0) addend_wait_q <= addend_wait_q - 1'b1;

      if ((goes && job.action == Forward) || addend_wait_q == 1) decoding_q <= 1'b1;
      else if (&decoded_beats_q) decoding_q <= 1'b0;

      if (goes && job.action != Forward) drain_o <= 1'b1;
      else if (drain_granted_i && &drained_beats_q) drain_o <= 1'b0;

      decoded_beats_q <= decoded_beats_q + BeatBits'(decoding_q);
      drained_beats_q <= drained_beats_q + BeatBits'(drain_granted_i);
      filled_beats_q  <= filled_beats_q + BeatBits'(fill_o);
    end
  end

  // A forward job ends as its last beat enters the transform, so that the next can follow it in.
  assign done = job.action == Forward ? decoded_earlier_q && !decoded_valid : encoded_all_i;

  // A transformed polynomial passes as its even beats and then its odd ones.
  function automatic logic [BeatBits-1:0] evens_first(logic [BeatBits-1:0] count);
    return {count[BeatBits-2:0], count[BeatBits-1]};
  endfunction

  assign drain_slot_o = job.slot;
  assign drain_beat_o = inverse_q ? evens_first(drained_beats_q) : drained_beats_q;
  assign fill_beat_o  = evens_first(filled_beats_q);

  coefficient_t [Lanes-1:0] decoded, drained_q, transformed;
  logic [DrainCycles-1:0] drained_valid_q;
  logic transformed_valid, transform_valid, encoder_valid, noise_q;
  field_bits_t decoded_bits_q, encoded_bits_q;

  always_ff @(posedge clk_i) begin
    decoded_earlier_q <= decoded_valid && !restart_i;
    drained_valid_q   <= restart_i ? '0 : {drained_valid_q[0], drain_granted_i};
    drained_q         <= drained_valid_q[0] ? drained_i : '0;
    noise_q           <= is_noise(job.decoded);
    decoded_bits_q    <= field_bits(job.decoded, phase_i, last_i);
    encoded_bits_q    <= field_bits(job.encoded, phase_i, last_i);
  end

  assign transform_valid = inverse_q ? drained_valid_q[1] : decoded_valid;
  assign encoder_valid = inverse_q ? transformed_valid : drained_valid_q[1];
  assign fill_o = transformed_valid && !inverse_q;
  assign filling_o = transformed;

  assign transforming_o = filling_pending || (inverse_q && gone_q);
  assign coding_o = decoded_valid || encoder_valid;

  mlkem_decoder #(
      .Lanes(Lanes)
  ) u_decoder (
      .clk_i,
      .clear_i     (restart_i),
      .field_bits_i(decoded_bits_q),
      .noise_i     (noise_q),
      .fetched_i,
      .take_o,
      .wanted_i    (decoding_q),
      .valid_o     (decoded_valid),
      .beat_o      (decoded)
  );

  mlkem_ntt #(
      .Lanes(Lanes)
  ) u_ntt (
      .clk_i,
      .clear_i  (restart_i),
      .inverse_i(inverse_q),
      .valid_i  (transform_valid),
      .beat_i   (inverse_q ? drained_q : decoded),
      .valid_o  (transformed_valid),
      .beat_o   (transformed)
  );

  // Where the polynomials in the transform are going. It has room for parts of four.
  fifo #(
      .Width($bits(slot_t)),
      .Depth(4)
  ) u_destinations (
      .clk_i,
      .clear_i(restart_i),
      .push_i (goes && job.action == Forward),
      .data_i (job.slot),
      .valid_o(filling_pending),
      .data_o (fill_slot_o),
      .pop_i  (fill_o && &filled_beats_q)
  );

  // Decryption wants v - w. One bit is compressed alike from w - v.
  mlkem_encoder #(
      .Lanes(Lanes)
  ) u_encoder (
      .clk_i,
      .clear_i     (restart_i),
      .field_bits_i(encoded_bits_q),
      .subtract_i  (phase_i == Decrypt),
      .valid_i     (encoder_valid),
      .beat_i      (inverse_q ? transformed : drained_q),
      .addend_i    (decoded),
      .offer_o     (encoded_o)
  );

endmodule
