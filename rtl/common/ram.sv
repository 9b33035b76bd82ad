// A RAM with one write port and registered reads. A read that meets a write gives the old word.
module ram #(
    parameter int Width = 64,
    parameter int Depth = 64,  // at least 2
    parameter int ReadPorts = 1,  // in block RAM, each costs a copy of the memory
    localparam int AddressBits = $clog2(Depth)
) (
    input logic clk_i,

    input logic                   write_i,
    input logic [AddressBits-1:0] write_address_i,
    input logic [      Width-1:0] write_data_i,

    input  logic [AddressBits-1:0] read_address_i[ReadPorts],
    output logic [      Width-1:0] read_data_o   [ReadPorts]
);

  logic [Width-1:0] words_q[Depth];

  always_ff @(posedge clk_i) begin
    if (write_i) words_q[write_address_i] <= write_data_i;
  end

  for (genvar port = 0; port < ReadPorts; port++) begin : g_read
    logic [Width-1:0] data_q;
    always_ff @(posedge clk_i) data_q <= words_q[read_address_i[port]];
    assign read_data_o[port] = data_q;
  end

endmodule
