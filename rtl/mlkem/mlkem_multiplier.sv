// Multiplies rows by the transformed vector. A row comes from the sampler, or is a packed key.
module mlkem_multiplier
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
    output logic   active_o,

    output transfer_t read_o,
    input  fetched_t  fetched_i,
    output logic      take_o,
    output logic      key_beyond_q_o,

    input  logic                     matrix_available_i,
    output logic                     matrix_take_o,
    input  coefficient_t [Lanes-1:0] matrix_i,

    input  logic [3:0]               vector_filled_i,
    output logic                     vector_read_o,
    output index_t                   vector_index_o,
    output logic [BeatBits-1:0]      vector_beat_o,
    input  coefficient_t [Lanes-1:0] vector_i,

    input  sum_state_e               sum_states_i[2],
    output logic [1:0]               sum_claims_o,
    output logic [BeatBits:0]        sum_read_o,       // which sum, and which beat
    input  coefficient_t [Lanes-1:0] sum_i,
    output logic                     sum_write_o,
    output logic [BeatBits:0]        sum_written_o,    // likewise
    output logic                     sum_completes_o,
    output coefficient_t [Lanes-1:0] sum_o
);

  // One term of a row.
  typedef struct packed {
    logic    from_key;
    region_t region;
    index_t  column;
    logic    sum;
    logic    seeded;    // the transformer puts a first term there
  } job_t;

  cursor_t cursor;
  loop_t loop;
  job_t next, job;

  index_t j;
  logic odd_row, unused_row;
  assign j = cursor.column;
  assign {unused_row, odd_row} = cursor.row;

  function automatic job_t key_row(region_t key, logic sum, logic seeded);
    return '{1'b1, element(key, j), j, sum, seeded};
  endfunction

  function automatic job_t matrix_row(logic seeded);
    return '{1'b0, '0, j, odd_row, seeded};
  endfunction

  always_comb begin
    {loop, next} = {Stop, job_t'(0)};
    case (phase_i)
      Expand:  if (cursor.step == 0) {loop, next} = {grid(last_i, last_i), matrix_row(1'b1)};
      Decrypt: if (cursor.step == 0) {loop, next} = {grid(0, last_i), key_row(VectorS, 0, 1'b0)};
      default:
      case (cursor.step)
        0: {loop, next} = {grid(0, last_i), key_row(VectorT, 1, 1'b1)};
        1: {loop, next} = {grid(last_i, last_i), matrix_row(1'b0)};
        default: ;
      endcase
    endcase
  end

  logic start, busy, done, going_q, first, may_go, key_cuts, key_valid, unused_last;
  logic [BeatBits-1:0] beat_q;
  coefficient_t [Lanes-1:0] key;

  assign first = job.column == 0;
  assign may_go = busy && !going_q && vector_filled_i[job.column] &&
      (!first || sum_states_i[job.sum] == (job.seeded ? Seeded : Empty));
  assign sum_claims_o = 2'(may_go && first) << job.sum;

  assign read_o = '{start && job.from_key, job.region};
  assign unused_last = fetched_i.last;
  assign matrix_take_o = going_q && !job.from_key && matrix_available_i;
  assign vector_read_o = matrix_take_o || key_cuts;
  assign {vector_index_o, vector_beat_o} = {job.column, beat_q};
  assign done = vector_read_o && &beat_q;

  always_ff @(posedge clk_i) begin
    if (restart_i || done) going_q <= 1'b0;
    else if (may_go) going_q <= 1'b1;
    beat_q <= restart_i ? '0 : beat_q + BeatBits'(vector_read_o);
  end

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

  mlkem_unpacker #(
      .Lanes(Lanes)
  ) u_unpacker (
      .clk_i,
      .clear_i     (restart_i),
      .field_bits_i(4'd12),
      .word_i      (fetched_i.word),
      .word_valid_i(fetched_i.valid),
      .word_taken_o(take_o),
      .wanted_i    (going_q && job.from_key),
      .cuts_o      (key_cuts),
      .valid_o     (key_valid),
      .window_o    (key)
  );

  always_comb begin
    key_beyond_q_o = 1'b0;
    for (int lane = 0; lane < Lanes; lane++) key_beyond_q_o |= key[lane] >= 12'(Q);
  end

  // What is known of a beat, in each cycle after its operands were read. They reach the pairs'
  // multipliers in cycle Entry.
  typedef struct packed {
    logic                valid;
    logic                accumulates;
    logic                last_term;
    logic                sum;
    logic [BeatBits-1:0] beat;
  } tag_t;

  localparam int Entry = 2;
  localparam int Exit = Entry + PairCycles;
  localparam int SumRead = Entry + PairAddendCycle - 2;  // for the RAM, and a register after it

  tag_t issued;
  tag_t [Exit:1] tags_q;
  coefficient_t [Lanes-1:0] a_q, b_q, c_q;
  assign issued = '{vector_read_o, job.seeded || !first, job.column == last_i, job.sum, beat_q};

  always_ff @(posedge clk_i) begin
    tags_q <= restart_i ? '0 : {tags_q[Exit-1:1], issued};
    a_q    <= tags_q[1].valid && !key_valid ? matrix_i : key;
    b_q    <= tags_q[1].valid ? vector_i : '0;
    c_q    <= tags_q[SumRead+1].valid && tags_q[SumRead+1].accumulates ? sum_i : '0;
  end

  assign active_o = tags_q[Entry].valid;
  assign sum_read_o = {tags_q[SumRead].sum, tags_q[SumRead].beat};
  assign sum_write_o = tags_q[Exit].valid;
  assign sum_written_o = {tags_q[Exit].sum, tags_q[Exit].beat};
  assign sum_completes_o = sum_write_o && tags_q[Exit].last_term && &tags_q[Exit].beat;

  typedef coefficient_t [2**BeatBits-1:0] table_t;

  function automatic table_t gammas(int pair);
    table_t entries;
    for (int beat = 0; beat < 2 ** BeatBits; beat++) entries[beat] = gamma(beat * Lanes / 2 + pair);
    return entries;
  endfunction

  for (genvar pair = 0; pair < Lanes / 2; pair++) begin : g_pair
    localparam table_t Gammas = gammas(pair);

    coefficient_t read_q, gamma_q;
    always_ff @(posedge clk_i) begin
      read_q  <= Gammas[tags_q[Entry+PairGammaCycle-2].beat];
      gamma_q <= read_q;  // a ROM is too slow to feed a multiplier
    end

    mlkem_pair_multiplier u_pair (
        .clk_i,
        .a_i    (a_q[2*pair+:2]),
        .b_i    (b_q[2*pair+:2]),
        .gamma_i(gamma_q),
        .c_i    (c_q[2*pair+:2]),
        .sum_o  (sum_o[2*pair+:2])
    );
  end

endmodule
