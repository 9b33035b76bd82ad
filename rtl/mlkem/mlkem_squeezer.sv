// Takes the output of each of mlkem_absorber's messages to the store, or to the sampler.
module mlkem_squeezer
  import mlkem_pkg::*;
(
    input  logic       clk_i,
    input  logic       restart_i,
    input  operation_e operation_i,
    input  phase_e     phase_i,
    input  index_t     last_i,
    output logic       finished_o,

    output logic word_ready_o,
    output logic finish_o,

    output transfer_t write_o,
    input  logic      accepts_i,
    input  logic      completes_i,

    output logic sampling_o,
    input  logic sampler_takes_i,
    input  logic sampled_i
);

  typedef struct packed {
    logic    samples;
    logic    continues;  // the next job takes more of the same output
    region_t region;
  } job_t;

  localparam job_t Sample = '{samples: 1'b1, default: '0};

  function automatic job_t half_to(region_t region);
    return '{1'b0, 1'b1, region};
  endfunction

  function automatic job_t to(region_t region);
    return '{1'b0, 1'b0, region};
  endfunction

  cursor_t cursor;
  loop_t loop;
  job_t next, job;

  index_t i, j;
  logic hashes_key;
  assign {i, j} = {cursor.row, cursor.column};
  assign hashes_key = operation_i inside {Keygen, Encaps};

  always_comb begin
    {loop, next} = {Stop, job_t'(0)};
    case (phase_i)
      Expand:
      case (cursor.step)
        0: {loop, next} = {Once, half_to(Rho)};
        1: {loop, next} = {Once, to(Coins)};
        2: {loop, next} = {grid(last_i, 1), to(element(j == 0 ? RowNoise : VectorNoise, i))};
        3: {loop, next} = {grid(last_i, last_i), Sample};
        4: if (hashes_key) {loop, next} = {Once, to(KeyHash)};
        default: ;
      endcase
      Decrypt:
      case (cursor.step)
        0: {loop, next} = {Once, to(KeyHash)};
        1: {loop, next} = {Once, to(RejectionSecret)};
        default: ;
      endcase
      default:
      case (cursor.step)
        0: {loop, next} = {only_if(hashes_key, Once), to(KeyHash)};
        1: {loop, next} = {Once, half_to(SharedSecret)};
        2: {loop, next} = {Once, to(Coins)};
        3: {loop, next} = {rows(last_i), to(element(VectorNoise, i))};
        4: {loop, next} = {Once, to(LastNoise)};
        5: {loop, next} = {rows(last_i), to(element(RowNoise, i))};
        6: {loop, next} = {grid(last_i, last_i), Sample};
        default: ;
      endcase
    endcase
  end

  logic start, busy, done;
  assign done = completes_i || sampled_i;
  assign finish_o = done && !job.continues;
  assign word_ready_o = accepts_i || sampler_takes_i;
  assign write_o = '{start && !job.samples, job.region};
  assign sampling_o = busy && job.samples;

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

endmodule
