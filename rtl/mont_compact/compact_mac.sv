// A W x W dual-field multiplier with an addend: a tree of carry-save adders, whose carries are cut
// for binary polynomials.
module compact_mac #(
    parameter int W = 8
) (
    input  logic           carries_i,  // the paper's f_sel[0]
    input  logic [  W-1:0] left_i,
    input  logic [  W-1:0] right_i,
    input  logic [    W:0] addend_i,   // at most 2 (2^W - 1), so that the result fits
    output logic [2*W-1:0] result_o
);

  typedef logic [2*W-1:0] row_t;

  // A queue of rows. Each of W - 1 adders takes the oldest three and appends two, leaving two.
  localparam int Rows = W + 1 + 2 * (W - 1);
  row_t rows[Rows]  /* verilator split_var */;

  for (genvar k = 0; k < W; k++) begin : g_partial_product
    assign rows[k] = row_t'(W'(left_i & {W{right_i[k]}})) << k;
  end
  assign rows[W] = row_t'(addend_i);

  for (genvar k = 0; k < W - 1; k++) begin : g_adder
    row_t half_sum, majority;
    assign half_sum = rows[3*k] ^ rows[3*k+1];
    assign majority = rows[3*k] & rows[3*k+1] | half_sum & rows[3*k+2];
    assign rows[W+1+2*k] = half_sum ^ rows[3*k+2];
    assign rows[W+2+2*k] = (majority & {2 * W{carries_i}}) << 1;
  end

  // Without carries the last row is zero, so this adder needs no second field.
  assign result_o = rows[Rows-2] + rows[Rows-1];

endmodule
