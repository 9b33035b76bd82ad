// Tenca and Koç's kernel (section 3, Figure 5): a pipeline of P processing elements, W bits each.
//
// Element i computes (Z + x_i Y + odd M) / 2, a word a cycle, in carry-save form. The top bit of a
// halved word is the low bit of the word after it, so each word is held for a cycle, and the next
// element starts two cycles later. The code is bit-sliced, as in harris_kernel.
//
// Y and M must end in a word of their own for Z's overflow. Then passes can follow closely.
module tenca_koc_kernel #(
    parameter int W = 16,
    parameter int P = 64
) (
    input logic clk_i,
    input logic clear_i,
    input logic binary_i,

    input logic         start_i,  // with word 0
    input logic         x_i,      // bit i follows start_i by 2 i cycles
    input logic [W-1:0] y_i,
    input logic [W-1:0] m_i,
    input logic [W-1:0] sum_i,
    input logic [W-1:0] carry_i,

    // Each word leaves 2 P + 1 cycles after it was at the inputs.
    output logic [W-1:0] sum_o,
    output logic [W-1:0] carry_o
);

  typedef logic [P-1:0] slice_t;

  // Moves each element's bit to the next element, and a new one into the first.
  function automatic slice_t advance(slice_t slice, logic entering);
    return slice << 1 | slice_t'(entering);
  endfunction

  // Element i adds word 0 when token_q[i] is set, and holds it when held_token_q[i] is.
  slice_t token_q, token_d, held_token_q;
  assign token_d = advance(held_token_q, start_i);

  slice_t partial_sum[W], sum[W];  // of Z + x Y, and of Z + x Y + odd M

  slice_t x_q, odd_q, odd;
  assign odd = (token_q & partial_sum[0]) | (~token_q & odd_q);

  // What slice b takes from the slice below it is at [b]. The top slice's goes to the next word.
  slice_t first_carry[W+1], first_carry_q;
  assign first_carry[0] = first_carry_q;

  logic [W-1:0] last_sum, last_carry;  // what leaves the last element

  for (genvar b = 0; b < W; b++) begin : g_slice
    slice_t sum_q, carry_q, y_q, m_q;  // the word that is being added
    slice_t held_sum, held_carry_q, held_y_q, held_m_q;  // the word before it, with Z halved
    slice_t second_carry;  // weighs twice its slice, so halving leaves it in this one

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
        .sum_o  (sum[b]),
        .carry_o(second_carry)
    );

    if (b == W - 1) begin : g_from_next_word
      assign held_sum = sum[0];
    end else begin : g_from_slice_above
      always_ff @(posedge clk_i) held_sum <= clear_i ? '0 : sum[b+1];
    end

    assign last_sum[b] = held_sum[P-1];
    assign last_carry[b] = held_carry_q[P-1];

    always_ff @(posedge clk_i) begin
      if (clear_i) begin
        held_carry_q <= '0;
        held_y_q     <= '0;
        held_m_q     <= '0;
        sum_q        <= '0;
        carry_q      <= '0;
        y_q          <= '0;
        m_q          <= '0;
      end else begin
        held_carry_q <= second_carry;
        held_y_q     <= y_q;
        held_m_q     <= m_q;
        sum_q        <= advance(held_sum, sum_i[b]);
        carry_q      <= advance(held_carry_q, carry_i[b]);
        y_q          <= advance(held_y_q, y_i[b]);
        m_q          <= advance(held_m_q, m_i[b]);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      token_q       <= '0;
      held_token_q  <= '0;
      x_q           <= '0;
      odd_q         <= '0;
      first_carry_q <= '0;
      sum_o         <= '0;
      carry_o       <= '0;
    end else begin
      token_q       <= token_d;
      held_token_q  <= token_q;
      x_q           <= (token_d & {P{x_i}}) | (~token_d & x_q);
      odd_q         <= odd;
      first_carry_q <= first_carry[W];
      sum_o         <= last_sum;
      carry_o       <= last_carry;
    end
  end

endmodule
