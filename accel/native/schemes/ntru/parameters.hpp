// NTRU's parameter sets (round 3).
#pragma once

#include "support/bytes.hpp"

namespace ringmill::ntru {

struct Parameters {
  size_t n;
  unsigned q_bits;
  bool hrss;  // or else HPS

  constexpr uint32_t q() const { return 1u << q_bits; }
  // Of HPS's g and m.
  constexpr size_t weight() const { return q() / 8 - 2; }

  // Random bytes for a pair of polynomials: 8 bits a coefficient, or 30 where the weight is fixed.
  constexpr size_t sample_size() const { return n - 1 + (n - 1) * (hrss ? 8 : 30) / 8; }
  // Encodings leave out coefficient n - 1.
  constexpr size_t ternary_size() const { return ceil_div(n - 1, 5); }
  constexpr size_t wide_size() const { return ceil_div((n - 1) * q_bits, 8); }
};

inline constexpr Parameters hps2048509{.n = 509, .q_bits = 11, .hrss = false};
inline constexpr Parameters hps2048677{.n = 677, .q_bits = 11, .hrss = false};
inline constexpr Parameters hps4096821{.n = 821, .q_bits = 12, .hrss = false};
inline constexpr Parameters hrss701{.n = 701, .q_bits = 13, .hrss = true};

}  // namespace ringmill::ntru
