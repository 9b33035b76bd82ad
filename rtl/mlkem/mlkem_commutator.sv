// Exchanges the high half of each beat with the low half of the beat that comes Distance later.
//
// So a bit of the coefficients' index that chose the beat now chooses the half, where a butterfly
// can work on it. Doing it twice restores the order. The output is Distance cycles late.
module mlkem_commutator #(
    parameter int HalfBits = 24,
    parameter int Distance = 1    // a power of two
) (
    input logic clk_i,
    input logic clear_i,

    input logic                     valid_i,
    input logic [1:0][HalfBits-1:0] beat_i,

    output logic                     valid_o,
    output logic [1:0][HalfBits-1:0] beat_o
);

  logic [$clog2(Distance):0] count_q;
  logic [Distance-1:0] valid_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      count_q <= '0;
      valid_q <= '0;
    end else begin
      count_q <= count_q + $bits(count_q)'(valid_i);
      valid_q <= Distance'({valid_q, valid_i});
    end
  end

  logic crossed;
  logic [HalfBits-1:0] low, high;
  assign crossed = count_q[$clog2(Distance)];
  assign valid_o = valid_q[Distance-1];
  assign beat_o  = {crossed ? beat_i[0] : high, low};

  delay_line #(
      .Width (HalfBits),
      .Cycles(Distance)
  ) u_high (
      .clk_i,
      .data_i(beat_i[1]),
      .data_o(high)
  );

  delay_line #(
      .Width (HalfBits),
      .Cycles(Distance)
  ) u_low (
      .clk_i,
      .data_i(crossed ? high : beat_i[0]),
      .data_o(low)
  );

endmodule
