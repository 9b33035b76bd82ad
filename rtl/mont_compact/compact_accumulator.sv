// The RAM that holds c. It is read 64 bits at a time, and has a write enable for each W-bit lane.
module compact_accumulator
  import port_pkg::word_t;
#(
    parameter int W = 8,
    parameter int IndexBits = 7
) (
    input logic clk_i,

    input logic [     64/W-1:0] write_lanes_i,
    input logic [IndexBits-1:0] write_address_i,
    input logic [        W-1:0] even_data_i,
    input logic [        W-1:0] odd_data_i,

    input  logic  [IndexBits-1:0] read_address_i,
    output word_t                 read_data_o
);

  word_t words_q[2**IndexBits];

  always_ff @(posedge clk_i) begin
    for (int lane = 0; lane < 64 / W; lane++) begin
      if (write_lanes_i[lane]) begin
        words_q[write_address_i][lane*W+:W] <= lane % 2 == 0 ? even_data_i : odd_data_i;
      end
    end
    read_data_o <= words_q[read_address_i];
  end

endmodule
