// NTRU's parameter sets (round 3), and the seam between its KEM and a co-processor that does all of
// its deterministic encryption.
#pragma once

#include "support/constant_time.hpp"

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

// HPS shuffles by sorting n - 1 keys: 30 random bits each, above a tag of 1, 2 (for -1) or 0.
inline void unpack_sorting_keys(std::span<int32_t> keys, const Parameters& set, ByteView random) {
  for (size_t i = 0; i < keys.size(); ++i) {
    const size_t first_byte = std::min(30 * i / 8, random.size() - sizeof(uint64_t));
    const uint64_t bits = load<uint64_t>(&random[first_byte]) >> (30 * i - 8 * first_byte);
    const uint32_t tag = i < set.weight() / 2 ? 1 : i < set.weight() ? 2 : 0;
    keys[i] = static_cast<int32_t>(bits << 2 | tag);
  }
}

// Polynomials have n coefficients: -1, 0 or 1 if ternary, and otherwise 0..q-1. `random` has
// sample_size() bytes. Cycles depend only on the set.
class Coprocessor {
 public:
  using In = std::span<const int16_t>;
  using Out = std::span<int16_t>;

  template <class Polynomial>
  struct PrivateKey {
    Polynomial f, f_inverse, h_inverse;
  };

  struct Plaintext {
    Out r, m;
  };

  virtual ~Coprocessor() = default;

  virtual void key_pair(const Parameters& set, ByteView random, Out h, PrivateKey<Out> key) = 0;
  virtual void encrypt(const Parameters& set, In h, ByteView random, Out c,
                       Plaintext plaintext) = 0;
  // Whether the plaintext is valid. It is ternary either way.
  virtual Mask decrypt(const Parameters& set, PrivateKey<In> key, In c, Plaintext plaintext) = 0;
};

}  // namespace ringmill::ntru
