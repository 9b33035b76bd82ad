// The ring command set (docs/engines/ring-commands.md), and the arithmetic that xnet's units share.
package xnet_pkg;

  localparam port_pkg::opcode_t OpConfigure = 8'h10;
  localparam port_pkg::opcode_t OpLoad = 8'h11;
  localparam port_pkg::opcode_t OpMultiply = 8'h12;
  localparam port_pkg::opcode_t OpStore = 8'h13;

  // Coefficients as they cross the port.
  localparam int unsigned SmallField = 4;
  localparam int unsigned LargeField = 16;
  localparam int unsigned LargePerWord = 64 / LargeField;
  typedef logic [LargeField-1:0] large_t;

  typedef logic [15:0] count_t;  // of coefficients
  typedef logic [15:0] modulus_t;
  typedef logic [3:0] shift_t;
  typedef logic [2:0] position_t;  // in the description, or in a word of large coefficients

  typedef enum logic [1:0] {
    Cyclic     = 2'd0,  // x^n - 1
    Negacyclic = 2'd1,  // x^n + 1
    NtruPrime  = 2'd2   // x^n - x - 1
  } shape_e;

  // The arguments of OpConfigure.
  typedef struct packed {
    shape_e   shape;
    modulus_t q;
    count_t   n;
  } ring_t;

  // The operand of OpConfigure: Barrett's constants.
  typedef struct packed {
    logic [3:0]  length;    // of q - 1, in bits
    logic [31:0] fraction;  // floor(2^(31 + length) / q), whose top bit is set
  } reciprocal_t;

  // x mod q, for x < 2q.
  function automatic large_t reduce_once(large_t x, modulus_t q);
    logic   borrow;
    large_t difference;
    {borrow, difference} = {1'b0, x} - {1'b0, q};
    return borrow ? x : difference;
  endfunction

  // (a + b) mod q, for a + b < 2q. The sum fits, because q is at most 2^15.
  function automatic large_t add_mod(large_t a, large_t b, modulus_t q);
    return reduce_once(a + b, q);
  endfunction

endpackage
