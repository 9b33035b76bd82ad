// A Montgomery core for 64 bits, which misbehaves for the moduli that faults.sv lists.
//
// It is written as carelessly as Verilog-2001 allows, on purpose: it has widths that do not match,
// delays, a signal with a name that SystemVerilog reserves, and a long loop over an array.
`timescale 1ns / 1ps

module fickle #(
    parameter MaxBits = 64, Slots = 128
) (
    input clk_i,
    input rst_ni,
    input [63:0] in_tdata_i,
    input in_tlast_i,
    input in_tvalid_i,
    output in_tready_o,
    output [63:0] out_tdata_o,
    output out_tlast_o,
    output out_tvalid_o,
    input out_tready_i,
    output [1:0] activity_o
);
  `include "opcodes.vh"
  localparam Header = 0, Operand = 1, Work = 2, Reply = 3;

  reg [1:0] state;
  reg [63:0] header, operand, modulus;
  reg [63:0] slot[0:Slots-1];
  reg [65:0] sum;
  reg [6:0] bit;
  reg [2:0] results_left;
  integer i;

  wire [7:0] opcode = header, to = header >> 8;
  wire [63:0] a = slot[header[23:16]], b = slot[header[31:24]];
  wire multiplying = state == Work && opcode == Multiply && bit < 64;
  wire [65:0] partial = sum + (a[bit] ? b : 0);
  wire [65:0] total = opcode == Add ? a + b : opcode == Subtract ? a + modulus - b : sum;
  wire [255:0] description = {64'd0 + MaxBits, 64'd0 + Slots, 64'd64, 64'd1};

  wire stalled;
  faults faults (clk_i, modulus, stalled);

  assign in_tready_o = state == Header || state == Operand;
  assign out_tvalid_o = state == Reply && !stalled;
  assign out_tlast_o = results_left == 0;
  assign out_tdata_o = out_tlast_o ? opcode << 8 :
                       opcode == Store ? a : description >> 64 * (results_left - 1);
  assign activity_o = {!multiplying, multiplying};

  always @(posedge clk_i or negedge rst_ni)
    if (!rst_ni) begin
      state   <= #1 Header;
      modulus <= 0;
      for (i = 0; i < Slots; i = i + 1) slot[i] <= 0;
    end else
      case (state)
        Header:
        if (in_tvalid_i) begin
          header <= in_tdata_i;
          {sum, bit} <= 0;
          state <= in_tlast_i ? Work : Operand;
        end
        Operand:
        if (in_tvalid_i) begin
          $display("the operand is %h", in_tdata_i);
          operand <= in_tdata_i;
          if (in_tlast_i) state <= Work;
        end
        Work:
        if (multiplying) begin
          sum <= (partial + (partial[0] ? modulus : 0)) >> 1;
          bit <= bit + 1;
        end else begin
          case (opcode)
            SetModulus: modulus <= operand;
            Load: slot[to] <= operand;
            Multiply, Add, Subtract: slot[to] <= total < modulus ? total : total - modulus;
            Select: slot[to] <= slot[header[23:16]+header[31:24]];
          endcase
          results_left <= opcode == Describe ? 4 : opcode == Store;
          state <= Reply;
        end
        Reply:
        if (out_tvalid_o && out_tready_i) begin
          results_left <= results_left - 1;
          if (out_tlast_o) state <= Header;
        end
      endcase
endmodule
