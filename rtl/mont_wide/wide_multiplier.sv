// Multiplies two words in two cycles: first tile by tile, and then the sum of the tiles.
module wide_multiplier #(
    parameter int Width = 64
) (
    input  logic             clk_i,
    input  logic [Width-1:0] x_i,
    input  logic [Width-1:0] y_i,
    input  logic             doubles_i,  // a cycle after them
    output logic [2*Width:0] product_o
);

  // A larger tile would not be done in a cycle at 250 MHz.
  localparam int XBits = Width < 32 ? Width : 32;
  localparam int YBits = 16;

  typedef logic [XBits+YBits-1:0] tile_t;
  typedef logic [2*Width-1:0] product_t;

  tile_t tiles_q[Width/XBits][Width/YBits];
  product_t sum;

  always_comb begin
    sum = '0;
    foreach (tiles_q[i, j]) sum += product_t'(tiles_q[i][j]) << (XBits * i + YBits * j);
  end

  always_ff @(posedge clk_i) begin
    foreach (tiles_q[i, j]) begin
      tiles_q[i][j] <= tile_t'(x_i[XBits*i+:XBits]) * tile_t'(y_i[YBits*j+:YBits]);
    end
    product_o <= {1'b0, sum} << doubles_i;
  end

endmodule
