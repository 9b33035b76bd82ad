// Adds four trits of the chunk, times 32 of b, to a word of the product mod 3. It also makes the
// chunk from a's wide words.
module ntru_mod3_multiplier_datapath
  import port_pkg::*;
  import ntru_pkg::*;
  import ntru_units_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input logic [2:0]             top_field_i,  // a quarter of coefficient n - 1's place
    input logic [3:0]             q_bits_i,
    input mod3_multiplier_order_t order_i,

    input  registers_t registers_i,
    input  word_t      sum_i,        // the register Sum, or the word that is arriving there
    output update_t    update_o
);

  // Packing waits a cycle for a's word to reach its register.
  logic packs_q;
  always_ff @(posedge clk_i) packs_q <= !clear_i && order_i.packs;

  logic [127:0] window;
  word_t [3:0] terms;
  assign window = {registers_i[Current], registers_i[Previous]};

  always_comb begin
    terms            = '0;
    update_o         = '0;
    update_o.changes = order_i.clears;
    if (order_i.multiplies) begin
      for (int i = 0; i < 4; i++) begin
        terms[i] = scale_trits(window[64-2*i+:64], registers_i[Chunk][2*i+:2]);
      end
      update_o.changes = '1;
      update_o.registers[Sum] =
          add_trits(sum_i, add_trits(add_trits(terms[0], terms[1]), add_trits(terms[2], terms[3])));
      // Eight turns bring the chunk back, and make this word of b the previous one.
      {update_o.registers[Current], update_o.registers[Previous]} =
          {window[119:0], window[127:120]};
      update_o.registers[Chunk] = {registers_i[Chunk][7:0], registers_i[Chunk][63:8]};
    end else if (packs_q) begin
      update_o.changes[Chunk]   = 1'b1;
      update_o.registers[Chunk] = registers_i[Chunk] >> 8;
      for (int i = 0; i < 4; i++) begin
        update_o.registers[Chunk][56+2*i+:2] =
            centred_mod_3(registers_i[Sum][16*i+:CoefficientBits], q_bits_i);
      end
    end else if (order_i.folds) begin
      update_o.changes[Chunk]   = 1'b1;
      update_o.registers[Chunk] = word_t'(1) << {~top_field_i, 3'b110};
    end
    if (order_i.writes) update_o.write_data = registers_i[Sum];
  end

endmodule
