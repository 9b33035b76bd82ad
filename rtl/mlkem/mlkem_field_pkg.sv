// Arithmetic modulo q = 3329, and ML-KEM's roots of unity.
package mlkem_field_pkg;

  localparam int N = 256;
  localparam int Q = 3329;
  localparam int Layers = 7;

  typedef logic [11:0] coefficient_t;
  typedef logic [24:0] product_t;  // has room for the sum of two

  // The depths of the pipelines.
  localparam int ReducerCycles = 2;
  localparam int ButterflyCycles = 4 + ReducerCycles;
  localparam int PairGammaCycle = 2 + ReducerCycles;
  localparam int PairAddendCycle = PairGammaCycle + 1;
  localparam int PairCycles = PairAddendCycle + 1 + ReducerCycles;
  localparam int DecoderCycles = 3;

  // The commutators' distances halve from half a polynomial down to 1, and then it is half again.
  function automatic int transform_cycles(int lanes);
    return N / lanes - 1 + N / lanes / 2 + Layers * ButterflyCycles;
  endfunction

  // Takes 0 to 2q - 1.
  function automatic coefficient_t reduce_once(logic [12:0] value);
    logic [12:0] less = value - 13'(Q);
    return less[12] ? value[11:0] : less[11:0];
  endfunction

  function automatic coefficient_t add(coefficient_t a, coefficient_t b);
    return reduce_once(13'(a) + 13'(b));
  endfunction

  function automatic coefficient_t subtract(coefficient_t a, coefficient_t b);
    logic [12:0] difference = 13'(a) - 13'(b);
    return difference[11:0] + (difference[12] ? 12'(Q) : '0);
  endfunction

  function automatic coefficient_t halve(coefficient_t a);
    return (a >> 1) + (a[0] ? 12'((Q + 1) / 2) : '0);
  endfunction

  // The rest are for tables, which are worked out at elaboration.

  // 17 is a root of unity of order 256.
  function automatic int root_power(int exponent);
    int result = 1, square = 17;
    for (int i = 0; i < 8; i++) begin
      if (exponent[i]) result = result * square % Q;
      square = square * square % Q;
    end
    return result;
  endfunction

  function automatic int reversed(int index);
    int result = 0;
    for (int i = 0; i < Layers; i++) result[Layers-1-i] = index[i];
    return result;
  endfunction

  // The inverse transform halves in each layer, which leaves no scaling for its end.
  function automatic coefficient_t twiddle(int layer, int block, logic inverse);
    int exponent = reversed(2 ** layer + block);
    return 12'(inverse ? root_power(N - exponent) * ((Q + 1) / 2) % Q : root_power(exponent));
  endfunction

  // Pair i of a transformed polynomial is a residue modulo x^2 - gamma(i).
  function automatic coefficient_t gamma(int pair);
    return 12'(root_power(2 * reversed(pair) + 1));
  endfunction

endpackage
