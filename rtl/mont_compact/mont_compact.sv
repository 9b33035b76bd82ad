// O'Rourke and Sunar 2003, "Achieving NTRU with Montgomery Multiplication", behind the Montgomery
// command set. docs/engines/mont-compact.md describes the design.
module mont_compact
  import port_pkg::word_t;
  import montgomery_pkg::*;
#(
    parameter int W = 8,  // bits in a word or a coefficient; the multipliers grow as its square
    parameter int Pipelined = 1,  // 0: the paper's seven stages, and no mod-3 reducer
    parameter int MaxBits = 4096,  // the longest modulus; it sizes the RAMs
    parameter int MaxCoefficients = 1024,  // the longest cyclic product; so does this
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

  if (W < 2 || 16 % W != 0 || Pipelined > 1) begin : g_bad_kernel
    $error("W must be 2, 4, 8 or 16, and Pipelined 0 or 1");
  end
  if (MaxBits < 1 || MaxBits > 2048 * W || MaxCoefficients < 1 || MaxCoefficients > 2048)
  begin : g_bad_length
    $error("MaxBits must be from 1 to 2048 W, and MaxCoefficients from 1 to 2048");
  end
  if (Slots < 2 || 256 % Slots != 0) begin : g_bad_slots
    $error("Slots must be a power of two from 2 to 256");
  end

  localparam int MaxCyclicBits = W * MaxCoefficients;
  localparam int IndexBits = index_bits(MaxBits, MaxCyclicBits);
  localparam modes_t Modes = 4'b1 << ModePrime | 4'b1 << ModeBinary | 4'b1 << ModeCyclic |
                             4'(Pipelined) << ModeTernary;

  size_t bits;
  mode_t mode;
  logic [IndexBits-1:0] x_address, y_address, m_address;
  word_t x, y, m, product;
  logic multiply, product_carry, product_valid, wipe, dirty;

  logic kernel_busy, adder_busy, memory_busy;
  assign activity_o = {memory_busy, adder_busy, kernel_busy};

  montgomery_shell #(
      .MaxBits      (MaxBits),
      .MaxCyclicBits(MaxCyclicBits),
      .Slots        (Slots),
      .RadixStep    (W),
      .Modes        (Modes)
  ) u_shell (
      .adder_busy_o      (adder_busy),
      .memory_busy_o     (memory_busy),
      .multiply_o        (multiply),
      .bits_o            (bits),
      .mode_o            (mode),
      .x_address_i       (x_address),
      .y_address_i       (y_address),
      .m_address_i       (m_address),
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

  compact_multiplier #(
      .W        (W),
      .Pipelined(Pipelined == 1),
      .IndexBits(IndexBits)
  ) u_multiplier (
      .clk_i,
      .rst_ni,
      .run_i          (multiply),
      .bits_i         (bits),
      .mode_i         (mode),
      .x_address_o    (x_address),
      .y_address_o    (y_address),
      .m_address_o    (m_address),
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
