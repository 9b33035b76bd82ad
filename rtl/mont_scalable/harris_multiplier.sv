// Harris's multiplier (Figures 3 and 4): the kernel, its sequencer, and the way back for Z.
//
// For a modulus of n bits, Y and M have e = ceil(n / W) words, and X takes k = ceil(n / P) passes,
// which the paper calls kernel cycles. The product is X Y / 2^(k P) mod M, and below 2M.
// montgomery_shell describes the ports.
module harris_multiplier
  import port_pkg::word_t;
  import montgomery_pkg::size_t;
#(
    parameter int W = 16,
    parameter int P = 64,
    parameter int MaxBits = 4096,
    parameter int IndexBits = 6
) (
    input logic  clk_i,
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

  // Word 0 of a pass's result follows its P/W zero words through the kernel's P + 1 registers.
  localparam int Latency = P + P / W + 1;

  // The way through the queue is at least two cycles longer than the bypass.
  localparam int MinQueuedWords = P + 2;
  localparam int QueueDepth = MaxWords > MinQueuedWords ? MaxWords - P - 1 : 2;

  // Counts the bits of X, or the cycles of the last pass.
  typedef logic [$clog2(MaxBits + Latency + 64)-1:0] count_t;

  // The sequencer. In cycle j of a pass, word j and the pass's bit j of X enter the kernel.

  count_t words, span;  // e, and the paper's max(e, p)
  logic queued;  // the paper's case I
  assign words = count_t'((bits_i + size_t'(W - 1)) / size_t'(W));
  assign queued = words > count_t'(P);
  assign span = !queued ? count_t'(P) :
                words > count_t'(MinQueuedWords) ? words : count_t'(MinQueuedWords);

  count_t cycle_q, cycle_d, x_bit_q, x_bit_d;
  logic first_pass_q, x_remains, next_pass;
  assign x_remains = x_bit_q < count_t'(bits_i);
  assign next_pass = x_remains && cycle_q == span + count_t'(P / W);
  assign cycle_d = !run_i || next_pass ? '0 : cycle_q + 1'b1;
  assign x_bit_d = !run_i ? '0 : x_bit_q + count_t'(cycle_q < count_t'(P));

  always_ff @(posedge clk_i) begin
    cycle_q      <= cycle_d;
    x_bit_q      <= x_bit_d;
    first_pass_q <= !run_i || (first_pass_q && !next_pass);
  end

  assign x_address_o = IndexBits'(x_bit_d >> 6);
  assign y_address_o = IndexBits'(cycle_d / count_t'(Lanes));

  // From word 0 in the first element, to the last pass's last word in the last element.
  assign kernel_busy_o = run_i && !(first_pass_q && cycle_q == '0) &&
                         cycle_q < words + count_t'(Latency);

  // The kernel. Z is below 2M, so it has one word more than M.

  logic [W-1:0] sum, carry, waiting;
  logic [5:0] lane_offset;
  logic feeding_operands, feeding_z;
  assign lane_offset = 6'(cycle_q * W);
  assign feeding_operands = cycle_q < words;
  assign feeding_z = cycle_q <= words && !first_pass_q;

  // A polynomial's top term is not stored. It may fall in the word after M's last.
  logic [W-1:0] top_term;
  assign top_term = W'(binary_i && cycle_q == count_t'(bits_i / size_t'(W))) << bits_i % size_t'(W);

  harris_kernel #(
      .W(W),
      .P(P)
  ) u_kernel (
      .clk_i,
      .clear_i(!run_i),
      .binary_i,
      .start_i(cycle_q == '0),
      .x_i    (x_remains && x_i[6'(x_bit_q)]),
      .y_i    (feeding_operands ? y_i[lane_offset+:W] : '0),
      .m_i    ((feeding_operands ? m_i[lane_offset+:W] : '0) | top_term),
      .sum_i  (!feeding_z ? '0 : queued ? waiting : sum),
      .carry_i(feeding_z && !queued ? carry : '0),
      .sum_o  (sum),
      .carry_o(carry)
  );

  // The carry-propagate adder, for the queue and for the product.

  logic [W-1:0] z;
  logic z_carry_q, z_carry_d;
  assign {z_carry_d, z} = {1'b0, sum} + {1'b0, carry} + (W + 1)'(z_carry_q);

  harris_queue #(
      .W    (W),
      .Depth(QueueDepth)
  ) u_queue (
      .clk_i,
      .run_i (run_i && queued),
      .last_i($clog2(QueueDepth)'(span - count_t'(MinQueuedWords))),
      .word_i(z),
      .word_o(waiting),
      .wipe_i,
      .dirty_o
  );

  // The last pass runs on, while its result is gathered into RAM words.

  logic draining, at_last_lane;
  assign draining = !x_remains && cycle_q >= count_t'(Latency);
  assign at_last_lane = lane_offset == 6'((Latency - 1) * W);
  assign product_carry_o = z[0];

  always_ff @(posedge clk_i) begin
    z_carry_q       <= run_i && z_carry_d;
    product_o       <= run_i ? product_o >> W | word_t'(z) << (64 - W) : '0;
    product_valid_o <= run_i && draining && at_last_lane;
  end

endmodule
