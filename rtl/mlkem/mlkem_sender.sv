// Makes a command's results: it sends regions, compares them, and chooses the shared secret.
//
// Both secrets are always read, and every word is always compared. The outcomes steer only the
// multiplexer in front of the port.
module mlkem_sender
  import port_pkg::*;
  import mlkem_pkg::*;
(
    input  logic       clk_i,
    input  logic       clear_i,
    input  operation_e operation_i,
    input  index_t     last_i,
    output logic       finished_o,

    output transfer_t read_o,
    input  fetched_t  fetched_i,
    output logic      take_o,

    input  offer_t reencrypted_i,
    output logic   compared_all_o,
    input  logic   key_beyond_q_i,

    output word_t result_o,
    output logic  result_valid_o,
    input  logic  result_ready_i
);

  typedef enum logic [2:0] {
    Hold,     // keeps four words for the next Match or Choose
    Match,    // refuses the key unless these are the same
    Compare,  // with the re-encryption
    Send,
    Choose,   // sends these words if the ciphertext is rejected, and otherwise those it holds
    Verdict
  } action_e;

  typedef struct packed {
    action_e action;
    region_t region;
  } job_t;

  cursor_t cursor;
  loop_t loop;
  job_t next, job;

  loop_t each;
  index_t i;
  logic has_hash, unused_column;
  assign each = rows(last_i);
  assign i = cursor.row;
  assign has_hash = operation_i == Decaps;
  assign unused_column = ^cursor.column;

  always_comb begin
    {loop, next} = {Stop, job_t'(0)};
    case (operation_i)
      Keygen:
      case (cursor.step)
        0:       {loop, next} = {each, Send, element(VectorS, i)};
        1, 5:    {loop, next} = {each, Send, element(VectorT, i)};
        2, 6:    {loop, next} = {Once, Send, Rho};
        3:       {loop, next} = {Once, Send, KeyHash};
        4:       {loop, next} = {Once, Send, SeedZ};
        default: ;
      endcase
      Encaps:
      case (cursor.step)
        0:       {loop, next} = {Once, Hold, SharedSecret};
        1:       {loop, next} = {each, Send, element(VectorU, i)};
        2:       {loop, next} = {Once, Send, PolynomialV};
        3:       {loop, next} = {Once, Choose, SharedSecret};
        4:       {loop, next} = {Once, Verdict, region_t'(0)};
        default: ;
      endcase
      default:
      case (cursor.step)
        0:       {loop, next} = {only_if(has_hash, Once), Hold, StoredHash};
        1:       {loop, next} = {only_if(has_hash, Once), Match, KeyHash};
        2:       {loop, next} = {Once, Hold, SharedSecret};
        3:       {loop, next} = {Once, Compare, PolynomialV};
        4:       {loop, next} = {each, Compare, element(VectorU, i)};
        5:       {loop, next} = {Once, Choose, RejectionSecret};
        6:       {loop, next} = {Once, Verdict, region_t'(0)};
        default: ;
      endcase
    endcase
  end

  logic start, busy, done, gives_verdict;
  assign gives_verdict = busy && job.action == Verdict;
  assign read_o = '{start && !gives_verdict, job.region};
  assign done = gives_verdict ? result_ready_i : take_o && fetched_i.last;
  assign compared_all_o = reencrypted_i.valid && fetched_i.last;

  always_comb begin
    case (job.action)
      Hold, Match: take_o = fetched_i.valid;
      Compare:     take_o = reencrypted_i.valid;
      default:     take_o = fetched_i.valid && result_ready_i;
    endcase
  end

  // The encoder cannot wait. No other reader uses the ciphertext's bank then.
  ComparisonKeepsUp :
  assert property (@(posedge clk_i) disable iff (clear_i)
      !reencrypted_i.valid || (fetched_i.valid && job.action == Compare));

  word_t [3:0] held_q;
  logic uses_held, differs, rejected_q, refused_q;
  assign uses_held = job.action inside {Hold, Match, Choose};
  assign differs = fetched_i.word != (job.action == Match ? held_q[0] : reencrypted_i.word);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      held_q     <= '0;
      rejected_q <= 1'b0;
      refused_q  <= 1'b0;
    end else begin
      if (take_o && uses_held) held_q <= {fetched_i.word, held_q[3:1]};
      rejected_q <= rejected_q || (reencrypted_i.valid && differs);
      refused_q <= refused_q || (take_o && job.action == Match && differs) ||
          (operation_i == Encaps && key_beyond_q_i);
    end
  end

  assign result_valid_o = gives_verdict || (fetched_i.valid && job.action inside {Send, Choose});

  // Nothing but a result ever shows on the port, and a key that is refused gives no secret.
  always_comb begin
    result_o = word_t'(gives_verdict && refused_q);
    if (fetched_i.valid && job.action == Send) result_o = fetched_i.word;
    if (fetched_i.valid && job.action == Choose && !refused_q) begin
      result_o = rejected_q ? fetched_i.word : held_q[0];
    end
  end

  mlkem_sequencer #(
      .job_t(job_t)
  ) u_sequencer (
      .clk_i,
      .restart_i(clear_i),
      .cursor_o (cursor),
      .loop_i   (loop),
      .job_i    (next),
      .job_o    (job),
      .start_o  (start),
      .busy_o   (busy),
      .done_i   (done),
      .finished_o
  );

endmodule
