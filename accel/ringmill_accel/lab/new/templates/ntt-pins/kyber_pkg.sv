// Arithmetic modulo 3329, and the powers of its root of unity (FIPS 203, section 4.3).
package kyber_pkg;

  localparam int Q = 3329;

  typedef logic [11:0] residue_t;  // below Q

  // Takes a value below 2 Q.
  function automatic residue_t reduce_once(logic [12:0] value);
    return residue_t'(value >= 13'(Q) ? value - 13'(Q) : value);
  endfunction

  function automatic residue_t add(residue_t a, residue_t b);
    return reduce_once(13'(a) + 13'(b));
  endfunction

  function automatic residue_t subtract(residue_t a, residue_t b);
    return reduce_once(13'(a) + 13'(Q) - 13'(b));
  endfunction

  function automatic residue_t halve(residue_t a);
    return residue_t'((13'(a) + (a[0] ? 13'(Q) : '0)) >> 1);
  endfunction

  // Barrett's method. The quotient is short by at most 1, since the product is below 2^24.
  function automatic residue_t multiply(residue_t a, residue_t b);
    localparam int Reciprocal = 2 ** 24 / Q;
    logic [23:0] product = 24'(a) * 24'(b);
    logic [12:0] quotient = 13'(37'(product) * 37'(Reciprocal) >> 24);
    return reduce_once(13'(product) - quotient * 13'(Q));
  endfunction

  // Entry k is 17 to the power of k with its seven bits reversed.
  function automatic logic [127:0][11:0] list_zetas();
    logic [127:0][11:0] zetas = '0;
    int power = 1;
    for (int exponent = 0; exponent < 128; exponent++) begin
      logic [6:0] k = '0;
      for (int i = 0; i < 7; i++) k[i] = exponent[6-i];
      zetas[k] = residue_t'(power);
      power = power * 17 % Q;
    end
    return zetas;
  endfunction

  localparam logic [127:0][11:0] Zetas = list_zetas();

endpackage
