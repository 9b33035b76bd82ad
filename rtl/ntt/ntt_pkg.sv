// The NTT command set, and what the core's modules share. docs/engines/ntt.md is the specification.
package ntt_pkg;

  import port_pkg::*;

  localparam opcode_t OpConfigure = 8'h10;
  localparam opcode_t OpLoadTable = 8'h11;
  localparam opcode_t OpLoad = 8'h12;
  localparam opcode_t OpStore = 8'h13;
  localparam opcode_t OpForward = 8'h14;
  localparam opcode_t OpInverse = 8'h15;
  localparam opcode_t OpMultiply = 8'h16;

  // Where twiddle factors come from.
  localparam int MergedTable = 0;  // phi is merged into them, so there are no scaling passes
  localparam int EvenPowers = 1;  // H-NTT: the even powers of phi are stored, the odd computed
  localparam int Computed = 2;  // L-NTT: every one is computed

  // The paper's designs have this one ring. Phi has order 2N.
  localparam int PaperQ = 12289;
  localparam int PaperLogN = 9;
  localparam int PaperPhi = 10302;

  localparam int RadixBits = 16;  // Montgomery's R is 2^16
  localparam int MultiplierStages = 4;
  // From a row's address to its write: the RAM, the operands, the butterfly's two additions.
  localparam int PipelineStages = MultiplierStages + 4;

  typedef logic [14:0] residue_t;
  typedef logic [9:0] index_t;  // of a coefficient, or of a step of a pass
  typedef logic [3:0] layer_t;

  typedef struct packed {
    layer_t      layers;     // log_n, or one fewer where q has no 2n-th root
    logic [3:0]  log_n;
    logic [15:0] q_inverse;  // mod R
    logic [15:0] q;
  } ring_t;

  // What `multiply` takes as its second factor.
  typedef enum logic [2:0] {
    Polynomial,
    Constant,
    Gamma,          // for the low half; the high half takes the constant
    Weight,         // phi^i
    InverseWeight   // phi^-i R / n
  } factor_e;

  typedef struct packed {
    logic [15:0] constant;
    logic [9:0]  reserved;
    logic        accumulate;
    factor_e     factor;
    logic [1:0]  b_halves;  // bit u says which half of b goes into half u of the result
    logic [1:0]  a_halves;
    logic [1:0]  memories;  // a bit for each
    logic [3:0]  to;
    logic [3:0]  b;
    logic [3:0]  a;
  } arguments_t;

  // What a source of twiddle factors is asked for.
  typedef struct packed {
    logic    transform;
    logic    inverse;
    layer_t  layer;  // it has 2^layer blocks
    index_t  first;  // the butterfly, or the coefficient of a half, that lane 0 has
  } twiddle_request_t;

  function automatic residue_t add_mod(residue_t a, residue_t b, residue_t q);
    logic [15:0] sum = 16'(a) + 16'(b);
    return residue_t'(sum >= 16'(q) ? sum - 16'(q) : sum);
  endfunction

  function automatic residue_t subtract_mod(residue_t a, residue_t b, residue_t q);
    logic [15:0] difference = 16'(a) - 16'(b);
    return residue_t'(difference) + (difference[15] ? q : '0);
  endfunction

  function automatic index_t block_of(index_t butterfly, layer_t layer);
    return butterfly & ~(index_t'('1) << layer);
  endfunction

  function automatic index_t reversed(index_t value, int bits);
    index_t mirrored = {<<{value}};
    return mirrored >> ($bits(index_t) - bits);
  endfunction

  // The exponent of phi for a butterfly of the paper's cyclic transform.
  function automatic index_t cyclic_exponent(index_t butterfly, layer_t layer, logic inverse);
    index_t exponent = reversed(block_of(butterfly, layer), PaperLogN - 1) << 1;
    return inverse ? -exponent : exponent;
  endfunction

  // These two fill tables at elaboration, and make no hardware.
  function automatic int power(int base, int exponent, int q);
    int result = 1;
    for (int i = 13; i >= 0; i--) result = result * result % q * (exponent[i] ? base : 1) % q;
    return result;
  endfunction

  function automatic int times_r(int value, int q);
    return (value << RadixBits) % q;
  endfunction

  // R / n: it undoes the inverse transform's factor of n, and the pointwise product's of 1 / R.
  localparam int PaperScale = 2 ** (RadixBits - PaperLogN);

endpackage
