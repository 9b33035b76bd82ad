// The unified core of the paper's Figures 1 and 2.
//
// A column is (a b + c) + (m U + carry), one multiplier for each half, all in one cycle.
module compact_datapath
  import montgomery_pkg::*;
  import compact_pkg::*;
#(
    parameter int W = 8
) (
    input logic  clk_i,
    input logic  run_i,  // low clears the registers
    input mode_t mode_i,

    input stage_e                 stage_i,
    input logic                   at_top_i,
    input logic   [$clog2(W)-1:0] inverse_step_i,

    input logic [W-1:0] a_i,
    input logic [W-1:0] b_i,
    input logic [W-1:0] c_i,
    input logic [W-1:0] m_i,
    input logic [W-1:0] minus_one_i, // q - 1, in the cyclic modes

    output logic [W-1:0] word_o,  // of the column that was computed a cycle ago
    output logic         top_o    // c[N], which is 0 or 1
);

  typedef logic [W-1:0] digit_t;

  digit_t inverse_q, u_q;
  logic [W:0] carry_q, carry_d;

  logic carries, cyclic;
  assign carries = mode_i != ModeBinary;
  assign cyclic  = is_cyclic(mode_i);

  logic [2*W-1:0] first, second;
  logic [2*W:0] sum;

  compact_mac #(
      .W(W)
  ) u_first (
      .carries_i(carries),
      .left_i   (at_top_i ? '0 : a_i),
      .right_i  (b_i),
      .addend_i ({1'b0, at_top_i ? digit_t'(top_o) : c_i}),
      .result_o (first)
  );

  compact_mac #(
      .W(W)
  ) u_second (
      .carries_i(carries),
      .left_i   (stage_i == Quotient ? inverse_q : m_i),
      .right_i  (u_q),
      .addend_i (carry_q),
      .result_o (second)
  );

  assign sum = carries ? {1'b0, first} + {1'b0, second} : {1'b0, first ^ second};
  assign carry_d = cyclic ? '0 : sum[2*W:W];  // the nine gates that NTRU costs

  always_ff @(posedge clk_i) begin
    word_o <= digit_t'(sum) & (cyclic ? minus_one_i : '1);

    // While inverting, the second multiplier gives m[0] U + 1, and each bit of U clears one of it.
    unique case (stage_i)
      Invert:   u_q <= u_q | digit_t'(second) & digit_t'(1) << inverse_step_i;
      Open:     u_q <= digit_t'(first);
      Quotient: u_q <= digit_t'(second);
      default:  ;
    endcase
    if (stage_i == Setup) inverse_q <= u_q;

    if (stage_i inside {Setup, Close}) carry_q <= '0;
    else if (stage_i inside {Cancel, Accumulate}) carry_q <= carry_d;

    if (stage_i == Close) top_o <= carry_q[0];
    else if (stage_i == Pad) top_o <= 1'b0;

    if (!run_i) begin
      word_o    <= '0;
      u_q       <= '0;
      inverse_q <= '0;
      carry_q   <= 1;
      top_o     <= 1'b0;
    end
  end

endmodule
