// Harris's kernel (section 4, Figure 8): a pipeline of P processing elements, W bits each.
//
// Element i computes Z + x_i Y + odd M, a word a cycle, in carry-save form. It passes Z on as it is
// and Y and M shifted left, so the next element can start one cycle later. One pass turns Z into
// 2^P times its next value, whose low P/W words are zero in both sum and carry.
//
// The code is bit-sliced: a slice_t holds the same bit cell's signal in every element, and moving
// to the next element is a shift by one place. It is the same circuit as P instances of Figure 8,
// and simulates several times faster.
//
// Y and M must end in P/W + 1 zero words. These flush the carries, so passes can follow closely.
module harris_kernel #(
    parameter int W = 16,
    parameter int P = 64
) (
    input logic clk_i,
    input logic clear_i,
    input logic binary_i,

    input logic         start_i,  // with word 0
    input logic         x_i,      // bit i follows start_i by i cycles
    input logic [W-1:0] y_i,
    input logic [W-1:0] m_i,
    input logic [W-1:0] sum_i,
    input logic [W-1:0] carry_i,

    // Each word leaves P + 1 cycles after it was at the inputs.
    output logic [W-1:0] sum_o,
    output logic [W-1:0] carry_o
);

  typedef logic [P-1:0] slice_t;

  // Moves each element's bit to the next element, and a new one into the first.
  function automatic slice_t advance(slice_t slice, logic entering);
    return slice << 1 | slice_t'(entering);
  endfunction

  // Element i's least significant bit is bit i % W of word i / W.
  localparam slice_t LowBitInSlice0 = {(P / W) {{(W - 1) {1'b0}}, 1'b1}};

  // Word 0 is in element i when token_q[i] is set, so word i / W is there i / W cycles later.
  logic [P+P/W-2:0] token_q, token_d;
  slice_t has_low_word;
  assign token_d = {token_q[P+P/W-3:0], start_i};

  for (genvar group = 0; group < P / W; group++) begin : g_token
    assign has_low_word[group*W+:W] = token_q[group*(W+1)+:W];
  end

  slice_t x_q, odd_q, odd, low_bit;
  assign odd = (has_low_word & low_bit) | (~has_low_word & odd_q);

  // What slice b takes from the slice below it is at [b]. What leaves the top slice waits a cycle,
  // and enters slice 0 with the next word.
  slice_t first_carry[W+1], second_carry[W+1], shifted_y[W+1], shifted_m[W+1];
  slice_t first_carry_q, second_carry_q, top_y_q, top_m_q;
  assign first_carry[0] = first_carry_q;
  assign second_carry[0] = second_carry_q;
  assign shifted_y[0] = top_y_q;
  assign shifted_m[0] = top_m_q;

  slice_t partial_sum[W];  // of Z + x Y

  always_comb begin
    low_bit = '0;
    for (int b = 0; b < W; b++) low_bit |= partial_sum[b] & (LowBitInSlice0 << b);
  end

  logic [W-1:0] last_sum, last_carry;  // what leaves the last element

  for (genvar b = 0; b < W; b++) begin : g_slice
    slice_t sum_q, carry_q, y_q, m_q, sum;

    dual_field_adder #(
        .Width(P)
    ) u_add_y (
        .binary_i,
        .a_i    (sum_q),
        .b_i    (carry_q),
        .c_i    (x_q & y_q),
        .sum_o  (partial_sum[b]),
        .carry_o(first_carry[b+1])
    );

    dual_field_adder #(
        .Width(P)
    ) u_add_m (
        .binary_i,
        .a_i    (partial_sum[b]),
        .b_i    (first_carry[b]),
        .c_i    (odd & m_q),
        .sum_o  (sum),
        .carry_o(second_carry[b+1])
    );

    assign shifted_y[b+1] = y_q;
    assign shifted_m[b+1] = m_q;
    assign last_sum[b] = sum[P-1];
    assign last_carry[b] = second_carry[b][P-1];

    always_ff @(posedge clk_i) begin
      if (clear_i) begin
        sum_q   <= '0;
        carry_q <= '0;
        y_q     <= '0;
        m_q     <= '0;
      end else begin
        sum_q   <= advance(sum, sum_i[b]);
        carry_q <= advance(second_carry[b], carry_i[b]);
        y_q     <= advance(shifted_y[b], y_i[b]);
        m_q     <= advance(shifted_m[b], m_i[b]);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      token_q        <= '0;
      x_q            <= '0;
      odd_q          <= '0;
      first_carry_q  <= '0;
      second_carry_q <= '0;
      top_y_q        <= '0;
      top_m_q        <= '0;
      sum_o          <= '0;
      carry_o        <= '0;
    end else begin
      token_q        <= token_d;
      x_q            <= (token_d[P-1:0] & {P{x_i}}) | (~token_d[P-1:0] & x_q);
      odd_q          <= odd;
      first_carry_q  <= first_carry[W];
      second_carry_q <= second_carry[W];
      top_y_q        <= shifted_y[W];
      top_m_q        <= shifted_m[W];
      sum_o          <= last_sum;
      carry_o        <= last_carry;
    end
  end

endmodule
