// Any 25-bit value modulo q, two cycles later. Small tables fold its high bits onto its low ones.
module mlkem_reducer
  import mlkem_field_pkg::*;
(
    input  logic         clk_i,
    input  product_t     value_i,
    output coefficient_t residue_o
);

  typedef coefficient_t [63:0] table_t;

  function automatic table_t multiples_of(int weight);
    table_t multiples;
    for (int i = 0; i < 64; i++) multiples[i] = 12'(i * weight % Q);
    return multiples;
  endfunction

  localparam table_t High = multiples_of(2 ** 19);
  localparam table_t Middle = multiples_of(2 ** 13);
  localparam table_t Low = multiples_of(2 ** 11);

  logic [13:0] folded_q;

  always_ff @(posedge clk_i) begin
    folded_q  <= 14'(High[value_i[24:19]]) + 14'(Middle[value_i[18:13]]) + 14'(value_i[12:0]);
    residue_o <= add(Low[6'(folded_q[13:11])], 12'(folded_q[10:0]));
  end

endmodule
