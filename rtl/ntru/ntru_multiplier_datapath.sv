// The ALUs: a window of a's coefficients, one coefficient of b, and a sum for each lane.
module ntru_multiplier_datapath
  import port_pkg::*;
  import ntru_pkg::*;
  import ntru_units_pkg::*;
#(
    parameter int Lanes = 32  // a multiple of 4. Each costs a multiplier and two registers
) (
    input logic clk_i,

    input logic [3:0]        q_bits_i,
    input multiplier_order_t order_i,

    input  wide_t read_data_i,
    output wide_t write_data_o
);

  coefficient_t [Lanes-1:0] window_q, sums_q;
  coefficient_t [3:0] arriving;
  coefficient_t [2:0] a_q;  // the rest of a word whose first was taken straight from the bus
  coefficient_t entering;
  always_comb for (int i = 0; i < 4; i++) arriving[i] = coefficient_t'(read_data_i[i]);
  assign entering = order_i.a_arrives ? arriving[order_i.entering] : a_q[order_i.entering];

  // b's coefficient reaches every lane, so it is widened a cycle ahead.
  word_t b_q, b_d;
  coefficient_t factor_q;
  always_comb begin
    b_d = b_q;
    if (order_i.b_arrives) b_d = read_data_i;
    else if (order_i.multiplies) b_d = order_i.b_is_packed ? b_q >> 2 : b_q >> 16;
  end

  // Nothing in a lane ever has to hold still, which saves a multiplexer on each of its bits.
  always_ff @(posedge clk_i) begin
    if (!order_i.active) begin
      window_q <= '0;
      sums_q   <= '0;
      a_q      <= '0;
      b_q      <= '0;
      factor_q <= '0;
    end else begin
      if (order_i.a_arrives) a_q <= arriving[2:0];
      b_q      <= b_d;
      factor_q <= order_i.b_is_packed ? widen(b_d[1:0]) : coefficient_t'(b_d);

      if (order_i.multiplies) begin
        window_q <= {window_q[Lanes-2:0], entering};
        for (int i = 0; i < Lanes; i++) sums_q[i] <= sums_q[i] + window_q[i] * factor_q;
      end else begin
        window_q <= {arriving, window_q[Lanes-1:4]};
        sums_q   <= sums_q >> 4 * CoefficientBits;
      end
    end
  end

  // A residual is 2 - a b, for Newton's iteration. Fields past coefficient n - 1 are zero.
  always_comb begin
    for (int i = 0; i < 4; i++) begin
      automatic coefficient_t two = i == 0 && order_i.first_word ? coefficient_t'(2) : '0;
      write_data_o[i] = 16'(mod_q(order_i.is_residual ? two - sums_q[i] : sums_q[i], q_bits_i));
      if (!order_i.writes || (i != 0 && order_i.last_word)) write_data_o[i] = '0;
    end
  end

endmodule
