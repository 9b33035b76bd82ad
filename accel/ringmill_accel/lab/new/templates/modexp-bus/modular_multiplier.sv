// x y mod m by doubling and adding, from the top bit of x down. Its cycles depend only on bits_i.
module modular_multiplier #(
    parameter int Width = 256,
    parameter int BitsPerCycle = 1,
    localparam int CountBits = $clog2(Width + 1)
) (
    input logic clk_i,
    input logic clear_i,

    // The inputs hold from start_i until busy_o falls. x and y are below m.
    input logic                 start_i,
    input logic [CountBits-1:0] bits_i,   // of m, at least 1
    input logic [    Width-1:0] x_i,
    input logic [    Width-1:0] y_i,
    input logic [    Width-1:0] m_i,

    output logic             busy_o,
    output logic [Width-1:0] product_o
);

  typedef logic [Width-1:0] number_t;
  typedef logic [Width+1:0] sum_t;  // below 3 m

  function automatic number_t double_and_add(number_t so_far, logic adds);
    sum_t sum = (sum_t'(so_far) << 1) + (adds ? sum_t'(y_i) : '0);
    if (sum >= sum_t'(m_i) << 1) return number_t'(sum - (sum_t'(m_i) << 1));
    return number_t'(sum >= sum_t'(m_i) ? sum - sum_t'(m_i) : sum);
  endfunction

  function automatic number_t take_digit(number_t so_far, logic [BitsPerCycle-1:0] digit);
    for (int i = BitsPerCycle - 1; i >= 0; i--) so_far = double_and_add(so_far, digit[i]);
    return so_far;
  endfunction

  localparam int DigitShift = $clog2(BitsPerCycle);

  logic [CountBits-1:0] digits_left_q;
  logic [$clog2(Width)-1:0] position;
  assign position = $bits(position)'(digits_left_q - 1'b1) << DigitShift;
  assign busy_o   = digits_left_q != 0;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      digits_left_q <= '0;
      product_o     <= '0;
    end else if (start_i) begin
      digits_left_q <= ((bits_i - 1'b1) >> DigitShift) + 1'b1;
      product_o     <= '0;
    end else if (busy_o) begin
      digits_left_q <= digits_left_q - 1'b1;
      product_o     <= take_digit(product_o, x_i[position+:BitsPerCycle]);
    end
  end

endmodule
