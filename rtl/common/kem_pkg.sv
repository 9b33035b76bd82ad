// The `kem` command set. docs/engines/kem-commands.md is the specification.
package kem_pkg;
  import port_pkg::*;

  localparam opcode_t OpKeygen = 8'h10;
  localparam opcode_t OpEncaps = 8'h11;
  localparam opcode_t OpDecaps = 8'h12;
  localparam opcode_t OpDecapsSeed = 8'h13;

  // Word `index` of a text of `length` characters, as `describe` gives it: the first one lowest.
  localparam int MostNameCharacters = 120;
  function automatic word_t text_word(logic [MostNameCharacters-1:0][7:0] text, int length,
                                      int index);
    word_t word = '0;
    for (int i = 0; i < 8; i++) begin
      if (8 * index + i < length) word[8*i+:8] = text[length-1-8*index-i];
    end
    return word;
  endfunction

endpackage
