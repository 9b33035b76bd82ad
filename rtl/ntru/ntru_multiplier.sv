// Products mod (q, x^n - 1), one block of Lanes coefficients at a time.
//
// In step j, lane i of the block at k adds a[k + i - j] b[j]. The a's lie in a window that slides
// by one place a step, so a step needs one new coefficient of each operand however many lanes
// there are: half of the bus, or little over a quarter where b is packed.
module ntru_multiplier
  import port_pkg::*;
  import ntru_pkg::*;
#(
    parameter int Lanes = 32  // a multiple of 4. Each costs a multiplier and two registers
) (
    input logic clk_i,
    input logic clear_i,

    input index_t       n_i,
    input logic [3:0]   q_bits_i,
    input logic         start_i,
    input instruction_t instruction_i,

    // It never waits for the bus.
    output access_t access_o,
    input  wide_t   read_data_i,

    output logic   busy_o,
    output logic   multiplying_o,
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

  coefficient_t [Lanes-1:0] window_q, sums_q;
  coefficient_t [2:0] a_q;  // the rest of a word whose first was taken straight from the bus
  word_t b_q;
  logic a_arrives_q, b_arrives_q;

  logic b_is_packed, is_residual;
  assign b_is_packed = job_q.operation inside {MultiplyPacked, ResidualPacked};
  assign is_residual = job_q.operation inside {ResidualWide, ResidualPacked};

  assign busy_o = state_q != Idle;
  assign multiplying_o = state_q == Run;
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

  // A residual is 2 - a b, for Newton's iteration. Fields past coefficient n - 1 are zero.
  wide_t result;
  always_comb begin
    for (int i = 0; i < 4; i++) begin
      automatic coefficient_t two = i == 0 && word == '0 ? coefficient_t'(2) : '0;
      result[i] = 16'(mod_q(is_residual ? two - sums_q[i] : sums_q[i], q_bits_i));
      if (i != 0 && word == last_word) result[i] = '0;
    end
  end

  always_comb begin
    access_o = '0;
    if (read_b) access_o = read(at(job_q.b, b_word));
    else if (read_a) access_o = read(at(job_q.a, entering_d >> 2));
    else if (state_q == Fill) access_o = read(at(job_q.a, word - 1'b1));
    else if (state_q == Drain && word <= last_word) access_o = write(at(job_q.to, word), result);
  end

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

  coefficient_t [3:0] arriving;
  coefficient_t entering, b;
  always_comb for (int i = 0; i < 4; i++) arriving[i] = coefficient_t'(read_data_i[i]);
  assign entering = a_arrives_q ? arriving[entering_q[1:0]] : a_q[entering_q[1:0]];
  assign b = b_is_packed ? widen(b_q[1:0]) : coefficient_t'(b_q);

  // Nothing in a lane ever has to hold still, which saves a multiplexer on each of its bits.
  always_ff @(posedge clk_i) begin
    if (clear_i || !busy_o) begin
      window_q <= '0;
      sums_q   <= '0;
      a_q      <= '0;
      b_q      <= '0;
    end else begin
      if (a_arrives_q) a_q <= arriving[2:0];
      if (b_arrives_q) b_q <= read_data_i;
      else if (state_q == Run) b_q <= b_is_packed ? b_q >> 2 : b_q >> 16;

      if (state_q == Run) begin
        window_q <= {window_q[Lanes-2:0], entering};
        for (int i = 0; i < Lanes; i++) sums_q[i] <= sums_q[i] + window_q[i] * b;
      end else begin
        window_q <= {arriving, window_q[Lanes-1:4]};
        sums_q   <= sums_q >> 4 * CoefficientBits;
      end
    end
  end

  logic unused_alone;
  assign unused_alone = job_q.alone;

  ReadsNeverMeet :
  assert property (@(posedge clk_i) disable iff (clear_i) !(read_a && read_b));

endmodule
