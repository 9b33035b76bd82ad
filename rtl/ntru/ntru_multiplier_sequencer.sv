// Products mod (q, x^n - 1), one block of Lanes coefficients at a time.
//
// In step j, lane i of the block at k adds a[k + i - j] b[j]. The a's lie in a window that slides
// by one place a step, so a step needs one new coefficient of each operand however many lanes
// there are: half of the bus, or little over a quarter where b is packed.
module ntru_multiplier_sequencer
  import ntru_pkg::*;
  import ntru_units_pkg::*;
#(
    parameter int Lanes = 32  // a multiple of 4
) (
    input logic clk_i,
    input logic clear_i,

    input index_t       n_i,
    input logic         start_i,
    input instruction_t instruction_i,

    output access_t           access_o,  // it never waits for the bus
    output multiplier_order_t order_o,

    output logic   busy_o,
    output index_t finished_words_o  // of the result, from its constant term up
);

  localparam int Words = Lanes / 4;

  typedef enum logic [1:0] {
    Idle,
    Fill,  // b's first word, then the window's, then the first of a that slides in
    Run,
    Drain
  } state_e;

  state_e state_q;
  instruction_t job_q;
  index_t count_q;  // cycles in this state
  index_t block_word_q;
  index_t entering_q, entering_d;  // the index in a of what slides in at the end of this step
  logic a_arrives_q, b_arrives_q;

  logic b_is_packed;
  assign b_is_packed = job_q.operation inside {MultiplyPacked, ResidualPacked};

  assign busy_o = state_q != Idle;
  assign finished_words_o = block_word_q;

  logic last_fill, last_step, last_drain, last_block;
  index_t last_word, word;
  assign last_word = n_i >> 2;
  assign word = block_word_q + count_q;
  assign last_fill = state_q == Fill && count_q == index_t'(Words + 1);
  assign last_step = state_q == Run && count_q == n_i - 1'b1;
  assign last_drain = state_q == Drain && count_q == index_t'(Words - 1);
  assign last_block = block_word_q + index_t'(Words) > last_word;

  // Reads of b fall in steps 2 mod 4. Those of a fall in steps 3 mod 4 until its index wraps
  // round, and in steps 0 mod 4 from then on, so they never meet.
  logic read_a, read_b;
  index_t above, b_ahead, b_word;
  assign above = state_q == Run ? entering_q : block_word_q << 2;
  assign entering_d = (above == '0 ? n_i : above) - 1'b1;
  assign read_a = (last_fill || state_q == Run) && (&entering_d[1:0] || above == '0);
  assign b_ahead = state_q == Run ? count_q + index_t'(2) : '0;
  assign b_word = b_is_packed ? b_ahead >> 5 : b_ahead >> 2;
  assign read_b = state_q == Run ? b_ahead[1:0] == '0 && (!b_is_packed || b_ahead[4:2] == '0)
                                 : state_q == Fill && count_q == '0;

  always_comb begin
    access_o = '0;
    if (read_b) access_o = read(at(job_q.b, b_word));
    else if (read_a) access_o = read(at(job_q.a, entering_d >> 2));
    else if (state_q == Fill) access_o = read(at(job_q.a, word - 1'b1));
    else if (order_o.writes) access_o = write(at(job_q.to, word));
  end

  assign order_o = '{
          active: busy_o,
          multiplies: state_q == Run,
          writes: state_q == Drain && word <= last_word,
          b_is_packed: b_is_packed,
          is_residual: job_q.operation inside {ResidualWide, ResidualPacked},
          a_arrives: a_arrives_q,
          b_arrives: b_arrives_q,
          entering: entering_q[1:0],
          first_word: word == '0,
          last_word: word == last_word
      };

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      state_q      <= Idle;
      job_q        <= '0;
      count_q      <= '0;
      block_word_q <= '0;
    end else if (start_i) begin
      state_q      <= Fill;
      job_q        <= instruction_i;
      block_word_q <= '0;
    end else if (busy_o) begin
      count_q <= last_fill || last_step || last_drain ? '0 : count_q + 1'b1;
      if (last_fill) state_q <= Run;
      if (last_step) state_q <= Drain;
      if (last_drain) begin
        state_q      <= last_block ? Idle : Fill;
        block_word_q <= block_word_q + index_t'(Words);
      end
    end
    entering_q  <= entering_d;
    a_arrives_q <= read_a;
    b_arrives_q <= read_b;
  end

  logic unused_alone;
  assign unused_alone = job_q.alone;

  ReadsNeverMeet :
  assert property (@(posedge clk_i) disable iff (clear_i) !(read_a && read_b));

endmodule
