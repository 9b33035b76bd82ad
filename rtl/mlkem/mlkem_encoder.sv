// Adds two polynomials, compresses the sum, and packs it into words. It never waits.
module mlkem_encoder
  import port_pkg::*;
  import mlkem_field_pkg::*;
  import mlkem_pkg::*;
#(
    parameter int Lanes = 4
) (
    input logic clk_i,
    input logic clear_i,

    // These hold still until the last word is out.
    input field_bits_t field_bits_i,  // 12 compresses nothing
    input logic        subtract_i,

    input logic                     valid_i,
    input coefficient_t [Lanes-1:0] beat_i,
    input coefficient_t [Lanes-1:0] addend_i,

    output offer_t offer_o
);

  // (a Reciprocal) >> Shift is floor(2^12 a / q) for every a below q. Each width rounds that.
  localparam int Shift = 21;
  localparam longint Reciprocal = (64'd1 << (12 + Shift)) / 64'(Q) + 1;

  logic [3:0] valid_q;
  coefficient_t half_q;
  coefficient_t [Lanes-1:0] rounded;

  always_ff @(posedge clk_i) begin
    valid_q <= clear_i ? '0 : {valid_q[2:0], valid_i};
    half_q  <= 12'h800 >> field_bits_i;
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    coefficient_t value_q, addend_q, sum_q, fraction_q;
    assign rounded[lane] = fraction_q + half_q;

    always_ff @(posedge clk_i) begin
      value_q <= valid_i ? beat_i[lane] : '0;
      addend_q <= valid_i ? addend_i[lane] : '0;
      sum_q <= subtract_i ? subtract(value_q, addend_q) : add(value_q, addend_q);
      fraction_q <= field_bits_i == 12 ? sum_q : 12'((33'(sum_q) * 33'(Reciprocal)) >> Shift);
    end
  end

  typedef logic [12*Lanes-1:0] fields_t;

  function automatic fields_t top_bits(coefficient_t [Lanes-1:0] values, int bits);
    fields_t fields = '0;
    for (int lane = 0; lane < Lanes; lane++) begin
      fields |= fields_t'(12'(values[lane] >> (12 - bits))) << bits * lane;
    end
    return fields;
  endfunction

  fields_t fields_q;

  always_ff @(posedge clk_i) begin
    case (field_bits_i)
      1:       fields_q <= top_bits(rounded, 1);
      4:       fields_q <= top_bits(rounded, 4);
      5:       fields_q <= top_bits(rounded, 5);
      10:      fields_q <= top_bits(rounded, 10);
      11:      fields_q <= top_bits(rounded, 11);
      default: fields_q <= rounded;
    endcase
  end

  // Lengths count units of Lanes bits. A polynomial ends on a word's end.
  localparam int UnitBits = $clog2($bits(word_t) / Lanes);

  word_t partial_q, joined, overflow;
  logic [UnitBits-1:0] used_q, used_d;
  logic fills_word;

  assign {fills_word, used_d} = {1'b0, used_q} + (UnitBits + 1)'(field_bits_i);
  assign {overflow, joined}   = 128'(fields_q) << Lanes * used_q | 128'(partial_q);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      partial_q <= '0;
      used_q    <= '0;
    end else if (valid_q[3]) begin
      partial_q <= fills_word ? overflow : joined;
      used_q    <= used_d;
    end
    offer_o <= '{!clear_i && valid_q[3] && fills_word, joined};
  end

endmodule
