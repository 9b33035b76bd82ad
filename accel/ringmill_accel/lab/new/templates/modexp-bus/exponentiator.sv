// base^exponent mod modulus, behind APB. It squares and multiplies for every bit of the exponent,
// so its cycles depend only on the two lengths.
//
//   0x0000  control        write 1 to start, or 2 to clear every number
//   0x0004  status         bit 0 is set when the result is ready
//   0x0008  width          reads as Width
//   0x000c  modulus bits   1 to Width
//   0x0010  exponent bits  1 to Width
//   0x1000  modulus        32 bits a word, the lowest first; at least 2
//   0x2000  base           below the modulus
//   0x3000  exponent
//   0x4000  result
//
// Any other transfer is an error, and so is a write while the core is at work.
module exponentiator #(
    parameter int Width = 256,
    parameter int BitsPerCycle = 1
) (
    input logic pclk,
    input logic presetn,

    input  logic        psel,
    input  logic        penable,
    input  logic        pwrite,
    input  logic [15:0] paddr,
    input  logic [31:0] pwdata,
    output logic [31:0] prdata,
    output logic        pready,
    output logic        pslverr,

    output logic busy_o
);

  if (Width % 32 != 0 || Width < 64 || Width > 4096 || !(BitsPerCycle inside {1, 2, 4, 8}))
  begin : g_bad_parameters
    $error("Width must be a multiple of 32 from 64 to 4096, and BitsPerCycle 1, 2, 4 or 8");
  end

  localparam int Words = Width / 32;
  localparam int CountBits = $clog2(Width + 1);

  typedef logic [Words-1:0][31:0] number_t;

  typedef enum logic [3:0] {
    Registers,
    Modulus,
    Base,
    Exponent,
    Result
  } region_e;

  typedef enum logic [9:0] {
    Control,
    Status,
    WidthRegister,
    ModulusBits,
    ExponentBits
  } register_e;

  typedef enum logic [1:0] {
    Idle,
    Square,
    Multiply
  } state_e;

  state_e state_q;
  number_t modulus_q, base_q, exponent_q, result_q;
  logic [CountBits-1:0] modulus_bits_q, bits_left_q;

  // The bus.

  region_e region;
  register_e register;
  logic [$clog2(Words)-1:0] word;
  assign region   = region_e'(paddr[15:12]);
  assign register = register_e'(paddr[11:2]);
  assign word     = paddr[2+:$bits(word)];

  logic is_word, readable, writable, writes;
  assign is_word = 32'(paddr[11:2]) < Words;
  assign readable = region == Registers ? register inside {Status, WidthRegister}
                                        : region == Result && is_word;
  assign writable = region == Registers ? register inside {Control, ModulusBits, ExponentBits}
                                        : region inside {Modulus, Base, Exponent} && is_word;

  assign pready = 1'b1;
  assign pslverr = psel && penable &&
                   (paddr[1:0] != 0 || !(pwrite ? writable && state_q == Idle : readable));
  assign writes = psel && penable && pwrite && !pslverr;
  assign prdata = region == Result ? result_q[word] :
                  register == Status ? 32'(state_q == Idle) : 32'(Width);

  logic starts, clears;
  assign starts = writes && region == Registers && register == Control && pwdata[0];
  assign clears = !presetn || (writes && region == Registers && register == Control && pwdata[1]);

  // The exponentiation, from the exponent's top bit down.

  logic begins_product_q, has_product;
  logic [Width-1:0] product, exponent;
  assign has_product = state_q != Idle && !begins_product_q && !busy_o;
  assign exponent = exponent_q;

  modular_multiplier #(
      .Width(Width),
      .BitsPerCycle(BitsPerCycle)
  ) u_multiplier (
      .clk_i    (pclk),
      .clear_i  (clears),
      .start_i  (begins_product_q),
      .bits_i   (modulus_bits_q),
      .x_i      (result_q),
      .y_i      (state_q == Square ? result_q : base_q),
      .m_i      (modulus_q),
      .busy_o,
      .product_o(product)
  );

  always_ff @(posedge pclk) begin
    begins_product_q <= 1'b0;
    if (clears) begin
      state_q    <= Idle;
      modulus_q  <= '0;
      base_q     <= '0;
      exponent_q <= '0;
      result_q   <= '0;
    end else if (starts) begin
      state_q          <= Square;
      result_q         <= number_t'(1);
      begins_product_q <= 1'b1;
    end else if (writes) begin
      if (region == Modulus) modulus_q[word] <= pwdata;
      if (region == Base) base_q[word] <= pwdata;
      if (region == Exponent) exponent_q[word] <= pwdata;
      if (region == Registers && register == ModulusBits) modulus_bits_q <= CountBits'(pwdata);
      if (region == Registers && register == ExponentBits) bits_left_q <= CountBits'(pwdata);
    end else if (has_product && state_q == Square) begin
      state_q          <= Multiply;
      result_q         <= product;
      bits_left_q      <= bits_left_q - 1'b1;
      begins_product_q <= 1'b1;
    end else if (has_product) begin
      state_q          <= bits_left_q == 0 ? Idle : Square;
      begins_product_q <= bits_left_q != 0;
      if (exponent[bits_left_q[$clog2(Width)-1:0]]) result_q <= product;
    end
  end

endmodule
