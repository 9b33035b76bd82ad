// The feedback shift register of Figure 1, which steps through a, a x, a x^2, ... in the ring.
//
// Under x^n - x - 1 a coefficient becomes the sum of at most two of those that were loaded.
//
// A clear, a load or a step reaches every lane, so it is registered, and takes effect a cycle late.
module xnet_small_register
  import xnet_pkg::*;
#(
    parameter int unsigned       Lanes  = 1277,
    parameter int unsigned       Alpha  = 16,
    parameter int unsigned       Beta   = 1,
    parameter int unsigned       Width  = 4,
    parameter logic        [2:0] Shapes = 3'b111
) (
    input logic   clk_i,
    input logic   clear_i,
    input shape_e shape_i,
    input count_t n_i,

    // Words enter at the constant term and move up, so the highest comes first.
    input logic                        load_i,
    input logic [Alpha-1:0][Width-1:0] word_i,

    // Entry k is the register times x^k. A step multiplies the register by x^Beta.
    input  logic                                  step_i,
    output logic [Beta-1:0][Lanes-1:0][Width-1:0] powers_o
);

  typedef logic [Lanes-1:0][Width-1:0] polynomial_t;

  logic [$clog2(Lanes)-1:0] top_lane_q;
  logic negate, add_to_x;
  assign negate = Shapes[Negacyclic] && shape_i == Negacyclic;
  assign add_to_x = Shapes[NtruPrime] && shape_i == NtruPrime;

  // Lanes from n up hold leftovers, which nothing reads.
  function automatic polynomial_t times_x(polynomial_t a);
    polynomial_t shifted;
    logic [Width-1:0] overflow;
    overflow = a[top_lane_q];
    shifted = a << Width;
    shifted[0] = negate ? -overflow : overflow;
    shifted[1] = a[0] + (add_to_x ? overflow : '0);
    return shifted;
  endfunction

  polynomial_t small_q;

  assign powers_o[0] = small_q;
  if (Beta == 2) begin : gen_second_power
    assign powers_o[1] = times_x(small_q);
  end

  logic clear_q, load_q, step_q;
  logic [Alpha-1:0][Width-1:0] word_q;

  always_ff @(posedge clk_i) begin
    top_lane_q <= $clog2(Lanes)'(n_i - 1'b1);
    clear_q    <= clear_i;
    load_q     <= load_i;
    step_q     <= step_i;
    word_q     <= load_i ? word_i : '0;

    if (clear_q) small_q <= polynomial_t'(0);
    else if (load_q) small_q <= polynomial_t'({small_q, word_q});
    else if (step_q) small_q <= times_x(powers_o[Beta-1]);
  end

endmodule
