// The scalable multiplier (Figure 3): either kernel, its sequencer, and the way back for Z.
//
// For a modulus of n bits, Y and M have e = ceil(n / W) words, and X takes k = ceil(n / P) passes,
// which the paper calls kernel cycles. The product is X Y / 2^(k P) mod M, and below 2M.
// montgomery_shell describes the ports.
module scalable_multiplier
  import port_pkg::word_t;
  import montgomery_pkg::size_t;
#(
    parameter int W = 16,
    parameter int P = 64,
    parameter bit TencaKoc = 1'b0,
    parameter int MaxBits = 4096,
    parameter int IndexBits = 6
) (
    input logic  clk_i,
    input logic  rst_ni,
    input logic  run_i,
    input size_t bits_i,
    input logic  binary_i,

    output logic  [IndexBits-1:0] x_address_o,
    output logic  [IndexBits-1:0] y_address_o,  // and M's
    input  word_t                 x_i,
    input  word_t                 y_i,
    input  word_t                 m_i,

    output word_t product_o,
    output logic  product_carry_o,
    output logic  product_valid_o,

    input  logic wipe_i,
    output logic dirty_o,
    output logic kernel_busy_o
);

  localparam int Lanes = 64 / W;  // kernel words in a RAM word
  localparam int MaxWords = (MaxBits + W - 1) / W;

  // Each element starts Stagger cycles after the one before it. A pass is e + ExtraWords long.
  localparam int Stagger = TencaKoc ? 2 : 1;
  localparam int ExtraWords = TencaKoc ? 1 : P / W + 1;

  // The kernel holds all of an operand of up to this many words. Longer ones need the queue.
  localparam int KernelWords = Stagger * P;

  // From word 0 of a pass at the kernel's inputs, to word 0 of its result at the outputs.
  localparam int Latency = KernelWords + ExtraWords;

  // The way through the queue is at least two cycles longer than the bypass.
  localparam int MinQueuedWords = KernelWords + 2;
  localparam int QueueDepth = MaxWords > MinQueuedWords ? MaxWords - KernelWords - 1 : 2;

  // Counts the bits of X, or the cycles of the last pass.
  typedef logic [$clog2(MaxBits + Latency + 64)-1:0] count_t;

  // What follows from the modulus's length. It settles in two cycles, before a product can start.

  count_t words_q, span, last_cycle_q;  // e, max(e, KernelWords), and the last cycle of a pass
  logic [$clog2(QueueDepth)-1:0] last_entry_q;
  logic queued, queued_q;  // the paper's case I
  assign queued = words_q > count_t'(KernelWords);
  assign span = !queued ? count_t'(KernelWords) :
                words_q > count_t'(MinQueuedWords) ? words_q : count_t'(MinQueuedWords);

  always_ff @(posedge clk_i) begin
    words_q      <= count_t'((bits_i + size_t'(W - 1)) / size_t'(W));
    queued_q     <= queued;
    last_cycle_q <= span + count_t'(ExtraWords - 1);
    last_entry_q <= $bits(last_entry_q)'(span - count_t'(MinQueuedWords));
  end

  // The sequencer. In cycle j of a pass, word j and its bit j / Stagger of X enter the kernel.
  // That bit goes to every element, so each but bit 0 is picked from its RAM word a turn ahead.

  count_t cycle_q, cycle_d, x_bit_q, x_bit_d;  // the bit that is being picked
  logic just_begun_q, first_pass_q, x_remains_q, x_q, next_x_bit, next_pass;
  assign next_x_bit = cycle_q < count_t'(KernelWords) && (Stagger == 1 || cycle_q[0]);
  assign next_pass = x_remains_q && cycle_q == last_cycle_q;
  assign cycle_d = !run_i || next_pass ? '0 : cycle_q + 1'b1;
  assign x_bit_d = !run_i ? count_t'(1) : next_x_bit ? x_bit_q + 1'b1 : x_bit_q;

  always_ff @(posedge clk_i) begin
    cycle_q      <= cycle_d;
    x_bit_q      <= x_bit_d;
    just_begun_q <= !run_i;
    first_pass_q <= !run_i || (first_pass_q && !next_pass);
    x_remains_q  <= !run_i || (x_remains_q && !(next_x_bit && x_bit_q == count_t'(bits_i)));

    if (!run_i) x_q <= 1'b0;
    else if (next_x_bit) x_q <= x_i[6'(x_bit_q)];
  end

  assign x_address_o = IndexBits'(x_bit_d >> 6);
  assign y_address_o = IndexBits'(cycle_d / count_t'(Lanes));

  // From word 0 in the first element, to the last pass's last word in the last element.
  assign kernel_busy_o = run_i && !just_begun_q &&
                         cycle_q < words_q + count_t'(Latency - Stagger + 1);

  // The kernel. Z is below 2M, so it has one word more than M.

  logic [5:0] lane_offset;
  logic start, x, feeding_operands, feeding_z;
  assign lane_offset = 6'(cycle_q * W);
  assign start = cycle_q == '0;
  assign x = just_begun_q ? x_i[0] : x_remains_q && x_q;
  assign feeding_operands = cycle_q < words_q;
  assign feeding_z = cycle_q <= words_q && !first_pass_q;

  // A polynomial's top term is not stored. It may fall in the word after M's last.
  logic [W-1:0] top_term, y, m;
  assign top_term = W'(binary_i && cycle_q == count_t'(bits_i / size_t'(W))) << bits_i % size_t'(W);
  assign y = feeding_operands ? y_i[lane_offset+:W] : '0;
  assign m = (feeding_operands ? m_i[lane_offset+:W] : '0) | top_term;

  logic [W-1:0] sum, carry, waiting_sum, waiting_carry, fed_sum, fed_carry;
  assign fed_sum   = !feeding_z ? '0 : queued_q ? waiting_sum : sum;
  assign fed_carry = !feeding_z ? '0 : queued_q ? waiting_carry : carry;

  // The carry-propagate adder.

  logic [W-1:0] z;
  logic z_carry_q, z_carry_d;
  assign {z_carry_d, z} = {1'b0, sum} + {1'b0, carry} + (W + 1)'(z_carry_q);

  // Tenca and Koç queue Z in carry-save form. Harris adds it up first, for half the width.

  localparam int QueueWidth = TencaKoc ? 2 * W : W;
  logic [QueueWidth-1:0] entering, waiting;
  assign {waiting_carry, waiting_sum} = (2 * W)'(waiting);

  if (TencaKoc) begin : g_tenca_koc
    assign entering = {carry, sum};

    tenca_koc_kernel #(
        .W(W),
        .P(P)
    ) u_kernel (
        .clk_i,
        .clear_i(!run_i),
        .binary_i,
        .start_i(start),
        .x_i    (x),
        .y_i    (y),
        .m_i    (m),
        .sum_i  (fed_sum),
        .carry_i(fed_carry),
        .sum_o  (sum),
        .carry_o(carry)
    );
  end else begin : g_harris
    assign entering = z;

    harris_kernel #(
        .W(W),
        .P(P)
    ) u_kernel (
        .clk_i,
        .clear_i(!run_i),
        .binary_i,
        .start_i(start),
        .x_i    (x),
        .y_i    (y),
        .m_i    (m),
        .sum_i  (fed_sum),
        .carry_i(fed_carry),
        .sum_o  (sum),
        .carry_o(carry)
    );
  end

  scalable_queue #(
      .Width(QueueWidth),
      .Depth(QueueDepth)
  ) u_queue (
      .clk_i,
      .rst_ni,
      .run_i (run_i && queued_q),
      .last_i(last_entry_q),
      .word_i(entering),
      .word_o(waiting),
      .wipe_i,
      .dirty_o
  );

  // The last pass runs on, while its result is gathered into RAM words.

  logic draining, at_last_lane;
  assign draining = !x_remains_q && cycle_q >= count_t'(Latency);
  assign at_last_lane = lane_offset == 6'((Latency - 1) * W);
  assign product_carry_o = z[0];

  always_ff @(posedge clk_i) begin
    z_carry_q       <= run_i && z_carry_d;
    product_o       <= run_i ? product_o >> W | word_t'(z) << (64 - W) : '0;
    product_valid_o <= run_i && draining && at_last_lane;
  end

endmodule
