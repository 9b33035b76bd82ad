// The unified core of the paper's Figures 1 and 2, with the additions of its section 7.
//
// A column is (a b + c) + (m U + carry), one multiplier for each half. Modulo x^N - 1 the second
// half only moves column 0 to column N, so the pipelined design gives that multiplier the next
// column instead.
module compact_datapath
  import montgomery_pkg::*;
  import compact_pkg::*;
#(
    parameter int W = 8,
    parameter bit Pipelined = 1
) (
    input logic                   clk_i,
    input logic                   run_i,          // low clears the registers
    input mode_t                  mode_i,
    input logic                   pairs_i,
    input stage_e                 stage_i,
    input logic                   at_top_i,
    input logic                   ends_row_i,
    input logic   [$clog2(W)-1:0] inverse_bit_i,

    input logic [W-1:0] a_i,
    input logic [W-1:0] b_i,
    input logic [W-1:0] c_i,
    input logic [W-1:0] m_i,
    input logic [W-1:0] odd_a_i,     // of the second column of a pair
    input logic [W-1:0] odd_c_i,
    input logic [W-1:0] minus_one_i, // q - 1, in the cyclic modes

    output logic [W-1:0] low_o,   // this column's word
    output logic [W-1:0] held_o,  // a cycle old: low_o or, when pipelined, a pair's second word
    output logic         top_o    // c[N], which is 0 or 1
);

  typedef logic [W-1:0] digit_t;

  digit_t inverse_q, u_q;
  logic [W:0] carry_q, carry_d;

  logic carries, cyclic, pairing;
  assign carries = mode_i != ModeBinary;
  assign cyclic  = is_cyclic(mode_i);
  assign pairing = pairs_i && !at_top_i;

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
      .left_i   (pairing ? odd_a_i : stage_i == Quotient ? inverse_q : m_i),
      .right_i  (pairing ? b_i : u_q),
      .addend_i (pairing ? {1'b0, odd_c_i} : carry_q),
      .result_o (second)
  );

  assign sum = carries ? {1'b0, first} + {1'b0, second} : {1'b0, first ^ second};
  assign carry_d = cyclic ? '0 : sum[2*W:W];  // the nine gates that NTRU costs

  // Modulo 3 a column is at most 2 * 2 + 2. This is the residue of each number of three bits.
  localparam logic [7:0][1:0] Mod3 = {2'd1, 2'd0, 2'd2, 2'd1, 2'd0, 2'd2, 2'd1, 2'd0};

  logic   ternary;
  digit_t mask;
  assign ternary = Pipelined && mode_i == ModeTernary;
  assign mask = cyclic ? minus_one_i : '1;

  localparam int ColumnBits = W < 3 ? 3 : W;
  logic [ColumnBits-1:0] column;
  digit_t odd_low;
  assign column  = pairing ? ColumnBits'(first) : ColumnBits'(sum);
  assign low_o   = ternary ? digit_t'(Mod3[3'(column)]) : digit_t'(column) & mask;
  assign odd_low = ternary ? digit_t'(Mod3[3'(second)]) : digit_t'(second) & mask;

  always_ff @(posedge clk_i) begin
    held_o <= Pipelined ? odd_low : low_o;

    // While inverting, the second multiplier gives m[0] U + 1, and each bit of U clears one of it.
    unique case (stage_i)
      Invert:   u_q <= u_q | digit_t'(second) & digit_t'(1) << inverse_bit_i;
      Open:     u_q <= digit_t'(first);
      Quotient: u_q <= digit_t'(second);
      Cancel:   if (pairs_i) u_q <= low_o;
      default:  ;
    endcase
    if (stage_i == Setup) inverse_q <= u_q;

    if (stage_i == Setup || ends_row_i) carry_q <= '0;
    else if (stage_i inside {Cancel, Accumulate}) carry_q <= carry_d;

    if (ends_row_i) top_o <= Pipelined ? carry_d[0] : carry_q[0];
    else if (stage_i == Pad) top_o <= 1'b0;

    if (!run_i) begin
      held_o    <= '0;
      u_q       <= '0;
      inverse_q <= '0;
      carry_q   <= 1;
      top_o     <= 1'b0;
    end
  end

endmodule
