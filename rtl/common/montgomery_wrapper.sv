// Makes a whole core of a bare start/done multiplier, which is the user's module `multiplier`.
// docs/hardware/own-rtl.md specifies that module.
//
// Operands are shifted from the shell's RAMs into registers as wide as the multiplier, and the
// product is shifted back, 64 bits a cycle.
module montgomery_wrapper
  import port_pkg::*;
  import montgomery_pkg::*;
#(
    parameter int Width = 256,  // bits of the operands, and so of the longest modulus
    parameter int RadixBits = Width,  // the product is X Y / 2^RadixBits
    parameter int InverseBits = 0  // of -1 / M that the multiplier needs; each costs a cycle once
) (
    input logic clk_i,
    input logic rst_ni,

    input  word_t in_tdata_i,
    input  logic  in_tlast_i,
    input  logic  in_tvalid_i,
    output logic  in_tready_o,

    output word_t out_tdata_o,
    output logic  out_tlast_o,
    output logic  out_tvalid_o,
    input  logic  out_tready_i,

    output logic [2:0] activity_o
);

  if (Width < 8 || Width > 4096 || RadixBits < Width || RadixBits > 2 * Width) begin : g_bad_width
    $error("Width must be from 8 to 4096, and RadixBits from Width to twice that");
  end
  if (InverseBits < 0 || InverseBits > Width) begin : g_bad_inverse
    $error("InverseBits must be from 0 to Width");
  end

  localparam int Words = (Width + 63) / 64;
  localparam int IndexBits = index_bits(Width);

  typedef logic [64*Words-1:0] operand_t;

  typedef enum logic [2:0] {
    Rest,
    Fetch,
    Start,
    Compute,
    Return,
    Invert,
    Inverted
  } state_e;

  state_e state_q, state_d;
  size_t count_q;  // cycles in this state

  // The shell.

  size_t bits, last_word;
  word_t x, y, m;
  logic [64*Words:0] product_q;
  logic multiply, wipe, adder_busy, memory_busy;
  logic reply_valid, holding_reply;

  // A word comes a cycle after its address, so word 0 is asked for at rest.
  logic [IndexBits-1:0] address;
  assign address = state_q == Fetch ? IndexBits'(count_q + 1'b1) : '0;

  /* verilator lint_off PINCONNECTEMPTY */  // There is only one mode.
  montgomery_shell #(
      .MaxBits  (Width),
      .RadixStep(RadixBits)
  ) u_shell (
      .out_tvalid_o      (reply_valid),
      .out_tready_i      (out_tready_i && !holding_reply),
      .adder_busy_o      (adder_busy),
      .memory_busy_o     (memory_busy),
      .multiply_o        (multiply),
      .bits_o            (bits),
      .mode_o            (),
      .x_address_i       (address),
      .y_address_i       (address),
      .m_address_i       (address),
      .x_o               (x),
      .y_o               (y),
      .m_o               (m),
      .product_i         (product_q[63:0]),
      .product_carry_i   (product_q[64]),
      .product_valid_i   (state_q == Return),
      .wipe_o            (wipe),
      .multiplier_dirty_i(1'b0),
      .*
  );
  /* verilator lint_on PINCONNECTEMPTY */

  assign last_word = (bits - 1'b1) >> 6;
  assign activity_o = {memory_busy, adder_busy, state_q inside {Start, Compute}};

  // The status of set_modulus waits for the inverse, so that every product takes the same time.

  logic new_modulus;
  assign new_modulus = InverseBits > 0 && reply_valid && out_tlast_o &&
                       out_tdata_o[15:8] == OpSetModulus;
  assign holding_reply = new_modulus && state_q != Inverted;
  assign out_tvalid_o = reply_valid && !holding_reply;

  // The sequence.

  logic done, done_q;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      Rest:     if (multiply || new_modulus) state_d = Fetch;
      Fetch:    if (count_q == size_t'(Words - 1)) state_d = multiply ? Start : Invert;
      Start:    state_d = Compute;
      Compute:  if (done && !done_q) state_d = Return;
      Return:   if (count_q == last_word) state_d = Rest;
      Invert:   if (count_q == size_t'(InverseBits - 1)) state_d = Inverted;
      Inverted: if (out_tready_i) state_d = Rest;
      default:  state_d = Rest;
    endcase
  end

  always_ff @(posedge clk_i) begin
    state_q <= rst_ni ? state_d : Rest;
    count_q <= state_d == state_q && state_q != Rest ? count_q + 1'b1 : '0;
    done_q  <= done;
  end

  // The operands and the product. Words past the modulus's last are stale, and are taken for zero.

  operand_t x_q, y_q, m_q;
  logic [Width:0] product;

  function automatic operand_t shifted_in(operand_t operand, word_t word);
    return operand_t'({count_q <= last_word ? word : word_t'(0), operand} >> 64);
  endfunction

  always_ff @(posedge clk_i) begin
    if (wipe) begin
      x_q <= '0;
      y_q <= '0;
      m_q <= '0;
    end else if (state_q == Fetch) begin
      x_q <= shifted_in(x_q, x);
      y_q <= shifted_in(y_q, y);
      m_q <= shifted_in(m_q, m);
    end

    if (state_q == Compute) product_q <= $bits(product_q)'(product);
    else product_q <= state_q == Return ? product_q >> 64 : '0;
  end

  logic [Width-1:0] m_inverse;

  if (InverseBits > 0) begin : g_inverse
    logic [InverseBits-1:0] inverse;
    assign m_inverse = Width'(inverse);

    montgomery_inverter #(
        .Bits(InverseBits)
    ) u_inverter (
        .clk_i,
        .clear_i  (wipe || (state_q == Fetch && !multiply)),
        .step_i   (state_q == Invert),
        .m_i      (m_q[InverseBits-1:0]),
        .inverse_o(inverse)
    );
  end else begin : g_no_inverse
    assign m_inverse = '0;
  end

  multiplier #(
      .Width(Width)
`ifdef WRAPPED_PARAMETERS  // Those that the manifest sets, each after a comma.
      `WRAPPED_PARAMETERS
`endif
  ) u_multiplier (
      .clk_i,
      .rst_ni     (rst_ni && !wipe),
      .start_i    (state_q == Start),
      .x_i        (x_q[Width-1:0]),
      .y_i        (y_q[Width-1:0]),
      .m_i        (m_q[Width-1:0]),
      .m_inverse_i(m_inverse),
      .done_o     (done),
      .product_o  (product)
  );

endmodule
