// The Montgomery command set. docs/engines/montgomery-commands.md is the specification.
package montgomery_pkg;

  import port_pkg::opcode_t;

  localparam opcode_t OpSetModulus = 8'h10;
  localparam opcode_t OpLoad = 8'h11;
  localparam opcode_t OpStore = 8'h12;
  localparam opcode_t OpMultiply = 8'h13;
  localparam opcode_t OpAdd = 8'h14;
  localparam opcode_t OpSubtract = 8'h15;
  localparam opcode_t OpSelect = 8'h16;

  typedef logic [15:0] size_t;

  // The arithmetic that set_modulus chooses.
  typedef logic [1:0] mode_t;
  localparam mode_t ModePrime = 2'd0;  // GF(p)
  /* verilator lint_off UNUSEDPARAM */  // A core need not have it.
  localparam mode_t ModeBinary = 2'd1;  // GF(2^m)
  /* verilator lint_on UNUSEDPARAM */
  localparam mode_t ModeCyclic = 2'd2;  // polynomials modulo x^N - 1 and a power of two
  localparam mode_t ModeTernary = 2'd3;  // polynomials modulo x^N - 1 and 3

  function automatic logic is_cyclic(mode_t mode);
    return mode inside {ModeCyclic, ModeTernary};
  endfunction

  typedef logic [3:0] modes_t;  // bit i stands for mode i

  typedef struct packed {
    logic [13:0] reserved;  // must be zero
    mode_t       mode;
    size_t       size;      // the modulus's bits, or the number of slots to select from
    logic [7:0]  b;         // a slot, or select's secret index
    logic [7:0]  a;
    logic [7:0]  to;
  } arguments_t;

  // A command whose arguments have been accepted.
  typedef enum logic [3:0] {
    Idle,
    Describe,
    Wipe,
    SetModulus,
    Load,
    Store,
    Multiply,
    Add,
    Subtract,
    Select
  } operation_e;

  // Enough to number the 64-bit words of an operand, or the four of a description.
  function automatic int index_bits(int max_bits, int max_cyclic_bits = 0);
    int longest = max_bits > max_cyclic_bits ? max_bits : max_cyclic_bits;
    return longest > 256 ? $clog2(longest) - 6 : 2;
  endfunction

endpackage
