// The NTRU command set, the co-processor's memory, and what its state machines share.
// docs/engines/ntru-commands.md is the specification.
package ntru_pkg;

  import port_pkg::*;

  localparam opcode_t OpLoad = 8'h10;
  localparam opcode_t OpStore = 8'h11;
  localparam opcode_t OpKeyPair = 8'h12;
  localparam opcode_t OpEncrypt = 8'h13;
  localparam opcode_t OpDecrypt = 8'h14;
  localparam opcode_t OpRun = 8'h15;

  localparam int MaxN = 1021;
  localparam int CoefficientBits = 13;  // HRSS's q is 2^13
  localparam int MemoryWords = 2048;

  typedef logic [CoefficientBits-1:0] coefficient_t;
  typedef logic [9:0] index_t;  // of a coefficient
  typedef logic [10:0] address_t;
  typedef logic [5:0] page_t;  // 32 words

  // A polynomial is wide, with four 16-bit fields to a word, or packed, with 32 trits.
  typedef logic [3:0][15:0] wide_t;
  typedef logic [1:0] trit_t;  // 0, 1, or 2 for -1

  // n is 1 mod 4, as in every parameter set, so coefficient n - 1 is the first of a wide word.
  typedef struct packed {
    logic [9:0] weight;  // of HPS's g and m; 0 for HRSS
    logic [3:0] q_bits;
    index_t     n;
  } set_t;

  typedef enum logic [7:0] {
    Finish,
    MultiplyWide,
    MultiplyPacked,
    ResidualWide,
    ResidualPacked,
    MultiplyMod3,
    InvertMod2,
    InvertMod3,
    Sort,
    Sample,
    Orient,
    Untag,
    Scale,
    Parity,
    ReducePacked,
    ReduceWide,
    AddLift,
    SubtractLift,
    Check,
    Nothing  // as is any greater number
  } operation_e;

  typedef struct packed {
    logic       alone;  // it starts only once everything before it has ended
    page_t      to;
    page_t      b;
    page_t      a;
    operation_e operation;
  } instruction_t;

  // The multiplier has registers of its own. The other state machines take turns beside it.
  typedef enum logic [2:0] {
    Inverter,
    Sorter,
    Converter,
    Mod3Multiplier,
    Multiplier,
    NoUnit
  } unit_e;

  localparam int SideUnits = 4;

  function automatic unit_e unit_of(operation_e operation);
    if (operation inside {[MultiplyWide : ResidualPacked]}) return Multiplier;
    if (operation == MultiplyMod3) return Mod3Multiplier;
    if (operation inside {InvertMod2, InvertMod3}) return Inverter;
    if (operation == Sort) return Sorter;
    return operation inside {[Sample : Check]} ? Converter : NoUnit;
  endfunction

  // One cycle's use of the bus. The words that it moves travel apart from it.
  typedef struct packed {
    logic     valid;
    logic     write;
    address_t address;
  } access_t;

  function automatic address_t at(page_t page, index_t word);
    return {page, 5'b0} + address_t'(word);
  endfunction

  function automatic access_t read(address_t address);
    return '{valid: 1'b1, write: 1'b0, address: address};
  endfunction

  function automatic access_t write(address_t address);
    return '{valid: 1'b1, write: 1'b1, address: address};
  endfunction

  function automatic coefficient_t mod_q(coefficient_t value, logic [3:0] q_bits);
    return value & ~(coefficient_t'('1) << q_bits);
  endfunction

  function automatic coefficient_t widen(trit_t trit);
    return {{(CoefficientBits - 1) {trit[1]}}, |trit};
  endfunction

  // Arithmetic mod 3 on 32 trits at once.
  localparam word_t Ones = {32{2'b01}};

  function automatic word_t negate_trits(word_t a);
    return (a & Ones) << 1 | (a >> 1 & Ones);
  endfunction

  function automatic word_t add_trits(word_t a, word_t b);
    word_t crossed = a | negate_trits(b);
    return negate_trits(a | b) ^ crossed ^ negate_trits(crossed);
  endfunction

  function automatic word_t scale_trits(word_t a, trit_t factor);
    return (a & {64{factor[0]}}) | (negate_trits(a) & {64{factor[1]}});
  endfunction

  function automatic trit_t negate_trit(trit_t a);
    return {a[0], a[1]};
  endfunction

  function automatic trit_t add_trit(trit_t a, trit_t b);
    trit_t crossed = a | negate_trit(b);
    return negate_trit(a | b) ^ {2{^crossed}};
  endfunction

  function automatic trit_t multiply_trit(trit_t a, trit_t b);
    return (a & {2{b[0]}}) | (negate_trit(a) & {2{b[1]}});
  endfunction

  // Every power of 4 is 1 mod 3, so this sums the digits in base 4, as a tree.
  function automatic trit_t mod_3(logic [15:0] value);
    trit_t [7:0] digits = value;
    for (int i = 0; i < 8; i++) if (&digits[i]) digits[i] = '0;
    for (int width = 4; width > 0; width /= 2) begin
      for (int i = 0; i < width; i++) digits[i] = add_trit(digits[2*i], digits[2*i+1]);
    end
    return digits[0];
  endfunction

  // A negative coefficient is held as itself plus q, and q is 1 or -1 mod 3 by its bits' parity.
  function automatic trit_t centred_mod_3(coefficient_t value, logic [3:0] q_bits);
    trit_t minus_q = q_bits[0] ? 2'd1 : 2'd2;
    return mod_3({value[q_bits-1'b1] ? minus_q : 2'b0, 14'(value)});
  endfunction

endpackage
