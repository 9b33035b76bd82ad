// Harris et al. 2005, "An Improved Unified Scalable Radix-2 Montgomery Multiplier", behind the
// Montgomery command set. docs/engines/mont-scalable.md describes the design.
module mont_scalable
  import port_pkg::word_t;
  import montgomery_pkg::*;
#(
    parameter int W = 16,  // bits in a processing element: a power of two, from 2 to 64
    parameter int P = 64,  // processing elements: a multiple of W
    parameter int TencaKoc = 0,  // 1: the architecture that the paper improves on
    parameter int MaxBits = 4096,  // the longest modulus; it sizes the RAMs
    parameter int Slots = 32  // residues held: a power of two, up to 256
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

  // A bad kernel is never elaborated, since a tool would stop at its widths before this message.
  localparam bit BadKernel = W < 2 || 64 % W != 0 || P < W || P % W != 0;
  if (BadKernel) begin : g_bad_kernel
    $error("W must be 2, 4, 8, 16, 32 or 64, and P a multiple of W");
  end
  if (TencaKoc > 1) begin : g_bad_architecture
    $error("TencaKoc must be 0 or 1");
  end
  if (MaxBits < 1 || MaxBits > 32768 || Slots < 2 || 256 % Slots != 0) begin : g_bad_memory
    $error("MaxBits must be from 1 to 32768, and Slots a power of two from 2 to 256");
  end

  localparam int IndexBits = index_bits(MaxBits);

  size_t bits;
  mode_t mode;
  logic [IndexBits-1:0] x_address, y_address;
  word_t x, y, m, product;
  logic multiply, product_carry, product_valid, wipe, dirty;

  logic kernel_busy, adder_busy, memory_busy;
  assign activity_o = {memory_busy, adder_busy, kernel_busy};

  montgomery_shell #(
      .MaxBits  (MaxBits),
      .Slots    (Slots),
      .RadixStep(P),
      .Modes    (4'b1 << ModePrime | 4'b1 << ModeBinary)
  ) u_shell (
      .adder_busy_o      (adder_busy),
      .memory_busy_o     (memory_busy),
      .multiply_o        (multiply),
      .bits_o            (bits),
      .mode_o            (mode),
      .x_address_i       (x_address),
      .y_address_i       (y_address),
      .m_address_i       (y_address),
      .x_o               (x),
      .y_o               (y),
      .m_o               (m),
      .product_i         (product),
      .product_carry_i   (product_carry),
      .product_valid_i   (product_valid),
      .wipe_o            (wipe),
      .multiplier_dirty_i(dirty),
      .*
  );

  scalable_multiplier #(
      .W        (BadKernel ? 2 : W),
      .P        (BadKernel ? 2 : P),
      .TencaKoc (TencaKoc == 1),
      .MaxBits  (MaxBits),
      .IndexBits(IndexBits)
  ) u_multiplier (
      .clk_i,
      .rst_ni,
      .run_i          (multiply),
      .bits_i         (bits),
      .binary_i       (mode == ModeBinary),
      .x_address_o    (x_address),
      .y_address_o    (y_address),
      .x_i            (x),
      .y_i            (y),
      .m_i            (m),
      .product_o      (product),
      .product_carry_o(product_carry),
      .product_valid_o(product_valid),
      .wipe_i         (wipe),
      .dirty_o        (dirty),
      .kernel_busy_o  (kernel_busy)
  );

endmodule
