// What the parts of mont_wide say to each other. docs/engines/mont-wide.md describes the design.
package wide_pkg;

  localparam int Slots = 32;
  localparam int Products = 4;  // under way at once

  typedef logic [$clog2(Slots)-1:0] slot_t;
  typedef logic [Slots-1:0] slots_t;  // a bit for each
  typedef logic [$clog2(Products)-1:0] tag_t;  // a product's place in the scratch RAM
  typedef logic [6:0] index_t;  // of a word or a digit in a number

  // All arithmetic is done in passes. A pass adds up products of digits, a column at a time.
  typedef enum logic [2:0] {
    NoPass,
    ProductPass,    // T = A B
    QuotientPass,   // Q = T (-1 / M) mod R
    ReductionPass,  // (T + Q M) / R, of which only the upper columns are needed
    SumPass,        // 1 A + 1 B
    DifferencePass, // 1 A + 1 (~B) + 1
    SelectPass      // each entry times 0 or 1
  } pass_e;

  function automatic logic is_linear(pass_e pass);
    return pass inside {SumPass, DifferencePass, SelectPass};
  endfunction

  // Whose work a pass is.
  typedef struct packed {
    slot_t to;
    logic  modulus;
    tag_t  tag;
  } owner_t;

  // The slots that a command's first pass reads.
  typedef struct packed {
    slot_t a;
    slot_t b;
    slot_t last_term;  // of each column of a linear pass
  } sources_t;

  // Select's index, which is secret.
  typedef struct packed {
    logic  in_table;
    slot_t index;
  } choice_t;

  // One product of two digits. This goes down the pipeline beside it, and is all zeros in a gap.
  typedef struct packed {
    pass_e  pass;
    owner_t owner;
    logic   high;           // the column is in the upper half, as all of a linear pass's are
    index_t digit;          // the column's place in its half
    logic   in_last_digit;
    logic   starts_pass;
    logic   starts_column;
    logic   ends_column;
    logic   ends_half;
    logic   is_result;      // the column goes to a slot
    logic   doubled;        // it also stands for its mirror image in a square
  } term_t;

  // Where a term's two digits are.
  typedef struct packed {
    slot_t  x_slot;
    slot_t  y_slot;
    index_t x_digit;
    index_t y_digit;
  } places_t;

  // What becomes of them. In a select, both are secret.
  typedef struct packed {
    logic counts;        // otherwise the term is zero
    logic takes_second;  // a linear term is y's digit, not x's
  } weight_t;

  // The stages of the pipeline, by what each has in hand.
  localparam int AddressStage = 0;
  localparam int ReadStage = 1;
  localparam int DigitsStage = 2;
  localparam int TilesStage = 3;
  localparam int WordsStage = 4;
  localparam int ProductStage = 5;
  localparam int ColumnStage = 6;

  // A digit on its way between the port and the RAMs. A wipe's goes to all three.
  typedef struct packed {
    logic   to_slots;
    logic   to_constants;
    logic   to_scratch;
    slot_t  row;
    index_t digit;
  } transfer_t;

endpackage
