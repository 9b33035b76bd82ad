// A unit's coefficients, in rows as wide as its butterflies are many. Two rows are read and two
// written in a cycle, from two banks with one read port and one write port each.
//
// A row's bank is the parity of its number. The rows of a pair are neighbours, or half a polynomial
// apart: either way their numbers differ in one bit, and their banks differ too.
module ntt_memory #(
    parameter int Width = 120,
    parameter int Rows = 256,
    localparam int RowBits = $clog2(Rows)
) (
    input logic clk_i,
    input logic rst_ni,  // for the assertions only

    input  logic                    read_i,
    input  logic [1:0][RowBits-1:0] read_rows_i,
    output logic [1:0][  Width-1:0] read_data_o,

    input logic                    write_i,
    input logic [1:0][RowBits-1:0] write_rows_i,
    input logic [1:0][  Width-1:0] write_data_i
);

  logic [1:0] read_banks, write_banks;
  logic swapped_q;
  logic [Width-1:0] words[2][1];

  always_ff @(posedge clk_i) swapped_q <= read_banks[0];

  for (genvar i = 0; i < 2; i++) begin : g_bank
    logic [RowBits-2:0] read_address[1];
    logic reader, writer;
    assign read_banks[i] = ^read_rows_i[i];
    assign write_banks[i] = ^write_rows_i[i];
    assign reader = read_banks[0] ^ 1'(i);
    assign writer = write_banks[0] ^ 1'(i);
    assign read_address[0] = read_rows_i[reader][RowBits-1:1];
    assign read_data_o[i] = swapped_q ? words[1-i][0] : words[i][0];

    ram #(
        .Width(Width),
        .Depth(Rows / 2)
    ) u_bank (
        .clk_i,
        .write_i,
        .write_address_i(write_rows_i[writer][RowBits-1:1]),
        .write_data_i   (write_data_i[writer]),
        .read_address_i (read_address),
        .read_data_o    (words[i])
    );
  end

  ReadsNeverMeet :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      !read_i || read_banks[0] != read_banks[1]);
  WritesNeverMeet :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      !write_i || write_banks[0] != write_banks[1]);

endmodule
