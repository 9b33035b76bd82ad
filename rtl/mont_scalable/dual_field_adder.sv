// Independent full adders that give no carry in GF(2^m), where addition is XOR (section 2).
module dual_field_adder #(
    parameter int Width = 64
) (
    input logic binary_i,

    input  logic [Width-1:0] a_i,
    input  logic [Width-1:0] b_i,
    input  logic [Width-1:0] c_i,
    output logic [Width-1:0] sum_o,
    output logic [Width-1:0] carry_o
);

  assign sum_o   = a_i ^ b_i ^ c_i;
  assign carry_o = ((a_i & b_i) | ((a_i ^ b_i) & c_i)) & {Width{!binary_i}};

endmodule
