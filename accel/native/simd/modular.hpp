// Arithmetic on signed 16-bit lanes modulo an odd q below 2^15. R is 2^16.
#pragma once

#include "simd/vector.hpp"

namespace ringmill::simd {

template <int32_t q>
struct Modular {
  static_assert(q % 2 == 1 && q < 1 << 15);

  // The functions on single numbers divide, so they are for public constants only.
  static constexpr int16_t centred(int64_t value) {
    const int64_t residue = (value % q + q) % q;
    return static_cast<int16_t>(residue > q / 2 ? residue - q : residue);
  }

  static constexpr int16_t power(int64_t base, uint32_t exponent) {
    int64_t result = 1;
    for (; exponent != 0; exponent /= 2, base = base * base % q) {
      result = exponent % 2 ? result * base % q : result;
    }
    return centred(result);
  }

  // For a prime q.
  static constexpr int16_t inverse(int64_t value) { return power(value, q - 2); }

  // The least number whose powers are all the units, for a prime q.
  static constexpr int16_t generator() {
    for (int16_t candidate = 2;; ++candidate) {
      bool generates = true;
      for (int32_t divisor = 2; divisor * divisor < q; ++divisor) {
        generates &= (q - 1) % divisor != 0 ||
                     (power(candidate, divisor) != 1 && power(candidate, (q - 1) / divisor) != 1);
      }
      if (generates) {
        return candidate;
      }
    }
  }

  static constexpr int16_t r = centred(1 << 16);

  // 1/q mod R, by Newton's iteration: q is its own inverse mod 8, and each step doubles the bits.
  static constexpr int16_t q_inverse = [] {
    uint32_t inverse = q;
    for (int step = 0; step < 3; ++step) {
      inverse *= 2 - q * inverse;
    }
    return static_cast<int16_t>(inverse);
  }();

  // A multiplier in each lane, prepared for Montgomery's reduction.
  struct Factor {
    I16 scaled;    // value * R mod q, centred
    I16 quotient;  // scaled / q mod R
  };

  template <class Function>
  static constexpr Factor factors(Function value) {
    const auto scaled = [&](size_t lane) { return centred(int64_t{value(lane)} * r); };
    return {generate<I16>(scaled),
            generate<I16>([&](size_t lane) { return scaled(lane) * q_inverse; })};
  }

  static constexpr Factor factor(int32_t value) {
    return factors([=](size_t) { return value; });
  }

  // The factor b / R, for a secret b of magnitude up to q/2.
  static Factor over_r(I16 b) { return {b, multiply_low(b, broadcast(q_inverse))}; }

  // The factor 1 / a, for a prime q and a secret a, by Fermat's little theorem.
  static Factor secret_inverse(I16 a) {
    constexpr Factor by_r = factor(r);
    const Factor by_a = over_r(centre(multiply(a, by_r)));
    I16 scaled = broadcast(r);
    for (int bit = 14; bit >= 0; --bit) {
      scaled = centre(multiply(scaled, over_r(scaled)));
      if ((q - 2) >> bit & 1) {
        scaled = centre(multiply(scaled, by_a));
      }
    }
    return over_r(scaled);
  }

  // Takes any a; the magnitude is at most q/2 + |a| q / 2^17, and so at most 3q/4.
  static I16 multiply(I16 a, const Factor& factor) {
    return multiply_high(a, factor.scaled) -
           multiply_high(multiply_low(a, factor.quotient), broadcast(q));
  }

  // x / R for the 32-bit x = high * R + low; the magnitude is at most q/2 + |x| / R.
  static I16 montgomery_reduce(I16 low, I16 high) {
    return high - multiply_high(multiply_low(low, broadcast(q_inverse)), broadcast(q));
  }

  // Takes a to its centred residue, by Barrett's estimate of the quotient. That is exact for
  // magnitudes up to 2^14; beyond, the result's may be one more than q/2.
  static I16 centre(I16 a) {
    constexpr int shift = std::bit_width(uint32_t{q}) - 2;
    constexpr int16_t half = 1 << shift >> 1;
    constexpr int16_t reciprocal = ((int64_t{1} << (16 + shift)) + q / 2) / q;
    const I16 quotient = (multiply_high(a, broadcast(reciprocal)) + half) >> shift;
    return as<I16>(as<U16>(a) - as<U16>(multiply_low(quotient, broadcast(q))));
  }

  // Takes any a to 0..q-1.
  static I16 canonical(I16 a) {
    const I16 residue = centre(a);
    return residue + ((residue >> 15) & broadcast(q));
  }
};

// Rounds down. Takes a from 0 up.
inline I16 third(I16 a) { return multiply_high(a, broadcast((1 << 16) / 3 + 1)); }

// a mod 3, as 0, 1 or 2. Takes magnitudes up to 2^13.
inline I16 canonical_mod_3(I16 a) {
  const I16 raised = a + 3 * 4096;
  return raised - 3 * third(raised);
}

// The same, as -1, 0 or 1.
inline I16 centre_mod_3(I16 a) { return canonical_mod_3(a + 1) - 1; }

}  // namespace ringmill::simd
