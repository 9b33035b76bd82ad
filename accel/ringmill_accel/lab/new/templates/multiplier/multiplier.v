// A radix-2 Montgomery multiplier: x y / 2^Width mod m, a bit of x in each cycle.
// Put your own in its place, or make this module a shell around yours.
module multiplier #(
    parameter Width = 256
) (
    input wire clk_i,
    input wire rst_ni,  // synchronous; also low during a wipe, so clear every secret

    input wire             start_i,  // for one cycle
    input wire [Width-1:0] x_i,      // x, y and m hold until done_o rises; x and y are below m
    input wire [Width-1:0] y_i,
    input wire [Width-1:0] m_i,      // odd
    /* verilator lint_off UNUSEDSIGNAL */  // In radix 2, one bit of it is needed, and that is 1.
    input wire [Width-1:0] m_inverse_i,  // -1 / m mod 2^InverseBits
    /* verilator lint_on UNUSEDSIGNAL */

    output reg           done_o,    // rises with the product, in a time that depends on no operand
    output reg [Width:0] product_o  // below 2 m: the wrapper does the final subtraction
);

  localparam CountBits = $clog2(Width + 1);

  reg  [    Width-1:0] x_q;
  reg  [CountBits-1:0] bits_left_q;

  // Both sums are below 4 m. Adding m to an odd one makes it even, so that it can be halved.
  wire [    Width+1:0] with_y = {1'b0, product_o} + {2'b00, y_i & {Width{x_q[0]}}};
  /* verilator lint_off UNUSEDSIGNAL */  // Its lowest bit is 0.
  wire [    Width+1:0] with_m = with_y + {2'b00, m_i & {Width{with_y[0]}}};
  /* verilator lint_on UNUSEDSIGNAL */

  always @(posedge clk_i) begin
    done_o <= 1'b0;
    if (!rst_ni) begin
      x_q         <= 0;
      product_o   <= 0;
      bits_left_q <= 0;
    end else if (start_i) begin
      x_q         <= x_i;
      product_o   <= 0;
      bits_left_q <= Width[CountBits-1:0];
    end else if (bits_left_q != 0) begin
      x_q         <= x_q >> 1;
      product_o   <= with_m[Width+1:1];
      bits_left_q <= bits_left_q - 1'b1;
      done_o      <= bits_left_q == 1;
    end
  end

endmodule
