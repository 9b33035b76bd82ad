// Cuts a stream of words into beats of Lanes fields. A beat is in the low bits of `window_o`.
module mlkem_unpacker
  import port_pkg::*;
  import mlkem_pkg::*;
#(
    parameter int Lanes = 4,
    parameter int MostFieldBits = 12
) (
    input logic        clk_i,
    input logic        clear_i,
    input field_bits_t field_bits_i,

    input  word_t word_i,
    input  logic  word_valid_i,
    output logic  word_taken_o,

    input  logic                           wanted_i,
    output logic                           cuts_o,    // the beat comes in the next cycle
    output logic                           valid_o,
    output logic [Lanes*MostFieldBits-1:0] window_o   // zero unless valid
);

  // Lengths count units of Lanes bits, so a beat has as many units as a field has bits.
  localparam int UnitBits = $clog2($bits(word_t) / Lanes);

  word_t earlier_q;
  logic [UnitBits-1:0] left_q;  // at the top of the earlier word

  logic needs_word;
  logic [2*$bits(word_t)-1:0] aligned;
  assign needs_word = left_q < UnitBits'(field_bits_i);
  assign cuts_o = wanted_i && (word_valid_i || !needs_word);
  assign word_taken_o = wanted_i && word_valid_i && needs_word;
  assign aligned = {word_i, earlier_q} << Lanes * left_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      earlier_q <= '0;
      left_q    <= '0;
    end else begin
      if (word_taken_o) earlier_q <= word_i;
      if (cuts_o) left_q <= left_q - UnitBits'(field_bits_i);
    end
    valid_o  <= cuts_o && !clear_i;
    window_o <= cuts_o ? $bits(window_o)'(aligned >> $bits(word_t)) : '0;
  end

endmodule
