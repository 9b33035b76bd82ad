#pragma once

#include <cstdint>

namespace ringmill {

// Reduces secrets modulo a public q from 2 to 2^16, by multiplication alone: the low half of
// value * 2^64 / q is the remainder as a fraction of q (Lemire, Kaser and Kurz, 2019).
class Reducer {
 public:
  explicit Reducer(uint32_t q)
      : q_(q), reciprocal_(UINT64_MAX / q + 1), wrap_(q - (1ull << 32) % q) {}

  // To 0..q-1.
  uint16_t canonical(int32_t value) const {
    // Read as unsigned, a negative value is too large by 2^32.
    const auto negative = static_cast<uint32_t>(value >> 31);
    return remainder(remainder(static_cast<uint32_t>(value)) + (negative & wrap_));
  }

  // To the representative of least magnitude; -q/2 where there are two.
  int16_t centred(int32_t value) const {
    return static_cast<int16_t>(remainder(canonical(value) + q_ / 2) - q_ / 2);
  }

 private:
  uint16_t remainder(uint32_t value) const {
    return static_cast<uint16_t>(__uint128_t{reciprocal_ * value} * q_ >> 64);
  }

  uint32_t q_;
  uint64_t reciprocal_;
  uint32_t wrap_;
};

}  // namespace ringmill
