// 256 coefficients, of which a pair can be read and a pair written in each cycle.
//
// The two addresses of a pair differ in one bit. So they differ in parity, and lie in two RAMs.
module polynomial_ram
  import kyber_pkg::*;
(
    input logic clk,

    input  logic     [1:0][7:0] read_address,
    output residue_t [1:0]      read_data,     // a cycle later

    input logic     [1:0]      write,
    input logic     [1:0][7:0] write_address,
    input residue_t [1:0]      write_data
);

  residue_t [1:0] bank_data;
  logic first_bank_q;

  for (genvar bank = 0; bank < 2; bank++) begin : g_bank
    residue_t words_q[128];
    residue_t data_q;

    // Which of the pair is in this bank.
    logic reader, writer;
    assign reader = ^read_address[0] != 1'(bank);
    assign writer = ^write_address[0] != 1'(bank);

    always_ff @(posedge clk) begin
      if (write[writer]) words_q[write_address[writer][7:1]] <= write_data[writer];
      data_q <= words_q[read_address[reader][7:1]];
    end
    assign bank_data[bank] = data_q;
  end

  always_ff @(posedge clk) first_bank_q <= ^read_address[0];
  assign read_data = {bank_data[!first_bank_q], bank_data[first_bank_q]};

endmodule
