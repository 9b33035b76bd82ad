// Finds -1 / M mod 2^Bits, a bit in each cycle, for multipliers that work on digits.
//
// The sum is 1 + M times the bits found so far, shifted down. Each bit is chosen to make it even.
module montgomery_inverter #(
    parameter int Bits = 64
) (
    input logic clk_i,
    input logic clear_i,
    input logic step_i,   // after Bits steps, the inverse is whole

    input  logic [Bits-1:0] m_i,
    output logic [Bits-1:0] inverse_o
);

  logic [Bits-1:0] sum_q;
  logic [  Bits:0] sum;
  assign sum = {1'b0, sum_q} + {1'b0, m_i & {Bits{sum_q[0]}}};

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      sum_q     <= Bits'(1);
      inverse_o <= '0;
    end else if (step_i) begin
      sum_q     <= Bits'(sum >> 1);
      inverse_o <= Bits'({sum_q[0], inverse_o} >> 1);
    end
  end

endmodule
